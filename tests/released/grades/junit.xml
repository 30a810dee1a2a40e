<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="gradebench">
  <testsuite name="half: student-1" tests="14" failures="0" errors="0" skipped="0" time="0.026">
    <testcase classname="half: student-1" name="extremes/01" time="0.002"></testcase>
    <testcase classname="half: student-1" name="max/01" time="0.002"></testcase>
    <testcase classname="half: student-1" name="max-random/01" time="0.002"></testcase>
    <testcase classname="half: student-1" name="min/01" time="0.002"></testcase>
    <testcase classname="half: student-1" name="random/01" time="0.002"></testcase>
    <testcase classname="half: student-1" name="random/02" time="0.002"></testcase>
    <testcase classname="half: student-1" name="random/03" time="0.001"></testcase>
    <testcase classname="half: student-1" name="random/04" time="0.001"></testcase>
    <testcase classname="half: student-1" name="random/05" time="0.002"></testcase>
    <testcase classname="half: student-1" name="small/01" time="0.002"></testcase>
    <testcase classname="half: student-1" name="small/02" time="0.002"></testcase>
    <testcase classname="half: student-1" name="small/03" time="0.002"></testcase>
    <testcase classname="half: student-1" name="small/04" time="0.002"></testcase>
    <testcase classname="half: student-1" name="small/05" time="0.002"></testcase>
  </testsuite>
  <testsuite name="sum: student-1" tests="4" failures="0" errors="0" skipped="0" time="0.007">
    <testcase classname="sum: student-1" name="large/01" time="0.002"></testcase>
    <testcase classname="sum: student-1" name="large/02" time="0.002"></testcase>
    <testcase classname="sum: student-1" name="small/01" time="0.001"></testcase>
    <testcase classname="sum: student-1" name="small/02" time="0.002"></testcase>
  </testsuite>
  <testsuite name="half: student-2" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="half: student-2" name="program" time="0.000"><failure type="MISSING" message="missing">nothing was handed in</failure></testcase>
  </testsuite>
  <testsuite name="sum: student-2" tests="4" failures="1" errors="0" skipped="1" time="0.004">
    <testcase classname="sum: student-2" name="large/01" time="0.002"><failure type="WA" message="line 1, column 1: expected `1309`, got `29`">  expected  1309
  got       29
  input     8
            113 220 291 247 217 172 47 2</failure></testcase>
    <testcase classname="sum: student-2" name="large/02" time="0.000"><skipped message="it could no longer change the score"/></testcase>
    <testcase classname="sum: student-2" name="small/01" time="0.001"></testcase>
    <testcase classname="sum: student-2" name="small/02" time="0.001"></testcase>
  </testsuite>
  <testsuite name="half: student-3" tests="14" failures="14" errors="0" skipped="0" time="0.026">
    <testcase classname="half: student-3" name="extremes/01" time="0.002"><failure type="RE" message="the program exited with code 3">  input     99
  stderr    oops</failure></testcase>
    <testcase classname="half: student-3" name="max/01" time="0.002"><failure type="RE" message="the program exited with code 3">  input     99
  stderr    oops</failure></testcase>
    <testcase classname="half: student-3" name="max-random/01" time="0.001"><failure type="RE" message="the program exited with code 3">  input     8
  stderr    oops</failure></testcase>
    <testcase classname="half: student-3" name="min/01" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="random/01" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="random/02" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="random/03" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="random/04" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="random/05" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="small/01" time="0.001"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="small/02" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="small/03" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="small/04" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
    <testcase classname="half: student-3" name="small/05" time="0.002"><failure type="RE" message="the program exited with code 3"></failure></testcase>
  </testsuite>
  <testsuite name="sum: student-3" tests="1" failures="1" errors="0" skipped="0" time="0.000">
    <testcase classname="sum: student-3" name="program" time="0.000"><failure type="MISSING" message="missing">nothing was handed in</failure></testcase>
  </testsuite>
  <testsuite name="findings" tests="1" failures="0" errors="0" skipped="0" time="0.000">
    <testcase classname="findings" name="unmatched-submission" time="0.000"><system-out>note: left out 1 file that no program needs: student-3/notes.txt; --dry-run lists every file</system-out></testcase>
  </testsuite>
</testsuites>
