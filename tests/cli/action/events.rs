//! What the action compares for each event, in a checkout of depth 1.

use super::job::{Job, assert_reports};
use crate::support::{BAD, Output, Sandbox};

const OLD_FAULT: &str = "error old/.pi/settings.json";
const LOOSENED: &str = "warning preflight/.pi/settings.json";
const APPROVED: &str = "notice preflight/.pi/settings.json";
const NO_COMMIT: &str = "0000000000000000000000000000000000000000";

/// `origin` has an old fault at the tag `start`. From there, `branch` switches off preflight, and `main` switches off the
/// model policy. `merge` joins the two. `change` runs on `branch`.
fn checkout_after(change: &str, checked_out: &str) -> Sandbox {
    let sandbox = Sandbox::dir();
    sandbox.write("../origin/old/.pi/settings.json", BAD);
    sandbox.prepare(&format!(
        r#"cd ../origin; git init -q -b main
        save() {{ git add -A; git commit -q --allow-empty -m change; }}
        off() {{ mkdir -p $1/.pi; echo '{{"piStack": {{"colonyPilot": {{"'$1'": {{"enabled": false}}}}}}}}' > $1/.pi/settings.json; save; }}
        save; git tag start
        git switch -qc branch; off preflight; save
        {change}
        save
        git switch -q main; off modelPolicy
        git switch -qc merge; git merge -q --no-edit branch
        git clone -q --depth 1 --branch {checked_out} file://$PWD ../project"#
    ));
    sandbox
}

fn checkout(checked_out: &str) -> Sandbox {
    checkout_after("", checked_out)
}

fn commit(sandbox: &Sandbox, name: &str) -> String {
    sandbox.git(&["-C", "../origin", "rev-parse", name]).stdout.trim().into()
}

fn pull_request<'a>(sandbox: &'a Sandbox, event: &str) -> Job<'a> {
    Job::new(sandbox, event)
        .with("github.event.pull_request.base.sha", &commit(sandbox, "start"))
        .with("github.event.pull_request.head.sha", &commit(sandbox, "branch"))
}

/// A push that moves the branch `name` from the commit `before` to the one that is checked out.
fn push<'a>(sandbox: &'a Sandbox, name: &str, before: &str) -> Job<'a> {
    Job::new(sandbox, "push")
        .with("github.event.before", before)
        .env("GITHUB_SHA", sandbox.git(&["rev-parse", "HEAD"]).stdout.trim())
        .env("GITHUB_REF_TYPE", "branch")
        .env("GITHUB_REF_NAME", name)
}

#[track_caller]
fn assert_says(output: &Output, text: &str) {
    assert!(output.stdout.contains(text), "{output:#?}");
}

#[test]
fn a_pull_request_is_compared_with_its_base() {
    for event in ["pull_request", "pull_request_target"] {
        for checked_out in ["merge", "branch"] {
            assert_reports(&pull_request(&checkout(checked_out), event).run(), 0, &[LOOSENED]);
        }
    }
}

#[test]
fn the_inputs_decide_whether_a_pull_request_passes() {
    let sandbox = checkout("merge");
    let strict = || pull_request(&sandbox, "pull_request").with("inputs.strict", "true");
    assert_reports(&strict().run(), 1, &[LOOSENED]);
    assert_reports(&strict().with("inputs.review", "false").run(), 1, &[OLD_FAULT]);
    let approved = strict().with("inputs.allow-loosened", "true").with("inputs.sarif-file", "out.sarif");
    assert_reports(&approved.run(), 0, &[APPROVED]);
    assert!(sandbox.read("out.sarif").contains("old/.pi/settings.json"));
}

#[test]
fn a_pull_request_that_is_not_checked_out_is_checked_in_a_copy() {
    let sandbox = checkout("main");
    let job = pull_request(&sandbox, "pull_request_target");
    assert_reports(&job.run(), 0, &[LOOSENED]);
    assert_eq!(sandbox.git(&["rev-parse", "HEAD"]).stdout.trim(), commit(&sandbox, "main"));
    assert_eq!(sandbox.git(&["status", "--porcelain"]).stdout, "");
    assert_eq!(sandbox.git(&["worktree", "list"]).stdout.lines().count(), 1);

    sandbox.write("untracked.toml", "[rules]\ninvalid-json = 'off'");
    assert_reports(&job.with("inputs.config", "untracked.toml").with("inputs.paths", "old").run(), 0, &[]);
}

#[test]
fn no_hook_or_filter_runs_a_script_of_the_copy() {
    let sandbox = checkout_after("echo 'touch ~/ran; cat' > task.sh", "main");
    sandbox.prepare(
        "echo 'sh task.*' > .git/hooks/post-checkout; chmod +x .git/hooks/post-checkout
        echo '*.json filter=x' > .git/info/attributes
        git config filter.x.smudge 'sh task.*'; git config filter.x.clean 'sh task.*'; git config filter.x.required true",
    );
    assert_reports(&pull_request(&sandbox, "pull_request_target").run(), 0, &[LOOSENED]);
    assert!(!sandbox.home.join("ran").exists());
}

#[test]
fn a_named_path_may_not_lead_out_of_the_copy() {
    let sandbox = checkout_after("echo '{,}' > ~/private.json; ln -s ~/private.json named.json", "main");
    let output = pull_request(&sandbox, "pull_request_target").with("inputs.paths", "named.json").run();
    assert_reports(&output, 2, &[]);
    assert_says(&output, "named.json leads out of");
}

