//! The situations in which git runs a hook, each with real git. In the scripts, `good` and `bad` write settings to `$S`.

use crate::support::{BAD, GOOD, Output, SETTINGS, Sandbox};

/// A repository with the hook installed.
struct Hooked(Sandbox);

impl Hooked {
    fn empty(init_flags: &str) -> Self {
        let hooked = Self(Sandbox::dir());
        hooked.does(&format!("git init -q -b main {init_flags}; pilot-lint hook install; mkdir .pi"));
        hooked
    }

    /// With sound settings and one other file committed.
    fn new() -> Self {
        let hooked = Self::empty("");
        hooked.does("good; echo 1 > other; git add .; commit");
        hooked
    }

    fn shell(&self, script: &str) -> Output {
        self.0.shell(&format!(
            r#"S={SETTINGS}
            put() {{ mkdir -p "$(dirname "$2")"; printf %s "$1" > "$2"; }}
            good() {{ put '{GOOD}' "${{1:-$S}}"; }}
            bad() {{ put '{BAD}' "${{1:-$S}}"; }}
            commit() {{ git commit -q -m change "$@"; }}
            {script}"#
        ))
    }

    #[track_caller]
    fn does(&self, script: &str) -> Output {
        let output = self.shell(script);
        assert_eq!(output.status, 0, "{script}: {output:#?}");
        output
    }

    /// The script stops at the fault in the settings.
    #[track_caller]
    fn refuses(&self, script: &str) -> Output {
        self.fails(script, 1, "invalid-json")
    }

    #[track_caller]
    fn fails(&self, script: &str, status: i32, text: &str) -> Output {
        let output = self.shell(script);
        let is_said = output.stdout.contains(text) || output.stderr.contains(text);
        assert!(output.status == status && is_said, "{script}: {output:#?}");
        output
    }

    /// A bad file is stopped and a good one is not; and an old fault does not stop other work, so `HEAD` is read too.
    #[track_caller]
    fn works(&self) {
        self.refuses("bad; git add $S; commit");
        self.does("commit --no-verify; echo new > added; git add added; commit");
        self.does("good; git add $S; commit");
    }

    #[track_caller]
    fn files_staged(&self) -> serde_json::Value {
        self.0.run(&["--staged", "--format", "json"]).json()["files"].clone()
    }
}

#[test]
fn first_commit() {
    let repo = Hooked::empty("");
    assert!(repo.does("bad; pilot-lint --staged").stderr.contains("no settings file is staged"));
    repo.refuses("git add .; commit");
    repo.does("good; git add .; commit");
}

#[test]
fn a_partly_staged_file_is_checked_as_staged() {
    let repo = Hooked::new();
    assert!(repo.refuses("bad; git add $S; good; commit").stderr.contains("differs on the disk"));
    repo.refuses("rm $S; commit");
    let output = repo.does("put '{}' $S; git add $S; bad; commit");
    assert_eq!((output.stdout + &output.stderr, repo.0.read(SETTINGS)), (String::new(), BAD.into()));
}

#[test]
fn commits_that_use_an_index_of_their_own() {
    let repo = Hooked::new();
    for how in ["commit -a", "commit --include $S", "echo y | commit -p", "commit $S", "commit --only $S"] {
        repo.refuses(&format!("bad; {how}"));
    }
    repo.does("git add $S; echo 2 > other; commit --only other");
}

#[test]
fn the_index_is_never_written() {
    let repo = Hooked::new();
    repo.does("bad; git add $S; cp .git/index before; ! pilot-lint --staged; ! pilot-lint --staged --diff; cmp .git/index before");
}

#[test]
fn a_hook_or_a_user_in_a_subfolder_covers_the_whole_repository() {
    let repo = Hooked::new();
    repo.refuses("mkdir sub; bad; git add $S; cd sub; commit");
    assert!(repo.refuses("cd sub; pilot-lint --staged").stdout.contains("../.pi/settings.json"));
    repo.refuses("printf '#!/bin/sh\\ncd sub && pilot-lint --staged\\n' > .git/hooks/pre-commit; commit");
}

#[test]
fn amending_checks_only_what_is_added_to_the_commit() {
    let repo = Hooked::new();
    repo.refuses("bad; commit -a --amend");
    repo.does("commit -a --no-verify; echo 2 > other; commit -a --amend");
}

#[test]
fn linked_work_trees() {
    let repo = Hooked::new();
    repo.refuses("git worktree add -q ../linked; cd ../linked; bad; commit -a");
    repo.does("git clone -q --bare . ../bare; git -C ../bare worktree add -q ../of-bare main; cd ../of-bare; pilot-lint hook install");
    repo.refuses("cd ../of-bare; bad; commit -a");
    repo.does("cd ../of-bare; put '{}' $S; commit -a");
}

