//! Each format, the diff and the summary.

use serde_json::json;

use crate::support::{BINARY, Output, SETTINGS, Sandbox};

const TWO_FAULTS: &str = "{\n  \"defaultModle\": \"🐜\", \"quietStartup\": \"true\",\n  \"skills\": \"x\"\n}\n";
const COMMA: &str = "{\n  \"theme\": \"🐜\",\n}\n";

#[test]
fn human_shows_the_line_the_related_place_and_the_flag_that_fixes() {
    let output = Sandbox::with_settings(r#"{"theme": "a", "theme": "b"}"#).run(&[]);
    let lines = ["error[duplicate-key]: ", "--> .pi/settings.json:1:2\n", "^^^^^^^", "--> .pi/settings.json:1:16\n"];
    for expected in lines.into_iter().chain(["(--fix --unsafe-fixes)"]) {
        assert!(output.stdout.contains(expected), "{expected}: {}", output.stdout);
    }
    assert_eq!(output.stderr, "pilot-lint: 1 error in 1 file; 1 can be fixed with `--fix --unsafe-fixes`\n");
}

#[test]
fn human_shows_a_window_of_a_long_line_with_its_true_column() {
    let output = Sandbox::with_settings(format!(r#"{{"a": "{}",}}"#, "é".repeat(100_000))).run(&[]);
    assert!(output.stdout.contains("settings.json:1:100009\n") && output.stdout.len() < 600, "{}", output.stdout);
}

#[test]
fn human_stops_after_a_hundred_snippets_and_keeps_the_worst() {
    let warnings: String = (0..120).map(|n| format!("\"x{n}\": {{\"password\": \"h0rse-battery\"}},\n")).collect();
    let output = Sandbox::with_settings(format!("{{{warnings}}}")).run(&[]);
    assert!(output.stdout.starts_with("error[invalid-json]"));
    assert_eq!(output.stdout.matches("--> ").count(), 100);
    assert!(output.stdout.ends_with("     21  secret\n"), "{}", output.stdout);
}

#[test]
fn concise_and_json_count_columns_in_characters() {
    let sandbox = Sandbox::with_settings(COMMA);
    let message = "pi ignores this whole file: JSON allows no trailing comma";
    let concise = sandbox.run(&["--format", "concise", "--quiet"]);
    assert_eq!(concise.stdout, format!(".pi/settings.json:2:15: error[invalid-json]: {message} (--fix)\n"));
    assert_eq!(concise.stderr, "");
    let finding = json!({
        "path": SETTINGS, "rule": "invalid-json", "severity": "error", "pointer": "",
        "start": {"line": 2, "column": 15}, "end": {"line": 2, "column": 16}, "message": message,
        "help": "remove the comma", "related": [], "fix": {"safety": "safe", "title": "remove the comma"},
    });
    assert_eq!(sandbox.run(&["--format", "json"]).json(), json!({"version": 1, "files": 1, "findings": [finding]}));
}

#[test]
fn colour_is_off_in_a_pipe_unless_it_is_asked_for() {
    let sandbox = Sandbox::with_settings(COMMA);
    for args in [&["--format", "human"][..], &["--format", "concise"], &["--diff"]] {
        assert!(!sandbox.run(args).stdout.contains('\u{1b}'));
        assert!(sandbox.run(&[args, &["--color", "always"]].concat()).stdout.contains('\u{1b}'));
    }
}

#[test]
fn actions_get_errors_first_paths_from_the_root_and_a_summary() {
    let sandbox = Sandbox::repository();
    sandbox.write("a,b%/.pi/settings.json", TWO_FAULTS);
    sandbox.write("summary.md", "earlier\n");
    let mut command = sandbox.command(BINARY, &[]);
    command.current_dir(sandbox.root.join("a,b%")).env("GITHUB_ACTIONS", "true");
    let output = Output::new(command.env("GITHUB_STEP_SUMMARY", sandbox.root.join("summary.md")), "");

    assert_eq!(output.status, 1);
    assert!(output.stdout.starts_with("::error file=a%2Cb%25/.pi/settings.json,line="), "{}", output.stdout);
    assert!(output.stdout.contains("\na,b%/.pi/settings.json:2:3: warning[unknown-key]: "));
    assert!(output.stdout.ends_with(" in 1 file\n"));
    let summary = sandbox.read("summary.md");
    assert!(summary.starts_with("earlier\n## pilot-lint") && summary.contains("| unknown-key |"), "{summary}");
}

#[test]
fn the_job_summary_has_a_table_of_loosened_guards() {
    let cap = |usd| json!({"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": usd}}}});
    let sandbox = Sandbox::with_settings(cap(20).to_string());
    sandbox.git(&["add", "."]);
    sandbox.git(&["commit", "-qm", "Base"]);
    sandbox.write(SETTINGS, cap(60).to_string());
    let mut command = sandbox.command(BINARY, &["--since", "HEAD", "--format", "github"]);
    Output::new(command.env("GITHUB_STEP_SUMMARY", "summary.md"), "");
    let summary = sandbox.read("summary.md");
    assert!(summary.contains("### Policy changes") && summary.contains("hardCapUsd | 20 | 60 |"), "{summary}");
}

