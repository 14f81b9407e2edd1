//! A review follows what a change moves, and sees what it deletes.

use crate::support::{GOOD, SETTINGS, Sandbox, with_cap};

const NONE: [&str; 0] = [];

/// The project `a` has a cap and an old error.
fn committed() -> Sandbox {
    let sandbox = Sandbox::repository();
    sandbox.write("a/.pi/settings.json", with_cap(5).replacen('{', r#"{"skills": [1], "#, 1));
    sandbox.write("a/main.c", "");
    sandbox.commit_all();
    sandbox
}

/// What `--since` reports before and after `git add`, and what `--staged` reports. All three must agree.
#[track_caller]
fn reviewed(sandbox: &Sandbox, script: &str) -> Vec<String> {
    sandbox.prepare(script);
    let unstaged = sandbox.places(&["--since", "HEAD"]);
    sandbox.git(&["add", "-A"]);
    for args in [&["--since", "HEAD"][..], &["--staged"]] {
        assert_eq!(sandbox.places(args), unstaged, "{args:?}");
        assert_ne!(sandbox.run(args).status, 2, "{args:?}");
    }
    unstaged
}

#[test]
fn a_move_alone_is_silent_and_old_findings_stay_old() {
    for script in ["mv a b", "mkdir apps; mv a apps/", "mv a/.pi a/main.c ."] {
        assert_eq!(reviewed(&committed(), script), NONE, "{script}");
    }
    let sandbox = committed();
    sandbox.git(&["mv", "a", "b"]);
    for args in [&["--staged", "b/.pi/settings.json"][..], &["--since", "HEAD", "b/.pi/settings.json"]] {
        assert_eq!(sandbox.places(args), NONE);
    }
}

#[test]
fn a_cap_that_is_raised_during_a_move_is_reported_at_the_new_path() {
    let sandbox = committed();
    sandbox.prepare("mv a b");
    sandbox.write("b/.pi/settings.json", with_cap(15));
    assert_eq!(reviewed(&sandbox, ":"), ["b/.pi/settings.json guard-loosened"]);
    assert!(sandbox.run(&["--staged"]).stdout.contains("from 5 to 15"));
}

#[test]
fn projects_that_swap_their_caps_during_a_move_are_told_apart_by_name() {
    let sandbox = Sandbox::repository();
    for (dir, caps) in [("old", [5, 15]), ("new", [15, 5])] {
        sandbox.commit_all();
        sandbox.prepare("rm -rf old");
        sandbox.write(format!("{dir}/x/{SETTINGS}"), with_cap(caps[0]));
        sandbox.write(format!("{dir}/y/{SETTINGS}"), with_cap(caps[1]));
    }
    assert_eq!(reviewed(&sandbox, ":"), ["new/x/.pi/settings.json guard-loosened"]);
}

#[test]
fn settings_that_stop_guarding_their_project_have_not_merely_moved() {
    for script in ["mkdir attic; mv a/.pi attic/", "mkdir a/.pi/agent; mv a/.pi/settings.json a/.pi/agent/"] {
        let places = reviewed(&committed(), script);
        assert!(places.contains(&"a/.pi/settings.json guard-loosened".into()), "{script}: {places:?}");
    }
}

#[test]
fn a_config_and_a_team_profile_may_move() {
    let with_policy = || {
        let sandbox = committed();
        sandbox.write("group/x/.pi/settings.json", with_cap(5));
        sandbox.write("group/team.json", with_cap(5));
        sandbox.write("group/pilot-lint.toml", "profiles = ['team.json']\nallowed-providers = ['openai']\n");
        sandbox.commit_all();
        sandbox
    };
    let rename_profile = "cd group; mv team.json base.json; sed -i.old s/team/base/ pilot-lint.toml";
    for script in ["mv group other", "mv group/pilot-lint.toml group/team.json group/x/", rename_profile] {
        assert_eq!(reviewed(&with_policy(), script), NONE, "{script}");
    }
    let weaken = "mv group other; sed -i.old \"s/'openai'/'openai', 'groq'/\" other/pilot-lint.toml";
    assert_eq!(reviewed(&with_policy(), weaken), ["other/pilot-lint.toml guard-loosened"]);
    assert_eq!(reviewed(&with_policy(), "mv group/x x"), ["group/pilot-lint.toml guard-loosened"; 2]);
}

#[test]
fn an_ignore_may_follow_its_file() {
    let accepted = || {
        let sandbox = committed();
        sandbox.prepare("pilot-lint init --accept; grep -q a/.pi pilot-lint.toml");
        sandbox.commit_all();
        sandbox
    };
    assert_eq!(reviewed(&accepted(), "mv a b; sed -i.old s,a/.pi,b/.pi, pilot-lint.toml"), NONE);
    let copy = "cp -R a b; mv a c; sed -i.old s,a/.pi,*/.pi, pilot-lint.toml";
    assert_eq!(reviewed(&accepted(), copy), ["pilot-lint.toml guard-loosened"]);
}

#[test]
fn a_deletion_is_seen_before_it_is_staged() {
    for (script, place) in [
        ("rm -r presets", "presets/a.json"),
        ("rm -r a", "a/.pi/settings.json"),
        ("rm pilot-lint.toml", "pilot-lint.toml"),
    ] {
        let sandbox = committed();
        sandbox.write("pilot-lint.toml", "include = ['presets/*.json']\n");
        sandbox.write("presets/a.json", with_cap(5));
        sandbox.commit_all();
        let expected = [format!("{place} guard-loosened")];
        assert_eq!(reviewed(&sandbox, script), expected);
        if place.ends_with(".json") {
            assert_eq!(sandbox.places(&["--since", "HEAD", place]), expected, "the deleted file is named");
        }
    }
}

#[test]
fn the_first_config_loosens_nothing() {
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.commit_all();
    sandbox.write("pilot-lint.toml", "exclude = ['samples']\nmodels = ['own/*']\n[rules]\nunknown-key = 'off'\n");
    assert_eq!(reviewed(&sandbox, ":"), NONE);
}
