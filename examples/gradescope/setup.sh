#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder.
set -euo pipefail
top=${AUTOGRADER:-/autograder}

# Add the compilers of the other languages that students may use, such as default-jdk-headless.
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-venv gcc g++

python3 -m venv "$top/venv"
"$top/venv/bin/pip" install --quiet --no-index "$top"/source/gradebench-*.whl
