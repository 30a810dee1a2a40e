#!/bin/sh
# Checks stdin against input.spec, and against each further spec or condition that is named. It needs gradebench.
here=$(dirname "$0")
input=$(mktemp) || exit 1
trap 'rm -f "$input"' EXIT
cat >"$input"
for name in input.spec "$@"; do
  [ -f "$here/$name" ] || continue
  case $name in
  *.where) gradebench validate "$here/input.spec" --where "$(cat "$here/$name")" ;;
  *) gradebench validate "$here/$name" ;;
  esac <"$input"
  code=$?
  [ $code = 42 ] || exit $code
done
exit 42
