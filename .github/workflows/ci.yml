name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    # .ci/run needs Debian, root, Python and rustup (or else micromamba). This image has them.
    container:
      image: rust:1.95-bookworm
      # An init collects the daemons that tests start, and Chromium needs the shared memory.
      options: --init --shm-size=1g
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # Debian 12's Node.js is older.
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Add what the image leaves out
        run: |
          rustup component add clippy rustfmt
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/
          compression-level: 0
          retention-days: 7
