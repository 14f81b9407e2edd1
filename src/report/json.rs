//! The format for scripts.

use std::borrow::Cow;

use serde::Serialize;

use super::{Printer, Report};
use crate::escape;
use crate::finding::{Finding, Label, Safety, Severity};
use crate::text::Position;

#[derive(Serialize)]
struct JsonFinding<'a> {
    path: String,
    rule: &'static str,
    severity: Severity,
    pointer: Cow<'a, str>,
    start: Position,
    end: Position,
    message: Cow<'a, str>,
    help: Option<Cow<'a, str>>,
    related: Vec<Related<'a>>,
    fix: Option<JsonFix<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    path: String,
    pointer: Cow<'a, str>,
    start: Position,
    end: Position,
    message: Cow<'a, str>,
}

#[derive(Serialize)]
struct JsonFix<'a> {
    safety: Safety,
    title: Cow<'a, str>,
}

impl Printer<'_> {
    pub fn json(&self, report: &Report) -> String {
        let findings = array(report.findings.iter().map(|finding| self.entry(finding)));
        format!("{{\"version\":1,\"files\":{},\"findings\":{findings}}}\n", report.files)
    }

    fn entry<'a>(&self, finding: &'a Finding) -> JsonFinding<'a> {
        let Finding { location, rule, severity, .. } = finding;
        JsonFinding {
            path: self.mask.text(&self.path(&location.source)).into_owned(),
            rule,
            severity: *severity,
            pointer: self.mask.text(&location.pointer),
            start: location.source.position(location.span.start),
            end: location.source.position(location.span.end),
            message: self.mask.text(&finding.message),
            help: finding.help.as_ref().map(|help| self.mask.text(help)),
            related: finding.related.iter().map(|label| self.related(label)).collect(),
            fix: finding.fix.as_ref().map(|fix| JsonFix { safety: fix.safety, title: self.mask.text(&fix.title) }),
        }
    }

    fn related<'a>(&self, Label { location, message }: &'a Label) -> Related<'a> {
        Related {
            path: self.mask.text(&self.path(&location.source)).into_owned(),
            pointer: self.mask.text(&location.pointer),
            start: location.source.position(location.span.start),
            end: location.source.position(location.span.end),
            message: self.mask.text(message),
        }
    }
}

/// One item to a line. Each is written as it comes, so that no tree of them all is held.
pub(super) fn array(items: impl Iterator<Item = impl Serialize>) -> String {
    let mut out = String::from("[");
    for item in items {
        out += if out.len() == 1 { "\n" } else { ",\n" };
        out += &escape::line(&serde_json::to_string(&item).expect("every key is a string"));
    }
    out + "]"
}
