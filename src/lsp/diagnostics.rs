//! Findings as the editor shows them.

use std::collections::HashMap;
use std::path::PathBuf;

use gen_lsp_types as lsp;
use gen_lsp_types::{Code, DiagnosticRelatedInformation, DiagnosticSeverity, Message, Range};

use super::{Buffer, uri};
use crate::escape;
use crate::finding::Severity;
use crate::id::Id;
use crate::line_index::LineIndex;
use crate::workspace::Error;
use crate::workspace::report::{Diagnostic, Site};

/// Editors stall on many more, and they are sent again after each key press.
const MAX_DIAGNOSTICS: usize = 1000;

/// The buffer's own file is always among the files, so that what was fixed is cleared.
pub fn by_file(buffer: &Buffer) -> HashMap<PathBuf, Vec<lsp::Diagnostic>> {
    let mut files = HashMap::from([(buffer.input.path.clone(), Vec::new())]);
    let mut translator = Translator::new(buffer);
    for diagnostic in buffer.report.worst_first().into_iter().take(MAX_DIAGNOSTICS) {
        files.entry(diagnostic.site().unmasked_path()).or_default().push(translator.diagnostic(diagnostic));
    }
    files
}

/// Shows why a buffer cannot be checked, such as a faulty config.
pub fn from_error(error: &Error) -> lsp::Diagnostic {
    let message = format!("this file cannot be checked: {error}");
    plain(Range::default(), DiagnosticSeverity::Error, escape::lines(&message).into_owned())
}

fn plain(range: Range, severity: DiagnosticSeverity, message: String) -> lsp::Diagnostic {
    let (source, message) = (Some("pilot-lint".into()), Message::String(message));
    lsp::Diagnostic::new(range, Some(severity), None, None, source, message, None, None, None)
}

/// Turns findings into the protocol's types. It indexes the lines of each file once.
pub struct Translator<'a> {
    buffer: &'a Buffer,
    lines: HashMap<Id, LineIndex>,
}

impl<'a> Translator<'a> {
    pub fn new(buffer: &'a Buffer) -> Self {
        Self { buffer, lines: HashMap::new() }
    }

    /// The text is escaped, since an editor may run in a terminal.
    pub fn diagnostic(&mut self, diagnostic: Diagnostic) -> lsp::Diagnostic {
        let severity = match diagnostic.severity() {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        };
        let mut message = escape::line(&diagnostic.message()).into_owned();
        if let Some(help) = diagnostic.help() {
            message += &format!("\nhelp: {}", escape::line(&help));
        }
        let related = diagnostic.related().filter_map(|(site, label)| {
            Some(DiagnosticRelatedInformation {
                location: self.location(site)?,
                message: escape::line(&label).into_owned(),
            })
        });
        lsp::Diagnostic {
            code: Some(Code::String(diagnostic.rule().into())),
            related_information: Some(related.collect()),
            ..plain(self.range(diagnostic.site()), severity, message)
        }
    }

    /// None for a place that is in no file, such as a built-in profile.
    fn location(&mut self, site: Site) -> Option<lsp::Location> {
        let uri =
            if self.buffer.contains(site) { self.buffer.uri.clone() } else { uri::from_path(&site.unmasked_path())? };
        Some(lsp::Location { uri, range: self.range(site) })
    }

    fn range(&mut self, site: Site) -> Range {
        self.lines.entry(site.file_id()).or_insert_with(|| site.line_index()).range(site.span())
    }
}
