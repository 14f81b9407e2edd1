# shellcheck shell=bash
# What the action itself says to the runner. pilot-lint prints the findings.

# annotate LEVEL TEXT...
annotate() {
  local level=$1 text="${*:2}"
  text=${text//%/%25}
  text=${text//$'\r'/%0D}
  echo "::$level title=pilot-lint::${text//$'\n'/%0A}"
}

# The status is the one with which pilot-lint says that it could not run.
fail() {
  annotate error "$@"
  exit 2
}
