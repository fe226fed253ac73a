# Save as .github/workflows/fuzz.yml. It expects build.sh and accepted-bugs.txt, which may be empty,
# at the top of the repository. Set the repository variable ADARARE_DEB_URL to where you keep the
# package that `make package` made on Debian 12.
name: Fuzz

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"

permissions:
  actions: read
  contents: read
  security-events: write

defaults:
  run:
    shell: bash

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 60
    env:
      FUZZ_SECONDS: "600"
      # Empty unless this is a pull request.
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - name: Install
        env:
          ADARARE_DEB_URL: ${{ vars.ADARARE_DEB_URL }}
        run: |
          apt-get update
          apt-get install -y ca-certificates curl git make zstd
          curl -fsSL -o /tmp/adarare.deb "$ADARARE_DEB_URL"
          apt-get install -y /tmp/adarare.deb
          git config --global --add safe.directory "$GITHUB_WORKSPACE"

      - uses: actions/checkout@v5
        with:
          fetch-depth: 0

      - name: Build
        run: adarare build -o bin --families context,asan,ubsan -- ./build.sh

      # A cache is never overwritten, so each run saves its own and restores the latest.
      - uses: actions/cache/restore@v4
        with:
          path: out
          key: fuzz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fuzz-

      - name: Fuzz
        run: >-
          adarare project -o out -V "$FUZZ_SECONDS" ${BASE:+--diff "$BASE"}
          --fail-on-new-bug --baseline accepted-bugs.txt --sarif fuzz.sarif bin

      - name: Drop the fuzzers' own files
        if: always()
        run: rm -rf out/harnesses/*/instances

      - uses: actions/cache/save@v4
        if: always() && hashFiles('fuzz.sarif') != ''
        with:
          path: out
          key: fuzz-${{ github.run_id }}-${{ github.run_attempt }}

      # Not all of out: an artifact cannot hold the colons in afl-fuzz's file names.
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: bugs-${{ github.run_attempt }}
          path: out/bugs
          if-no-files-found: ignore

      - uses: github/codeql-action/upload-sarif@v4
        if: always() && hashFiles('fuzz.sarif') != ''
        with:
          sarif_file: fuzz.sarif
          category: adarare
