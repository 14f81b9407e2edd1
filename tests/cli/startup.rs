//! The model that `show` says pi starts: against pi's recorded answers, and the reasons and notes that it gives.

use serde_json::{Value, json};

use crate::support::{BINARY, Output, SETTINGS, Sandbox};

const KEY: [(&str, &str); 1] = [("OPENAI_API_KEY", "dummy")];

fn write_user(sandbox: &Sandbox, name: &str, content: Value) {
    sandbox.write(sandbox.home.join(".pi/agent").join(name), content.to_string());
}

fn run_with_user(sandbox: &Sandbox, format: &str, env: &[(&str, &str)]) -> Output {
    Output::new(sandbox.command(BINARY, &["show", "--with-user", "--format", format]).envs(env.iter().copied()), "")
}

fn exact(sandbox: &Sandbox, env: &[(&str, &str)]) -> Value {
    run_with_user(sandbox, "json", env).json()["session"].take()
}

fn assumed(sandbox: &Sandbox) -> Value {
    sandbox.run(&["show", "--format", "json"]).json()["session"].take()
}

fn pair(provider: &str, id: &str) -> Value {
    json!({"defaultProvider": provider, "defaultModel": id})
}

fn gateway(api_key: &str) -> Value {
    let entry = json!({"baseUrl": "https://gw.invalid", "api": "openai-completions", "apiKey": api_key, "models": [{"id": "small"}]});
    json!({"providers": {"gw": entry}})
}

/// `scripts/ask-pi --record` writes the file.
#[cfg(unix)]
#[test]
fn the_session_is_the_one_that_pi_started() {
    for line in include_str!("startup-verdicts.jsonl").lines() {
        let sandbox = Sandbox::dir();
        let placed = line.replace("PROJECT_DIR", sandbox.root.to_str().unwrap());
        let placed = placed.replace("PARENT_DIR", sandbox.root.parent().unwrap().to_str().unwrap());
        let recorded: Value = serde_json::from_str(&placed).unwrap();
        let texts = |part: &str| -> Vec<_> {
            let members = recorded[part].as_object().unwrap();
            members.iter().map(|(name, text)| (name.as_str(), text.as_str().unwrap())).collect()
        };
        for (dir, files) in [(&sandbox.home, texts("home")), (&sandbox.root, texts("project"))] {
            for (path, text) in files {
                sandbox.write(dir.join(path), text);
            }
        }
        let session = exact(&sandbox, &texts("env"));
        assert_eq!([&session["model"], &session["thinking"]], [&recorded["model"], &recorded["thinking"]], "{line}");
    }
}

#[test]
fn a_skipped_default_is_given_its_cause() {
    let left_out =
        json!({"defaultProvider": "openai", "defaultModel": "gpt-6-sol", "enabledModels": ["claude-haiku-4-5"]});
    for (settings, model, cause) in [
        (pair("openai-codex", "gpt-5.4"), json!("openai-codex/gpt-6.2-sol"), "it is retired"),
        (pair("openai", "gpt-6-soll"), json!("openai/gpt-6.2-sol"), "openai has no model with that id"),
        (pair("openai", "openai/gpt-6-sol"), json!("openai/gpt-6.2-sol"), "repeats its provider"),
        (json!({"defaultModel": "gpt-6-sol"}), Value::Null, "`defaultProvider` is not set"),
        (left_out, json!("anthropic/claude-haiku-4-5"), "`enabledModels` leaves it out"),
    ] {
        let session = assumed(&Sandbox::with_settings(settings.to_string()));
        assert_eq!((&session["model"], &session["credential_source"]), (&model, &json!("assumed")), "{settings}");
        assert!(session["skipped_default"]["reason"].as_str().unwrap().contains(cause), "{session}");
    }
}

#[test]
fn a_default_is_not_said_to_be_skipped_on_a_guess() {
    let with_patterns =
        |provider, id, patterns| json!({"defaultProvider": provider, "defaultModel": id, "enabledModels": patterns});
    for settings in [
        pair("ollama", "coder"),
        with_patterns("ollama", "coder", json!(["openai/*", "ollama/*"])),
        with_patterns("openrouter", "anthropic/claude-sonnet-5", json!(["anthropic/claude-sonnet-5"])),
        with_patterns("openai", "gpt-6-sol", json!(["matches-nothing"])),
    ] {
        let session = assumed(&Sandbox::with_settings(settings.to_string()));
        assert_eq!(session["reason"], "the default model", "{settings}");
    }
}

