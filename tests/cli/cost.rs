//! The review of models and thinking levels, and the config's limits on them.

use serde_json::{Value, json};

use crate::support::{BINARY, Output, SETTINGS, Sandbox};

const LUNA: &str = "openai-codex/gpt-6-luna";
const ASTRA: &str = "openai-codex/gpt-6.3-astra";
const CONFIG: &str = "pilot-lint.toml";
const WORKER: &str = "/piStack/colonyPilot/modelPolicy/roleModels/worker";
const NOTHING: [&str; 0] = [];

fn session(id: &str) -> Value {
    json!({"defaultProvider": "openai-codex", "defaultModel": id})
}

fn with(mut settings: Value, pointer: &str, value: impl Into<Value>) -> Value {
    *pointer.split('/').skip(1).fold(&mut settings, |block, step| &mut block[step]) = value.into();
    settings
}

fn worker(model: &str) -> Value {
    with(session("gpt-6-luna"), WORKER, model)
}

/// A project with an empty config, in which `before` is committed and `after` is saved.
fn changed(before: &Value, after: &Value) -> Sandbox {
    let sandbox = Sandbox::with_settings(before.to_string());
    sandbox.write(CONFIG, "");
    sandbox.commit_all();
    sandbox.write(SETTINGS, after.to_string());
    sandbox
}

/// Each finding about cost, as `severity pointer: message`.
fn costs(sandbox: &Sandbox) -> Vec<String> {
    let json = sandbox.run(&["--since", "HEAD", "--format", "json"]).json();
    let line = |finding: &Value| {
        let [severity, pointer, message] = ["severity", "pointer", "message"].map(|it| finding[it].as_str().unwrap());
        format!("{severity} {pointer}: {message}")
    };
    json["findings"].as_array().unwrap().iter().filter(|it| it["rule"] == "cost-raised").map(line).collect()
}

#[test]
fn a_higher_price_is_shown_with_both_prices_and_can_be_approved() {
    let sandbox = changed(&worker(LUNA), &worker(ASTRA));
    let message = "the worker role moved to gpt-6.3-astra, at 80 times the price";
    assert_eq!(costs(&sandbox), [format!("warning {WORKER}: {message}")]);
    let output = sandbox.run(&["--since", "HEAD", "--strict"]);
    assert_eq!(output.status, 1);
    assert!(output.stdout.contains("$0.10 in and $0.50 out") && output.stdout.contains("$8 in and $40 out"));
    let approved = sandbox.run(&["--since", "HEAD", "--strict", "--allow-loosened"]);
    assert!(approved.status == 0 && approved.stdout.contains(&format!("approved: {message}")), "{approved:?}");
}

#[test]
fn the_level_follows_the_ratio() {
    let level = |old, new| costs(&changed(&session(old), &session(new))).concat().split(' ').next().map(String::from);
    assert_eq!(level("gpt-6.1-terra", "gpt-6-sol").unwrap(), "warning", "exactly twice the price");
    assert_eq!(level("gpt-6.3-astra", "gpt-6-astra").unwrap(), "note");
    assert_eq!(level("gpt-6-sol", "gpt-6.2-sol").unwrap(), "", "the same price");
    assert_eq!(level("gpt-6-sol", "gpt-6-luna").unwrap(), "");
}

#[test]
fn without_a_policy_a_higher_price_is_a_note_and_a_first_file_is_quiet() {
    for path in [SETTINGS, ".pi/agent/settings.json"] {
        let sandbox = Sandbox::repository();
        sandbox.commit_all();
        sandbox.write(path, with(session("gpt-6-luna"), "/defaultThinkingLevel", "high").to_string());
        assert_eq!(costs(&sandbox), NOTHING);
        sandbox.commit_all();
        sandbox.write(path, session("gpt-6-sol").to_string());
        assert_eq!(costs(&sandbox), ["note /defaultModel: the session moved to gpt-6-sol, at 20 times the price"]);
    }
}

