//! What a review says about guards, and whether the extensions that enforce them load.

use serde_json::{Value, json};

use crate::support::{SETTINGS, Sandbox};

const STACK: &str = "npm:@aretw0/pi-stack@0.8.0";
const COLONY_BUDGET: &str = "/piStack/colonyPilot/budgetPolicy";
const BUDGETS: &str = "/piStack/quotaVisibility/providerBudgets";

fn guarded() -> Value {
    json!({
        "packages": [STACK],
        "piStack": {
            "colonyPilot": {"budgetPolicy": {"enabled": true, "hardCapUsd": 5, "enforceProviderBudgetBlock": true}},
            "guardrailsCore": {"providerBudgetGovernor": {"enabled": true}, "longRunIntentQueue": {"enabled": false}},
            "quotaVisibility": {"providerBudgets": {"openai": {"monthlyQuotaCostUsd": 100}}},
        },
    })
}

fn with(mut settings: Value, pointer: &str, value: Value) -> Value {
    *pointer.split('/').skip(1).fold(&mut settings, |block, step| &mut block[step]) = value;
    settings
}

fn committed(settings: &Value) -> Sandbox {
    let sandbox = Sandbox::with_settings(settings.to_string());
    sandbox.commit_all();
    sandbox
}

/// Each loosened guard as `severity message`.
fn review(sandbox: &Sandbox) -> Vec<String> {
    let json = sandbox.run(&["--since", "HEAD", "--format", "json"]).json();
    let findings = json["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == "guard-loosened");
    findings.map(|finding| ["severity", "message"].map(|field| finding[field].as_str().unwrap()).join(" ")).collect()
}

fn changed(before: &Value, after: &Value) -> Vec<String> {
    let sandbox = committed(before);
    sandbox.write(SETTINGS, after.to_string());
    review(&sandbox)
}

#[test]
fn each_kind_of_loosening_is_one_plain_warning_and_its_reverse_is_none() {
    let openai = &format!("{BUDGETS}/openai");
    let cases = [
        (
            &format!("{COLONY_BUDGET}/providerBudgetLookbackDays")[..],
            json!(7),
            "`budgetPolicy.providerBudgetLookbackDays` was lowered from 30 to 7",
        ),
        ("/piStack/guardrailsCore/providerBudgetGovernor/overrideToken", json!("e"), "`overrideToken` was loosened"),
        (
            "/piStack/guardrailsCore/providerBudgetGovernor/recoveryCommands",
            json!(["doctor", "quota-visibility", "Model", "login", "colony"]),
            r#"`providerBudgetGovernor.recoveryCommands` now also allows "colony""#,
        ),
        ("/sessionDir", json!("scratch"), r#"`sessionDir` was set to "scratch""#),
        ("/defaultTools", json!(["+powershell"]), r#"`defaultTools` now also allows "powershell""#),
        (
            "/piStack/guardrailsCore/longRunIntentQueue/enabled",
            json!(true),
            "`longRunIntentQueue.enabled` was turned on",
        ),
        (
            "/piStack/machineMaintenance/diskBlockFreeMb",
            json!(200),
            "`machineMaintenance.diskBlockFreeMb` was lowered from 1024 to 200",
        ),
        (BUDGETS, json!({}), "the openai budget ($100 a month) was removed"),
        (openai, json!({"weeklyQuotaCostUsd": 30}), "the openai budget was raised from $100 a month to $30 a week"),
        (
            BUDGETS,
            json!({"openai": {"monthlyQuotaCostUsd": 100}, "OpenAI/": {"monthlyQuotaCostUsd": 900}}),
            "the openai budget was raised from $100 to $900 a month",
        ),
        ("/packages", json!(["npm:@aretw0/pi-stack@0.7.0"]), "pi-stack goes back to 0.7.0, which has fewer guards"),
    ];
    for (pointer, value, expected) in cases {
        let looser = with(guarded(), pointer, value);
        assert_eq!(changed(&guarded(), &looser), [format!("warning {expected}")]);
        assert_eq!(changed(&looser, &guarded()), [""; 0], "{expected}");
    }
}

#[test]
fn a_monitor_may_only_move_to_watching_every_turn() {
    let watching = |turns: &str| with(guarded(), "/piStack/monitorProviderPatch/hedgeWhen", turns.into());
    assert_eq!(changed(&guarded(), &watching("every(50)")).len(), 1);
    assert_eq!(changed(&guarded(), &watching("always")), [""; 0]);
}

#[test]
fn a_budget_is_compared_by_its_amount_however_it_is_written() {
    let share = |total: u32| {
        let block = json!({"monthlyQuotaCostUsd": total, "providerBudgets": {"OpenAI": {"shareMonthlyCostPct": 10}}});
        with(guarded(), "/piStack/quotaVisibility", block)
    };
    assert_eq!(changed(&guarded(), &share(1000)), [""; 0]);
    assert_eq!(changed(&share(1000), &guarded()), [""; 0]);
    let raised = "warning the openai budget was raised from $100 to $200 a month";
    assert_eq!(changed(&share(1000), &share(2000)), [raised]);
}

#[test]
fn a_cap_that_is_raised_while_its_policy_is_turned_on_is_a_note() {
    let off = with(guarded(), &format!("{COLONY_BUDGET}/enabled"), false.into());
    let raised = with(guarded(), &format!("{COLONY_BUDGET}/hardCapUsd"), 500.into());
    assert_eq!(changed(&off, &raised), ["note `budgetPolicy.hardCapUsd` was raised from 5 to 500"]);
}

#[test]
fn a_cap_that_is_raised_while_its_extension_does_not_load_is_a_note() {
    let unloaded = with(guarded(), "/packages", json!([{"source": STACK, "extensions": ["!colony-pilot.ts"]}]));
    let raised = with(unloaded.clone(), &format!("{COLONY_BUDGET}/hardCapUsd"), 500.into());
    assert_eq!(changed(&unloaded, &raised), ["note `budgetPolicy.hardCapUsd` was raised from 5 to 500"]);
}

#[test]
fn the_list_for_all_roles_does_not_limit_the_queen() {
    let policy = |policy| with(guarded(), "/piStack/colonyPilot/modelPolicy", policy);
    let before = policy(json!({"allowedProviders": ["openai"], "allowedProvidersByRole": {"queen": ["openai"]}}));
    let after = policy(json!({"allowedProviders": ["openai"]}));
    assert_eq!(changed(&before, &after), ["warning `allowedProvidersByRole.queen` no longer limits anything"]);
}

#[test]
fn plain_pi_settings_have_no_guards() {
    let after = json!({"defaultTools": ["read", "bash"], "sessionDir": "sessions", "retry": {"maxRetries": 9}});
    assert_eq!(changed(&json!({"defaultTools": ["read"]}), &after), [""; 0]);
}

#[test]
fn a_byte_order_mark_turns_every_guard_off() {
    let sandbox = committed(&guarded());
    sandbox.write(SETTINGS, format!("\u{feff}{}", guarded()));
    assert!(review(&sandbox).contains(&"warning `budgetPolicy.enabled` was turned off".into()));
    assert!(sandbox.run(&["--since", "HEAD"]).stdout.contains("the file now starts with a byte-order mark"));
}

#[test]
fn a_version_in_the_config_does_not_hide_a_downgrade() {
    let gate = json!({"modelGateEnabled": true, "gatedModelRefs": ["openai/gpt-5.5"]});
    let gated = with(guarded(), "/piStack/colonyPilot/modelPolicy", gate);
    let sandbox = Sandbox::with_settings(gated.to_string());
    sandbox.write("pilot-lint.toml", "pi-stack-version = '0.8'");
    sandbox.commit_all();
    sandbox.write(SETTINGS, with(gated, "/packages", json!(["npm:@aretw0/pi-stack@0.7.0"])).to_string());
    assert_eq!(review(&sandbox), ["warning `modelPolicy.modelGateEnabled` was turned off"]);
}

fn manifest(extensions: &[&str]) -> String {
    json!({"name": "@aretw0/pi-stack", "version": "0.8.0", "pi": {"extensions": extensions}}).to_string()
}

fn with_checkout() -> Sandbox {
    let sandbox = Sandbox::with_settings(with(guarded(), "/packages", json!(["../pkg"])).to_string());
    sandbox.write("pkg/package.json", manifest(&["./extensions/colony-pilot.ts", "./extensions/guardrails-core.ts"]));
    for name in ["colony-pilot", "guardrails-core"] {
        sandbox.write(format!("pkg/extensions/{name}.ts"), "");
    }
    sandbox.commit_all();
    sandbox
}

#[test]
fn every_command_knows_when_the_colony_policy_does_not_load() {
    let packages = |entry| with(guarded(), "/packages", json!([entry])).to_string();
    let cases = [
        (SETTINGS, packages(json!({"source": "../pkg", "extensions": ["!@(colony-pilot).ts"]})), "filters out"),
        (SETTINGS, packages(json!("npm:@aretw0/pi-stack@0.3.0")), "0.3.0 has no"),
        ("pkg/package.json", manifest(&["extensions/guard*.ts"]), "does not list"),
        ("pkg/package.json", manifest(&["./extensions", "!colony-*"]), "does not list"),
    ];
    for (file, text, reason) in cases {
        let sandbox = with_checkout();
        sandbox.write(file, text);
        let reason = format!("{reason} extensions/colony-pilot.ts");
        assert!(review(&sandbox).iter().any(|line| line.contains("colony-pilot.ts")), "{reason}");
        for args in [&["show"][..], &["launch", "--goal", "Fix it"], &["profile", "diff", "baseline"]] {
            let output = sandbox.run(args);
            assert!(output.stdout.contains(&reason) || output.stderr.contains(&reason), "{args:?}: {output:?}");
        }
        let findings = sandbox.run(&["--profile", "baseline"]).stdout;
        assert!(findings.contains("extension-filtered-out") && findings.contains("nothing enforces the profile"));
    }
}

#[test]
fn a_guard_is_lost_with_its_file_but_not_with_another_way_to_list_it() {
    let after = |script: &str| {
        let sandbox = with_checkout();
        sandbox.prepare(script);
        review(&sandbox)
    };
    assert_eq!(after("rm pkg/extensions/colony-pilot.ts"), ["warning `extensions/colony-pilot.ts` no longer loads"]);
    assert_eq!(after("rm -r pkg/extensions"), ["warning pi-stack and its guards may no longer load"]);
    assert_eq!(after("rm -r pkg"), ["warning pi-stack and its guards are no longer loaded"]);
    assert_eq!(after(&format!("echo '{}' > pkg/package.json", manifest(&["./extensions"]))), [""; 0]);
}

#[test]
fn an_extension_may_be_loaded_by_its_own_path() {
    let direct = |paths: Value| {
        let filtered = json!([{"source": "../pkg", "extensions": ["!colony-pilot.ts"]}]);
        let sandbox = with_checkout();
        sandbox.write(SETTINGS, with(with(guarded(), "/packages", filtered), "/extensions", paths).to_string());
        review(&sandbox).len()
    };
    assert_eq!(direct(json!(["../pkg/extensions/colony-pilot.ts"])), 0);
    assert_eq!(direct(json!(["../pkg/extensions/colony-pilot.ts", "!colony-*"])), 1);
    assert_eq!(direct(json!(["../nowhere/extensions/colony-pilot.ts"])), 1);

    let by_path = json!({"extensions": ["~/pi-stack/extensions/colony-pilot.ts"]});
    assert_eq!(changed(&by_path, &json!({})), ["warning pi-stack and its guards are no longer loaded"]);
}

#[test]
fn a_move_between_versions_can_free_something_with_no_change_to_a_key() {
    let pinned = |version: &str| with(guarded(), "/packages", json!([format!("npm:@aretw0/pi-stack@{version}")]));
    assert_eq!(changed(&pinned("0.7.0"), &pinned("0.4.0")).len(), 1);
    assert_eq!(changed(&pinned("0.4.0"), &pinned("0.7.0")), [""; 0]);

    let upgrade = |reserved: &str| {
        let gate = json!({"sparkGateEnabled": true, "modelGateEnabled": true, "gatedModelRefs": [reserved]});
        let after = with(guarded(), "/piStack/colonyPilot/modelPolicy", gate);
        let sandbox = with_checkout();
        sandbox.write("pkg/package.json", manifest(&["extensions"]).replace("0.8.0", "0.7.0"));
        sandbox.write(SETTINGS, with(after.clone(), "/packages", json!(["../pkg"])).to_string());
        sandbox.commit_all();
        sandbox.write(SETTINGS, after.to_string());
        review(&sandbox)
    };
    assert_eq!(
        upgrade("openai/gpt-5.5"),
        ["warning under pi-stack 0.8, the model gate no longer reserves Codex Spark"]
    );
    assert_eq!(upgrade("openai-codex/gpt-5.3-codex-spark"), [""; 0]);
}

#[test]
fn a_pinned_profile_needs_a_settings_file() {
    let sandbox = Sandbox::repository();
    sandbox.write("pilot-lint.toml", "profiles = ['baseline']");
    assert_eq!(sandbox.places(&[]), ["pilot-lint.toml profile-without-settings"]);
    sandbox.prepare("pilot-lint profile apply baseline");
    assert!(!sandbox.places(&[]).contains(&"pilot-lint.toml profile-without-settings".into()));
}

#[test]
fn an_empty_entry_that_names_a_model_replaces_its_twin() {
    let budgets = |rules| json!({"piStack": {"quotaVisibility": {"providerBudgets": rules}}}).to_string();
    let limited = json!({"model": "gpt-6-sol", "weeklyQuotaCostUsd": 10});
    let sandbox = Sandbox::with_settings(budgets(json!({"openai": limited})));
    sandbox.commit_all();
    sandbox.write(SETTINGS, budgets(json!({"openai": limited, "openai/gpt-6-sol": {}})));
    assert!(sandbox.findings(&["--since", "HEAD"]).iter().any(|finding| finding.starts_with("warning guard-loosened")));
}
