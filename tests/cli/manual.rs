//! `explain`, `rules`, `schema`, `completions` and `man`.

use pilot_lint::manual::keys;
use pilot_lint::rules::{self, Check};
use pilot_lint::schema::ROOT;
use serde_json::{Value, json};

use crate::support::Sandbox;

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
fn every_key_is_found_by_the_path_that_its_page_shows() {
    for key in ROOT.descendants() {
        assert!(matches!(keys::find(key.path)[..], [found] if found.path == key.path), "{}", key.path);
    }
}

#[test]
fn an_unknown_or_ambiguous_name_exits_2_with_the_way_on() {
    let cases = [("invalid-jsn", "`invalid-json`"), ("hardCapUSD", ".hardCapUsd`"), ("enabled", "  retry.enabled\n")];
    for (name, hint) in cases {
        let output = Sandbox::dir().run(&["explain", name]);
        assert!(output.status == 2 && output.stdout.is_empty() && output.stderr.contains(hint), "{output:#?}");
    }
}

#[test]
fn rules_lists_each_rule_and_explain_shows_its_examples() {
    let sandbox = Sandbox::dir();
    assert_eq!(sandbox.run(&["rules"]).stdout.lines().count(), rules::ALL.len());
    assert_eq!(sandbox.run(&["rules", "--format", "json"]).json()["rules"][0]["id"], rules::ALL[0].id);
    assert!(sandbox.run(&["explain", "secret"]).stdout.contains(rules::find("secret").unwrap().bad));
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
    let good = rules::ALL.iter().filter(|rule| matches!(rule.check, Check::Settings(_))).map(|rule| rule.good);
    for sound in good.map(|text| serde_json::from_str::<Value>(text).unwrap()).chain([harmless]) {
        assert!(validator.is_valid(&sound), "{sound}");
    }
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

#[test]
fn the_rule_reference_is_up_to_date() {
    let (file, text) = (concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md"), pilot_lint::manual::rules::reference());
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(file, &text).unwrap();
    }
    let is_current = std::fs::read_to_string(file).unwrap() == text;
    assert!(is_current, "docs/rules.md is stale; run `BLESS=1 cargo test --test cli manual`");
}
