//! SARIF 2.1.0, as GitHub code scanning takes it.

mod shapes;

use std::sync::Arc;

use serde_json::{Value, json};

use self::shapes::{
    Artifact, ArtifactChange, PhysicalLocation, Properties, Region, Replacement, SarifFix, SarifLocation, SarifResult,
    Text,
};
use super::json::array;
use super::{Printer, Report, count_by_rule};
use crate::escape;
use crate::finding::{Finding, Label, Location};
use crate::json::{Batch, Document};
use crate::rules::{self, Rule};
use crate::text::{Edit, Source, Span, Unit};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const MAX_DESCRIPTION_LENGTH: usize = 1024;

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

    fn result(&self, finding: &Finding, document: &mut Option<Document>) -> SarifResult {
        let help = finding.help.as_ref().map_or(["", ""], |help| ["\nhelp: ", help]);
        let file = self.artifact(&finding.location.source);
        let related = |(id, Label { location, message }): (usize, &Label)| {
            let is_same_file = Arc::ptr_eq(&location.source, &finding.location.source);
            let file = if is_same_file { file.clone() } else { self.artifact(&location.source) };
            SarifLocation { id: Some(id), message: Some(self.message(message)), ..sarif_location(file, location) }
        };
        SarifResult {
            rule_id: finding.rule,
            level: finding.severity,
            message: self.message(&[&finding.message, help[0], help[1]].concat()),
            related_locations: finding.related.iter().enumerate().map(related).collect(),
            fixes: self.fix(finding, &file, document).map(|fix| [fix]),
            locations: [sarif_location(file, &finding.location)],
        }
    }

    /// In a message, `[text](target)` is a link.
    fn message(&self, text: &str) -> Text {
        let text = self.mask.text(text);
        Text { text: if text.contains(']') { text.replace("](", "\\](") } else { text.into_owned() } }
    }

    fn artifact(&self, source: &Source) -> Artifact {
        Artifact { uri: escape::uri_path(&self.mask.text(&self.path_from_root(source))) }
    }

    /// None if it would write a secret: masked, it would put stars in the file. `document` is the last one read.
    fn fix(&self, finding: &Finding, file: &Artifact, document: &mut Option<Document>) -> Option<SarifFix> {
        let (fix, source) = (finding.fix.as_ref()?, &finding.location.source);
        if !document.as_ref().is_some_and(|last| Arc::ptr_eq(last.source(), source)) {
            *document = Document::parse(source.clone()).ok();
        }
        let replacement = |edit: &Edit| {
            let text = str::from_utf8(&edit.text).ok().filter(|text| self.mask.text(text) == *text)?;
            // A byte-order mark has no column.
            let deleted_region = match edit.span {
                Span { start: 0, end } if source.has_bom() => Region::Bytes { byte_offset: 0, byte_length: end },
                span => region(source, span),
            };
            Some(Replacement {
                deleted_region,
                inserted_content: (!text.is_empty()).then(|| Text { text: text.into() }),
            })
        };
        let edits = Batch::edits_of(document.as_ref()?, &fix.patches);
        let replacements = edits.iter().map(replacement).collect::<Option<_>>()?;
        Some(SarifFix {
            description: self.message(&fix.title),
            artifact_changes: [ArtifactChange { artifact_location: file.clone(), replacements }],
            properties: Properties { safety: fix.safety },
        })
    }
}

fn sarif_location(artifact_location: Artifact, location: &Location) -> SarifLocation {
    let region = region(&location.source, location.span);
    SarifLocation { physical_location: PhysicalLocation { artifact_location, region }, id: None, message: None }
}

fn region(source: &Source, span: Span) -> Region {
    let [start, end] = [span.start, span.end].map(|offset| source.position_in(Unit::Utf16, offset));
    Region::Lines { start_line: start.line, start_column: start.column, end_line: end.line, end_column: end.column }
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.why.chars().take(MAX_DESCRIPTION_LENGTH).collect::<String>()},
        "help": {"text": rule.why, "markdown": crate::manual::rules::markdown_body(rule)},
        "defaultConfiguration": {"level": rule.severity},
    })
}
