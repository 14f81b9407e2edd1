//! Which fixes are safe, which are unsafe, and which do not exist. Each test puts similar cases side by side.

use serde_json::{Value, json};

use super::audit::TestRepository;
use crate::finding::Safety;
use crate::kind::FileKind;
use crate::pi::settings::Scope;

fn fix(text: &str, allowed: Safety) -> String {
    String::from_utf8(TestRepository::new(Scope::Project, []).audited_fix(text, allowed)).unwrap()
}

/// The safest level at which the text changes.
fn safety(settings: impl ToString) -> Option<Safety> {
    safety_in(&TestRepository::new(Scope::Project, []), &settings.to_string())
}

fn safety_in(repository: &TestRepository, text: &str) -> Option<Safety> {
    [Safety::Safe, Safety::Unsafe].into_iter().find(|allowed| repository.audited_fix(text, *allowed) != text.as_bytes())
}

fn colony(block: &str, name: &str, value: impl Into<Value>) -> Value {
    json!({"piStack": {"colonyPilot": {block: {name: value.into()}}}})
}

#[test]
fn a_name_that_the_users_own_files_may_define_is_not_changed_safely() {
    let pair = |provider, model| json!({"defaultProvider": provider, "defaultModel": model});
    let budget = |model| json!({"piStack": {"quotaVisibility": {"providerBudgets": {"openai": {"model": model}}}}});
    assert_eq!(safety(pair("openai", "openai/gpt-5.5")), Some(Safety::Safe));
    assert_eq!(safety(budget("openai/gpt-5.5")), Some(Safety::Safe));
    for settings in [
        pair("openai", "openai/team-model"),
        pair("openrouter", "openrouter/team-model"),
        budget("openai/team-model"),
        pair("openai", "GPT-5.5"),
        pair("OpenAI", "gpt-5.5"),
        pair("azure-openai-responses", "gpt-5.5"),
        json!({"theme": "Dark"}),
        json!({"defaultTools": ["Read"]}),
    ] {
        assert_eq!(safety(&settings), Some(Safety::Unsafe), "{settings}");
    }
}

#[test]
fn a_string_is_put_in_a_list_safely_only_if_it_is_one_item() {
    let executables = |text| colony("preflight", "requiredExecutables", text);
    let providers = |text| colony("modelPolicy", "allowedProviders", text);
    assert_eq!(safety(executables("git")), Some(Safety::Safe));
    assert_eq!(safety(providers("openai")), Some(Safety::Safe));
    assert_eq!(safety(colony("modelPolicy", "gatedModelGoalTriggers", "night shift")), Some(Safety::Safe));
    for text in ["node git", "node,git", "node; git", "node|git", "node\ngit", "[node, git]", "['node', 'git']"] {
        let before = executables(text).to_string();
        assert_eq!(fix(&before, Safety::Safe), before);
        assert_eq!(
            fix(&before, Safety::Unsafe),
            colony("preflight", "requiredExecutables", ["node", "git"]).to_string()
        );
    }
    for settings in [executables("node>=22"), providers("whichever"), json!({"skills": "a b"})] {
        assert_eq!(safety(&settings), Some(Safety::Unsafe), "{settings}");
    }
    for settings in [providers("All"), providers("*"), executables("none"), json!({"defaultTools": "false"})] {
        assert_eq!(safety(&settings), None, "{settings}");
    }
}

#[test]
fn a_fix_that_weakens_a_guard_is_unsafe() {
    for (block, name, stricter, weaker) in [
        ("modelPolicy", "enabled", "true", "false"),
        ("budgetPolicy", "requireMaxCost", "True", "False"),
        ("budgetPolicy", "hardCapUsd", "5", "500"),
        ("budgetPolicy", "hardCapUsd", "0.05", "0.00002"),
        ("deliveryPolicy", "mode", "Report-Only", "Apply-To-Branch"),
        ("candidateRetention", "maxEntries", "10", "0"),
    ] {
        assert_eq!(safety(colony(block, name, stricter)), Some(Safety::Safe), "{name}");
        assert_eq!(safety(colony(block, name, weaker)), Some(Safety::Unsafe), "{name}");
    }
    for (is_on, expected) in [(true, Safety::Safe), (false, Safety::Unsafe)] {
        assert_eq!(safety(colony("preflight", "Enabled", is_on)), Some(expected));
        assert_eq!(safety(&colony("preflight", "enabled", is_on)["piStack"]), Some(expected));
    }
}

