# shellcheck shell=bash
# Shared by the scripts: where the checkout is, and pinned tools, each installed under target/tools on first use.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=$root/target/tools

# install_once FOLDER COMMAND...: fills FOLDER with COMMAND unless an earlier call finished doing so.
install_once() {
  local folder=$1 attempt
  shift
  [[ -e $folder/.installed ]] && return
  mkdir -p "$(dirname "$folder")"
  for attempt in 1 2 3; do
    echo "installing ${folder#"$root"/} (try $attempt of 3)" >&2
    rm -rf "$folder"
    if "$@" >&2; then
      touch "$folder/.installed"
      return
    fi
  done
  echo "could not install ${folder#"$root"/} with: $*" >&2
  return 1
}

# use_programs NAME...: puts the pinned version of each conda-forge package first on PATH.
use_programs() {
  local name version
  for name; do
    case $name in
      actionlint) version=1.7.12 ;;
      hyperfine) version=1.20.0 ;;
      maturin) version=1.12.6 ;;
      nodejs) version=26.10.0 ;;
      shellcheck) version=0.11.0 ;;
      time) version=1.10 ;;
      valgrind) version=3.26.0 ;;
      *) echo "scripts/lib/tools.sh pins no version of $name" >&2 && return 1 ;;
    esac
    local folder=$tools/$name-$version
    install_once "$folder" micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$name=$version" || return
    PATH=$folder/bin:$PATH
  done
}

# npm_modules NAME@VERSION: prints the node_modules folder that holds this package. Needs `use_programs nodejs`.
npm_modules() {
  local folder=$tools/${1//\//+}
  install_once "$folder" npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund --loglevel=error "$1" || return
  echo "$folder/node_modules"
}

# pi_modules [VERSION]: the same for a release of pi, by default the one that schemas/ describes.
pi_modules() {
  npm_modules "@earendil-works/pi-coding-agent@${1:-$(node -p 'require(process.argv[1]).pi' "$root/schemas/models.json")}"
}
