//! The language server: the protocol's loop, and what each method does.

mod actions;
mod buffer;
mod diagnostics;
mod hover;
mod message;
mod open_files;
mod transport;
mod unicode;
mod uri;
mod watchers;

use std::io::{self, Read, Write};
use std::iter;
use std::sync::mpsc::Receiver;

use gen_lsp_types::{CodeActionParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, HoverParams};
use serde_json::{Value, json};

use crate::workspace::WorkspaceOptions;
use buffer::Buffer;
use message::{Call, Incoming, RpcError};
use open_files::OpenFiles;

/// Serves an editor until it leaves, and says whether it asked to shut down first.
pub fn serve(options: &WorkspaceOptions, input: impl Read + Send + 'static, output: impl Write) -> io::Result<bool> {
    let files = OpenFiles::new(options);
    let mut server = LanguageServer { options, output, phase: Phase::Starting, registration: None, files };
    server.run(&transport::spawn_reader(input))?;
    Ok(server.phase == Phase::ShutDown)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct LanguageServer<'a, W> {
    options: &'a WorkspaceOptions,
    output: W,
    phase: Phase,
    /// The request for file watchers, which has to wait until the editor says `initialized`.
    registration: Option<Value>,
    files: OpenFiles<'a>,
}

impl<W: Write> LanguageServer<'_, W> {
    fn run(&mut self, queue: &Receiver<Incoming>) -> io::Result<()> {
        for first in queue {
            // All that was typed during the last check is checked once, together.
            for incoming in iter::once(first).chain(queue.try_iter()) {
                match incoming {
                    Incoming::Notification(call) if call.method == "exit" => return Ok(()),
                    incoming => self.handle(incoming)?,
                }
            }
            self.publish()?;
        }
        Ok(())
    }

    fn handle(&mut self, incoming: Incoming) -> io::Result<()> {
        let reply = match incoming {
            Incoming::Request(id, call) => {
                // The answer may refer to diagnostics, so the editor gets those first.
                self.publish()?;
                Some(message::response(id, self.answer(&call)))
            }
            Incoming::Notification(_) if self.phase != Phase::Running => None,
            Incoming::Notification(call) if call.method == "initialized" => self.registration.take(),
            Incoming::Notification(call) => {
                // The protocol has no way to refuse a notification.
                if self.update_files(&call).is_err() {
                    self.files.message_lost();
                }
                None
            }
            Incoming::Response => None,
            Incoming::Invalid(id) => Some(message::response(id, Err(RpcError::InvalidRequest))),
            Incoming::Unreadable(error) => {
                self.files.message_lost();
                Some(message::response(Value::Null, Err(error)))
            }
        };
        reply.map_or(Ok(()), |reply| transport::write(&mut self.output, reply))
    }

    fn update_files(&mut self, call: &Call) -> Result<(), RpcError> {
        let files = &mut self.files;
        match call.method.as_str() {
            "textDocument/didOpen" => files.open(call.params::<DidOpenTextDocumentParams>()?.text_document),
            "textDocument/didChange" => files.change(call.params()?),
            "textDocument/didClose" => files.close(&call.params::<DidCloseTextDocumentParams>()?.text_document.uri),
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => files.disk_changed(),
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, call: &Call) -> Result<Value, RpcError> {
        match (self.phase, call.method.as_str()) {
            (Phase::Starting, "initialize") => Ok(self.initialize(&call.params()?)),
            (Phase::Starting, _) => Err(RpcError::NotInitialized),
            (Phase::ShutDown, _) => Err(RpcError::ShutDown),
            (Phase::Running, "initialize") => Err(RpcError::AlreadyInitialized),
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Running, "textDocument/hover") => Ok(self.hover(call.params()?)),
            (Phase::Running, "textDocument/codeAction") => Ok(self.code_actions(&call.params()?)),
            (Phase::Running, _) => Err(RpcError::UnknownMethod),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.phase = Phase::Running;
        self.registration = watchers::registration(params, self.options);
        json!({
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": {"openClose": true, "change": 1, "save": true},
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": [actions::QUICK_FIX, actions::FIX_ALL]},
            },
            "serverInfo": {"name": "pilot-lint", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    fn hover(&self, params: HoverParams) -> Value {
        let at = params.text_document_position_params;
        json!(self.files.buffer(&at.text_document.uri).and_then(|buffer| hover::at(buffer, at.position)))
    }

    fn code_actions(&self, params: &CodeActionParams) -> Value {
        let uri = &params.text_document.uri;
        match self.files.buffer(uri) {
            Some(buffer) if self.files.is_in_sync(uri) => json!(actions::offered(&buffer, params)),
            _ => json!([]),
        }
    }

    fn publish(&mut self) -> io::Result<()> {
        for update in self.files.refresh() {
            transport::write(&mut self.output, message::notification("textDocument/publishDiagnostics", update))?;
        }
        Ok(())
    }
}
