//! `pilot-lint show`, and how each reader layers the user file under `--with-user`.

use serde_json::{Value, json};

use crate::support::{BINARY, Output, Sandbox};

const HEDGE: &str = ".pi/agents/hedge-classifier.agent.yaml";

fn layered(project: Value, user: Value) -> Sandbox {
    let sandbox = Sandbox::with_settings(project.to_string());
    sandbox.write(sandbox.home.join(".pi/agent/settings.json"), user.to_string());
    sandbox
}

/// The value and origin of one key in the output of `--all`.
#[track_caller]
fn key(shown: &Value, pointer: &str) -> String {
    let key = shown["settings"].as_array().unwrap().iter().find(|key| key["pointer"] == pointer).expect(pointer);
    format!("{} {}", key["value"], key["origin"].as_str().unwrap())
}

#[test]
fn values_are_those_in_force() {
    let sandbox = Sandbox::with_settings(
        json!({"piStack": {
            "colonyPilot": {"candidateRetention": {"maxEntries": 1000, "maxAgeDays": "30"}, "budgetPolicy": {"hardCapUsd": 0.125}},
            "quotaVisibility": {"providerBudgets": {"a/b": {"hardPct": 70}}},
        }})
        .to_string(),
    );
    let shown = sandbox.run(&["show", "--all", "--format", "json"]).json();
    assert_eq!(shown["retention"]["maxEntries"]["written"], 1000);
    assert_eq!(key(&shown, "/piStack/colonyPilot/candidateRetention/maxEntries"), "500 written");
    assert_eq!(key(&shown, "/piStack/colonyPilot/candidateRetention/maxAgeDays"), "14 default");
    assert_eq!(key(&shown, "/piStack/colonyPilot/budgetPolicy/hardCapUsd"), "0.13 written");
    assert_eq!(key(&shown, "/piStack/quotaVisibility/providerBudgets/a~1b/hardPct"), "80 written");
    assert!(sandbox.run(&["show"]).stdout.contains("the file says 1000; clamped to 1..500"));
}

#[test]
fn each_reader_layers_the_user_file_in_its_own_way() {
    let sandbox = layered(
        json!({"retry": {"maxRetries": 9}, "piStack": {
            "monitorProviderPatch": {"classifierThinking": "low", "classifierModelByProvider": {"a": "a/x"}},
            "customFooter": {"contextPressure": {"default": {"warningPct": 40}}},
        }}),
        json!({"defaultProvider": "b", "defaultModel": "y", "retry": {"maxRetries": 1, "enabled": false}, "piStack": {
            "colonyPilot": {"budgetPolicy": {"enabled": true}},
            "monitorProviderPatch": {"classifierThinking": "high", "hedgeWhen": "always", "classifierModelByProvider": {"b": "b/x"}},
            "customFooter": {"contextPressure": {"default": {"errorPct": 90}}},
            "guardrailsCore": {"lineBudget": {"thresholds": {"watch": 500}}, "portConflict": {"enabled": false}},
            "contextWatchdog": {"compactPct": 70},
        }}),
    );
    let shown = sandbox.run(&["show", "--all", "--with-user", "--format", "json"]).json();
    for (pointer, expected) in [
        ("/retry/maxRetries", "9 written"),
        ("/retry/enabled", "false user"),
        ("/piStack/colonyPilot/budgetPolicy/enabled", "false default"),
        ("/piStack/guardrailsCore/portConflict/enabled", "true default"),
        ("/piStack/monitorProviderPatch/classifierThinking", "\"low\" written"),
        ("/piStack/monitorProviderPatch/hedgeWhen", "\"always\" user"),
        ("/piStack/customFooter/contextPressure/default/errorPct", "75 default"),
        ("/piStack/guardrailsCore/lineBudget/thresholds/watch", "500 user"),
        ("/piStack/contextWatchdog/compactPct", "65 default"),
    ] {
        assert_eq!(key(&shown, pointer), expected, "{pointer}");
    }
    assert_eq!(shown["session_model"], json!({"value": "b/y", "origin": "user"}));
    assert_eq!(shown["monitors"]["expected"]["value"], Value::Null, "the project's map replaces the user's");
    assert_eq!(sandbox.run(&["show", "--format", "json"]).json()["session_model"]["value"], Value::Null);
}

#[test]
fn the_session_model_of_the_user_file_reaches_launch_and_lint() {
    let policy = json!({"preflight": {"enabled": false}, "modelPolicy": {"allowedProviders": ["openai-codex"]}});
    let user = json!({"defaultProvider": "github-copilot", "defaultModel": "claude-haiku-5.5"});
    let sandbox = layered(json!({"piStack": {"colonyPilot": policy}}), user);
    let verdict = sandbox.run(&["launch", "--goal", "x", "--with-user", "--format", "json"]).json();
    assert_eq!(verdict["reasons"][0], "provider-not-allowed:scout");
    assert!(sandbox.findings(&[]).is_empty());
    assert_eq!(
        sandbox.findings(&["--with-user"]),
        ["warning default-model-refused /piStack/colonyPilot/modelPolicy/allowedProviders"]
    );
}

