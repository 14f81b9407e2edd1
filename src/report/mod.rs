//! Turns a [`Report`] into text, with one file for each format.
//!
//! A report gives out only masked text, so a format has just one duty: to escape that text for its medium.

mod diff;
mod github;
mod human;
mod json;
mod sarif;
mod snippet;
mod summary;

use std::collections::BTreeMap;

use anstyle::Style;

pub use diff::diff;
pub use github::{error_annotation, job_summary};
pub use human::concise;
pub use summary::{assumed_versions, fix_log, total};

use crate::escape;
use crate::masked::Masked;
use crate::workspace::report::{Diagnostic, Report, Site};

/// A way to write the findings of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Each finding with its lines of the file.
    Human,
    /// One line for each finding.
    Concise,
    /// JSON for scripts.
    Json,
    /// Annotations for GitHub Actions.
    Github,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
}

impl Format {
    /// Writes the findings of a report. `color` adds terminal colours to the two formats for people.
    pub fn render(self, report: &Report, color: bool) -> String {
        match self {
            Self::Human => human::render(report, color),
            Self::Concise => concise(report.diagnostics(), color),
            Self::Json => json::render(report),
            Self::Github => github::render(report, color),
            Self::Sarif => sarif::render(report),
        }
    }
}

/// Text that is fit to stand in one line of a terminal or a log.
fn line(text: &Masked) -> String {
    escape::line(text).into_owned()
}

/// `path:line:column`.
fn position(path: &Masked, site: Site) -> String {
    let start = site.start();
    format!("{}:{}:{}", line(path), start.line, start.column)
}

fn paint(text: &str, style: Style, color: bool) -> String {
    if color { format!("{style}{text}{style:#}") } else { text.into() }
}

/// The rule with the most findings comes first.
fn count_by_rule<'a>(diagnostics: impl IntoIterator<Item = Diagnostic<'a>>) -> Vec<(&'static str, usize)> {
    let mut counts = BTreeMap::new();
    for diagnostic in diagnostics {
        *counts.entry(diagnostic.rule()).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}