#[test]
fn roles_that_inherit_a_model_share_one_finding() {
    let before = worker(LUNA);
    let after = with(before.clone(), "/defaultModel", "gpt-6-sol");
    assert_eq!(costs(&changed(&before, &after)).len(), 1);

    let before = with(after, "/piStack/colonyPilot/modelPolicy/roleModels/soldier", LUNA);
    let after = with(before.clone(), "/piStack/colonyPilot/modelPolicy/autoInjectRoleModels", false);
    let expected = format!("warning {WORKER}: 2 roles moved to gpt-6-sol, at 20 times the price");
    assert_eq!(costs(&changed(&before, &after)), [expected]);
}

#[test]
fn a_model_that_no_role_gets_is_quiet() {
    let inactive = with(worker(LUNA), "/piStack/colonyPilot/modelPolicy/roleModels/review", ASTRA);
    assert_eq!(costs(&changed(&worker(LUNA), &inactive)), NOTHING);
    let active = with(inactive.clone(), "/piStack/colonyPilot/modelPolicy/specializedRolesEnabled", true);
    assert!(costs(&changed(&inactive, &active))[0].contains("the review role moved"));
}

#[test]
fn the_order_of_enabled_models_counts() {
    let found = costs(&changed(&json!({"enabledModels": [LUNA, ASTRA]}), &json!({"enabledModels": [ASTRA, LUNA]})));
    assert_eq!(found, ["warning /enabledModels/0: the session moved to gpt-6.3-astra, at 80 times the price"]);
}

#[test]
fn each_way_to_raise_the_thinking_level_gives_one_warning() {
    let before = with(worker("openai-codex/gpt-6-sol"), "/defaultThinkingLevel", "low");
    let ways = [
        ("/defaultThinkingLevel", json!("high")),
        ("/defaultThinkingLevel", Value::Null),
        ("/modelThinkingLevels", json!({LUNA: "high"})),
        ("/modelThinkingLevels", json!({"openai-codex/gpt-6-sol": "high"})),
        ("/enabledModels", json!([format!("{LUNA}:high")])),
        ("/piStack/monitorProviderPatch/classifierThinking", json!("low")),
    ];
    for (pointer, value) in ways {
        let after = with(before.clone(), pointer, value);
        let found = costs(&changed(&before, &after));
        assert!(found.len() == 1 && found[0].starts_with(&format!("warning {pointer}")), "{pointer}: {found:?}");
        assert_eq!(costs(&changed(&after, &before)), NOTHING);
    }
}

#[test]
fn a_price_in_the_models_file_hides_nothing() {
    for cost in [0.0, 0.01] {
        let sandbox = changed(&worker(LUNA), &worker(ASTRA));
        let overrides = json!({"gpt-6.3-astra": {"cost": {"input": cost, "output": cost}}});
        let file = json!({"providers": {"openai-codex": {"modelOverrides": overrides}}});
        sandbox.write(".pi/agent/models.json", file.to_string());
        assert!(costs(&sandbox)[0].ends_with("at 80 times the price"));
    }
}

#[test]
fn a_new_price_for_a_model_in_use_is_one_note() {
    let sandbox = changed(&worker(LUNA), &worker(LUNA));
    let overrides = json!({"gpt-6-luna": {"cost": {"input": 0, "output": 0}}});
    sandbox.write(
        ".pi/agent/models.json",
        json!({"providers": {"openai-codex": {"modelOverrides": overrides}}}).to_string(),
    );
    assert_eq!(costs(&sandbox), [format!("note /defaultModel: models.json changes the price of {LUNA}")]);
}

#[test]
fn an_unknown_price_is_a_note() {
    for (old, new) in [(LUNA, "gateway/large"), ("openai-codex/gpt-5.3-codex", LUNA)] {
        let expected = format!("note {WORKER}: the new price for the worker role cannot be compared with the old one");
        assert_eq!(costs(&changed(&worker(old), &worker(new))), [expected]);
    }
}