#[test]
fn a_fix_that_makes_pi_read_something_harmful_is_unsafe() {
    let overrides =
        |tokens: Value| json!({"compaction": {"modelOverrides": {"claude-haiku-5.5": {"reserveTokens": tokens}}}});
    for (harmless, harmful) in [
        (json!({"defaultProvider": "openai", "defaultmodel": "gpt-5.5"}), json!({"defaultmodel": "gpt-5.5"})),
        (json!({"quietstartup": true}), json!({"quietstartup": null})),
        (json!({"Theme": "dark"}), json!({"shellcommandprefix": "exit"})),
        (overrides(json!(1000)), overrides(json!("many"))),
        (json!({"enabledModels": ["openai/gpt-5.5:HIGH"]}), json!({"enabledModels": ["openai/*:HIGH"]})),
    ] {
        assert_eq!(safety(&harmless), Some(Safety::Safe), "{harmless}");
        assert_eq!(safety(&harmful), Some(Safety::Unsafe), "{harmful}");
    }
    assert_eq!(safety(r#"{"extensions": {"quotaPanel": {"mode": "on"}},}"#), Some(Safety::Safe));
    assert_eq!(safety(r#"{"extensions": [5],}"#), Some(Safety::Unsafe));
    assert_eq!(safety(r#"[{"extensions": [5]}]"#), Some(Safety::Unsafe));
}

#[test]
fn a_new_name_or_place_that_changes_what_code_loads_is_unsafe() {
    for settings in [json!({"Packages": []}), json!({"Skills": ["review"]})] {
        assert_eq!(safety(&settings), Some(Safety::Safe), "{settings}");
    }
    for settings in [
        json!({"Packages": ["npm:pi-notes"]}),
        json!({"PACKAGES": "npm:pi-notes"}),
        json!({"Extensions": ["audit.ts"]}),
        json!({"retry": {"packages": ["npm:pi-notes"]}}),
        json!({"packages": [{"Source": "npm:pi-notes"}]}),
        json!({"packages": [{"source": "npm:pi-notes", "Extensions": []}]}),
        json!({"packages": [{"source": "npm:pi-notes", "autoLoad": false}]}),
    ] {
        assert_ne!(safety(&settings), Some(Safety::Safe), "{settings}");
    }
}

#[test]
fn a_new_name_or_place_that_makes_pi_run_a_command_for_a_key_is_unsafe() {
    let repository = TestRepository::for_kind(FileKind::Models, Scope::User, []);
    for (key, expected) in [("$OUR_KEY", Safety::Safe), ("!pass show ours", Safety::Unsafe)] {
        let provider = |url_key: &str| json!({url_key: "http://localhost/v1", "api": "openai-completions", "apiKey": key, "models": [{"id": "a"}]});
        for models in [
            json!({"Providers": {"ours": provider("baseUrl")}}),
            json!({"ours": provider("baseUrl")}),
            json!({"providers": {"ours": provider("baseURL")}}),
        ] {
            assert_eq!(safety_in(&repository, &models.to_string()), Some(expected), "{models}");
        }
    }
}

#[test]
fn repeated_blocks_are_merged_at_every_depth_and_the_later_value_wins() {
    let text = r#"{"x":{"a":{"b":1,"c":1},"a":{"d":1}},"x":{"a":{"c":2,"e":2}},"x":{"a":{"e":3},"f":3}}"#;
    assert_eq!(fix(text, Safety::Safe), text);
    let merged: Value = serde_json::from_str(&fix(text, Safety::Unsafe)).unwrap();
    assert_eq!(merged, json!({"x": {"a": {"b": 1, "c": 2, "d": 1, "e": 3}, "f": 3}}));

    let many: Vec<_> = (0..120).map(|index| format!(r#""x":{{"k{index}":0}}"#)).collect();
    let merged: Value = serde_json::from_str(&fix(&format!("{{{}}}", many.join(",")), Safety::Unsafe)).unwrap();
    assert_eq!(merged["x"].as_object().unwrap().len(), many.len());
}

#[test]
fn a_repeated_value_is_removed_safely_only_if_parsing_hides_no_difference() {
    assert_eq!(safety(r#"{"x": 1.0, "x": 1}"#), Some(Safety::Safe));
    for text in [
        r#"{"x": [0.10000000000000000001], "x": [0.1]}"#,
        r#"{"x": 1e999, "x": 2e999}"#,
        r#"{"x": "\ud800", "x": "\ud801"}"#,
    ] {
        assert_eq!(safety(text), Some(Safety::Unsafe), "{text}");
    }
}
