//! `pilot-lint profile`, and profiles pinned for the lint.

use serde_json::{Value, json};

use crate::support::{BAD, GOOD, SETTINGS, Sandbox};

const POLICY: &str = "/piStack/colonyPilot/modelPolicy";

fn with_policy(policy: Value) -> Sandbox {
    Sandbox::with_settings(format!("{:#}\n", json!({"piStack": {"colonyPilot": {"modelPolicy": policy}}})))
}

fn settings(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(SETTINGS)).unwrap()
}

fn policy(sandbox: &Sandbox) -> Value {
    settings(sandbox).pointer(POLICY).unwrap().clone()
}

#[test]
fn list_and_show_need_no_settings() {
    let sandbox = Sandbox::dir();
    let count = |version| {
        let list = sandbox.run(&["profile", "list", "--format", "json", "--pi-stack-version", version]).json();
        list["profiles"].as_array().unwrap().len()
    };
    assert_eq!((count("0.7"), count("0.8")), (12, 13));
    let shown = sandbox.run(&["profile", "show", "copilot"]).stdout;
    assert!(shown.contains("scout    github-copilot/claude-haiku-4.5"), "{shown}");
    let unknown = sandbox.run(&["profile", "show", "factory-strct"]);
    assert!(unknown.status == 2 && unknown.stderr.contains("`factory-strict`"), "{unknown:#?}");
    assert_eq!(sandbox.run(&["profile", "show", "default", "--pi-stack-version", "0.7"]).status, 2);
}

#[test]
fn diff_compares_the_values_in_force() {
    let sandbox = with_policy(json!({
        "allowedProviders": ["openai-codex"],
        "requiredRoles": ["soldier", "scout", "worker"],
        "roleModels": {"scout": "openai-codex/gpt-5.5"},
        "modelGateEnabled": true,
    }));
    let output = sandbox.run(&["profile", "diff", "codex", "--format", "json"]);
    let difference = json!({
        "pointer": format!("{POLICY}/allowMixedProviders"),
        "expected": false, "actual": true, "origin": "default", "direction": "looser",
    });
    assert_eq!(
        (output.status, output.json()),
        (1, json!({"version": 1, "profile": "codex", "differences": [difference]}))
    );
    let human = sandbox.run(&["profile", "diff", "codex"]).stdout;
    assert!(human.contains("default  looser") && human.contains("+        \"allowMixedProviders\": false"), "{human}");
    assert_eq!(Sandbox::with_settings("{}").run(&["profile", "diff", "default"]).status, 0);
}

#[test]
fn apply_creates_the_file_and_a_dry_run_does_not() {
    let sandbox = Sandbox::dir();
    assert!(sandbox.prepare("pilot-lint profile apply codex --dry-run").stdout.contains("openai-codex"));
    assert!(!sandbox.root.join(".pi").exists());
    sandbox
        .prepare("pilot-lint profile apply codex --session-model openai-codex/gpt-5.5 --role scout=openai-codex/a/b");
    let written = settings(&sandbox);
    assert_eq!((&written["defaultProvider"], &written["defaultModel"]), (&json!("openai-codex"), &json!("gpt-5.5")));
    assert_eq!(policy(&sandbox)["roleModels"], json!({"scout": "openai-codex/a/b"}));
    sandbox.prepare("pilot-lint profile diff codex");
}

