//! The budgets and prices in `show`, and `show PATH...`.

use serde_json::json;

use crate::support::{BAD, GOOD, Sandbox};

fn governed(blocks: bool) -> String {
    let stack = json!({
        "colonyPilot": {
            "modelPolicy": {"roleModels": {"worker": "openai-codex/gpt-6-sol", "scout": "gateway/small"}},
            "budgetPolicy": {"enabled": true, "hardCapUsd": 5, "enforceProviderBudgetBlock": blocks},
        },
        "quotaVisibility": {"providerBudgets": {"openai-codex": {"monthlyQuotaCostUsd": 100}}},
    });
    json!({"defaultProvider": "openai-codex", "defaultModel": "gpt-6-luna", "piStack": stack}).to_string()
}

/// The lines of the output, with single spaces between the cells.
fn rows(text: &str) -> Vec<String> {
    text.lines().map(|line| Vec::from_iter(line.split_whitespace()).join(" ")).collect()
}

#[test]
fn show_lists_budgets_and_prices() {
    let sandbox = Sandbox::with_settings(governed(true));
    let shown = rows(&sandbox.run(&["show"]).stdout);
    let expected = [
        "openai-codex $100 a month blocks openai-codex at 100%",
        "openai-codex/gpt-6-luna $0.10 $0.50",
        "openai-codex/gpt-6-sol $2 $10",
        "gateway/small ? ? not in pi's catalog",
    ];
    assert!(expected.iter().all(|row| shown.iter().any(|it| it == row)), "{shown:#?}");
    let json = sandbox.run(&["show", "--format", "json"]).json();
    assert_eq!(json["prices"]["openai-codex/gpt-6-sol"]["output"], 10.0);
    assert_eq!(json["prices"].get("gateway/small"), Some(&json!(null)));
    assert_eq!(json["provider_budgets"][0]["dollars"], 100.0);
}

/// Four repositories in one directory, and a user's file that is no project.
fn many() -> Sandbox {
    let sandbox = Sandbox::dir();
    for (name, text) in
        [("api", governed(true)), ("broken", BAD.into()), ("loose", governed(false)), ("web", GOOD.into())]
    {
        sandbox.git(&["init", "-q", name]);
        sandbox.write(format!("{name}/.pi/settings.json"), text);
    }
    sandbox.write("loose/pilot-lint.toml", "profiles = ['codex']\n");
    sandbox.write("web/.pi/agent/settings.json", GOOD);
    sandbox
}

#[test]
fn each_project_gets_a_row_and_a_broken_one_hides_no_other() {
    let output = many().run(&["show", ".", "api"]);
    let expected = [
        "project session model cap provider budgets drift",
        "api openai-codex/gpt-6-luna $5 openai-codex $100 a month no profile",
        "broken broken: see below",
        "loose openai-codex/gpt-6-luna $5 openai-codex $100 a month (never blocks) 2 profile keys",
        "web not known none none no profile",
    ];
    assert_eq!(rows(&output.stdout)[..5], expected);
    assert!(output.status == 1 && output.stdout.contains("\nbroken/.pi/settings.json: "), "{output:?}");
}

#[test]
fn the_json_of_each_project_is_that_of_one() {
    let sandbox = many();
    let all = sandbox.run(&["show", "api", "broken", "--format", "json"]).json();
    let one = sandbox.run(&["show", "--settings", "api/.pi/settings.json", "--format", "json"]).json();
    assert_eq!((&all["version"], &all["projects"][0]), (&json!(1), &one));
    assert!(all["projects"][1]["error"].is_string());
}

#[test]
fn a_budget_drifts_only_where_the_lint_fails_on_it() {
    let budgets = |rule| json!({"piStack": {"quotaVisibility": {"providerBudgets": {"openai": rule}}}}).to_string();
    for (weekly, drifts) in [(10, false), (50, true)] {
        let sandbox = Sandbox::with_settings(budgets(json!({"period": "weekly", "weeklyQuotaCostUsd": weekly})));
        sandbox.write("team.json", budgets(json!({"period": "monthly", "monthlyQuotaCostUsd": 100})));
        sandbox.write("pilot-lint.toml", "profiles = ['team.json']\n");
        let shown = sandbox.run(&["show", "--format", "json"]).json();
        let fails = sandbox.findings(&[]).iter().any(|finding| finding.starts_with("error profile-drift"));
        assert_eq!((shown["drift"]["keys"] != json!([]), fails), (drifts, drifts), "{}", shown["drift"]);
    }
}

#[test]
fn a_missing_path_or_a_broken_config_hides_no_project() {
    let sandbox = many();
    sandbox.write("loose/pilot-lint.toml", "profiles = 1\n");
    let output = sandbox.run(&["show", "api", "loose", "absent"]);
    assert_eq!(output.status, 2);
    assert!(output.stdout.contains("$100 a month") && output.stdout.contains("pilot-lint.toml"), "{output:?}");
    assert!(output.stderr.contains("absent"), "{output:?}");
}

#[test]
fn a_secret_is_masked_in_the_table() {
    let secret = "hunter2-".repeat(2) + "Zq81";
    let settings = json!({"defaultProvider": "gateway", "defaultModel": secret, "other": {"apiKey": secret}});
    let output = Sandbox::with_settings(settings.to_string()).run(&["show", "."]);
    assert!(output.stdout.contains("gateway/") && !output.stdout.contains(&secret), "{output:?}");
}