#[test]
fn a_git_dir_kept_elsewhere() {
    let repo = Hooked::new();
    repo.does("mv .git ../elsewhere; bad");
    repo.refuses("git --git-dir=../elsewhere --work-tree=. commit -am change");
    repo.refuses("git --git-dir=../elsewhere commit -am change");
    repo.does("put '{}' $S; git --git-dir=../elsewhere commit -am change");
}

#[test]
fn a_submodule_is_left_to_its_own_hook() {
    let repo = Hooked::new();
    repo.does("git init -q ../part; (cd ../part; bad; bad settings.json; git add .; commit)");
    let output = repo.does(
        "for at in part app/.pi; do git -c protocol.file.allow=always submodule -q add ../part $at; done; commit",
    );
    assert_eq!(output.stderr, "");
    repo.refuses("cd part; pilot-lint hook install; echo >> $S; commit -a");
}

#[test]
fn a_conflict_is_named_before_and_after_it_is_staged() {
    let repo = Hooked::new();
    repo.does(
        "git switch -qc side; put '{}' $S; commit -a; git switch -q main; put '{ }' $S; commit -a; ! git merge side",
    );
    repo.fails("pilot-lint --staged", 2, "unmerged");
    repo.fails("git add $S; commit", 1, "conflict marker");
}

#[test]
fn a_clean_merge_is_checked() {
    let repo = Hooked::new();
    repo.does("git switch -qc side; bad; commit -a --no-verify; git switch -q main; echo 2 > other; commit -a");
    repo.refuses("git merge side");
}

#[test]
fn an_intent_to_add_counts_only_once_it_is_committed() {
    let repo = Hooked::new();
    repo.does("bad app/$S; git add -N app; echo 2 > other; git add other");
    assert_eq!(repo.files_staged(), 0);
    repo.does("commit");
    repo.refuses("commit -a");
}

#[test]
fn deletions_renames_and_modes() {
    let repo = Hooked::new();
    repo.does("git rm -q $S; commit; bad old.json; git add .; commit");
    repo.refuses("mkdir -p .pi; git mv old.json $S; commit");
    repo.does("commit --no-verify; chmod +x $S; git add $S");
    assert_eq!(repo.files_staged(), 0);
    repo.does("commit; mkdir app; git mv .pi other app/; commit");
    repo.refuses("git mv app web; echo >> web/$S; commit -a");
}

#[test]
fn links_are_resolved_in_the_index() {
    for link in ["ln -s ../real/settings.json $S", "rmdir .pi; ln -s real .pi"] {
        let repo = Hooked::empty("");
        repo.refuses(&format!("bad real/settings.json; {link}; git add .; good real/settings.json; commit"));
        repo.does("commit -a");
        repo.refuses("bad real/settings.json; commit -a");
    }
}

#[test]
fn only_whole_names_match() {
    let repo = Hooked::new();
    repo.does("bad a.pi/settings.json; bad .pi/my-settings.json; bad node_modules/x/$S; git add .; commit");
    repo.refuses("bad 'a b/.pi/settings.json'; git add .; commit");
}

#[test]
fn every_form_of_the_index() {
    for form in ["update-index --split-index", "update-index --index-version 4", "config index.skipHash true"] {
        let repo = Hooked::new();
        repo.does(&format!("git {form}"));
        repo.works();
    }
}

#[test]
fn a_split_index_whose_halves_are_apart() {
    let repo = Hooked::new();
    repo.refuses(
        "bad; git add $S; git update-index --split-index; cp .git/index ../index; GIT_INDEX_FILE=$PWD/../index commit",
    );
}

#[test]
fn a_change_hidden_in_a_sparse_index() {
    let repo = Hooked::new();
    repo.does("put 1 in/file; git add .; commit; bad out/app/$S; git add .; commit --no-verify");
    repo.does("git sparse-checkout set --cone --sparse-index in; git reset -q --soft HEAD^");
    assert!(repo.does("git ls-files --sparse").stdout.contains("out/\n"));
    repo.refuses("commit");
}

#[test]
fn sha_256_loose_and_packed() {
    let repo = Hooked::empty("--object-format=sha256");
    repo.works();
    repo.refuses("bad; git add $S; git gc -q; commit");
}

#[test]
fn references_in_a_reftable() {
    if Sandbox::dir().shell("git init --ref-format=reftable").status != 0 {
        return eprintln!("skipped: reftables need git 2.45");
    }
    let repo = Hooked::empty("--ref-format=reftable");
    repo.works();
    repo.refuses("git branch base; bad; commit -a --no-verify; pilot-lint --since base");
    let without_git = repo.refuses("PATH=$(dirname \"$(command -v pilot-lint)\") pilot-lint --staged");
    assert!(without_git.stderr.contains("cannot read all of HEAD"));
}

