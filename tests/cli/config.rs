//! `pilot-lint.toml`: where it is found, its mistakes, and what it does to a run.

use crate::support::{BAD, GOOD, SETTINGS, Sandbox};

pub const CONFIG: &str = "pilot-lint.toml";
const OFF: &str = "[rules]\ninvalid-json = \"off\"\n";
const TWO_MISTAKES: &str = r#"{"hideThinkingBlock": "true", "compaction": {"reserveTokens": "5"}}"#;

pub fn governed(settings: &str, config: &str) -> Sandbox {
    let sandbox = Sandbox::with_settings(settings);
    sandbox.write(CONFIG, config);
    sandbox
}

fn ignore(keys: &str) -> String {
    format!("[[ignore]]\nrule = \"wrong-type\"\nreason = \"known\"\n{keys}\n")
}

#[test]
fn a_mistake_exits_2_with_its_line_and_what_was_meant() {
    let cases = [
        ("\nprofile = [\"codex\"]", "2:1", "did you mean `profiles`"),
        ("allowed_providers = []", "1:1", "did you mean `allowed-providers`"),
        ("profiles = [\n  \"codx\",\n]", "2:3", "did you mean `codex`"),
        ("profiles = \"codex\"", "1:12", "takes a list"),
        ("pi-stack-version = 0.8", "1:20", "text in quotes"),
        ("pi-stack-version = \"0.6\"", "1:20", "0.7 or 0.8"),
        ("pi-version = \"latest\"", "1:14", "a version such as"),
        ("allowed-providers = [\"openai/gpt-5\"]", "1:22", "ids such as"),
        ("exclude = [\"!a\"]", "1:12", "negated"),
        ("[rules]\ninvalid-jsn = \"off\"", "2:1", "did you mean `invalid-json`"),
        ("[rules]\ninvalid-json = \"warn\"", "2:16", "did you mean \"warning\""),
        ("[rules]\nexclude = [\"a\"]", "2:1", "move it above"),
        ("[[ignore]]\nrule = \"secret\"", "1:1", "needs a `reason`"),
        ("[[ignore]]\nreason = \"x\"\nrule = \"secrt\"", "3:8", "did you mean `secret`"),
        ("[[ignore]]\nuntl = 2030-01-01", "2:1", "did you mean `until`"),
        ("[[ignore]]\nuntil = \"soon\"", "2:9", "a date"),
        ("[[ignore]]\npointer = \"a.b\"", "2:11", "\"/a/b\""),
        ("[ignore]\nrule = \"secret\"", "1:1", "[[ignore]]"),
        ("models = []\nmodels = []", "2:1", "duplicate"),
        ("\n\nexclude = [\"a\"", "3:", "]"),
    ];
    let sandbox = Sandbox::with_settings(GOOD);
    for (config, position, advice) in cases {
        sandbox.write(CONFIG, config);
        let output = sandbox.run(&[]);
        assert_eq!(output.status, 2, "{config}: {output:#?}");
        assert!(output.stderr.contains(&format!("{CONFIG}:{position}")), "{config}: {output:#?}");
        assert_eq!(output.stderr.matches(advice).count(), 1, "{config}: {output:#?}");
    }
}

