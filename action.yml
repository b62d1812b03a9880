name: reproof
description: Breaks guards on purpose, and proves that the right checks go red

inputs:
  command:
    description: run, scan, gate, merge or another command. Empty only puts reproof on PATH
    default: run
  args:
    description: Further arguments, one to a line. No shell reads them, so they need no quotes
    default: ""
  base:
    description: The revision for --base
    default: ""
  shard:
    description: I/N, counted from 0
    default: ""
  reports:
    description: For merge, a folder. Each JSON file in or below it is a shard's report
    default: ""
  package:
    description: The path of a file that scripts/package wrote. Without one, the action builds reproof
    default: ""
  working-directory:
    description: The project's root
    default: .

outputs:
  report:
    description: The path of the JSON report, which is written even if the step fails
    value: ${{ steps.run.outputs.report }}
  exit-code:
    description: The exit code of reproof
    value: ${{ steps.run.outputs.exit-code }}

runs:
  using: composite
  steps:
    - id: prepare
      name: Install what reproof needs
      shell: bash
      env:
        ACTION_PACKAGE: ${{ inputs.package }}
      run: '"$GITHUB_ACTION_PATH/ci/action" prepare'

    - id: cache
      if: inputs.package == ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.key }}

    - if: inputs.package == '' && steps.cache.outputs.cache-hit != 'true'
      name: Build reproof
      shell: bash
      run: '"$GITHUB_ACTION_PATH/ci/action" build'

    # Saved at once, since a job that ends with a finding saves no cache afterwards.
    - if: inputs.package == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.key }}

    - id: run
      name: Run reproof
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ACTION_COMMAND: ${{ inputs.command }}
        ACTION_ARGS: ${{ inputs.args }}
        ACTION_BASE: ${{ inputs.base }}
        ACTION_SHARD: ${{ inputs.shard }}
        ACTION_REPORTS: ${{ inputs.reports }}
      run: '"$GITHUB_ACTION_PATH/ci/action" run'
