# shellcheck shell=bash disable=SC2034
# Which two commits each event compares. `choose_base` sets $base, and leaves it empty if there is nothing to compare.
# It sets $needs_copy to true if the checkout does not hold the pull request.

base=''
needs_copy=false

choose_base() {
  if [[ -n $PULL_BASE ]]; then
    choose_pull_request_base
  elif [[ $GITHUB_EVENT_NAME == merge_group ]]; then
    try_base "$QUEUE_BASE"
  elif [[ $GITHUB_EVENT_NAME == push && $GITHUB_REF_TYPE == branch ]]; then
    choose_push_base
  fi
}

# Changes reach a merge queue or a protected branch through pull requests, and only there can someone approve them.
is_already_approved() {
  [[ $GITHUB_EVENT_NAME == merge_group || ($GITHUB_EVENT_NAME == push && ${GITHUB_REF_PROTECTED:-} == true) ]]
}

# A pull request that cannot be compared fails, because it could loosen a guard unseen.
choose_pull_request_base() {
  local first second
  is_repository ||
    fail "this pull request cannot be compared with its base, because git cannot read the checkout." \
      "Install git 2.32 or later before the step that checks out, or set review: false."
  read -r first second <<<"$(parents_of_head)"
  base=$PULL_BASE
  if [[ $second == "$PULL_HEAD" ]]; then
    # GitHub's test merge has the tip of the base branch as its first parent, which may be newer than the event says.
    base=$first
  elif [[ $GITHUB_EVENT_NAME == pull_request_target ]] && ! is_ancestor "$PULL_HEAD" HEAD; then
    # By default, this event checks out a branch of the repository, without the pull request.
    { fetch_history "$PULL_HEAD" && fetch_history "$base"; } ||
      fail "this pull request could not be fetched. In a private repository, check out with persist-credentials: true."
    is_ancestor "$PULL_HEAD" HEAD || needs_copy=true
    return
  fi
  fetch_merge_base "$base" || fail "the base of this pull request could not be fetched; check out with fetch-depth: 0"
}

# A branch for new work is compared as its pull request will be, so that a second push cannot hide a fault of the first.
choose_push_base() {
  if [[ $PUSH_BEFORE == *[!0]* && ($GITHUB_REF_NAME == "$DEFAULT_BRANCH" || ${GITHUB_REF_PROTECTED:-} == true) ]]; then
    try_base "$PUSH_BEFORE"
  elif [[ $GITHUB_REF_NAME != "$DEFAULT_BRANCH" ]]; then
    try_base "$(branch_tip "$DEFAULT_BRANCH")"
  fi
}

# The workflow may have checked out something other than the event's commit, and a force push may leave no base.
try_base() {
  if ! is_ancestor "$GITHUB_SHA" HEAD; then
    annotate notice "git does not find this event's commit in the checkout," \
      "so every finding is reported and no guard is compared"
  elif [[ -n $1 ]] && fetch_merge_base "$1"; then
    base=$1
  else
    annotate warning "no earlier commit was found to compare with, so every finding is reported and no guard is compared." \
      "If the action cannot fetch from this repository, check out with fetch-depth: 0."
  fi
}
