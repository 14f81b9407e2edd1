//! SARIF 2.1.0, as GitHub code scanning takes it.

mod shapes;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use self::shapes::{
    Artifact, ArtifactChange, Log, PhysicalLocation, Properties, Region, Replacement, Run, SarifFix, SarifLocation,
    SarifResult, Text,
};
use super::count_by_rule;
use crate::masked::Masked;
use crate::rules::{self, Rule};
use crate::workspace::report::{Diagnostic, DiagnosticFix, EditResolver, Report, Site};
use crate::{escape, manual};

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
const MAX_DESCRIPTION_LENGTH: usize = 1024;

pub fn render(report: &Report) -> String {
    let used = count_by_rule(report.diagnostics()).into_iter().filter_map(|(id, _)| rules::find(id));
    let rules = Value::from_iter(used.map(rule));
    let run = Run {
        tool: json!({"driver": {"name": "pilot-lint", "version": env!("CARGO_PKG_VERSION"), "rules": rules}}),
        invocations: [json!({"executionSuccessful": report.errors().len() == 0})],
        column_kind: "utf16CodeUnits",
        results: Results(report),
    };
    super::json::to_string(&Log { schema: SCHEMA, version: "2.1.0", runs: [run] }, 2)
}

/// Each result is written as it is made, so that memory never holds all of them twice.
struct Results<'a>(&'a Report);

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut resolver = EditResolver::default();
        serializer.collect_seq(self.0.diagnostics().map(|diagnostic| result(diagnostic, &mut resolver)))
    }
}

fn result(diagnostic: Diagnostic, resolver: &mut EditResolver) -> SarifResult {
    let mut text = message(&diagnostic.message());
    if let Some(help) = diagnostic.help() {
        text.text += &format!("\nhelp: {}", message(&help).text);
    }
    let related =
        |(id, (site, label))| SarifLocation { id: Some(id), message: Some(message(&label)), ..location(site) };
    SarifResult {
        rule_id: diagnostic.rule(),
        level: diagnostic.severity(),
        message: text,
        locations: [location(diagnostic.site())],
        related_locations: diagnostic.related().enumerate().map(related).collect(),
        fixes: diagnostic.fix().and_then(|it| fix(diagnostic.site(), it, resolver)).map(|fix| [fix]),
    }
}

/// In a SARIF message, `[text](target)` would be a link and `{0}` a placeholder.
fn message(text: &Masked) -> Text {
    Text { text: text.replace("](", "\\](").replace('{', "{{").replace('}', "}}") }
}

fn fix(site: Site, fix: DiagnosticFix, resolver: &mut EditResolver) -> Option<SarifFix> {
    let replacements = resolver.edits(fix)?.into_iter().map(replacement).collect();
    Some(SarifFix {
        description: message(&fix.title()),
        artifact_changes: [ArtifactChange { artifact_location: artifact(site), replacements }],
        properties: Properties { safety: fix.safety() },
    })
}

fn replacement((site, text): (Site, Masked)) -> Replacement {
    // A byte-order mark has no column.
    let deleted_region = if site.starts_at_byte_order_mark() {
        Region::Bytes { byte_offset: 0, byte_length: site.span().end }
    } else {
        region(site)
    };
    Replacement { deleted_region, inserted_content: (!text.is_empty()).then(|| Text { text: text.to_string() }) }
}

fn artifact(site: Site) -> Artifact {
    Artifact { uri: escape::uri_path(&site.path_from_root()) }
}

fn location(site: Site) -> SarifLocation {
    let physical_location = PhysicalLocation { artifact_location: artifact(site), region: region(site) };
    SarifLocation { physical_location, id: None, message: None }
}

fn region(site: Site) -> Region {
    let [start, end] = site.utf16_range();
    Region::Lines { start_line: start.line, start_column: start.column, end_line: end.line, end_column: end.column }
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.why.chars().take(MAX_DESCRIPTION_LENGTH).collect::<String>()},
        "help": {"text": rule.why, "markdown": manual::rules::markdown_body(rule)},
        "defaultConfiguration": {"level": rule.severity},
    })
}
