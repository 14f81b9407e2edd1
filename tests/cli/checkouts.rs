//! Checkouts in which the disk and git differ: sparse ones, filters, encodings, submodules and installed packages.

use crate::support::{GOOD, SETTINGS, Sandbox, with_cap};

const NONE: [&str; 0] = [];
const SINCE: &[&str] = &["--since", "HEAD"];
const RAISED: [&str; 1] = [".pi/settings.json guard-loosened"];

const VAULT: &str = "echo '.pi/*.json filter=vault' > .gitattributes
    git config filter.vault.clean base64; git config filter.vault.smudge 'base64 -d'";

fn committed_after(script: &str) -> Sandbox {
    let sandbox = Sandbox::with_settings(with_cap(5));
    sandbox.prepare(script);
    sandbox.commit_all();
    sandbox
}

#[test]
fn what_a_sparse_checkout_leaves_out_comes_from_the_index() {
    for index in ["--no-sparse-index", "--sparse-index"] {
        let sandbox = Sandbox::repository();
        sandbox.write("in/.pi/settings.json", r#"{"prompts": ["../../out/prompts/a.md"]}"#);
        sandbox.write("in/pilot-lint.toml", "profiles = ['../out/team.json']");
        sandbox.write("out/prompts/a.md", "");
        sandbox.write("out/team.json", "{}");
        sandbox.write("out/.pi/settings.json", with_cap(5));
        sandbox.commit_all();
        sandbox.write("out/.pi/settings.json", with_cap(15));
        sandbox.commit_all();
        sandbox.prepare(&format!("git sparse-checkout set --cone {index} in; test ! -e out"));
        for args in [&[][..], SINCE, &["--since", "HEAD", "--fix"]] {
            assert_eq!((sandbox.run(args).status, sandbox.places(args)), (0, vec![]), "{index} {args:?}");
        }
        for args in [&["--since", "HEAD^"][..], &["--since", "HEAD^", "out"]] {
            assert_eq!(sandbox.places(args), ["out/.pi/settings.json guard-loosened"], "{index}");
        }
        assert!(sandbox.run(&["--since", "HEAD^"]).stdout.contains("from 5 to 15"));
    }
}

#[test]
fn a_raised_cap_is_seen_through_a_filter() {
    let sandbox = committed_after(VAULT);
    assert!(!sandbox.git(&["show", "HEAD:.pi/settings.json"]).stdout.contains("hardCapUsd"));
    assert_eq!(sandbox.places(SINCE), NONE);
    sandbox.write(SETTINGS, with_cap(15));
    assert_eq!(sandbox.places(SINCE), RAISED);
    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.places(&["--staged"]), RAISED);

    sandbox.prepare("git rm -q .gitattributes; git add --renormalize .pi");
    assert_eq!(sandbox.places(&["--staged"]), RAISED, "the base is read by its own attributes");
}

#[test]
fn what_a_clean_filter_takes_out_is_no_change() {
    let sandbox =
        committed_after("echo '*.json filter=own' > .gitattributes; git config filter.own.clean 'sed s/15/5/'");
    sandbox.write(SETTINGS, with_cap(15));
    assert_eq!(sandbox.places(SINCE), NONE);
}

#[test]
fn a_raised_cap_is_seen_through_an_encoding() {
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let sandbox = Sandbox::with_settings(utf16(with_cap(5)));
    sandbox.write(".gitattributes", "*.json working-tree-encoding=UTF-16LE\n");
    sandbox.commit_all();
    assert_eq!(sandbox.places(SINCE), NONE);
    sandbox.write(SETTINGS, utf16(with_cap(15)));
    assert_eq!(sandbox.places(SINCE), RAISED);
}

