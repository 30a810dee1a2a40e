#!/bin/sh
# Written by gradebench export, so that the problem's own programs work unchanged on this judge.
#   As an output validator: run INPUT ANSWER FEEDBACK/ [ARGUMENT]... < OUTPUT. 42 accepts, 43 rejects.
#   For Hydro: execute.sh INPUT OUTPUT ANSWER. It answers on stderr, in testlib's words.

# `full` is the number that a checker gives a perfect output. A smaller one is, by `partial`, a
# fault of the jury (fail), a wrong answer (reject), or a share (keep) of what the test is `worth`.
judge=icpc full=1 partial=fail
worth=''

absolute() { case $1 in /*) echo "$1" ;; *) echo "$PWD/$1" ;; esac; }
# shellcheck disable=SC2034 # It is for the lines that follow this file.
here=$(absolute "$(dirname "$0")")
if [ "$judge" = hydro ]; then
  # Hydro starts its input validator through this script too.
  [ $# != 0 ] || exec ./foo
  answer=$(absolute "$3") feedback=$PWD/feedback/ output=$(absolute "$2")
else
  answer=$(absolute "$2") feedback=$(absolute "${3%/}/") output=${feedback}adapter/output
fi
input=$(absolute "$1") work=${feedback}adapter least=1
shift 3
while :; do
  case ${1-} in
  full=*) full=${1#*=} ;;
  partial=*) partial=${1#*=} ;;
  worth=*) worth=${1#*=} ;;
  *) break ;;
  esac
  shift
done
mkdir -p "$work" && : >>"$output" && : >"$work/stdout" && : >"$work/message" || exit 1
trap 'rm -rf "$work"' EXIT

accept() {
  if [ "$judge" = hydro ]; then
    echo 'ok ' >&2
    exit 0
  elif [ "$least" != 1 ] && [ -n "$worth" ]; then
    LC_ALL=C awk "BEGIN { printf \"%.12g\", $least * $worth }" >"${feedback}score.txt"
  elif [ "$least" != 1 ]; then
    echo "$least" >"${feedback}score_multiplier.txt"
  fi
  exit 42
}

reject() {
  [ "$judge" = hydro ] || exit 43
  # Hydro obeys a line that starts with score(N), and a checker may repeat the output.
  printf 'wrong answer - %s\n' "$(head -c 500 "${feedback}judgemessage.txt" | LC_ALL=C tr -c ' -~' ' ')" >&2
  exit 1
}

fail() {
  echo "$program $1" >>"${feedback}judgemessage.txt"
  exit 3
}

# call PROTOCOL PROGRAM [ARGUMENT]...
call() {
  protocol=$1 program=$2
  shift 2
  case $protocol in
  testlib)
    [ "${1-}" = --testset ] || set --
    "$program" "$@" "$input" "$output" "$answer"
    ;;
  kattis) "$program" "$input" "$answer" "$feedback" "$@" ;;
  cms | hustoj) "$program" "$input" "$answer" "$output" ;;
  lemon) "$program" "$input" "$output" "$answer" "$full" "$work/score" "$work/message" ;;
  qduoj) "$program" "$input" "$output" ;;
  syzoj) (cd "$work" && cp "$input" input && cp "$answer" answer && cp "$output" user_out && "$program") ;;
  esac 2>"$work/stderr"
  code=$?
}

# The least number that follows these words at the start of a line of stderr.
said() {
  LC_ALL=C awk -v words="$1" 'index($0, words) == 1 {
    split(substr($0, length(words) + 1), rest, /[ )]/)
    if (least == "" || rest[1] + 0 < least + 0) least = rest[1]
  } END { print least }' "$work/stderr"
}

# Sets `given` and `out_of` from the last call.
read_reply() {
  given=1 out_of=1 percent=
  if [ "$code" != 0 ] && [ "$protocol" != kattis ]; then
    # A checker may repeat the output, and that may hold a crash of the solution's.
    crash=$(awk '/^(Traceback \(most|Exception in thread)/ { print; exit }' "$work/stderr")
    [ -z "$crash" ] || grep -qF -- "$crash" "$output" || fail crashed
  fi
  [ "$protocol" != testlib ] || percent=$(said 'partially correct (')
  case $percent in '' | 0?* | *[!0-9]*) percent=-99 ;; esac
  case $protocol:$code in
  testlib:1 | testlib:2 | kattis:43) given=0 ;;
  testlib:"$percent" | testlib:$((percent + 50))) given=$percent out_of=100 ;;
  testlib:4 | testlib:5 | testlib:8) given=0 ;;
  testlib:7) given=$(said 'points ') out_of=$full ;;
  testlib:0 | hustoj:0 | qduoj:0) ;;
  kattis:42)
    [ ! -f "${feedback}score.txt" ] || given=$(cat "${feedback}score.txt") out_of=$full
    [ ! -f "${feedback}score_multiplier.txt" ] || given=$(cat "${feedback}score_multiplier.txt") out_of=1
    rm -f "${feedback}score.txt" "${feedback}score_multiplier.txt"
    [ "$out_of" != any ] || given=1 out_of=1
    ;;
  cms:0) given=$(head -n 1 "$work/stdout") ;;
  lemon:0) given=$(head -n 1 "$work/score") out_of=$full ;;
  syzoj:0) given=$(head -n 1 "$work/stdout") out_of=100 ;;
  hustoj:? | hustoj:?? | qduoj:? | qduoj:?? | hustoj:255 | qduoj:255) given=0 ;;
  *) fail "exited with code $code" ;;
  esac
}

# Ends the script unless the last call accepted the output, in whole or in part.
settle() {
  cat "$work/stderr" "$work/stdout" "$work/message" >>"${feedback}judgemessage.txt"
  read_reply
  [ "$given/$out_of" != 1/1 ] || return 0
  least=$(LC_ALL=C awk -v given="$given" -v out_of="$out_of" -v least="$least" 'BEGIN {
    share = given / (out_of == "any" ? (given + 0 > 1 ? 100 : 1) : out_of)
    if (given !~ /^[ \t]*[0-9.][0-9.eE+-]*[ \t\r]*$/ || share > 1.000001) exit 1
    printf "%.12g", (share > 0.999999 || share > least + 0 ? least : share)
  }') || fail "gave the score '$given', which is not a part of $out_of"
  case $least:$partial in
  1:*) ;;
  0:* | *:reject) reject ;;
  *:keep) ;;
  *) fail "gave part of the points, which the package does not provide for" ;;
  esac
}

interact() {
  # A solution that has ended must not take the interactor with it.
  trap '' PIPE
  call "$@"
  settle
  # The solution may be waiting for the end of its input.
  exec </dev/null >/dev/null
}

check() {
  call "$@" <"$output" >"$work/stdout"
  settle
}
