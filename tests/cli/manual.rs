//! `explain`, `rules`, `schema`, `completions` and `man`.

use serde_json::{Value, json};

use crate::support::{BINARY, Output, Sandbox};

#[test]
fn a_key_is_found_by_path_pointer_or_last_name() {
    let sandbox = Sandbox::dir();
    let path = "piStack.colonyPilot.budgetPolicy.hardCapUsd";
    for name in [path, "/piStack/colonyPilot/budgetPolicy/hardCapUsd", "budgetPolicy.hardCapUsd", "hardCapUsd"] {
        let key = &sandbox.run(&["explain", name, "--format", "json"]).json()["key"];
        assert_eq!((&key["path"], &key["default"]), (&json!(path), &json!(20)));
    }
    assert!(sandbox.run(&["explain", "/packages/0/source"]).stdout.starts_with("packages[].source\n"));
    assert!(sandbox.run(&["explain", "extensions"]).stdout.contains("keeps pi from starting"));
}

#[test]
fn an_unknown_or_ambiguous_name_exits_2_with_the_way_on() {
    let cases = [
        ("invalid-jsn", "`invalid-json`"),
        ("hardCapUSD", ".hardCapUsd`"),
        ("enabled", "  retry.enabled\n"),
        ("agent-dirs", "a key of pilot-lint.toml"),
    ];
    for (name, hint) in cases {
        let output = Sandbox::dir().run(&["explain", name]);
        assert!(output.status == 2 && output.stdout.is_empty() && output.stderr.contains(hint), "{output:#?}");
    }
}

#[test]
fn rules_lists_each_rule_and_explain_shows_its_examples() {
    let sandbox = Sandbox::dir();
    let listed = sandbox.run(&["rules", "--format", "json"]).json();
    let rules = listed["rules"].as_array().unwrap();
    assert_eq!(sandbox.run(&["rules"]).stdout.lines().count(), rules.len());
    let secret = rules.iter().find(|rule| rule["id"] == "secret").unwrap();
    assert!(sandbox.run(&["explain", "secret"]).stdout.contains(secret["bad"].as_str().unwrap()));
}

#[test]
fn rules_and_help_fit_the_terminal() {
    for args in [&["rules"][..], &["--help"], &["profile", "list"], &["profile", "show", "baseline"]] {
        let output = Output::new(Sandbox::dir().command(BINARY, args).env("COLUMNS", "72"), "");
        let widest = output.stdout.lines().map(|line| line.chars().count()).max();
        assert!(matches!(widest, Some(50..=72)), "{}", output.stdout);
    }
}

#[test]
fn the_schema_is_standard_and_takes_what_the_runtime_takes() {
    let output = Sandbox::dir().run(&["schema"]);
    assert!(!output.stdout.contains("\"x-") && !output.stdout.contains("$ref"));
    let validator = jsonschema::validator_for(&output.json()).unwrap();

    let harmless = json!({
        "theme": null, "someExtension": {"a": 1},
        "piStack": {"theirs": 1, "quotaVisibility": {"defaultDays": "14"}},
    });
    assert!(validator.is_valid(&harmless));
    let cap = |usd: Value| json!({"piStack": {"colonyPilot": {"budgetPolicy": {"hardCapUsd": usd}}}});
    for faulty in [json!({"extensions": {}}), json!({"defaultThinkingLevel": "High"}), cap(json!("5")), cap(json!(0))] {
        assert!(!validator.is_valid(&faulty), "{faulty}");
    }
}

#[test]
fn completions_and_the_man_page_know_the_flags_of_subcommands() {
    let sandbox = Sandbox::dir();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.run(&["completions", shell]).stdout;
        assert!(script.contains("unsafe-fixes") && script.contains("stdio"), "{shell}");
    }
    let page = sandbox.run(&["man"]).stdout;
    assert!(page.contains(".TH pilot-lint 1") && page.contains(r"\-\-stdio") && page.contains("Exit status"), "{page}");
}

#[test]
fn the_help_of_each_command_opens_with_the_line_that_lists_it() {
    let sandbox = Sandbox::dir();
    let help = sandbox.run(&["-h"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() > 5, "{help}");
    for (name, summary) in commands.into_iter().filter(|(name, _)| *name != "help") {
        assert_eq!(sandbox.run(&[name, "-h"]).stdout.lines().next(), Some(summary.trim()));
    }
}
