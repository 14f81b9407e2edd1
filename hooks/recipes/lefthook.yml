pre-commit:
  jobs:
    - name: pilot-lint
      run: pilot-lint --staged --quiet
