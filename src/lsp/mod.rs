//! The language server: the protocol's loop, and the buffers that the editor has open.

mod actions;
mod buffer;
mod diagnostics;
mod hover;
mod uri;

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use gen_lsp_types::{
    CodeActionParams, Diagnostic, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    HoverParams, PublishDiagnosticsParams, TextDocumentContentChangeEvent as Change, Uri,
};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use crate::workspace::WorkspaceOptions;
use buffer::Buffer;

/// Serves stdin and stdout until the editor leaves, and says whether it asked to shut down first.
pub fn serve(options: WorkspaceOptions) -> Result<bool> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let capabilities = json!({
        "positionEncoding": "utf-16",
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "hoverProvider": true,
        "codeActionProvider": {"codeActionKinds": [actions::QUICK_FIX, actions::FIX_ALL]},
    });
    let info = json!({"name": "pilot-lint", "version": env!("CARGO_PKG_VERSION")});
    connection.initialize_finish(id, json!({"capabilities": capabilities, "serverInfo": info}))?;
    let was_shut_down = LanguageServer { connection, options, open: HashMap::new() }.run()?;
    threads.join()?;
    Ok(was_shut_down)
}

struct LanguageServer {
    connection: Connection,
    options: WorkspaceOptions,
    open: HashMap<Uri, OpenFile>,
}

#[derive(Default)]
struct OpenFile {
    text: String,
    version: i32,
    is_stale: bool,
    /// The files that show findings of this one: itself, and perhaps monitors or the config.
    published: HashSet<Uri>,
}

impl LanguageServer {
    fn run(mut self) -> Result<bool> {
        while let Ok(message) = self.connection.receiver.recv() {
            match message {
                Message::Request(request) => {
                    self.publish_stale()?;
                    if self.connection.handle_shutdown(&request)? {
                        return Ok(true);
                    }
                    self.connection.sender.send(self.handle_request(request).into())?;
                }
                Message::Notification(notification) if notification.method == "exit" => break,
                // A notification that cannot be read has no way to be refused.
                Message::Notification(notification) => _ = self.handle_notification(notification),
                Message::Response(_) => {}
            }
            // Keys typed while a large file was linted are linted together.
            if self.connection.receiver.is_empty() {
                self.publish_stale()?;
            }
        }
        Ok(false)
    }

    fn handle_notification(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                let open = self.open.entry(opened.uri).or_default();
                (open.text, open.version, open.is_stale) = (opened.text, opened.version, true);
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document, mut content_changes } = from_value(params)?;
                if let Some(open) = self.open.get_mut(&text_document.text_document_identifier.uri)
                    && let Some(Change::TextDocumentContentChangeWholeDocument(whole)) = content_changes.pop()
                {
                    (open.text, open.version, open.is_stale) = (whole.text, text_document.version, true);
                }
            }
            "textDocument/didClose" => {
                let closed = self.open.remove(&from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri);
                for uri in closed.into_iter().flat_map(|open| open.published) {
                    self.publish(uri, None, Vec::new())?;
                }
            }
            // It may be the config, or a file that the settings name.
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {
                self.open.values_mut().for_each(|open| open.is_stale = true);
            }
            _ => {}
        }
        Ok(())
    }

    fn handle_request(&self, Request { id, method, params }: Request) -> Response {
        let result = match method.as_str() {
            "textDocument/hover" => from_value(params).map(|params: HoverParams| {
                let at = params.text_document_position_params;
                json!(self.with_buffer(&at.text_document.uri, |buffer| hover::at(buffer, at.position)))
            }),
            "textDocument/codeAction" => from_value(params).map(|params: CodeActionParams| {
                let actions = self.with_buffer(&params.text_document.uri, |buffer| actions::offered(&buffer, &params));
                json!(actions.unwrap_or_default())
            }),
            _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, "pilot-lint does not do this".into()),
        };
        match result {
            Ok(result) => Response::new_ok::<Value>(id, result),
            Err(_) => Response::new_err(id, ErrorCode::InvalidParams as i32, format!("{method} has other parameters")),
        }
    }

    /// The diagnostics say why a buffer cannot be checked, so here it only gives no answer.
    fn with_buffer<T>(&self, uri: &Uri, work: impl FnOnce(Buffer) -> T) -> Option<T> {
        Buffer::check(&self.options, uri, &self.open.get(uri)?.text).ok()?.map(work)
    }

    fn publish_stale(&mut self) -> Result<()> {
        let mut messages = Vec::new();
        for (uri, open) in self.open.iter_mut().filter(|(_, open)| open.is_stale) {
            let mut by_file = match Buffer::check(&self.options, uri, &open.text) {
                Ok(buffer) => buffer.as_ref().map(diagnostics::by_file).unwrap_or_default(),
                Err(error) => HashMap::from([(uri.clone(), vec![diagnostics::from_error(&error.into())])]),
            };
            for cleared in std::mem::replace(&mut open.published, by_file.keys().cloned().collect()) {
                by_file.entry(cleared).or_default();
            }
            open.is_stale = false;
            for (file, diagnostics) in by_file {
                let version = (file == *uri).then_some(open.version);
                messages.push((file, version, diagnostics));
            }
        }
        messages.into_iter().try_for_each(|(uri, version, diagnostics)| self.publish(uri, version, diagnostics))
    }

    fn publish(&self, uri: Uri, version: Option<i32>, diagnostics: Vec<Diagnostic>) -> Result<()> {
        let params = PublishDiagnosticsParams { uri, version, diagnostics };
        Ok(self.connection.sender.send(Notification::new("textDocument/publishDiagnostics".into(), params).into())?)
    }
}