#[test]
fn a_deleted_file_gives_one_note_about_its_models() {
    let sandbox = changed(&worker(ASTRA), &json!({}));
    sandbox.git(&["rm", "-qf", SETTINGS]);
    assert_eq!(
        costs(&sandbox),
        ["note /defaultModel: the new price for the session cannot be compared with the old one"]
    );
}

#[test]
fn the_files_of_the_monitors_are_compared_even_without_settings() {
    let sandbox = Sandbox::repository();
    sandbox.write(CONFIG, "");
    let write = |text: String| {
        for name in ["hedge", "fragility"] {
            sandbox.write(format!(".pi/agents/{name}-classifier.agent.yaml"), &text);
        }
    };
    write(format!("model: {LUNA}\nthinking: \"off\"\n"));
    sandbox.commit_all();
    write(format!("model: '{ASTRA}' # better\nthinking: high\n"));
    let expected = [
        "warning : 2 monitors moved to gpt-6.3-astra, at 80 times the price",
        "warning : thinking was raised from off to high for 2 monitors",
    ];
    assert_eq!(costs(&sandbox), expected);
    sandbox.commit_all();
    let newest = &sandbox.run(&["log", "--format", "json"]).json()["changes"][0];
    assert_eq!(newest["path"], ".pi/agents/fragility-classifier.agent.yaml");
}

#[test]
fn the_log_gives_each_model_change_a_direction() {
    let sandbox = changed(&worker(LUNA), &worker(ASTRA));
    sandbox.commit_all();
    sandbox.write(SETTINGS, worker(LUNA).to_string());
    sandbox.commit_all();
    let json = sandbox.run(&["log", "HEAD~2..", "--format", "json"]).json();
    let fields = |change: &Value| json!([change["pointer"], change["after"], change["direction"]]);
    let changes = Vec::from_iter(json["changes"].as_array().unwrap().iter().map(fields));
    assert_eq!(changes, [json!([WORKER, LUNA, "stricter"]), json!([WORKER, ASTRA, "looser"])]);
}

#[test]
fn the_job_summary_has_a_masked_table_of_model_changes() {
    let secret = ["ghp", &"a1B2c3D4e5F6".repeat(3)].join("_");
    let after = with(worker(ASTRA), "/piStack/colonyPilot/modelPolicy/roleModels/scout", format!("gateway/{secret}"));
    let sandbox = changed(&worker(LUNA), &after);
    let mut command = sandbox.command(BINARY, &["--since", "HEAD", "--format", "github"]);
    Output::new(command.env("GITHUB_STEP_SUMMARY", sandbox.root.join("summary.md")), "");
    let summary = sandbox.read("summary.md").replace("&#36;", "$");
    let row = format!("| the worker role | {LUNA} ($0.10 in and $0.50 out) | {ASTRA} ($8 in and $40 out) | 80 times |");
    assert!(summary.contains(&row) && summary.contains("| not known |"), "{summary}");
    assert!(!summary.contains(&secret[4..]), "{summary}");
}

#[test]
fn a_wider_limit_is_a_weaker_config() {
    let sandbox = Sandbox::with_settings("{}");
    let config = |models: &str, level: &str| format!("allowed-models = [{models}]\nmax-thinking = '{level}'\n");
    sandbox.write(CONFIG, config("'openai-codex/*-luna'", "high"));
    sandbox.commit_all();
    let cases = [
        (config(&format!("'{LUNA}'"), "medium"), 0),
        (config("'openai-codex/*'", "high"), 1),
        (config("'openai-codex/*-luna'", "max"), 1),
        (String::new(), 2),
    ];
    for (text, count) in cases {
        sandbox.write(CONFIG, &text);
        assert_eq!(sandbox.findings(&["--since", "HEAD"]), vec!["warning guard-loosened"; count], "{text}");
    }
    sandbox.write(CONFIG, config("", "High"));
    assert_eq!(sandbox.run(&[]).status, 2);
}
