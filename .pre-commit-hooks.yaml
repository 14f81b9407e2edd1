- id: pilot-lint
  name: pilot-lint
  description: Check pi's configuration files
  entry: pilot-lint --force-exclude
  language: rust
  # An older pre-commit does not know the names in `stages` below, and then refuses every hook of this file.
  minimum_pre_commit_version: &minimum '3.2.0'
  # Any directory may be one of pi's, and --force-exclude skips the files that are not. The prefixes are chezmoi's.
  files: &files '(^|/)((create_)?(exact_)?(private_)?(readonly_)?(empty_)?(executable_)?((settings|models|mcp|auth|mcp-auth|oauth|session-web-runtime|trust|models-store)\.json|sessions/.+\.jsonl)|\.pi/agents/[^/]+\.ya?ml|pilot-lint\.toml)$'
  types: []
  types_or: [file, symlink]
  require_serial: true

# Links are left out, since one could lead the fix out of the repository.
- id: pilot-lint-fix
  name: pilot-lint --fix
  description: Apply the safe fixes to pi's configuration files, and check what is left
  entry: pilot-lint --fix --force-exclude
  language: rust
  minimum_pre_commit_version: *minimum
  files: *files
  require_serial: true

- id: pilot-lint-staged
  name: pilot-lint --staged
  description: Compare the commit with HEAD, to show loosened guards and new problems in settings that did not change
  entry: pilot-lint --staged --quiet
  language: rust
  minimum_pre_commit_version: *minimum
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [pre-commit, pre-merge-commit]
