#!/bin/sh
# Written by gradebench export. Hydro runs it on foo.*, which is one of the jury's programs or a
# submission. A submission comes with the problem's grader, so it must be in the grader's language.
graders=''
set --
for file in $graders; do
  [ -f "$file" ] || continue
  has_grader=yes
  case $HYDRO_LANG:$file in c:*.c | c.*:*.c | cc*:*.cc | cc*:*.cpp | cc*:*.cxx) set -- "$@" "$file" ;; esac
done
if [ -n "${has_grader-}" ] && [ $# = 0 ]; then
  echo 'The problem has no grader for this language.' >&2
  exit 1
fi
if [ -f own_testlib.h ]; then rm -f testlib.h && cp own_testlib.h testlib.h; fi
# Optimizing testlib takes most of the time that Hydro gives a compiler.
if [ -f testlib.h ]; then level=0; else level=2; fi
case $HYDRO_LANG in
c | c.*) gcc -std=gnu17 -O$level -DONLINE_JUDGE -o foo foo.c "$@" -lm ;;
cc*) g++ -std=gnu++2a -O$level -DONLINE_JUDGE -o foo foo.cc "$@" ;;
rs) rustc --edition 2021 -O -o foo foo.rs ;;
py*) cp foo.py foo ;;
*) exit 1 ;;
esac
