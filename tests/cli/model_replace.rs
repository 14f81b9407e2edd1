//! `model replace`.

use serde_json::{Value, json};

use crate::support::{Output, SETTINGS, Sandbox};

const OLD: &str = "openai-codex/gpt-5.4";
const NEW: &str = "openai-codex/gpt-6-sol";
const OTHER: &str = "anthropic/claude-next";
const MONITOR: &str = ".pi/agents/hedge-classifier.agent.yaml";

#[track_caller]
fn replaced(settings: &Value, new: &str) -> (Value, Output) {
    let sandbox = Sandbox::with_settings(settings.to_string());
    let output = sandbox.run(&["model", "replace", OLD, new]);
    assert_eq!(output.status, 0, "{output:?}");
    (serde_json::from_str(&sandbox.read(SETTINGS)).unwrap(), output)
}

fn budgets(budgets: Value) -> Value {
    json!({"piStack": {"quotaVisibility": {"providerBudgets": budgets}}})
}

#[test]
fn each_place_gets_the_form_that_it_needs() {
    let naming = |model: &str| {
        let (provider, id) = model.split_once('/').unwrap();
        json!({
            "defaultProvider": provider,
            "defaultModel": id,
            "enabledModels": [model, format!("{model}:high"), format!("{OLD}-mini"), format!("gateway/{OLD}")],
            "compaction": {"modelOverrides": {model: {"reserveTokens": 9}}},
            "piStack": {
                "colonyPilot": {"modelPolicy": {"roleModels": {"scout": model}, "gatedModelRefs": [model]}},
                "monitorProviderPatch": {"classifierModel": model},
                "quotaVisibility": {"providerBudgets": {model: {}, provider: {"model": id}, "groq": {"model": "gpt-5.4"}}},
            },
        })
    };
    for new in [NEW, OTHER] {
        let (after, output) = replaced(&naming(OLD), new);
        assert_eq!(after, naming(new));
        assert!(!output.stdout.contains("Not changed"), "{output:?}");
    }
}

#[test]
fn what_cannot_be_replaced_safely_is_left_and_said() {
    for (settings, reason) in [
        (budgets(json!({OLD: {"model": "gpt-5.4"}, OTHER: {}})), "merge the two by hand"),
        (budgets(json!({"openai-codex": {"model": "gpt-5.4"}, "anthropic": {}})), "merge the two by hand"),
        (budgets(json!({"openai-codex/work": {"model": "gpt-5.4"}})), "an account at the old provider"),
        (json!({"defaultModel": "gpt-5.4"}), "names no provider"),
        (json!({"enabledModels": ["gpt-5.4"]}), "names no provider"),
        (json!({"enabledModels": ["openai-codex/gpt-5*"]}), "but not the new one"),
        (json!({"summaries": {"model": OLD}}), "summaries.model"),
        (json!({"defaultProvider": "openai", "defaultModel": "gpt-5.4"}), "no file names"),
    ] {
        let (after, output) = replaced(&settings, OTHER);
        assert_eq!(after, settings);
        assert!(format!("{output:?}").contains(reason), "{settings}: {output:?}");
    }
}

#[test]
fn a_budget_is_not_given_a_name_that_stands_for_an_account() {
    let settings = budgets(json!({OLD: {}}));
    let (after, output) = replaced(&settings, "own/small");
    assert!(after == settings && output.stdout.contains("for an account"), "{output:?}");
}

#[test]
fn monitors_and_examples_change_and_all_other_bytes_stay() {
    let files = |model: &str| {
        let example = format!("> ```json\r\n> {{\"enabledModels\":\r\n>  [\"{model}\"]}}\r\n> ```\r\n");
        [
            (SETTINGS, format!("{{\r\n\t\"enabledModels\" : [ \"{model}\" ], // é\r\n}}")),
            (MONITOR, format!("# was {OLD}\nmodel: '{model}'\n")),
            ("guide.md", format!("We used {OLD}.\r\n\r\n{example}")),
            ("other.md", format!("```json\n{{\"enabledModels\": [\"{OLD}\"]}}\n```\n")),
            ("pilot-lint.toml", "include = ['guide.md']".into()),
        ]
    };
    let sandbox = Sandbox::repository();
    for (path, text) in files(OLD) {
        sandbox.write(path, text);
    }
    for (flags, model) in [(&["--dry-run"][..], OLD), (&[], NEW), (&[], NEW)] {
        let output = sandbox.run(&[&["model", "replace", OLD, NEW], flags].concat());
        assert!(output.stdout.contains("guide.md:1 "), "the prose is listed: {output:?}");
        for (path, text) in files(model) {
            assert_eq!(sandbox.read(path), text);
        }
    }
}

#[test]
fn only_the_named_paths_change() {
    let settings = json!({"enabledModels": [OLD]}).to_string();
    let sandbox = Sandbox::with_settings(&settings);
    sandbox.write("app/.pi/settings.json", &settings);
    assert_eq!(sandbox.run(&["model", "replace", OLD, NEW, "app", "missing"]).status, 2);
    assert!(sandbox.read("app/.pi/settings.json").contains(NEW));
    assert_eq!(sandbox.read(SETTINGS), settings);
}

#[cfg(unix)]
#[test]
fn a_file_that_projects_share_is_written_once() {
    let sandbox = Sandbox::with_settings(json!({"enabledModels": [OLD]}).to_string());
    let output = sandbox.prepare(&format!("mkdir app; ln -s ../.pi app/.pi; pilot-lint model replace {OLD} {NEW}"));
    assert!(output.stderr.contains("1 place in 1 file"), "{output:?}");
}

#[test]
fn a_doubtful_new_model_is_said() {
    let settings = json!({"enabledModels": [OLD]});
    for (new, doubt) in [("openai-codex/gpt-5.1", "is retired"), (OTHER, "is unknown"), ("opnai/x", "is unknown")] {
        assert!(replaced(&settings, new).1.stderr.contains(doubt), "{new}");
    }
    assert!(!replaced(&settings, NEW).1.stderr.contains("warning"));
    assert_eq!(Sandbox::dir().run(&["model", "replace", OLD, "gpt-6-sol"]).status, 2);
}