#[test]
fn it_reads_as_windows_saves_it_and_names_the_encoding_that_it_cannot() {
    let config = "\u{feff}# équipe\r\nprofiles = [\"team.json\"]\r\n[rules]\r\nprofile-drift = \"note\"\r\n";
    let sandbox = governed(GOOD, config);
    sandbox.write("team.json", "\u{feff}{\r\n\t\"theme\": \"light\"\r\n}\r\n");
    assert_eq!(sandbox.findings(&[]), ["note profile-drift /theme"]);
    sandbox.write(CONFIG, "\u{feff}\r\n  oops = 1\r\n");
    assert!(sandbox.run(&[]).stderr.contains("pilot-lint.toml:2:3"));
    sandbox.write(CONFIG, config.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert!(sandbox.run(&[]).stderr.contains("save it as UTF-8"));
}

#[test]
fn the_nearest_one_in_the_repository_applies_unless_one_is_named() {
    let sandbox = governed(BAD, OFF);
    sandbox.write("a/b/.pi/settings.json", BAD);
    sandbox.write("own/.pi/settings.json", BAD);
    sandbox.write("own/pilot-lint.toml", "");
    assert_eq!(sandbox.places(&[]), ["own/.pi/settings.json invalid-json"]);

    sandbox.prepare("mv pilot-lint.toml ..");
    assert_eq!(sandbox.places(&[]).len(), 3, "one above the repository is not ours");
    assert!(sandbox.places(&["--config", "../pilot-lint.toml"]).is_empty());
    assert_eq!(sandbox.run(&["--config", "missing.toml"]).status, 2);
}

#[test]
fn one_kept_elsewhere_has_its_profiles_beside_it_and_its_globs_in_the_repository() {
    let sandbox = Sandbox::with_settings(GOOD);
    sandbox.write("samples/.pi/settings.json", BAD);
    sandbox.write("../policy/team.json", r#"{"theme": "light"}"#);
    sandbox.write("../policy/all.toml", format!("profiles = [\"team.json\"]\nexclude = [\"samples\"]\n{}", ignore("")));
    assert_eq!(sandbox.findings(&["--config", "../policy/all.toml"]), ["error profile-drift /theme"]);
}

#[test]
fn staged_files_are_checked_with_the_staged_config() {
    let sandbox = governed(BAD, OFF);
    sandbox.prepare("git add .pi");
    assert_eq!(sandbox.run(&["--staged"]).status, 1);
    sandbox.prepare("git add pilot-lint.toml; rm pilot-lint.toml");
    assert_eq!(sandbox.run(&["--staged"]).status, 0);
}

#[test]
fn levels_change_the_verdict_and_turn_on_what_is_off_by_default() {
    let sandbox = governed(r#"{"packages": ["npm:pi-tool"],}"#, "[rules]\ninvalid-json = \"note\"\n");
    assert_eq!((sandbox.findings(&[]), sandbox.run(&["--strict"]).status), (vec!["note invalid-json".into()], 0));
    sandbox.write(CONFIG, format!("{OFF}package-unpinned = \"error\"\n"));
    assert_eq!(sandbox.findings(&[]), ["error package-unpinned /packages/0"]);
}

#[test]
fn an_ignore_covers_just_what_it_names() {
    let left = |keys: &str| governed(TWO_MISTAKES, &ignore(keys)).findings(&[SETTINGS]).len();
    assert_eq!(left(""), 0);
    assert_eq!(left("path = \".pi/*\""), 0);
    assert_eq!(left("path = \"./.pi/\""), 0);
    assert_eq!(left("path = \"other/**\""), 2);
    assert_eq!(left("pointer = \"/compaction\""), 1);
    assert_eq!(left("pointer = \"/compact\""), 2);
    assert_eq!(left("value = \"5\""), 1);
    assert_eq!(left("value = 5"), 2);
    assert_eq!(left("until = 2999-01-01"), 0);
}

#[test]
fn what_is_off_or_ignored_is_not_fixed() {
    let sandbox = governed(TWO_MISTAKES, &ignore("pointer = \"/hideThinkingBlock\""));
    assert_eq!(sandbox.run(&["--fix"]).status, 0);
    assert_eq!(sandbox.read(SETTINGS), TWO_MISTAKES.replace("\"5\"", "5"));
    let sandbox = governed(BAD, OFF);
    sandbox.run(&["--fix"]);
    assert_eq!(sandbox.read(SETTINGS), BAD);
}

#[test]
fn stale_ignores_are_warnings() {
    let sandbox = governed(TWO_MISTAKES, &ignore("until = 2020-01-01"));
    let places = sandbox.places(&[SETTINGS]);
    assert_eq!((places.len(), places[2].as_str()), (3, "pilot-lint.toml expired-ignore"));

    let sandbox = governed(GOOD, &ignore(""));
    assert_eq!(sandbox.findings(&[]), ["warning unused-ignore"]);
    assert!(sandbox.findings(&[SETTINGS]).is_empty(), "another file may need it");
    sandbox.write("other/.pi/settings.json", TWO_MISTAKES);
    assert!(sandbox.findings(&[]).is_empty());
}

#[test]
fn include_and_exclude_control_the_search_and_the_hook() {
    let sandbox = governed(GOOD, "include = [\"docs/**/*.md\", \"*.pi.json\"]\nexclude = [\"tests/fixtures/**\"]\n");
    for page in ["docs/guide/a.md", "other.md"] {
        sandbox.write(page, "```json\n{\"defaultProvider\": \"anthropic\", \"skills\": \"a\"}\n```\n");
    }
    sandbox.write("base.pi.json", BAD);
    sandbox.write("tests/fixtures/a/.pi/settings.json", BAD);
    sandbox.write("tests/fixtures/a/pilot-lint.toml", "not TOML");
    sandbox.git(&["add", "-A"]);
    for args in [&[][..], &["--staged"]] {
        let mut places = sandbox.places(args);
        places.retain(|location| !location.starts_with(CONFIG));
        assert_eq!(places, ["base.pi.json invalid-json", "docs/guide/a.md list-expected"], "{args:?}");
        assert_eq!(sandbox.run(args).status, 1);
    }
}

#[test]
fn models_and_versions_reach_the_rules() {
    let settings = r#"{"defaultProvider": "anthropic", "defaultModel": "claude-next"}"#;
    assert_eq!(governed(settings, "").findings(&[]), ["warning unknown-model /defaultModel"]);
    assert!(governed(settings, "models = [\"anthropic/claude-n*\"]").findings(&[]).is_empty());
    let list = governed(GOOD, "pi-stack-version = \"0.7\"").run(&["profile", "list"]).stdout;
    assert!(list.starts_with("codex"), "0.7 has no `default`: {list}");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_repository_is_opened() {
    let sandbox = Sandbox::with_settings(GOOD);
    // Opening the pipe would block for ever.
    sandbox
        .prepare("mkfifo ../out.json pipe.json; ln -s ../out.json link.json; ln -s .. up; ln -s loop.json loop.json");
    let absolute = sandbox.root.with_file_name("out.json");
    let outside =
        ["../out.json", "link.json", "up/out.json", absolute.to_str().unwrap()].map(|path| (path, "leads out"));
    for (path, cause) in outside.into_iter().chain([("loop.json", "loop"), ("pipe.json", "a pipe")]) {
        for config in [format!("\nprofiles = [\"{path}\"]"), format!("[schemas]\n\"\" = \"{path}\"")] {
            sandbox.write(CONFIG, &config);
            let output = sandbox.run(&[]);
            assert_eq!(output.status, 2, "{config}");
            assert!(output.stderr.contains("pilot-lint.toml:2:") && output.stderr.contains(cause), "{output:#?}");
        }
    }
    sandbox.prepare("ln -sf ../out.json pilot-lint.toml");
    assert!(sandbox.run(&[]).stderr.contains("pilot-lint.toml:1:1: cannot read this file: it leads out"));
}

#[test]
fn an_invalid_config_is_reported_once_and_each_file_under_it_counted_once() {
    let sandbox = governed(GOOD, "first = 1");
    sandbox.write("a/pilot-lint.toml", "second = 1");
    sandbox.write("a/.pi/settings.json", GOOD);
    sandbox.write("b/.pi/settings.json", GOOD);
    let stderr = sandbox.run(&[]).stderr;
    assert_eq!(["`first`", "`second`"].map(|key| stderr.matches(key).count()), [1, 1], "{stderr}");
    assert!(stderr.ends_with("3 files could not be checked\n"), "{stderr}");
}
