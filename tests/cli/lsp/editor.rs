//! A client that plays the editor's part.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};
use url::Url;

use crate::support::{BINARY, Sandbox};

pub struct Editor {
    pub sandbox: Sandbox,
    server: Child,
    replies: BufReader<ChildStdout>,
    /// What the server sent besides the answers that were waited for.
    pub inbox: Vec<Value>,
    /// The file that was opened last.
    pub uri: String,
}

impl Editor {
    /// A server that has not been sent anything.
    pub fn start(args: &[&str]) -> Self {
        let sandbox = Sandbox::repository();
        let mut command = sandbox.command(BINARY, &[&["lsp"], args].concat());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self { sandbox, server, replies, inbox: Vec::new(), uri: String::new() }
    }

    pub fn initialize(&mut self, capabilities: Value) {
        self.request("initialize", json!({"capabilities": capabilities})).unwrap();
        self.notify("initialized", json!({}));
    }

    pub fn with_file(path: &str, text: &str) -> Self {
        let mut editor = Self::start(&[]);
        editor.initialize(json!({}));
        editor.open(&editor.uri_of(path), text);
        editor
    }

    pub fn uri_of(&self, path: &str) -> String {
        Url::from_file_path(self.sandbox.root.join(path)).unwrap().into()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.uri = uri.into();
        let document = json!({"uri": uri, "languageId": "json", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, text: &str) {
        self.notify("textDocument/didChange", self.change_params(json!({"text": text})));
    }

    pub fn change_params(&self, change: Value) -> Value {
        json!({"textDocument": {"uri": self.uri, "version": 2}, "contentChanges": [change]})
    }

    pub fn close(&mut self, uri: &str) {
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        self.write(&frame(body));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    /// The result, or the code of the error.
    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, i64> {
        self.send(json!({"jsonrpc": "2.0", "id": "awaited", "method": method, "params": params}).to_string());
        loop {
            let message = self.receive();
            if message["id"] == "awaited" {
                return message["error"]["code"].as_i64().map_or_else(|| Ok(message["result"].clone()), Err);
            }
            self.inbox.push(message);
        }
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.replies.read_line(&mut header).unwrap(), 0, "the server has ended");
        }
        let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }

    /// Waits until the server starts to send something, and leaves that unread.
    pub fn wait_for_output(&mut self) {
        self.replies.fill_buf().unwrap();
    }

    /// All that the server has to say so far. It publishes its diagnostics before it answers any request.
    pub fn take_inbox(&mut self) -> Vec<Value> {
        self.request("unknown", json!({})).unwrap_err();
        std::mem::take(&mut self.inbox)
    }

    /// The latest that were published since the last look, or null.
    pub fn diagnostics_of(&mut self, uri: &str) -> Value {
        let latest = self.take_inbox().into_iter().rfind(|message| message["params"]["uri"] == uri);
        latest.map_or(Value::Null, |message| message["params"]["diagnostics"].clone())
    }

    pub fn diagnostics(&mut self) -> Value {
        self.diagnostics_of(&self.uri.clone())
    }

    pub fn rules(&mut self) -> Vec<String> {
        let diagnostics = self.diagnostics();
        diagnostics.as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap_or("none").into()).collect()
    }

    pub fn hover(&mut self, line: u32, character: u32) -> String {
        let params = json!({"textDocument": {"uri": self.uri}, "position": {"line": line, "character": character}});
        self.request("textDocument/hover", params).unwrap()["contents"]["value"].as_str().unwrap_or_default().into()
    }

    pub fn actions(&mut self, kind: &str) -> Value {
        let everything = json!({"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}});
        let context = json!({"diagnostics": [], "only": [kind]});
        let params = json!({"textDocument": {"uri": self.uri}, "range": everything, "context": context});
        self.request("textDocument/codeAction", params).unwrap()
    }

    pub fn applied(&self, action: &Value, text: &str) -> String {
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

    /// Closes the server's input, and returns its exit status and its stderr.
    pub fn finish(&mut self) -> (i32, String) {
        let (status, mut stderr) = (self.server.wait().unwrap(), String::new());
        self.server.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        (status.code().unwrap(), stderr)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn frame(body: impl AsRef<[u8]>) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", body.as_ref().len()).as_bytes(), body.as_ref()].concat()
}
