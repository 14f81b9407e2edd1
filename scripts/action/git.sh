# shellcheck shell=bash
# What the action does with git. Its temporary files go into the directory $scratch.

export GIT_TERMINAL_PROMPT=0

is_repository() {
  git rev-parse --git-dir >/dev/null 2>&1
}

# In a container, another user owns the checkout, so git refuses it. Only this step gets the config that allows it.
trust_checkout() {
  local top file config=${scratch:?}/gitconfig
  top=$(pwd -P)
  while [[ -n $top && ! -e $top/.git ]]; do top=${top%/*}; done
  if [[ -z $top ]] || ! command -v git >/dev/null || is_repository; then return; fi
  # Git before 2.38 takes safe.directory only from a file. The new file includes those that it replaces.
  local files=("${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config" "${HOME:-}/.gitconfig")
  [[ -z ${GIT_CONFIG_GLOBAL:-} ]] || files=("$GIT_CONFIG_GLOBAL")
  for file in "${files[@]}"; do
    git config --file "$config" --add include.path "$file"
  done
  git config --file "$config" safe.directory "$top"
  export GIT_CONFIG_GLOBAL=$config
}

has_commit() {
  git cat-file -e "$1^{commit}" 2>/dev/null
}

is_shallow() {
  [[ $(git rev-parse --is-shallow-repository) == true ]]
}

# is_ancestor OLD NEW
is_ancestor() {
  git merge-base --is-ancestor "$1" "$2" 2>/dev/null
}

# A shallow clone hides the parents of HEAD from every command but this one.
parents_of_head() {
  git cat-file commit HEAD | sed -n '/^$/,$d; s/^parent //p' | tr '\n' ' '
}

fetch() {
  git fetch --quiet --no-tags --no-recurse-submodules origin "$@"
}

# Makes sure that a commit is here, and that neither its history nor that of HEAD is cut off.
fetch_history() {
  if is_shallow; then fetch --unshallow "$1"; else has_commit "$1" || fetch "$1"; fi
}

# Fetches what is needed to find the merge base of HEAD and a commit. It fails if there is none.
fetch_merge_base() {
  # Usually the base is a few commits behind HEAD. In other cases, a part of the history could give a wrong answer.
  if is_shallow && ! is_ancestor "$1" HEAD; then fetch --deepen=20 "$(git rev-parse HEAD)" || true; fi
  is_ancestor "$1" HEAD || { fetch_history "$1" && git merge-base "$1" HEAD >/dev/null; }
}

# Prints the newest commit of a branch. The clone's own record may be old, but it needs no credentials.
branch_tip() {
  git ls-remote --exit-code origin "refs/heads/$1" 2>/dev/null | cut -f 1 ||
    git rev-parse --quiet --verify "refs/remotes/origin/$1"
}

# override_config KEY VALUE: it holds for the rest of this step, also where pilot-lint runs git.
override_config() {
  local count=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$count=$1" "GIT_CONFIG_VALUE_$count=$2" GIT_CONFIG_COUNT=$((count + 1))
}

# check_out_copy COMMIT DIRECTORY: hooks and filters are turned off, because they could run a file of that commit.
check_out_copy() {
  local key
  override_config core.hooksPath /dev/null
  override_config core.fsmonitor ''
  while IFS= read -r key; do
    override_config "$key" ''
  done < <(git config --name-only --get-regexp '^filter\.')
  git worktree add --quiet --detach "$2" "$1"
}
