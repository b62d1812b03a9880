# Gates each pull request on four machines. Copy it to .github/workflows/, and replace OWNER/reproof@main with the
# repository and the commit of reproof that you use.
name: reproof

on: pull_request

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      # merge needs every report.
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with:
          # The gate needs the commit at which the branch left its base.
          fetch-depth: 0
          persist-credentials: false

      # Install and configure your project here.

      - id: reproof
        uses: OWNER/reproof@main
        with:
          command: gate
          base: ${{ github.event.pull_request.base.sha }}
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          args: |
            --budget=50m

      - if: ${{ !cancelled() && steps.reproof.outputs.report != '' }}
        uses: actions/upload-artifact@v7
        with:
          name: reproof-shard-${{ matrix.shard }}
          path: ${{ steps.reproof.outputs.report }}
          overwrite: true

  # Make this the required check.
  merge:
    needs: shard
    if: ${{ always() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: reproof-shard-*
          path: shards

      - uses: OWNER/reproof@main
        with:
          command: merge
          reports: shards