#[test]
fn apply_keeps_the_layout() {
    let sandbox = Sandbox::with_settings("{\r\n\t\"cost\": 1.50,\r\n\t\"theme\":   \"dark\"\r\n}");
    sandbox.write("team.json", r#"{"theme": "light", "bot": {"on": true}}"#);
    sandbox.prepare("pilot-lint profile apply team.json");
    let expected =
        "{\r\n\t\"cost\": 1.50,\r\n\t\"theme\":   \"light\",\r\n\t\"bot\": {\r\n\t\t\"on\": true\r\n\t}\r\n}";
    assert_eq!(sandbox.read(SETTINGS), expected);
    assert!(sandbox.prepare("pilot-lint profile apply team.json").stderr.contains("already matches"));
}

#[test]
fn apply_removes_what_is_contradicted_and_says_what_is_left() {
    let sandbox = with_policy(json!({
        "allowedProviders": ["github-copilot"],
        "requireExplicitRoleModels": true,
        "allowedProvidersByRole": {"worker": ["github-copilot"]},
        "roleModels": {"scout": "openai-codex/gpt-5.5", "worker": "github-copilot/gpt-5.5"},
        "modelGateEnabled": true,
        "gatedModelRefs": ["anthropic/big"],
    }));
    sandbox.write(".pi/agents/hedge-classifier.agent.yaml", "name: hedge\nmodel: github-copilot/small\n");
    let said = sandbox.prepare("pilot-lint profile apply codex").stdout;
    let said = said.split_once("\nRemoved").unwrap().1;
    for line in [
        "roleModels.worker: \"github-copilot/gpt-5.5\"",
        "allowedProvidersByRole.worker: [\"github-copilot\"]",
        "requireExplicitRoleModels: true -> false",
        "hedge-classifier.agent.yaml:2: model: github-copilot/small",
    ] {
        assert!(said.contains(line), "{line}: {said}");
    }
    assert!(!said.contains("anthropic"), "a gated model is not in use: {said}");
    let after = policy(&sandbox);
    assert_eq!(after["roleModels"], json!({"scout": "openai-codex/gpt-5.5"}));
    assert_eq!((&after["allowedProvidersByRole"], &after["modelGateEnabled"]), (&json!({}), &json!(true)));
}

#[test]
fn apply_writes_nothing_that_would_get_launches_refused() {
    let before = r#"{"defaultProvider": "github-copilot", "defaultModel": "gpt-5.5"}"#;
    let sandbox = Sandbox::with_settings(before);
    let apply = |args: &str| sandbox.shell(&format!("pilot-lint profile apply {args}"));
    for args in [
        "codex",
        "factory-strict",
        "factory-strict --pi-stack-version 0.7",
        "copilot --session-model anthropic/a",
        "copilot --role scout=anthropic/a",
    ] {
        let output = apply(args);
        assert!(output.status == 1 && output.stderr.contains("launches refused"), "{args}: {output:#?}");
    }
    for args in ["codex --session-model gpt-5.5", "codex --role queen=a/b", "codex --role scout"] {
        assert_eq!(apply(args).status, 2, "{args}");
    }
    assert_eq!(sandbox.read(SETTINGS), before);
    assert_eq!(apply("factory-strict-hybrid").status, 0);
}

#[test]
fn apply_refuses_to_overwrite_a_value_where_it_needs_a_block() {
    for (path, settings) in [
        ("piStack", json!({"piStack": [{"colonyPilot": {}}]})),
        ("piStack", json!({"piStack": "see the wiki"})),
        ("piStack.colonyPilot", json!({"piStack": {"colonyPilot": false}})),
        ("piStack.colonyPilot.modelPolicy", json!({"piStack": {"colonyPilot": {"modelPolicy": "strict"}}})),
    ] {
        let sandbox = Sandbox::with_settings(settings.to_string());
        let output = sandbox.run(&["profile", "apply", "codex"]);
        assert!(output.status == 1 && output.stderr.contains(&format!("`{path}` would be overwritten")), "{output:#?}");
        assert_eq!(sandbox.read(SETTINGS), settings.to_string());
        assert_eq!(sandbox.run(&["profile", "diff", "codex"]).status, 1);
    }
    Sandbox::with_settings(r#"{"piStack": null}"#).prepare("pilot-lint profile apply codex");
}

#[test]
fn a_file_that_pi_drops_is_reported_and_left_alone() {
    let sandbox = Sandbox::with_settings(BAD);
    for command in ["diff", "apply"] {
        let output = sandbox.run(&["profile", command, "codex"]);
        assert!(output.status == 1 && output.stdout.contains("invalid-json"), "{output:#?}");
    }
    assert_eq!(sandbox.read(SETTINGS), BAD);
    assert_eq!(sandbox.shell("mkdir sub; cd sub; pilot-lint profile apply codex").status, 2);
}

#[test]
fn an_invalid_team_profile_is_refused_with_its_line() {
    let sandbox = Sandbox::with_settings(GOOD);
    for (profile, advice) in [
        ("{\n\"theme\": \"dark\",}", "trailing comma"),
        ("{\n\"hideThinkingBlock\": \"yes\"}", "true or false"),
        ("{\n\"colonyPilot\": {}}", "under `piStack`"),
        ("{\"piStack\": {\"colonyPilot\": {\"budgetPolicy\": {\n\"hardCapUSD\": 1}}}}", "`hardCapUsd`"),
        ("{\"piStack\": {\"monitorProviderPatch\": {\n\"classifierModel\": \"small\"}}}", "with its provider"),
    ] {
        sandbox.write("team.json", profile);
        let output = sandbox.run(&["profile", "apply", "team.json"]);
        assert!(
            output.status == 2 && output.stderr.contains("team.json:2:") && output.stderr.contains(advice),
            "{output:#?}"
        );
    }
}

#[test]
fn a_pinned_profile_makes_drift_an_error_and_a_stricter_file_a_note() {
    let sandbox = Sandbox::with_settings("{}");
    sandbox.prepare("pilot-lint profile apply baseline");
    let cap = |cap| {
        sandbox
            .write("team.json", json!({"piStack": {"colonyPilot": {"budgetPolicy": {"hardCapUsd": cap}}}}).to_string());
        sandbox.findings(&["--profile", "baseline", "--profile", "team.json"])
    };
    assert_eq!(cap(10), ["error profile-drift /piStack/colonyPilot/budgetPolicy/hardCapUsd"]);
    assert_eq!(cap(30), ["note profile-drift /piStack/colonyPilot/budgetPolicy/hardCapUsd"]);
    assert_eq!(sandbox.run(&["--profile", "codx"]).status, 2);
}

#[test]
fn secrets_and_escapes_in_either_file_are_not_printed() {
    let sandbox = Sandbox::with_settings(r#"{"bot": {"password": "Ours-7hq2Lx9w"}}"#);
    sandbox.write("team.json", r#"{"bot": {"password": "Theirs-4kd8Zr1v", "\u001b[2J\n::error::": 1}}"#);
    for command in ["show", "diff", "apply --dry-run"] {
        for format in ["human", "json"] {
            let output = sandbox.shell(&format!("pilot-lint profile {command} team.json --format {format}"));
            let all = output.stdout + &output.stderr;
            assert!(all.contains("password"), "{all}");
            assert!(["7hq2", "4kd8", "\u{1b}", "\n::"].iter().all(|text| !all.contains(text)), "{command}: {all}");
        }
    }
}

fn apply_keeping(sandbox: &Sandbox, profile: &str) -> Value {
    sandbox.run(&["profile", "apply", profile, "--keep-stricter", "--format", "json"]).json()
}

fn kept_keys(report: &Value) -> Vec<&str> {
    let pointers = report["kept"].as_array().unwrap().iter().map(|kept| kept["pointer"].as_str().unwrap());
    pointers.filter_map(|pointer| pointer.rsplit('/').next()).collect()
}

fn with_budget(policy: Value) -> Value {
    json!({"piStack": {"colonyPilot": {"budgetPolicy": policy}}})
}

#[test]
fn stricter_values_are_kept_and_then_only_noted() {
    let own = json!({"enabled": true, "hardCapUsd": 5, "minMaxCostUsd": 0.5, "defaultMaxCostUsd": 4});
    let sandbox = Sandbox::with_settings(with_budget(own).to_string());
    let report = apply_keeping(&sandbox, "baseline");
    assert_eq!((kept_keys(&report), &report["loosened"]), (vec!["hardCapUsd", "minMaxCostUsd"], &json!([])));
    let expected = json!({"enabled": true, "hardCapUsd": 5, "minMaxCostUsd": 0.5, "defaultMaxCostUsd": 2});
    assert_eq!(settings(&sandbox)["piStack"]["colonyPilot"]["budgetPolicy"], expected);

    assert_eq!(sandbox.run(&["--profile", "baseline", "--strict"]).status, 0);
    assert!(sandbox.run(&["profile", "diff", "baseline"]).stderr.contains("the file is stricter"));
    let again = sandbox.run(&["profile", "apply", "baseline", "--keep-stricter"]);
    assert!(
        again.stdout.contains("hardCapUsd: 5, not 20") && again.stderr.contains("at least as strict"),
        "{again:#?}"
    );
}

#[test]
fn a_stricter_default_is_kept_only_if_it_had_an_effect() {
    for (is_on, cap) in [(true, Value::Null), (false, json!(50))] {
        let sandbox = Sandbox::with_settings(with_budget(json!({"enabled": is_on})).to_string());
        sandbox.write("team.json", with_budget(json!({"enabled": true, "hardCapUsd": 50})).to_string());
        apply_keeping(&sandbox, "team.json");
        assert_eq!(settings(&sandbox)["piStack"]["colonyPilot"]["budgetPolicy"]["hardCapUsd"], cap);
    }
}

#[test]
fn a_provider_budget_is_kept_by_what_it_allows_in_a_day() {
    let budgets = |rule| json!({"piStack": {"quotaVisibility": {"providerBudgets": {"openai": rule}}}});
    for (weekly, is_kept) in [(10, true), (50, false)] {
        let sandbox = Sandbox::with_settings(budgets(json!({"weeklyQuotaCostUsd": weekly})).to_string());
        let wanted = json!({"owner": "platform", "period": "monthly", "monthlyQuotaCostUsd": 100});
        sandbox.write("team.json", budgets(wanted).to_string());
        let report = apply_keeping(&sandbox, "team.json");
        assert_eq!(kept_keys(&report), if is_kept { vec!["period", "monthlyQuotaCostUsd"] } else { vec![] });
        assert_eq!(sandbox.run(&["--profile", "team.json"]).status, 0);
    }
}

#[test]
fn a_switch_of_provider_keeps_no_list_of_the_old_one() {
    let old = ["openai-codex"];
    let sandbox = with_policy(json!({"allowedProviders": old, "allowedProvidersByRole": {"scout": old}}));
    assert_eq!(kept_keys(&apply_keeping(&sandbox, "copilot")), [""; 0]);
    assert_eq!(sandbox.run(&["profile", "diff", "copilot"]).status, 0);
}

#[test]
fn stricter_values_that_do_not_fit_the_profile_stop_the_edit() {
    for (own, profile, problem) in [
        (with_budget(json!({"enabled": true, "minMaxCostUsd": 1.5})), "baseline-phase2", "below the minimum"),
        (
            json!({"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["openai-codex"]}}}}),
            "factory-strict-hybrid",
            "no provider in common",
        ),
    ] {
        let sandbox = Sandbox::with_settings(own.to_string());
        let report = apply_keeping(&sandbox, profile);
        assert!(report["refused"].to_string().contains(problem), "{report}");
        assert_eq!(settings(&sandbox), own);
    }
}

#[test]
fn apply_checks_the_model_that_pi_would_start() {
    let sandbox = Sandbox::with_settings(r#"{"enabledModels": ["openai-codex/*"]}"#);
    let output = sandbox.run(&["profile", "apply", "copilot", "--session-model", "github-copilot/claude-haiku-5.5"]);
    assert!(output.status == 1 && output.stderr.contains("which `enabledModels` selects"), "{output:#?}");
}

#[test]
fn a_retired_model_is_never_recommended_or_written_silently() {
    let sandbox = Sandbox::with_settings(r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-6-sol"}"#);
    let shown = sandbox.run(&["profile", "show", "codex"]).stdout;
    let scout = shown.lines().find(|line| line.starts_with("scout")).unwrap();
    assert!(scout.contains("openai-codex/gpt-5.4-mini") && scout.contains("retired in pi"), "{shown}");

    let apply = |flags: &[&str]| sandbox.run(&[&["profile", "apply", "codex", "--dry-run"], flags].concat()).stdout;
    let retired = ["--role", "scout=openai-codex/gpt-5.4-mini"];
    assert!(apply(&retired).contains("model replace openai-codex/gpt-5.4-mini"), "{}", apply(&retired));
    assert!(!apply(&[&retired[..], &["--pi-version", "0.79.4"]].concat()).contains("Retired"));
    assert!(!apply(&["--role", "scout=openai-codex/gpt-6-sol"]).contains("Retired"));
}
