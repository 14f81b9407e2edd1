# shellcheck shell=bash
# Names the source of the program by its content. A release records this id, and the action compares it with its own.

# Everything that the compiler reads.
source_inputs=(Cargo.lock Cargo.toml build hooks schemas src)

# macOS before version 15 has no sha256sum.
if command -v sha256sum >/dev/null; then sha256=(sha256sum); else sha256=(shasum -a 256); fi

# Prints the SHA-256 of stdin.
checksum() {
  "${sha256[@]}" | cut -d ' ' -f 1
}

# source_id DIRECTORY: the action gets its files without their git history, so a commit cannot serve as the id.
source_id() {
  (cd "$1" && find "${source_inputs[@]}" -type f -print0 | LC_ALL=C sort -z | xargs -0 "${sha256[@]}" | checksum)
}
