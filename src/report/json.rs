//! The format for scripts.

use std::io;

use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

use crate::escape;
use crate::finding::{Safety, Severity};
use crate::masked::Masked;
use crate::text::Position;
use crate::workspace::report::{Diagnostic, Report, Site};

#[derive(Serialize)]
struct JsonReport<'a> {
    version: u32,
    files: usize,
    #[serde(serialize_with = "serialize_findings")]
    findings: &'a Report,
}

#[derive(Serialize)]
struct JsonFinding {
    path: Masked,
    rule: &'static str,
    severity: Severity,
    pointer: Masked,
    start: Position,
    end: Position,
    message: Masked,
    help: Option<Masked>,
    related: Vec<JsonLabel>,
    fix: Option<JsonFix>,
}

#[derive(Serialize)]
struct JsonLabel {
    path: Masked,
    pointer: Masked,
    start: Position,
    end: Position,
    message: Masked,
}

#[derive(Serialize)]
struct JsonFix {
    safety: Safety,
    title: Masked,
}

pub fn render(report: &Report) -> String {
    to_string(&JsonReport { version: 1, files: report.files(), findings: report }, 1)
}

/// Each finding is written as it is made, so that memory never holds all of them twice.
fn serialize_findings<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(report.diagnostics().map(finding))
}

fn finding(diagnostic: Diagnostic) -> JsonFinding {
    let site = diagnostic.site();
    JsonFinding {
        path: site.path(),
        rule: diagnostic.rule(),
        severity: diagnostic.severity(),
        pointer: site.pointer(),
        start: site.start(),
        end: site.end(),
        message: diagnostic.message(),
        help: diagnostic.help(),
        related: diagnostic.related().map(label).collect(),
        fix: diagnostic.fix().map(|fix| JsonFix { safety: fix.safety(), title: fix.title() }),
    }
}

fn label((site, message): (Site, Masked)) -> JsonLabel {
    JsonLabel { path: site.path(), pointer: site.pointer(), start: site.start(), end: site.end(), message }
}

/// Compact JSON, in which each item of the lists that are nested `list_depth` lists deep starts a line.
pub(super) fn to_string(value: &impl Serialize, list_depth: usize) -> String {
    let mut bytes = Vec::new();
    let formatter = ItemPerLine { list_depth, depth: 0 };
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter)).expect("every key is a string");
    bytes.push(b'\n');
    String::from_utf8(bytes).expect("JSON is UTF-8")
}

struct ItemPerLine {
    list_depth: usize,
    depth: usize,
}

impl Formatter for ItemPerLine {
    fn begin_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth += 1;
        writer.write_all(b"[")
    }

    fn end_array<W: io::Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        self.depth -= 1;
        writer.write_all(b"]")
    }

    fn begin_array_value<W: io::Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        writer.write_all(if first { b"" } else { b"," })?;
        writer.write_all(if self.depth == self.list_depth { b"\n" } else { b"" })
    }

    fn write_string_fragment<W: io::Write + ?Sized>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        writer.write_all(escape::line(fragment).as_bytes())
    }
}
