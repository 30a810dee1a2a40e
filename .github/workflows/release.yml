name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # It keeps the files with the run, and publishes nothing.
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: pipx install 'maturin>=1.9,<2'
      - run: .ci/release
      - uses: actions/upload-artifact@v4
        with:
          name: gradebench-linux
          path: target/dist/
          if-no-files-found: error