#[test]
fn pi_stack_reads_the_home_dir_wherever_pi_is_sent() {
    let user = |provider: &str| {
        json!({"defaultProvider": provider, "defaultModel": "m", "piStack": {"monitorProviderPatch": {
            "classifierModelByProvider": {"home": format!("{provider}/for-home"), "moved": format!("{provider}/for-moved")},
        }}})
    };
    let sandbox = layered(json!({}), user("home"));
    sandbox.write(sandbox.home.join("moved/settings.json"), user("moved").to_string());
    sandbox.write(HEDGE, "model: moved/for-moved\n");
    let run = |args: &[&str]| {
        let mut command = sandbox.command(BINARY, &[args, &["--with-user", "--format", "json"]].concat());
        Output::new(command.env("PI_CODING_AGENT_DIR", "~/moved"), "")
    };
    let shown = run(&["show"]).json();
    assert_eq!(shown["session_model"]["value"], "moved/m");
    assert_eq!(shown["monitors"]["expected"], json!({"value": "home/for-home", "origin": "user"}));
    assert!(run(&[]).findings().contains(&"warning monitor-drift".into()));
}

#[test]
fn secrets_and_control_characters_do_not_reach_the_terminal() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let colony = json!({"modelPolicy": {"allowedProviders": [token], "roleModels": {"scout": "a/\u{1b}[2J\n::error::x"}}, "preflight": {"enabled": false}});
    let sandbox = Sandbox::with_settings(json!({"piStack": {"colonyPilot": colony}}).to_string());
    for command in [&["show", "--all"][..], &["launch", "--goal", "x"]] {
        for format in ["human", "json"] {
            let shown = sandbox.run(&[command, &["--format", format]].concat()).stdout;
            assert!(
                shown.contains("[2J")
                    && !shown.contains(&token)
                    && !shown.contains('\u{1b}')
                    && !shown.contains("\n::"),
                "{shown}"
            );
        }
    }
}

fn expecting_luna() -> Sandbox {
    Sandbox::with_settings(r#"{"piStack": {"monitorProviderPatch": {"classifierModel": "openai-codex/gpt-6-luna"}}}"#)
}

#[test]
fn the_fix_for_drift_changes_the_model_and_no_other_byte() {
    let sandbox = expecting_luna();
    let file = |model: &str| format!("name: hedge\r\n  model:   {model} \r\nprompt: |\r\n  model: keep/this\r\n");
    sandbox.write(HEDGE, file("old/model"));
    assert_eq!(sandbox.run(&["show", "--format", "json"]).json()["monitors"]["files"][0]["drift"], true);
    assert_eq!(sandbox.findings(&["--fix", HEDGE]), ["warning monitor-drift"]);
    assert!(sandbox.findings(&["--fix", "--unsafe-fixes"]).is_empty());
    assert_eq!(sandbox.read(HEDGE), file("openai-codex/gpt-6-luna"));
}

#[cfg(unix)]
#[test]
fn a_monitor_that_leads_out_of_the_repository_is_reported_and_not_opened() {
    let sandbox = expecting_luna();
    let outside = sandbox.home.join("private.yaml");
    sandbox.write(&outside, "model: private/words\n");
    sandbox.write(".pi/agents/keep", "");
    std::os::unix::fs::symlink(&outside, sandbox.root.join(HEDGE)).unwrap();
    for command in [&["--fix", "--unsafe-fixes"][..], &["show"]] {
        let shown = sandbox.run(command).stdout;
        assert!(shown.contains("leads out of the repository") && !shown.contains("private/words"), "{shown}");
    }
    assert_eq!(sandbox.read(outside), "model: private/words\n");
}

#[test]
fn examples_are_not_blamed_for_placeholders_or_for_what_they_leave_out() {
    let findings = |colony: Value| {
        let sandbox = Sandbox::repository();
        sandbox.write("guide.md", format!("```json\n{}\n```\n", json!({"piStack": {"colonyPilot": colony}})));
        sandbox.findings(&["guide.md"])
    };
    for fragment in [
        json!({"budgetPolicy": {"hardCapUsd": 5}}),
        json!({"budgetPolicy": {"enabled": true, "hardCapUsd": 1, "enforceProviderBudgetBlock": true}}),
        json!({"modelPolicy": {"modelGateEnabled": true}}),
        json!({"modelPolicy": {"allowedProviders": ["openai-codex"], "roleModels": {"scout": "provider/model"}}}),
        json!({"modelPolicy": {"allowedProviders": ["provider-a"], "allowedProvidersByRole": {"scout": ["provider-b"]}}}),
    ] {
        assert_eq!(findings(fragment.clone()), [""; 0], "{fragment}");
    }
    assert_eq!(findings(json!({"budgetPolicy": {"enabled": true, "hardCapUsd": 1, "minMaxCostUsd": 2}})).len(), 1);
}
