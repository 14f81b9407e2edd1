//! The language server, spoken to over its stdin and stdout.

mod editor;
mod protocol;

use serde_json::{Value, json};
use url::Url;

use crate::support::{BAD, SETTINGS};
use editor::Editor;

#[test]
fn diagnostics_follow_the_buffer_and_count_in_utf_16() {
    let mut editor = Editor::with_file("my app/.pi/settings.json", r#"{"theme": "🐜",}"#);
    let diagnostic = &editor.diagnostics()[0];
    assert_eq!((&diagnostic["code"], &diagnostic["severity"]), (&json!("invalid-json"), &json!(1)));
    assert_eq!(diagnostic["range"]["start"], json!({"line": 0, "character": 14}));
    editor.change("{}");
    assert_eq!(editor.diagnostics(), json!([]));
    editor.change("{");
    assert_ne!(editor.diagnostics(), json!([]));
    editor.close(&editor.uri.clone());
    assert_eq!(editor.diagnostics(), json!([]));
}

#[test]
fn a_quick_fix_removes_one_finding_and_fix_all_does_what_fix_does() {
    let text = "{\r\n  \"theme\": \"🐜\", \"retry\": {\"enabled\": \"false\"},\r\n  \"extensions\": {\"colonyPilot\": {}}\r\n}";
    let mut editor = Editor::with_file(SETTINGS, text);
    let quick = editor.actions("quickfix");
    assert_eq!(editor.applied(&quick[0], text), text.replace("\"false\"", "false"));

    let all = editor.actions("source.fixAll");
    assert_eq!(all.as_array().unwrap().len(), 1);
    assert_eq!(editor.applied(&all[0], text), editor.sandbox.run_with_input(&["--fix", "-"], text).stdout);
}

#[test]
fn hover_gives_the_meaning_and_the_value_in_force() {
    let text = "{\"piStack\": {\"colonyPilot\": {\"candidateRetention\": {\n\"maxEntries\": 9000}}},\n\"theirs\": 1}";
    let mut editor = Editor::with_file(SETTINGS, text);
    let hover = editor.hover(1, 3);
    assert!(hover.contains("candidateRetention.maxEntries") && hover.contains("**In force:** `500`"), "{hover}");
    assert_eq!(editor.hover(2, 3), "");
}

#[test]
fn half_typed_text_is_survived() {
    let text = r#"{"skills": "é🐜", "retry": {"enabled": tru}, /* c */ "a": "\u00e9"}"#;
    let mut editor = Editor::with_file(SETTINGS, &"[".repeat(600));
    assert!(editor.diagnostics()[0]["message"].as_str().unwrap().contains("cannot be checked"));
    for (end, _) in text.char_indices() {
        editor.change(&text[..end]);
        editor.hover(0, end as u32 / 2);
        assert!(editor.actions("quickfix").is_array() && editor.diagnostics().is_array());
    }
}

#[test]
fn other_json_files_are_left_alone() {
    let mut editor = Editor::with_file(".vscode/settings.json", r#"{"theme": 1,}"#);
    assert_eq!(
        (editor.diagnostics(), editor.hover(0, 3), editor.actions("quickfix")),
        (Value::Null, "".into(), json!([]))
    );
}

#[test]
fn a_file_that_any_config_above_it_excludes_is_left_alone() {
    let mut editor = Editor::with_file("samples/.pi/settings.json", "{,}");
    assert_ne!(editor.actions("quickfix"), json!([]));
    editor.sandbox.write("pilot-lint.toml", "exclude = [\"samples\"]\n");
    editor.sandbox.write("samples/pilot-lint.toml", "");
    editor.change("{,}");
    assert_eq!(editor.actions("quickfix"), json!([]));
}

#[test]
fn secrets_are_masked_in_diagnostics_and_hover() {
    let mut editor =
        Editor::with_file(SETTINGS, r#"{"httpProxy": "http://me:h0rse-battery@host", "skills": ["h0rse-battery"]}"#);
    let shown = editor.diagnostics().to_string() + &editor.hover(0, 3) + &editor.hover(0, 49);
    assert!(shown.contains("secret") && shown.contains("*****") && !shown.contains("h0rse"), "{shown}");
}

#[test]
fn models_and_mcp_files_get_diagnostics_fixes_and_hovers() {
    let text = "// mine\n{\"providers\": {\"openai\": {\"models\": [{\"id\": \"next\",\n\"maxTokens\": \"100\"}]}}}";
    let mut editor = Editor::with_file(".pi/agent/models.json", text);
    assert_eq!(editor.diagnostics()[0]["code"], "invalid-field");
    assert!(editor.hover(2, 3).contains("makes pi ignore the whole file"));
    let actions = editor.actions("quickfix");
    assert_eq!(editor.applied(&actions[0], text), text.replace("\"100\"", "100"));

    let mut editor = Editor::with_file(".pi/mcp.json", "{\"mcpServers\": {\"docs\": {\n\"command\": [\"docs\"]}}}");
    assert_eq!(editor.diagnostics()[0]["code"], "server-dropped");
    assert!(editor.hover(1, 3).contains("The program to start"));
}

#[test]
fn each_spelling_of_a_file_uri_is_answered_in_that_spelling() {
    let mut editor = Editor::with_file(SETTINGS, BAD);
    let path = editor.uri.strip_prefix("file://").unwrap().to_owned();
    let escaped = path.replace(':', "%3A").replace(".pi", "%2Epi");
    for uri in [format!("file:{path}"), format!("file://localhost{path}"), format!("file://{escaped}")] {
        editor.open(&uri, BAD);
        assert_eq!(editor.rules(), ["invalid-json"], "{uri}");
        assert!(editor.actions("quickfix")[0]["edit"]["changes"][&uri].is_array(), "{uri}");
        editor.close(&uri);
        assert_eq!(editor.diagnostics(), json!([]), "{uri}");
    }
}

/// The watchers that the server registers with an editor that has this support for them.
fn watchers(editor: &mut Editor, support: Value) -> Vec<Value> {
    editor.initialize(json!({"workspace": {"didChangeWatchedFiles": support}}));
    let Some(request) = editor.take_inbox().pop() else { return Vec::new() };
    assert_eq!(request["method"], "client/registerCapability");
    request["params"]["registrations"][0]["registerOptions"]["watchers"].as_array().unwrap().clone()
}

#[test]
fn watchers_are_registered_only_with_an_editor_that_has_them() {
    assert!(watchers(&mut Editor::start(&[]), json!({"dynamicRegistration": false})).is_empty());

    let mut watchers = watchers(&mut Editor::start(&["--with-user"]), json!({"dynamicRegistration": true}));
    // Without a kind, a watcher reports every event.
    watchers.retain(|watcher| watcher["kind"].is_null());
    let patterns = Vec::from_iter(watchers.iter().map(|watcher| watcher["globPattern"].as_str().unwrap()));
    for path in ["pilot-lint.toml", "app/pilot-lint.toml", "policy/team.json", ".pi/agent/models.json"] {
        assert!(patterns.iter().any(|pattern| fast_glob::glob_match(pattern, path)), "{path}");
    }
}

#[test]
fn the_directories_that_options_name_are_watched_too() {
    let mut editor = Editor::start(&["--with-user", "--config", "policy/team.toml"]);
    let watchers = watchers(&mut editor, json!({"dynamicRegistration": true, "relativePatternSupport": true}));
    let bases = watchers.iter().filter_map(|watcher| watcher["globPattern"]["baseUri"].as_str());
    let dirs = Vec::from_iter(bases.map(|uri| Url::parse(uri).unwrap().to_file_path().unwrap()));
    assert_eq!(dirs, [editor.sandbox.root.join("policy"), editor.sandbox.home.join(".pi/agent")]);
}

#[test]
fn diagnostics_follow_the_files_on_the_disk() {
    let config = "profiles = [\"team.json\"]\n[schemas]\n\"/ours\" = \"ours.json\"\n";
    let models = r#"{"providers": {"openai": {"models": [{"id": "gpt-5.5-ours"}]}}}"#;
    let steps: [(&str, &str, &[&str]); 4] = [
        (".pi/agent/models.json", models, &[]),
        ("pilot-lint.toml", config, &["profile-drift", "schema-violation"]),
        ("ours.json", "{}", &["profile-drift"]),
        ("team.json", r#"{"theme": "dark"}"#, &[]),
    ];
    for method in ["workspace/didChangeWatchedFiles", "textDocument/didSave"] {
        let text = r#"{"theme": "dark", "defaultProvider": "openai", "defaultModel": "gpt-5.5-ours", "ours": 1}"#;
        let mut editor = Editor::with_file(SETTINGS, text);
        assert_eq!(editor.rules(), ["unknown-model"]);
        editor.sandbox.write("team.json", r#"{"theme": "light"}"#);
        editor.sandbox.write("ours.json", r#"{"type": "object"}"#);
        for (path, content, rules) in steps {
            editor.sandbox.write(path, content);
            let uri = editor.uri_of(path);
            editor.notify(method, json!({"textDocument": {"uri": uri}, "changes": [{"uri": uri, "type": 2}]}));
            assert_eq!(editor.rules(), rules, "{path}");
        }
    }
}

#[test]
fn a_finding_in_a_shared_file_stays_until_the_last_buffer_that_has_it_is_closed() {
    let mut editor = Editor::start(&[]);
    editor.sandbox.write("pilot-lint.toml", "[[ignore]]\nrule = \"secret\"\nreason = \"old\"\nuntil = 2020-01-01\n");
    editor.initialize(json!({}));
    let [config, first, second] =
        ["pilot-lint.toml", SETTINGS, "app/.pi/settings.json"].map(|path| editor.uri_of(path));
    editor.open(&first, "{}");
    editor.open(&second, "{}");
    let shown = editor.diagnostics_of(&config);
    assert_eq!((&shown[0]["code"], &shown[1]), (&json!("expired-ignore"), &Value::Null));
    editor.close(&first);
    assert_eq!(editor.diagnostics_of(&config), shown);
    editor.close(&second);
    assert_eq!(editor.diagnostics_of(&config), json!([]));
}