#[test]
fn a_pull_request_that_cannot_be_compared_says_what_to_do() {
    for (checked_out, event, damage, advice) in [
        ("merge", "pull_request", "git remote remove origin", "fetch-depth: 0"),
        ("main", "pull_request_target", "git remote remove origin", "persist-credentials"),
        ("merge", "pull_request", "rm -rf .git", "Install git"),
    ] {
        let sandbox = checkout(checked_out);
        sandbox.prepare(damage);
        let output = pull_request(&sandbox, event).run();
        assert_reports(&output, 2, &[]);
        assert_says(&output, advice);
    }
}

#[test]
fn a_complete_clone_needs_no_credentials() {
    let sandbox = checkout("branch");
    sandbox.prepare("git fetch -q --unshallow origin '+refs/heads/*:refs/remotes/origin/*'");
    sandbox.git(&["remote", "set-url", "origin", "../nowhere"]);
    assert_reports(&pull_request(&sandbox, "pull_request").run(), 0, &[LOOSENED]);
    assert_reports(&push(&sandbox, "branch", NO_COMMIT).run(), 0, &[LOOSENED]);
}

#[test]
fn the_queue_and_a_protected_branch_accept_what_the_pull_request_passed() {
    let queue = |sandbox| {
        Job::new(sandbox, "merge_group")
            .with("github.event.merge_group.base_sha", &commit(sandbox, "main"))
            .env("GITHUB_SHA", &commit(sandbox, "merge"))
    };
    let (queued, pushed) = (checkout("merge"), checkout("merge"));
    let protected = push(&pushed, "release", &commit(&pushed, "main")).env("GITHUB_REF_PROTECTED", "true");
    for job in [queue(&queued), protected] {
        assert_reports(&job.with("inputs.strict", "true").run(), 0, &[APPROVED]);
    }

    let broken = checkout_after("cp -r old new", "merge");
    assert_reports(&queue(&broken).run(), 1, &["error new/.pi/settings.json", APPROVED]);
}

#[test]
fn a_push_to_the_default_branch_is_compared_with_the_commit_before_it() {
    for change in ["", "for n in $(seq 30); do save; done"] {
        let sandbox = checkout_after(change, "branch");
        let job = push(&sandbox, "main", &commit(&sandbox, "start")).with("inputs.strict", "true");
        assert_reports(&job.run(), 1, &[LOOSENED]);
        assert_reports(&job.with("inputs.allow-loosened", "true").run(), 0, &[APPROVED]);
    }
}

#[test]
fn a_short_push_does_not_fetch_the_whole_history() {
    let sandbox = checkout_after("for n in $(seq 30); do save; done", "branch");
    assert_reports(&push(&sandbox, "main", &commit(&sandbox, "branch~3")).run(), 0, &[]);
    assert_eq!(sandbox.git(&["rev-parse", "--is-shallow-repository"]).stdout, "true\n");
}

#[test]
fn each_push_to_another_branch_is_compared_with_the_default_branch() {
    let sandbox = checkout("branch");
    for before in [NO_COMMIT, &commit(&sandbox, "branch~1")] {
        assert_reports(&push(&sandbox, "branch", before).run(), 0, &[LOOSENED]);
    }
}

#[test]
fn a_force_push_is_compared_with_the_last_shared_commit() {
    let sandbox = checkout("branch");
    let before = commit(&sandbox, "main");
    sandbox.prepare("cd ../origin; git switch -q branch; git branch -qD merge; git branch -f main branch");
    assert_reports(&push(&sandbox, "main", &before).run(), 0, &[LOOSENED]);
}

#[test]
fn everything_is_reported_where_there_is_no_base() {
    let sandbox = checkout("branch");
    let start = commit(&sandbox, "start");
    for job in [
        push(&sandbox, "main", NO_COMMIT),
        push(&sandbox, "v1", &start).env("GITHUB_REF_TYPE", "tag"),
        Job::new(&sandbox, "schedule"),
    ] {
        assert_reports(&job.run(), 1, &[OLD_FAULT]);
    }
    let lost_base = push(&sandbox, "main", &"1".repeat(40));
    let other_checkout = push(&sandbox, "main", &start).env("GITHUB_SHA", &commit(&sandbox, "main"));
    for output in [lost_base.run(), other_checkout.run()] {
        assert_reports(&output, 1, &[OLD_FAULT]);
        assert_says(&output, "no guard is compared");
    }
}

#[test]
fn a_checkout_of_another_user_is_trusted_for_one_step_only() {
    for (checked_out, event) in [("merge", "pull_request"), ("main", "pull_request_target")] {
        let sandbox = checkout(checked_out);
        // The fetch works only if the user's own config still applies.
        sandbox
            .prepare(r#"git remote set-url origin short:; git config --global "url.$PWD/../origin.insteadOf" short:"#);
        let config = sandbox.read("../home/.gitconfig");
        if sandbox.shell("chown -R 65534 .").status != 0 {
            return eprintln!("skipped: only root can give files to another user");
        }
        assert_reports(&pull_request(&sandbox, event).run(), 0, &[LOOSENED]);
        assert_eq!(sandbox.read("../home/.gitconfig"), config);

        let refusal = sandbox.run(&["log"]).stderr;
        let (_, advice) = refusal.split_once("another user owns it. If you trust that user, run `").expect(&refusal);
        sandbox.prepare(advice.trim_end_matches(['`', '\n']));
        assert_eq!(sandbox.run(&["log"]).status, 0);
    }
}
