//! The language server, spoken to over its stdin and stdout.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::support::{BINARY, SETTINGS, Sandbox};

struct Editor {
    sandbox: Sandbox,
    server: Child,
    replies: BufReader<ChildStdout>,
    /// The parameters of each `publishDiagnostics` not yet looked at.
    published: Vec<Value>,
    uri: String,
}

impl Editor {
    fn open(path: &str, text: &str) -> Self {
        let sandbox = Sandbox::repository();
        let mut command = sandbox.command(BINARY, &["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let uri = format!("file://{}/{path}", sandbox.root.display());
        let mut editor = Self { sandbox, server, replies, published: Vec::new(), uri };
        editor.request("initialize", json!({"capabilities": {}})).unwrap();
        editor.notify("initialized", json!({}));
        let document = json!({"uri": editor.uri, "languageId": "json", "version": 1, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        editor
    }

    fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        let request = Message::from(Request::new(1.into(), method.into(), params));
        request.write(self.server.stdin.as_mut().unwrap()).unwrap();
        loop {
            match Message::read(&mut self.replies).unwrap().expect("the server is still there") {
                Message::Response(response) => return response.response_result,
                Message::Notification(notification) => self.published.push(notification.params),
                Message::Request(request) => panic!("{request:?}"),
            }
        }
    }

    fn change(&mut self, text: &str) {
        let params = json!({"textDocument": {"uri": self.uri, "version": 2}, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params);
    }

    /// The latest, or null. The server publishes before it answers any request.
    fn diagnostics(&mut self) -> Value {
        assert_eq!(self.request("unknown", json!({})).unwrap_err().code, -32601);
        let ours = self.published.drain(..).rfind(|params| params["uri"] == self.uri);
        ours.map_or(Value::Null, |params| params["diagnostics"].clone())
    }

    fn hover(&mut self, line: u32, character: u32) -> String {
        let params = json!({"textDocument": {"uri": self.uri}, "position": {"line": line, "character": character}});
        self.request("textDocument/hover", params).unwrap()["contents"]["value"].as_str().unwrap_or_default().into()
    }

    fn actions(&mut self, kind: &str) -> Value {
        let everything = json!({"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}});
        let context = json!({"diagnostics": [], "only": [kind]});
        let params = json!({"textDocument": {"uri": self.uri}, "range": everything, "context": context});
        self.request("textDocument/codeAction", params).unwrap()
    }

    fn applied(&self, action: &Value, text: &str) -> String {
        let mut units: Vec<u16> = text.encode_utf16().collect();
        let offset = |at: &Value| {
            let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
            lines.flat_map(str::encode_utf16).count() + at["character"].as_u64().unwrap() as usize
        };
        for edit in action["edit"]["changes"][&self.uri].as_array().unwrap().iter().rev() {
            let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(range, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        // Waiting closes its stdin, which ends it.
        _ = self.server.wait();
    }
}

#[test]
fn diagnostics_follow_the_buffer_and_count_in_utf_16() {
    let mut editor = Editor::open("my%20app/.pi/settings.json", r#"{"theme": "🐜",}"#);
    let diagnostic = &editor.diagnostics()[0];
    assert_eq!((&diagnostic["code"], &diagnostic["severity"]), (&json!("invalid-json"), &json!(1)));
    assert_eq!(diagnostic["range"]["start"], json!({"line": 0, "character": 14}));
    editor.change("{}");
    assert_eq!(editor.diagnostics(), json!([]));
    editor.change("{");
    assert_ne!(editor.diagnostics(), json!([]));
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": editor.uri}}));
    assert_eq!(editor.diagnostics(), json!([]));

    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn a_quick_fix_removes_one_finding_and_fix_all_does_what_fix_does() {
    let text = "{\r\n  \"theme\": \"🐜\", \"retry\": {\"enabled\": \"false\"},\r\n  \"extensions\": {\"colonyPilot\": {}}\r\n}";
    let mut editor = Editor::open(SETTINGS, text);
    let quick = editor.actions("quickfix");
    assert_eq!(editor.applied(&quick[0], text), text.replace("\"false\"", "false"));

    let all = editor.actions("source.fixAll");
    assert_eq!(all.as_array().unwrap().len(), 1);
    assert_eq!(editor.applied(&all[0], text), editor.sandbox.run_with_input(&["--fix", "-"], text).stdout);
}

#[test]
fn hover_gives_the_meaning_and_the_value_in_force() {
    let text = "{\"piStack\": {\"colonyPilot\": {\"candidateRetention\": {\n\"maxEntries\": 9000}}},\n\"theirs\": 1}";
    let mut editor = Editor::open(SETTINGS, text);
    let hover = editor.hover(1, 3);
    assert!(hover.contains("candidateRetention.maxEntries") && hover.contains("**In force:** `500`"), "{hover}");
    assert_eq!(editor.hover(2, 3), "");
}

#[test]
fn half_typed_text_and_bad_requests_are_survived() {
    let text = r#"{"skills": "é🐜", "retry": {"enabled": tru}, /* c */ "a": "\u00e9"}"#;
    let mut editor = Editor::open(SETTINGS, &"[".repeat(600));
    assert!(editor.diagnostics()[0]["message"].as_str().unwrap().contains("cannot be checked"));
    for (end, _) in text.char_indices() {
        editor.change(&text[..end]);
        editor.hover(0, end as u32 / 2);
        assert!(editor.actions("quickfix").is_array() && editor.diagnostics().is_array());
    }
    editor.notify("textDocument/didChange", json!({"textDocument": 1}));
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32602);
}

#[test]
fn other_json_files_are_left_alone() {
    let mut editor = Editor::open(".vscode/settings.json", r#"{"theme": 1,}"#);
    assert_eq!(
        (editor.diagnostics(), editor.hover(0, 3), editor.actions("quickfix")),
        (Value::Null, "".into(), json!([]))
    );
}

#[test]
fn a_file_that_any_config_above_it_excludes_is_left_alone() {
    let mut editor = Editor::open("samples/.pi/settings.json", "{,}");
    assert_ne!(editor.actions("quickfix"), json!([]));
    editor.sandbox.write("pilot-lint.toml", "exclude = [\"samples\"]\n");
    editor.sandbox.write("samples/pilot-lint.toml", "");
    editor.change("{,}");
    assert_eq!(editor.actions("quickfix"), json!([]));
}

#[test]
fn secrets_are_masked_in_diagnostics_and_hover() {
    let mut editor =
        Editor::open(SETTINGS, r#"{"httpProxy": "http://me:h0rse-battery@host", "skills": ["h0rse-battery"]}"#);
    let shown = editor.diagnostics().to_string() + &editor.hover(0, 3) + &editor.hover(0, 49);
    assert!(shown.contains("secret") && shown.contains("*****") && !shown.contains("h0rse"), "{shown}");
}

#[test]
fn models_and_mcp_files_get_diagnostics_fixes_and_hovers() {
    let text = "// mine\n{\"providers\": {\"openai\": {\"models\": [{\"id\": \"next\",\n\"maxTokens\": \"100\"}]}}}";
    let mut editor = Editor::open(".pi/agent/models.json", text);
    assert_eq!(editor.diagnostics()[0]["code"], "invalid-field");
    assert!(editor.hover(2, 3).contains("makes pi ignore the whole file"));
    let actions = editor.actions("quickfix");
    assert_eq!(editor.applied(&actions[0], text), text.replace("\"100\"", "100"));

    let mut editor = Editor::open(".pi/mcp.json", "{\"mcpServers\": {\"docs\": {\n\"command\": [\"docs\"]}}}");
    assert_eq!(editor.diagnostics()[0]["code"], "server-dropped");
    assert!(editor.hover(1, 3).contains("The program to start"));
}
