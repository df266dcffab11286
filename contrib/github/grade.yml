# Copy to .github/workflows/, and replace OWNER with the account that holds grader.
name: Grade

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          # changed-since needs the history.
          fetch-depth: 0
      - uses: OWNER/grader@main
        with:
          # Empty for a push, which grades everything and so fills the cache.
          changed-since: ${{ github.event.pull_request.base.sha }}
          args: --junit junit.xml --html report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: |
            junit.xml
            report.html
