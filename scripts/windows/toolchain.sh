# shellcheck shell=bash
# Lets cargo build for Windows on Debian or Ubuntu, and lets wine run the result.
#
# The target is the one that is released. Microsoft's linker and C runtime are not free to download, so Rust's own
# linker and MinGW's runtime take their place.

source "$(dirname "${BASH_SOURCE[0]}")/../lib/tools.sh"

windows_target=x86_64-pc-windows-msvc
windows_dir=${CARGO_TARGET_DIR:-$root/target}/windows
windows_sources=$root/scripts/windows

install_debian_packages() {
  local as_root=() packages=(wine wine64 gcc-mingw-w64-x86-64-win32)
  dpkg --status "${packages[@]}" &>/dev/null && return
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${packages[@]}"
}

mingw_file() { x86_64-w64-mingw32-gcc -print-file-name="$1"; }

# make_runtime DIRECTORY: the libraries that Rust's standard library expects from Microsoft's tools.
make_runtime() {
  local name
  mkdir "$1" || return
  for name in advapi32 bcrypt cfgmgr32 dbghelp kernel32 msvcrt ntdll ole32 shell32 user32 userenv ws2_32; do
    ln -s "$(mingw_file "lib$name.a")" "$1/$name.lib" || return
  done
  # The libc crate asks for this library, but MinGW has those functions in msvcrt.
  ln -s msvcrt.lib "$1/legacy_stdio_definitions.lib" || return
  x86_64-w64-mingw32-gcc -c "$windows_sources/runtime.s" -o "$1/runtime.o" &&
    x86_64-w64-mingw32-dlltool --input-def "$windows_sources/vcruntime140.def" --output-lib "$1/vcruntime140.lib"
}

# use_windows_compiler: after this, cargo accepts `--target "$windows_target"`.
use_windows_compiler() {
  local version std runtime=$windows_dir/runtime name
  install_debian_packages
  version=$(rustc --version | cut -d' ' -f2)
  std=$tools/rust-std-$windows_target-$version
  install_once "$std" micromamba create --yes --quiet --no-deps --prefix "$std" --channel conda-forge \
    "rust-std-$windows_target=$version"
  install_once "$runtime" make_runtime "$runtime"

  windows_flags=(--sysroot "$std" -L "$runtime" -Clinker=rust-lld -Clinker-flavor=lld-link -Cdebuginfo=0)
  # MinGW's start-up code needs the first two. The stack is the 1 MiB that Microsoft's linker gives by default.
  windows_flags+=(-Clink-arg={-lldmingw,/alternatename:__image_base__=__ImageBase,/stack:1048576,/debug:none})
  windows_flags+=(-Clink-arg="$runtime"/{runtime.o,vcruntime140.lib})
  for name in crt2.o libmingw32.a libmingwex.a libgcc.a; do
    windows_flags+=(-Clink-arg="$(mingw_file "$name")")
  done
  export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS=${windows_flags[*]}
  export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUNNER=wine
}

# compile_for_windows SOURCE PROGRAM: builds a program that is one Rust file.
compile_for_windows() {
  rustc --edition 2024 --target "$windows_target" "${windows_flags[@]}" "$1" -o "$2"
}

# make_wine_prefix DIRECTORY: a new Windows, with the one library that Rust needs and wine 8 lacks.
make_wine_prefix() {
  local library=$1/drive_c/windows/system32/bcryptprimitives.dll
  wine wineboot --init && wineserver --wait || return
  [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared "$windows_sources/bcryptprimitives.c" -o "$library"
}

# use_wine: after this, `wine` uses a Windows of its own, whose C: is "$WINEPREFIX/drive_c".
use_wine() {
  install_debian_packages
  # Without a UTF-8 locale, wine cannot name files with letters outside ASCII.
  export WINEPREFIX=$windows_dir/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' LC_ALL=C.UTF-8
  install_once "$WINEPREFIX" make_wine_prefix "$WINEPREFIX"
}
