<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gradebench">
  <testsuite name="sum: student-1 (1001)" tests="2" failures="0" errors="0" skipped="0" time="0.004">
    <testcase classname="sum: student-1 (1001)" name="1" time="0.002"></testcase>
    <testcase classname="sum: student-1 (1001)" name="2" time="0.002"></testcase>
  </testsuite>
  <testsuite name="sum: student-2 (1002)" tests="2" failures="0" errors="0" skipped="0" time="0.004">
    <testcase classname="sum: student-2 (1002)" name="1" time="0.002"></testcase>
    <testcase classname="sum: student-2 (1002)" name="2" time="0.002"></testcase>
  </testsuite>
  <testsuite name="sum: student-3 (1003)" tests="2" failures="1" errors="0" skipped="0" time="0.004">
    <testcase classname="sum: student-3 (1003)" name="1" time="0.002"><failure type="WA" message="line 1, column 1: expected `3`, got `9`">  expected  3
  got       9
  input     1 2</failure></testcase>
    <testcase classname="sum: student-3 (1003)" name="2" time="0.002"></testcase>
  </testsuite>
  <testsuite name="sum: student-4 (1004)" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="sum: student-4 (1004)" name="program" time="0.000"><failure type="MISSING" message="missing">nothing was handed in</failure></testcase>
  </testsuite>
</testsuites>
