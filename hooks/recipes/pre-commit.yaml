repos:
  - repo: local
    hooks:
      - id: pilot-lint
        name: pilot-lint
        entry: pilot-lint --staged --quiet
        language: system
        pass_filenames: false
        always_run: true
        verbose: true