#[test]
fn the_models_file_of_a_repository_counts_unless_git_ignores_it() {
    let sandbox = Sandbox::with_settings(pair("gw", "small").to_string());
    sandbox.write(".pi/agent/models.json", gateway("none").to_string());
    assert_eq!(assumed(&sandbox)["thinking"], "off");
    sandbox.write(".gitignore", "models.json\n");
    assert_eq!(assumed(&sandbox)["thinking"], "medium");
}

#[test]
fn the_one_user_file_of_a_dotfiles_repository_is_found() {
    let sandbox = Sandbox::repository();
    sandbox.write("dot_pi/agent/private_settings.json", pair("gw", "large").to_string());
    sandbox.write("dot_pi/agent/private_models.json", gateway("none").to_string());
    assert_eq!(assumed(&sandbox)["model"], "gw/small");
    sandbox.write("work/.pi/agent/settings.json", "{}");
    let several = sandbox.run(&["show"]);
    assert!(several.status == 2 && several.stderr.contains("work/.pi/agent/settings.json"), "{several:#?}");
}

#[test]
fn an_untrusted_project_is_named_with_the_model_that_trust_would_bring() {
    let sandbox = Sandbox::with_settings(pair("openai", "gpt-6-luna").to_string());
    write_user(&sandbox, "settings.json", pair("openai", "gpt-6-sol"));
    let session = exact(&sandbox, &KEY);
    assert_eq!((&session["model"], &session["trusted"]), (&json!("openai/gpt-6-sol"), &json!(false)));
    assert!(session["notes"].to_string().contains("If you trust it, pi starts openai/gpt-6-luna"), "{session}");

    write_user(&sandbox, "trust.json", json!({sandbox.root.to_str().unwrap(): true}));
    let session = exact(&sandbox, &KEY);
    assert_eq!((&session["model"], &session["trusted"]), (&json!("openai/gpt-6-luna"), &json!(true)));
    assert_eq!(session["credential_source"], "environment");
}

#[test]
fn a_credential_is_neither_printed_nor_run() {
    let sandbox = Sandbox::repository();
    let secret = "q7z".repeat(5);
    write_user(&sandbox, "settings.json", pair("gw", "small"));
    write_user(&sandbox, "auth.json", json!({"groq": {"type": "api_key", "key": "!touch ran"}}));
    for (api_key, model) in [("!touch ran".into(), "gw/small"), (format!("a${secret}"), "groq/openai/gpt-oss-120b")] {
        write_user(&sandbox, "models.json", gateway(&api_key));
        assert_eq!(exact(&sandbox, &[])["model"], model);
        for format in ["human", "json"] {
            let output = run_with_user(&sandbox, format, &[("XAI_API_KEY", ""), ("OTHER", &secret)]);
            assert!(!format!("{output:?}").contains(&secret), "{output:#?}");
        }
    }
    assert!(!sandbox.root.join("ran").exists());
}

#[test]
fn a_model_id_is_not_taken_for_a_session_token() {
    let sandbox = Sandbox::with_settings(pair("fireworks", "accounts/fireworks/models/qwen3p8-max").to_string());
    assert_eq!(assumed(&sandbox)["model"], "fireworks/accounts/fireworks/models/qwen3p8-max");
}

#[test]
fn colony_tables_follow_only_where_pi_stack_is_in_use() {
    let sandbox = Sandbox::with_settings(pair("openai", "gpt-6-sol").to_string());
    assert!(!sandbox.run(&["show"]).stdout.contains("queen"));
    assert_eq!(sandbox.run(&["show", "--format", "json"]).json()["roles"]["queen"]["model"], "openai/gpt-6-sol");

    let retired = json!({"colonyPilot": {"modelPolicy": {"roleModels": {"scout": "openai-codex/gpt-5.4"}}}});
    sandbox.write(SETTINGS, json!({"piStack": retired}).to_string());
    let shown = sandbox.run(&["show"]).stdout;
    assert!(shown.lines().any(|line| line.starts_with("scout") && line.contains("retired")), "{shown}");
}

#[test]
fn the_resource_lists_of_both_files_are_in_force() {
    let sandbox = Sandbox::with_settings(json!({"packages": ["npm:a"], "enabledModels": ["a"]}).to_string());
    write_user(&sandbox, "settings.json", json!({"packages": ["npm:b"], "enabledModels": ["b"]}));
    let shown = sandbox.run(&["show", "--all", "--with-user", "--format", "json"]).json();
    let value =
        |pointer| &shown["settings"].as_array().unwrap().iter().find(|key| key["pointer"] == pointer).unwrap()["value"];
    assert_eq!([value("/packages"), value("/enabledModels")], [&json!(["npm:a", "npm:b"]), &json!(["a"])]);
}
