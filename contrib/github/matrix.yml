# Copy to .github/workflows/, and replace OWNER with the account that holds grader.
name: Grade on four machines

on:
  push:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        index: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: OWNER/grader@main
        with:
          shard: ${{ matrix.index }}/${{ strategy.job-total }}
          # The merge job passes or fails for all of them.
          args: --exit-zero --json shard-${{ matrix.index }}.json
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.index }}
          path: shard-${{ matrix.index }}.json

  merge:
    needs: shard
    # After a failed shard too: a skipped job would count as a passed check.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - uses: OWNER/grader@main
        with:
          command: merge
          paths: shard-*.json
          args: --junit junit.xml --html report.html
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: reports
          path: |
            junit.xml
            report.html
