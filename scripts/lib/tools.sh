# shellcheck shell=bash
# Shared by the scripts: where the checkout is, and pinned tools, each installed under target/tools on first use.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=$root/target/tools

# install_once DIRECTORY COMMAND...: fills DIRECTORY with COMMAND unless an earlier call finished doing so.
install_once() {
  local directory=$1 attempt
  shift
  [[ -e $directory/.installed ]] && return
  mkdir -p "$(dirname "$directory")"
  for attempt in 1 2 3; do
    echo "installing ${directory#"$root"/} (try $attempt of 3)" >&2
    rm -rf "$directory"
    if "$@" >&2; then
      touch "$directory/.installed"
      return
    fi
  done
  echo "could not install ${directory#"$root"/} with: $*" >&2
  return 1
}

# use_programs NAME...: puts the pinned version of each conda-forge package first on PATH.
use_programs() {
  local name version
  for name; do
    case $name in
      actionlint) version=1.7.12 ;;
      cargo-deny) version=0.19.0 ;;
      fish) version=4.6.0 ;;
      hyperfine) version=1.20.0 ;;
      maturin) version=1.12.6 ;;
      nodejs) version=26.10.0 ;;
      nvim) version=0.12.2 ;;
      powershell) version=7.6.6 ;;
      shellcheck) version=0.11.0 ;;
      time) version=1.10 ;;
      *) echo "scripts/lib/tools.sh pins no version of $name" >&2 && return 1 ;;
    esac
    local directory=$tools/$name-$version
    install_once "$directory" micromamba create --yes --quiet --prefix "$directory" --channel conda-forge "$name=$version" || return
    PATH=$directory/bin:$PATH
  done
}

make_venv() {
  python3 -m venv "$1" && "$1/bin/pip" install --quiet --disable-pip-version-check "$2"
}

# use_python_tool NAME==VERSION: puts the programs of this PyPI package first on PATH.
use_python_tool() {
  local directory=$tools/${1/==/-}
  install_once "$directory" make_venv "$directory" "$1" || return
  PATH=$directory/bin:$PATH
}

# npm_modules NAME@VERSION: prints the node_modules directory that holds this package. Needs `use_programs nodejs`.
npm_modules() {
  local directory=$tools/${1//\//+}
  install_once "$directory" npm install --prefix "$directory" --ignore-scripts --no-audit --no-fund --loglevel=error "$1" || return
  echo "$directory/node_modules"
}

# pi_modules [VERSION]: the same for a release of pi, by default the one that schemas/ describes.
pi_modules() {
  npm_modules "@earendil-works/pi-coding-agent@${1:-$(node -p 'require(process.argv[1]).pi' "$root/schemas/models.json")}"
}
