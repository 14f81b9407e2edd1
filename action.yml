name: pilot-lint
description: Check .pi/settings.json, annotate what is wrong, and show the guards that a pull request loosens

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
    description: On a pull request, compare with its base and report only what is new
    default: "true"
  allow-loosened:
    description: Approve the pull request's looser guards and higher costs. They are still shown, but do not fail.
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
    - name: Run pilot-lint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        LINT_PATHS: ${{ inputs.paths }}
        LINT_STRICT: ${{ inputs.strict }}
        LINT_REVIEW: ${{ inputs.review }}
        LINT_ALLOW_LOOSENED: ${{ inputs.allow-loosened }}
        LINT_CONFIG: ${{ inputs.config }}
        LINT_SARIF_FILE: ${{ inputs.sarif-file }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
      run: bash "$GITHUB_ACTION_PATH/scripts/run-action"
