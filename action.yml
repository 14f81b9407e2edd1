name: pilot-lint
description: Check the pi coding agent's configuration, annotate what is wrong, and show the guards that a pull request loosens

inputs:
  paths:
    description: Files and directories to check, one per line. By default the whole repository is searched.
    default: ""
  working-directory:
    description: The directory into which the repository was checked out
    default: "."
  strict:
    description: Fail on warnings too, which includes a loosened guard
    default: "false"
  review:
    description: On a pull request, in a merge queue and on a push to a branch, report only what is new
    default: "true"
  allow-loosened:
    description: Approve the change's looser guards and higher costs. They are still shown, but do not fail.
    default: "false"
  config:
    description: A pilot-lint.toml to use instead of the repository's own
    default: ""
  sarif-file:
    description: Also write every finding to this file, for code scanning
    default: ""

runs:
  using: composite
  steps:
    - name: Find or download pilot-lint
      id: find
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/find-program"

    - name: Restore an earlier build
      id: restore
      if: steps.find.outputs.cache-key != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.program }}

    - name: Build pilot-lint
      if: steps.find.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      env:
        LINT_PROGRAM: ${{ steps.find.outputs.program }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/build-program"

    # The build is saved before the check, because a job that fails would not save it at its end.
    - name: Save the build
      if: steps.find.outputs.cache-key != '' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.find.outputs.cache-key }}
        path: ${{ steps.find.outputs.program }}

    - name: Run pilot-lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        LINT_PROGRAM: ${{ steps.find.outputs.program }}
        LINT_PATHS: ${{ inputs.paths }}
        LINT_STRICT: ${{ inputs.strict }}
        LINT_REVIEW: ${{ inputs.review }}
        LINT_ALLOW_LOOSENED: ${{ inputs.allow-loosened }}
        LINT_CONFIG: ${{ inputs.config }}
        LINT_SARIF_FILE: ${{ inputs.sarif-file }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/check"