#[test]
fn what_cannot_be_decoded_is_never_a_silent_pass() {
    for lose_key in ["git config --remove-section filter.vault", "git config filter.vault.smudge false"] {
        let sandbox = committed_after(VAULT);
        sandbox.write(SETTINGS, with_cap(15));
        sandbox.prepare(lose_key);
        let output = sandbox.run(SINCE);
        assert!(output.status == 2 && output.stderr.contains("the filter `vault`"), "{output:?}");
        assert!(sandbox.shell("git add -A; pilot-lint --staged").stderr.contains("the filter `vault`"));
    }
}

#[test]
fn a_filter_that_the_repository_supplies_is_not_run() {
    for command in ["sh tools/decode", "sh \"$PWD\"/tools/decode"] {
        let sandbox = committed_after(&format!("{VAULT}; mkdir tools; echo 'touch ran; base64 -d' > tools/decode"));
        sandbox.git(&["config", "filter.vault.smudge", command]);
        let output = sandbox.run(SINCE);
        assert!(output.status == 2 && output.stderr.contains("uses a file of the repository"), "{output:?}");
        assert!(!sandbox.root.join("ran").exists());
    }
}

#[test]
fn a_secret_counts_only_if_the_filter_lets_it_into_the_commit() {
    let login =
        format!(r#"{{"openai": {{"type": "api_key", "key": "{}"}}}}"#, ["Zq7Lm2Xv9Rt4", "Hs8Kd3Wn6Pb1"].concat());
    for (filter, status) in [(VAULT, 0), (&*VAULT.replace("'base64 -d'", "cat").replace("base64", "cat"), 1)] {
        let sandbox = committed_after(filter);
        sandbox.write(".pi/auth.json", &login);
        assert_eq!(sandbox.shell("git add -A; pilot-lint --staged").status, status, "{filter}");
    }
}

#[test]
fn a_profile_in_an_installed_package_stops_only_what_it_forbids() {
    let sandbox = committed_after(
        "mkdir -p node_modules/policy; cp .pi/settings.json node_modules/policy/team.json; echo node_modules > .gitignore
        echo 'profiles = [\"node_modules/policy/team.json\"]' > pilot-lint.toml",
    );
    assert_eq!(sandbox.prepare("touch notes; git add -A; pilot-lint --staged --strict --quiet").stderr, "");
    assert_eq!(sandbox.places(SINCE), NONE);

    let output = sandbox.prepare("mv node_modules ..; pilot-lint --staged");
    assert!(output.stderr.contains("skipped the settings that this commit leaves alone"), "{output:?}");
    sandbox.write(SETTINGS, with_cap(15));
    assert_eq!(sandbox.shell("git add -A; pilot-lint --staged").status, 2);
    sandbox.prepare("mv ../node_modules .");
    assert!(sandbox.places(&["--staged"]).contains(&".pi/settings.json profile-drift".into()));
}

#[test]
fn a_profile_that_was_not_staged_stops_the_commit() {
    let sandbox = committed_after(":");
    sandbox.write("team.json", GOOD);
    sandbox.write("pilot-lint.toml", "profiles = ['team.json']");
    assert_eq!(sandbox.shell("git add pilot-lint.toml; pilot-lint --staged").status, 2);
}

#[test]
fn a_profile_in_a_submodule_is_read_at_the_recorded_commit() {
    let sandbox = committed_after(
        "git init -q ../policy; cp .pi/settings.json ../policy/team.json
        git -C ../policy add .; git -C ../policy commit -qm policy
        git -c protocol.file.allow=always submodule -q add ../policy policy
        echo 'profiles = [\"policy/team.json\"]' > pilot-lint.toml",
    );
    sandbox.write("policy/team.json", with_cap(15));
    sandbox.prepare("git -C policy commit -qam raise; touch notes; git add notes");
    assert_eq!(sandbox.prepare("pilot-lint --staged --strict --quiet").stderr, "");
    sandbox.git(&["add", "policy"]);
    for args in [&["--staged"][..], SINCE] {
        assert!(sandbox.places(args).contains(&"policy/team.json guard-loosened".into()), "{args:?}");
    }
}