#[test]
fn shallow_shared_and_partial_clones() {
    let repo = Hooked::new();
    repo.does("git config uploadpack.allowFilter true; bad deep/app/$S; git add .; commit --no-verify");
    for (name, flags) in [("shallow", "--depth 1 file://$PWD"), ("shared", "--shared .")] {
        repo.does(&format!("git clone -q {flags} ../{name}; cd ../{name}; pilot-lint hook install"));
        repo.does(&format!("cd ../{name}; put 1 added; git add .; commit"));
        repo.refuses(&format!("cd ../{name}; bad; commit -a"));
    }
    for (name, flags) in [("blobless", "--filter=blob:none --sparse"), ("treeless", "--filter=tree:0")] {
        repo.does(&format!("git clone -q {flags} file://$PWD ../{name}; git -C ../{name} reset -q --soft HEAD^"));
        repo.refuses(&format!("cd ../{name}; pilot-lint --staged"));
    }
}

#[test]
fn objects_kept_in_another_dir() {
    let repo = Hooked::new();
    repo.refuses("cp -R .git/objects ../objects; bad; GIT_OBJECT_DIRECTORY=$PWD/../objects commit -a");
}

#[test]
fn the_disk_may_have_other_line_ends_or_another_encoding() {
    for setup in
        ["git config core.autocrlf true", "echo '* eol=crlf' > .gitattributes", "echo '* -text' > .gitattributes"]
    {
        let repo = Hooked::new();
        let output = repo.refuses(&format!("{setup}; printf '{{\"a\": 1,}}\\r\\n' > $S; commit -a"));
        assert!(!output.stderr.contains("differs on the disk"));
        repo.does("printf '{\\r\\n}\\r\\n' > $S; commit -a");
    }
    Hooked::new().does(
        "echo '*.json working-tree-encoding=UTF-16' > .gitattributes; printf '\\377\\376{\\0}\\0' > $S; commit -a",
    );
}

#[test]
fn a_filter_lets_no_broken_file_through() {
    let repo = Hooked::new();
    repo.refuses("echo '*.json filter=vault' > .gitattributes; bad; git add .; commit");
    repo.refuses("git config filter.vault.clean cat; bad; commit -a");
    repo.fails("git config filter.vault.clean 'tr {} XY'; put '{}' $S; commit -a", 1, "through the filter `vault`");
    repo.does("git config filter.vault.smudge 'tr XY {}'; commit -a");
    repo.refuses("bad; commit -a");
}

#[test]
fn replacements_and_settings_that_only_gix_knows_hide_nothing() {
    let repo = Hooked::new();
    repo.does("cp .git/index .git/clean; git config gitoxide.core.indexFile .git/clean; bad; git add $S");
    repo.refuses("git replace $(git rev-parse :$S HEAD:$S); commit");
    repo.refuses("pilot-lint --staged");
}

#[test]
fn a_hook_that_is_set_in_gits_config() {
    let repo = Hooked::new();
    repo.does("pilot-lint hook uninstall; git config hook.pi.event pre-commit; git config hook.pi.command 'pilot-lint --staged'");
    if repo.shell("git hook list pre-commit").status != 0 {
        return eprintln!("skipped: this git has no hooks in its config");
    }
    repo.works();
}

#[test]
fn another_owners_repository_with_many_packs() {
    let repo = Hooked::new();
    repo.does("for n in $(seq 40); do echo $n | git hash-object -w --stdin | git pack-objects -q .git/objects/pack/pack; done");
    repo.does("bad; git add $S; git repack -q; git prune-packed");
    // Only root can give it away; for anyone else this is a test of many packs.
    repo.refuses("chown -R 65534 . 2> /dev/null || true; pilot-lint --staged");
}

#[test]
fn an_error_is_never_nothing_staged() {
    Hooked(Sandbox::dir()).fails("pilot-lint --staged", 2, "cannot open a git repository");
    let repo = Hooked::new();
    repo.fails("GIT_INDEX_FILE=missing pilot-lint --staged", 2, "GIT_INDEX_FILE");
    repo.fails(
        "bad; git add $S; rm -f .git/objects/$(git rev-parse :$S | sed 's|..|&/|'); pilot-lint --staged",
        2,
        "cannot read",
    );
    for length in [100, 40, 5, 0] {
        repo.fails(
            &format!("head -c {length} .git/index > cut; mv cut .git/index; pilot-lint --staged"),
            2,
            "git index",
        );
    }
}

#[test]
fn paths_narrow_what_is_checked() {
    let repo = Hooked::new();
    repo.does("bad app/$S; put '{}' $S; git add .; pilot-lint --staged .pi; pilot-lint --staged $S");
    repo.refuses("pilot-lint --staged app");
    repo.fails("pilot-lint --staged missing", 2, "no such file");
    repo.fails("pilot-lint --staged ../home", 2, "not in this repository");
}

#[test]
fn a_file_beyond_the_limits_stops_only_the_commit_that_changes_it() {
    let repo = Hooked::new();
    repo.0.write(SETTINGS, "[".repeat(600));
    repo.fails("git add .; pilot-lint --staged", 2, SETTINGS);
    repo.does("commit --no-verify; put 1 added; git add .; commit");
}