#[test]
fn sarif_has_rule_help_and_fixes_in_utf_16_columns() {
    let sandbox = Sandbox::repository();
    sandbox.write("a b/.pi/settings.json", COMMA);
    let run = &sandbox.run(&["--format", "sarif"]).json()["runs"][0];
    let (rule, result) = (&run["tool"]["driver"]["rules"][0], &run["results"][0]);
    assert_eq!(rule["id"], result["ruleId"]);
    assert!(rule["help"]["text"].as_str().unwrap().contains("One comment or extra comma"));
    let region = json!({"startLine": 2, "startColumn": 16, "endLine": 2, "endColumn": 17});
    let location = json!({"artifactLocation": {"uri": "a%20b/.pi/settings.json"}, "region": region});
    assert_eq!(result["locations"][0]["physicalLocation"], location);
    assert_eq!(result["fixes"][0]["artifactChanges"][0]["replacements"], json!([{"deletedRegion": region}]));
}

#[test]
fn sarif_doubles_the_braces_of_a_message_but_not_those_of_a_fix() {
    let sandbox = Sandbox::with_settings(r#"{"defaultThinkingLevel": "{0}", "compaction": false}"#);
    let results = &sandbox.run(&["--format", "sarif"]).json()["runs"][0]["results"];
    assert!(results[0]["message"]["text"].as_str().unwrap().contains("\"{{0}}\""), "{results}");
    let inserted = results[1]["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"].as_str();
    assert!(inserted.is_some_and(|text| text.starts_with('{') && !text.starts_with("{{")), "{results}");
}

#[cfg(unix)]
#[test]
fn github_and_sarif_name_the_target_of_a_link() {
    for link in ["mkdir .pi; ln -s ../shared/settings.json .pi/", "ln -s shared .pi"] {
        let sandbox = Sandbox::repository();
        sandbox.write("shared/settings.json", COMMA);
        sandbox.prepare(link);
        let annotations = sandbox.run(&["--format", "github"]).stdout;
        assert!(annotations.starts_with("::error file=shared/settings.json,line=2,"), "{annotations}");
        let sarif = sandbox.run(&["--format", "sarif"]).stdout;
        assert_eq!(sarif.matches(r#""uri":"shared/settings.json""#).count(), 2, "{sarif}");
        assert_eq!(sandbox.places(&[]), [".pi/settings.json invalid-json"]);
    }
}

#[cfg(unix)]
#[test]
fn a_staged_link_is_followed_in_the_index() {
    let sandbox = Sandbox::repository();
    sandbox.write("staged.json", COMMA);
    sandbox.write("other.json", "{}");
    sandbox.prepare("mkdir .pi; ln -s ../staged.json .pi/settings.json; git add -A");
    for change in ["ln -sf ../other.json .pi/settings.json", "rm .pi/settings.json"] {
        sandbox.prepare(change);
        let annotations = sandbox.run(&["--staged", "--format", "github"]).stdout;
        assert!(annotations.starts_with("::error file=staged.json,line=2,"), "{annotations}");
    }
}

#[test]
fn a_faulty_config_profile_or_schema_is_annotated_at_its_line() {
    let cases = [
        ("\nbogus = 1", &[][..], "app/pilot-lint.toml"),
        ("\nbogus = 1", &["--config", "pilot-lint.toml"], "app/pilot-lint.toml"),
        ("profiles = ['team.json']", &[], "app/team.json"),
        ("", &["--profile", "team.json"], "app/team.json"),
        ("[schemas]\n'/mine' = 'team.json'", &[], "app/team.json"),
    ];
    for (config, args, file) in cases {
        let sandbox = Sandbox::repository();
        sandbox.write("app/.pi/settings.json", "{}");
        sandbox.write("app/team.json", "{\n  oops\n}");
        sandbox.write("app/pilot-lint.toml", config);
        let mut command = sandbox.command(BINARY, &[&["--format", "github"], args].concat());
        let output = Output::new(command.current_dir(sandbox.root.join("app")), "");
        assert!(output.stdout.starts_with(&format!("::error file={file},line=2,col=")), "{config}: {output:?}");
        assert_eq!((output.status, output.stdout.matches("::error").count()), (2, 1), "{output:?}");
    }
}

#[test]
fn an_error_with_no_line_in_the_repository_is_annotated_without_a_file() {
    let sandbox = Sandbox::with_settings("{}");
    sandbox.write("../home/pilot-lint.toml", "bogus = 1");
    for args in [&["--config", "../home/pilot-lint.toml"][..], &["--since", "nowhere"], &["missing\n::error::.json"]] {
        let output = sandbox.run(&[&["--format", "github"], args].concat());
        assert!(output.stdout.starts_with("::error title=pilot-lint could not run::"), "{output:?}");
        assert_eq!(output.stdout.lines().filter(|line| line.starts_with("::")).count(), 1, "{output:?}");
    }
    assert_eq!(sandbox.run(&["--format", "github", "--config", "../home/pilot-lint.toml", "--diff"]).stdout, "");
}

#[test]
fn git_applies_the_diff_and_gets_what_fix_writes() {
    let crlf = TWO_FAULTS.replace('\n', "\r\n").replace("  ", "\t");
    let marked = format!("\u{feff}{}", COMMA.trim_end());
    for text in [TWO_FAULTS.as_bytes(), crlf.as_bytes(), marked.as_bytes(), b"{\"theme\": \"caf\xE9\",}\n"] {
        let (patched, fixed) = (Sandbox::with_settings(text), Sandbox::with_settings(text));
        let diff = patched.command(BINARY, &["--diff"]).output().unwrap();
        assert_eq!(diff.status.code(), Some(1));
        patched.write("fix.patch", diff.stdout);
        patched.git(&["apply", "fix.patch"]);
        fixed.run(&["--fix"]);
        let [patched, fixed] = [patched, fixed].map(|sandbox| std::fs::read(sandbox.root.join(SETTINGS)).unwrap());
        assert!(patched == fixed && fixed != text);
    }
}

#[test]
fn fix_says_what_it_fixed_and_what_starts_to_be_read() {
    let stderr = Sandbox::with_settings(r#"{"extensions": {"colonyPilot": {}},}"#).run(&["--fix"]).stderr;
    for expected in ["fixed .pi/settings.json: remove the comma", "ignored and is now read", "in its new place"] {
        assert!(stderr.contains(expected), "{stderr}");
    }
}

#[test]
fn finding_no_file_is_said_and_passes() {
    let output = Sandbox::repository().run(&[]);
    let said = "pilot-lint: no settings files found; a search looks in .pi/ and in agent directories\n";
    assert_eq!((output.status, &*output.stdout, &*output.stderr), (0, "", said));
    assert!(Sandbox::repository().run(&["--format", "github"]).stdout.starts_with("::notice "));
}
