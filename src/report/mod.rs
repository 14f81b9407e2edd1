//! From findings to text, in each format.

use std::path::Path;

use crate::engine::Change;
use crate::finding::{Finding, Place};
use crate::tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding with its lines of the file
    Human,
    /// One line for each finding
    Concise,
    /// For scripts
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

/// What a run of the linter came to.
#[derive(Debug, Default)]
pub struct Report {
    /// How many files were linted.
    pub files: usize,
    /// How many could not be, each with its own error on stderr.
    pub unread: usize,
    /// `--diff`: the changes were not written, and are the result.
    pub is_preview: bool,
    pub findings: Vec<Finding>,
    /// What `--fix` mended, or what `--diff` would.
    pub fixed: Vec<Finding>,
    pub changes: Vec<Change>,
}

pub fn json(report: &Report, cwd: &Path) -> String {
    let place = |place: &Place| {
        serde_json::json!({
            "path": tree::slashed(&tree::relative(cwd, &place.source.absolute_path())),
            "pointer": place.pointer,
            "start": place.source.position(place.span.start),
            "end": place.source.position(place.span.end),
        })
    };
    let finding = |finding: &Finding| {
        let mut json = place(&finding.place);
        json["rule"] = finding.rule.into();
        json["severity"] = finding.severity.name().into();
        json["message"] = finding.message.as_str().into();
        json["help"] = finding.help.as_deref().into();
        json["related"] = finding.related.iter().map(|label| place(&label.place)).collect();
        json["fix"] =
            finding.fix.as_ref().map(|fix| serde_json::json!({"safety": fix.safety, "title": fix.title})).into();
        json
    };
    let findings: Vec<_> = report.findings.iter().map(finding).collect();
    format!("{}\n", serde_json::json!({"version": 1, "files": report.files, "findings": findings}))
}
