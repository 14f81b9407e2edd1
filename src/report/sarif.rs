//! SARIF 2.1.0, as GitHub code scanning takes it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::json::array;
use super::{Printer, Report, count_by_rule};
use crate::escape;
use crate::finding::{Finding, Place};
use crate::json::{Batch, Document};
use crate::rules::{self, Rule};
use crate::text::{Edit, Source, Span, Unit};
use crate::tree;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const LONGEST_DESCRIPTION: usize = 1024;

impl Printer<'_> {
    pub fn sarif(&self, report: &Report) -> String {
        let used = count_by_rule(report.findings.iter().map(|finding| finding.rule))
            .into_iter()
            .filter_map(|(id, _)| rules::find(id));
        let driver = json!({"name": "pilot-lint", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(used.map(rule))});
        let mut document = None;
        let results = array(report.findings.iter().map(|finding| self.result(finding, &mut document)));
        let invocation = json!({"executionSuccessful": report.unread == 0});
        format!(
            "{{\"$schema\":\"{SCHEMA}\",\"version\":\"2.1.0\",\"runs\":[{{\"tool\":{{\"driver\":{driver}}},\
             \"invocations\":[{invocation}],\"columnKind\":\"utf16CodeUnits\",\"results\":{results}}}]}}\n"
        )
    }

    fn result(&self, finding: &Finding, document: &mut Option<Document>) -> Value {
        let help = finding.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        let mut result = json!({
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": self.message(&format!("{}{help}", finding.message)),
        });
        result["locations"] = vec![self.sarif_location(&finding.place)].into();
        if !finding.related.is_empty() {
            let related = finding.related.iter().enumerate().map(|(id, label)| {
                let mut location = self.sarif_location(&label.place);
                location["id"] = id.into();
                location["message"] = self.message(&label.message);
                location
            });
            result["relatedLocations"] = related.collect();
        }
        if let Some(fix) = self.fix(finding, document) {
            result["fixes"] = vec![fix].into();
        }
        result
    }

    /// In a message, `[text](target)` is a link.
    fn message(&self, text: &str) -> Value {
        json!({"text": self.mask.text(text).replace("](", "\\](")})
    }

    fn sarif_location(&self, place: &Place) -> Value {
        let region = region(&place.source, place.span);
        json!({"physicalLocation": {"artifactLocation": self.artifact(&place.source), "region": region}})
    }

    fn artifact(&self, source: &Source) -> Value {
        json!({"uri": escape::uri_path(&self.mask.text(&tree::slashed(&source.path)))})
    }

    /// None if it would write a secret: masked, it would put stars in the file. `document` is the last one read.
    fn fix(&self, finding: &Finding, document: &mut Option<Document>) -> Option<Value> {
        let (fix, source) = (finding.fix.as_ref()?, &finding.place.source);
        if !document.as_ref().is_some_and(|last| Arc::ptr_eq(last.source(), source)) {
            *document = Document::parse(source.clone()).ok();
        }
        let replacement = |edit: &Edit| {
            let text = str::from_utf8(&edit.text).ok().filter(|text| self.mask.text(text) == *text)?;
            let mut replacement = json!({"deletedRegion": region(source, edit.span)});
            // A byte-order mark has no column.
            if source.has_bom() && edit.span.start == 0 {
                replacement["deletedRegion"] = json!({"byteOffset": 0, "byteLength": edit.span.end});
            }
            if !text.is_empty() {
                replacement["insertedContent"] = json!({"text": text});
            }
            Some(replacement)
        };
        let edits = Batch::edits_of(document.as_ref()?, &fix.patches);
        let replacements: Vec<_> = edits.iter().map(replacement).collect::<Option<_>>()?;
        Some(json!({
            "description": self.message(&fix.title),
            "artifactChanges": [{"artifactLocation": self.artifact(source), "replacements": replacements}],
            "properties": {"safety": fix.safety},
        }))
    }
}

fn region(source: &Source, span: Span) -> Value {
    let [start, end] = [span.start, span.end].map(|offset| source.position_in(Unit::Utf16, offset));
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.why.chars().take(LONGEST_DESCRIPTION).collect::<String>()},
        "help": {"text": rule.why, "markdown": crate::manual::rules::markdown_body(rule)},
        "defaultConfiguration": {"level": rule.severity},
    })
}
