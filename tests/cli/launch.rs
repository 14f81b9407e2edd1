//! `pilot-lint launch`.

use serde_json::{Value, json};

use crate::support::{Output, SETTINGS, Sandbox};

const QUEEN: &str = "openai-codex/gpt-6-sol";

/// Preflight is off unless the case has its own, so that this machine's `PATH` does not matter.
fn project(mut colony: Value) -> Sandbox {
    if colony.get("preflight").is_none() {
        colony["preflight"] = json!({"enabled": false});
    }
    let settings =
        json!({"defaultProvider": "openai-codex", "defaultModel": "gpt-6-sol", "piStack": {"colonyPilot": colony}});
    let sandbox = Sandbox::dir();
    sandbox.write(SETTINGS, format!("{settings:#}"));
    sandbox
}

fn launch(sandbox: &Sandbox, payload: &Value, flags: &[&str]) -> Output {
    sandbox.run_with_input(&[&["launch", "-", "--format", "json"], flags].concat(), payload.to_string())
}

/// Recorded from pi-stack's own functions: 0.7 at commit 5460a447 of aretw0/agents-lab, and 0.8 at 89f33b0d.
#[test]
fn verdicts_are_those_recorded_from_pi_stack() {
    for line in include_str!("launch-verdicts.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        // These verdicts name models of their time, and were recorded without a model registry.
        let mut flags = vec!["--pi-stack-version", case["version"].as_str().unwrap(), "--pi-version", "0.73.1"];
        flags.extend(
            case["current_model"].as_str().map_or(vec!["--no-session-model"], |it| vec!["--session-model", it]),
        );
        let output = launch(&project(case["settings"].clone()), &case["payload"], &flags);
        let verdict = output.json();
        for field in ["allowed", "reasons", "effective_models", "effective_max_cost"] {
            assert_eq!(verdict[field], case[field], "{field} of {line}");
        }
        assert_eq!(output.status, i32::from(case["allowed"] == false));
    }
}

