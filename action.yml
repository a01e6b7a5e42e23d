name: Grade with judge
description: Grades a folder of submissions, keeps results between runs and uploads the reports.

inputs:
  path:
    description: The folder of submissions
    required: true
  problems:
    description: The folder of problems. Without it, only the built-in ones are known
  problem:
    description: Grade every submission as this problem
  changed:
    description: Grade only what differs from this git ref
  shard:
    description: Grade one part of the work, as I/N
  fail-under:
    description: Fail only below this score. With 0, only a fault of the judge fails the step
  isolation:
    description: auto, full, basic or none
    default: auto
  name:
    description: Names the artifact and the kept results. Give each use in a workflow its own
    default: judge
  cache:
    description: Whether to keep results between runs, true or false
    default: "true"

outputs:
  exit-code:
    description: The exit code of judge grade
    value: ${{ steps.grade.outputs.exit-code }}
  reports:
    description: The folder of result.json, junit.xml, grades.csv, summary.md and index.html
    value: ${{ steps.grade.outputs.reports }}
  judge:
    description: The path of the judge's binary
    value: ${{ steps.build.outputs.judge }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v7
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - id: build
      name: Build judge
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"

    - if: inputs.cache == 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.build.outputs.kept }}
        key: judge/${{ steps.build.outputs.version }}/${{ inputs.name }}/${{ inputs.shard }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: judge/${{ steps.build.outputs.version }}/${{ inputs.name }}/${{ inputs.shard }}/

    - id: grade
      name: Grade
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/grade.sh"
      env:
        WORK: ${{ steps.build.outputs.work }}
        KEPT: ${{ steps.build.outputs.kept }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_PROBLEMS: ${{ inputs.problems }}
        INPUT_PROBLEM: ${{ inputs.problem }}
        INPUT_CHANGED: ${{ inputs.changed }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FAIL_UNDER: ${{ inputs.fail-under }}
        INPUT_ISOLATION: ${{ inputs.isolation }}
        INPUT_NAME: ${{ inputs.name }}

    - id: keep
      name: Set the results aside
      if: always() && steps.build.outcome == 'success'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/keep.sh"
      env:
        WORK: ${{ steps.build.outputs.work }}
        KEPT: ${{ steps.build.outputs.kept }}

    - if: always() && inputs.cache == 'true' && steps.keep.outcome == 'success'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.build.outputs.kept }}
        key: judge/${{ steps.build.outputs.version }}/${{ inputs.name }}/${{ inputs.shard }}/${{ github.run_id }}-${{ github.run_attempt }}

    - if: always() && steps.grade.outputs.reports != ''
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.grade.outputs.artifact }}
        path: ${{ steps.grade.outputs.reports }}
        if-no-files-found: ignore
        overwrite: true
