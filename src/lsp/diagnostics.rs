//! Findings as the editor shows them.

use std::collections::HashMap;
use std::sync::Arc;

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location as LspLocation, Message, Range, Uri,
};

use super::positions::Lines;
use super::{Buffer, uri};
use crate::escape;
use crate::finding::{Finding, Label, Location, Severity};
use crate::report;
use crate::secrets::Mask;
use crate::text::Source;

/// Editors stall on many more, and they are sent again at each key.
const MAX_SHOWN: usize = 1000;

/// The buffer's own file is always among them, so that what was mended is cleared.
pub fn by_file(buffer: &Buffer) -> HashMap<Uri, Vec<Diagnostic>> {
    let mut files = HashMap::from([(buffer.uri.clone(), Vec::new())]);
    let translator = Translator::new(buffer);
    for finding in report::worst_first(&buffer.findings).into_iter().take(MAX_SHOWN) {
        files.entry(translator.location(&finding.location).uri).or_default().push(translator.diagnostic(finding));
    }
    files
}

/// A faulty config, say.
pub fn from_failure(error: &anyhow::Error) -> Diagnostic {
    let message = format!("this file cannot be checked: {error:#}");
    plain(Range::default(), DiagnosticSeverity::Error, escape::lines(&Mask::default().text(&message)).into_owned())
}

fn plain(range: Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    let (source, message) = (Some("pilot-lint".into()), Message::String(message));
    Diagnostic::new(range, Some(severity), None, None, source, message, None, None, None)
}

/// Knows the lines of each file that a finding points into.
pub struct Translator<'a> {
    buffer: &'a Buffer,
    lines: HashMap<*const Source, Lines>,
}

impl<'a> Translator<'a> {
    pub fn new(buffer: &'a Buffer) -> Self {
        let lines = report::sources(&buffer.findings).map(|source| (Arc::as_ptr(source), Lines::new(source.clone())));
        Self { buffer, lines: lines.collect() }
    }

    pub fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        };
        let mut message = self.buffer.shown(&finding.message);
        message.extend(finding.help.iter().map(|help| format!("\nhelp: {}", self.buffer.shown(help))));
        let related = |label: &Label| DiagnosticRelatedInformation {
            location: self.location(&label.location),
            message: self.buffer.shown(&label.message),
        };
        Diagnostic {
            code: Some(Code::String(finding.rule.into())),
            related_information: Some(finding.related.iter().map(related).collect()),
            ..plain(self.location(&finding.location).range, severity, message)
        }
    }

    fn location(&self, Location { source, span, .. }: &Location) -> LspLocation {
        let uri =
            if self.buffer.is_own(source) { self.buffer.uri.clone() } else { uri::from_path(&source.absolute_path()) };
        LspLocation { uri, range: self.lines[&Arc::as_ptr(source)].range(*span) }
    }
}