#[test]
fn a_refusal_names_its_setting_and_a_change_that_passes() {
    let sandbox = project(json!({
        "modelPolicy": {"allowedProviders": ["openai-codex"]},
        "budgetPolicy": {"enabled": true, "hardCapUsd": 5},
    }));
    let payload = json!({"goal": "Fix the parser", "scoutModel": "github-copilot/claude-haiku-5.5", "maxCost": 5.001});
    let verdict = launch(&sandbox, &payload, &[]).json();
    let (models, cost) = (&verdict["refusals"][0], &verdict["later_refusals"][0]);
    assert_eq!(verdict["reasons"], json!(["provider-not-allowed:scout"]));
    assert_eq!((&models["settings"][0]["path"], &models["settings"][0]["line"]), (&json!(SETTINGS), &json!(7)));
    assert!(models["change"].as_str().unwrap().starts_with(&format!(r#"pass "scoutModel": "{QUEEN}""#)), "{models}");
    assert_eq!(cost["change"], "pass a `maxCost` of 5 or less, or raise `hardCapUsd` to 5.01");
    assert_eq!(launch(&sandbox, &json!({"goal": "Fix the parser", "scoutModel": QUEEN, "maxCost": 5}), &[]).status, 0);
}

#[test]
fn numbers_are_rounded_as_each_version_does() {
    for (written, version, cost) in
        [(0.03125, "0.7", 0.0313), (0.125, "0.8", 0.13), (1.005, "0.8", 1.0), (1.005, "0.7", 1.005)]
    {
        let sandbox =
            project(json!({"budgetPolicy": {"enabled": true, "defaultMaxCostUsd": written, "minMaxCostUsd": 0.01}}));
        let verdict = launch(&sandbox, &json!({"goal": "x"}), &["--pi-stack-version", version]).json();
        assert_eq!(verdict["effective_max_cost"].as_f64(), Some(cost), "{written} in {version}");
    }
}

#[test]
fn a_payload_is_converted_as_pi_does_and_then_checked() {
    let sandbox = project(json!({"budgetPolicy": {"enabled": true}}));
    let sloppy = launch(&sandbox, &json!({"goal": 7, "maxCost": " 3 ", "maxAnts": null, "designModel": "a/b"}), &[]);
    assert_eq!((sloppy.status, &sloppy.json()["effective_max_cost"]), (0, &json!(3)));
    assert!(sloppy.stderr.contains("did you mean `designWorkerModel`?"), "{sloppy:#?}");

    for (payload, words) in [
        (json!({}), "must have the key \"goal\""),
        (json!([]), "must be an object"),
        (json!({"goal": ""}), "`goal` must have at least 1 character"),
        (json!({"goal": "x", "maxCost": 0}), "`maxCost` must be 0.01 or more"),
        (json!({"goal": "x", "maxAnts": 17}), "`maxAnts` must be 16 or less"),
        (json!({"goal": "x", "scoutModel": ["a/b"]}), "`scoutModel` must be a string"),
    ] {
        let output = launch(&sandbox, &payload, &[]);
        assert!(output.status == 2 && output.stdout.is_empty() && output.stderr.contains(words), "{output:#?}");
    }
    assert_eq!(sandbox.run(&["launch", "--goal", "x", "--max-cost", "NaN"]).status, 2);
    assert_eq!(sandbox.run(&["launch", "--goal", "x", "--max-cost", "21"]).status, 1);
    assert_eq!(sandbox.run(&["launch", "--goal", "x", "--session-model", "bare"]).status, 2);
}

#[test]
fn a_valid_delivery_mode_in_the_payload_beats_the_setting() {
    let sandbox = project(json!({"deliveryPolicy": {"enabled": true, "mode": "patch-artifact"}}));
    for (goal, mode, status) in [
        ("Merge it", json!(null), 1),
        ("Merge it", json!("apply-to-branch"), 0),
        ("Merge it", json!("apply"), 1),
        ("Report", json!(null), 0),
    ] {
        assert_eq!(launch(&sandbox, &json!({"goal": goal, "deliveryMode": mode}), &[]).status, status, "{goal} {mode}");
    }
}

#[cfg(unix)]
#[test]
fn preflight_looks_executables_up_and_runs_none() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = project(json!({"preflight": {"requiredExecutables": ["git", "./tool", "no-such-program"]}}));
    sandbox.write("tool", "#!/bin/sh\ntouch ran\n");
    std::fs::set_permissions(sandbox.root.join("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    let verdict = launch(&sandbox, &json!({"goal": "x"}), &[]).json();
    assert_eq!(verdict["reasons"], json!(["executable-missing:no-such-program"]));
    assert!(!sandbox.root.join("ran").exists());
}

#[test]
fn only_the_file_that_pi_would_load_here_is_used() {
    let sandbox = Sandbox::with_settings("{}");
    sandbox.write("sub/keep", "");
    let run = |args: &[&str]| {
        Output::new(sandbox.command(crate::support::BINARY, args).current_dir(sandbox.root.join("sub")), "")
    };
    for command in [&["show"][..], &["launch", "--goal", "x"]] {
        let output = run(command);
        assert!(output.status == 2 && output.stderr.contains("--settings ../.pi/settings.json"), "{output:#?}");
    }
    assert_eq!(run(&["show", "--settings", "../.pi/settings.json"]).status, 0);
    assert_eq!(Sandbox::repository().run(&["show"]).status, 2);
}

#[test]
fn a_file_that_the_runtime_would_not_use_is_reported_as_that() {
    for (text, finding) in [
        ("{\"theme\": \"dark\",}", "error invalid-json"),
        ("[]", "error root-not-object"),
        ("\u{feff}{\"piStack\": {\"colonyPilot\": {}}}", "error byte-order-mark"),
        (r#"{"extensions": {"colonyPilot": {}}}"#, "error list-expected /extensions"),
    ] {
        for command in [&["show", "--format", "json"][..], &["launch", "--goal", "x", "--format", "json"]] {
            let output = Sandbox::with_settings(text).run(command);
            assert_eq!((output.status, output.findings()), (1, vec![finding.to_string()]), "{text}");
        }
    }
    assert_eq!(Sandbox::with_settings("\u{feff}{}").run(&["show"]).status, 0, "there is nothing for pi-stack to miss");
}

#[test]
fn a_default_model_that_pi_will_not_start_on_is_told() {
    let settings = r#"{"defaultProvider": "openai", "defaultModel": "gpt-5.5", "enabledModels": ["anthropic/*"]}"#;
    let output = Sandbox::with_settings(settings).run(&["launch", "--goal", "tidy"]);
    assert!(output.stderr.contains("pi skips the default model openai/gpt-5.5, because `enabledModels` leaves it out"));
}

fn goal_only(sandbox: &Sandbox, flags: &[&str]) -> Value {
    launch(sandbox, &json!({"goal": "Fix the parser"}), flags).json()
}

fn with_pi_keys(mut settings: Value, model_policy: Value) -> Sandbox {
    settings["piStack"]["colonyPilot"] = json!({"preflight": {"enabled": false}, "modelPolicy": model_policy});
    Sandbox::with_settings(settings.to_string())
}

#[test]
fn launch_show_and_the_rules_use_the_model_that_pi_starts() {
    let sandbox = with_pi_keys(
        json!({"defaultProvider": "openai-codex", "defaultModel": "gpt-6-sol", "enabledModels": ["anthropic/claude-haiku-4-5"]}),
        json!({"allowedProviders": ["openai-codex"]}),
    );
    let verdict = goal_only(&sandbox, &[]);
    assert_eq!(verdict["effective_models"]["queen"], "anthropic/claude-haiku-4-5");
    assert_eq!(verdict["refusals"][0]["settings"][1]["pointer"], "/enabledModels");
    let shown = sandbox.run(&["show", "--format", "json"]).json();
    assert_eq!(shown["roles"]["worker"]["model"], "anthropic/claude-haiku-4-5");
    assert_eq!(shown["goal_only_launch"]["reasons"], verdict["reasons"]);
    assert!(sandbox.findings(&[]).contains(&"warning default-model-refused /enabledModels".into()));
}

#[test]
fn a_provider_that_is_only_a_guess_gives_no_finding() {
    let sandbox = with_pi_keys(json!({"enabledModels": ["claude-*"]}), json!({"allowedProviders": ["github-copilot"]}));
    assert_eq!(sandbox.findings(&[]), [""; 0]);
    assert!(goal_only(&sandbox, &[])["warnings"].to_string().contains("this assumes that pi starts anthropic/"));
}

#[test]
fn a_default_that_pi_skips_is_not_the_queens_model() {
    for id in ["gpt-5.4", "openai-codex/gpt-6-luna"] {
        let sandbox = with_pi_keys(json!({"defaultProvider": "openai-codex", "defaultModel": id}), json!({}));
        let (verdict, shown) = (goal_only(&sandbox, &[]), sandbox.run(&["show", "--format", "json"]).json());
        assert_eq!(verdict["allowed"], true);
        assert_eq!(verdict["effective_models"]["queen"], shown["session"]["model"]);
        assert_eq!(shown["session_model"], json!({"value": shown["session"]["model"], "origin": "default"}));
        let is_marked = sandbox.run(&["show", "--all"]).stdout.contains(&format!("\"{id}\" (retired"));
        assert_eq!(is_marked, id == "gpt-5.4");
    }
}

#[test]
fn a_retired_model_is_missing_unless_this_pi_has_it() {
    let sandbox = project(json!({"modelPolicy": {"roleModels": {"worker": "openai-codex/gpt-5.4"}}}));
    let verdict = goal_only(&sandbox, &[]);
    assert_eq!((&verdict["reasons"], &verdict["warnings"]), (&json!(["missing-model:worker"]), &json!([])));
    assert!(verdict["refusals"][0]["change"].to_string().contains("model replace openai-codex/gpt-5.4 openai-codex/"));
    assert_eq!(sandbox.run(&["show", "--format", "json"]).json()["goal_only_launch"]["reasons"], verdict["reasons"]);

    assert_eq!(goal_only(&sandbox, &["--pi-version", "0.73.1"])["allowed"], true);
    sandbox.write(".pi/agent/models.json", r#"{"providers": {"openai-codex": {"models": [{"id": "gpt-5.4"}]}}}"#);
    assert_eq!(goal_only(&sandbox, &[])["allowed"], true);
}

#[test]
fn an_unknown_model_is_only_a_warning() {
    let sandbox = project(json!({"modelPolicy": {"roleModels": {"worker": "gateway/large"}}}));
    let output = sandbox.run(&["launch", "--goal", "x"]);
    assert!(output.status == 0 && output.stderr.contains("warning: gateway/large is not a known model"), "{output:#?}");
    sandbox.write("pilot-lint.toml", "models = [\"gateway/*\"]\n");
    assert_eq!(sandbox.run(&["launch", "--goal", "x"]).stderr, "");
}

#[test]
fn trust_and_credentials_count_with_the_user() {
    let sandbox = with_pi_keys(json!({"defaultProvider": "openai", "defaultModel": "gpt-6-luna"}), json!({}));
    let user = json!({"defaultProvider": "openai", "defaultModel": "gpt-6-sol"});
    sandbox.write(sandbox.home.join(".pi/agent/settings.json"), user.to_string());
    sandbox.write(sandbox.home.join(".pi/agent/auth.json"), r#"{"openai": {"type": "api_key", "key": "made-up"}}"#);
    assert_eq!(goal_only(&sandbox, &["--with-user"])["effective_models"]["queen"], "openai/gpt-6-sol");

    sandbox.write(sandbox.home.join(".pi/agent/trust.json"), json!({sandbox.root.to_str().unwrap(): true}).to_string());
    let verdict = launch(&sandbox, &json!({"goal": "x", "scoutModel": QUEEN}), &["--with-user"]).json();
    assert_eq!(verdict["effective_models"]["queen"], "openai/gpt-6-luna");
    assert_eq!(verdict["reasons"], json!(["missing-auth:scout"]));
}

#[test]
fn no_stage_runs_if_the_extension_does_not_load() {
    let package = json!({"source": "npm:@aretw0/pi-stack", "extensions": ["!extensions/colony-pilot.ts"]});
    let sandbox = with_pi_keys(json!({"packages": [package]}), json!({"requireExplicitRoleModels": true}));
    let reason = "`packages` filters out extensions/colony-pilot.ts";
    let verdict = goal_only(&sandbox, &[]);
    assert_eq!((&verdict["allowed"], &verdict["effective_models"]), (&json!(true), &Value::Null));
    assert_eq!(verdict["policy_not_loaded"], reason);
    assert_eq!(sandbox.run(&["show", "--format", "json"]).json()["goal_only_launch"]["allowed"], true);
    for command in [&["show"][..], &["launch", "--goal", "x"]] {
        assert!(sandbox.run(command).stdout.contains(reason));
    }
}

#[test]
fn the_watchdogs_limit_is_that_of_the_model_which_starts() {
    let findings = |enabled: &str| {
        let mut settings = json!({"enabledModels": [enabled]});
        settings["piStack"] = json!({"contextWatchdog": {"compactPct": 80}});
        Sandbox::with_settings(settings.to_string()).findings(&[])
    };
    assert_eq!(findings(QUEEN), ["warning value-overridden /piStack/contextWatchdog/compactPct"]);
    assert_eq!(findings("anthropic/claude-haiku-4-5"), [""; 0]);
}

#[test]
fn the_advice_is_not_taken_for_a_password() {
    let sandbox = Sandbox::with_settings(r#"{"piStack": {"colonyPilot": {"deliveryPolicy": {"enabled": true}}}}"#);
    let output = sandbox.run(&["launch", "--goal", "merge into main", "--session-model", "openai/gpt-5.5"]);
    assert!(output.stdout.contains("help: reword the goal") && !output.stdout.contains('*'), "{output:#?}");
}
