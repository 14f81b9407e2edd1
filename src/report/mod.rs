//! From findings to text, in each format. All that came from a file passes through a [`Printer`].

mod cutoff;
mod diff;
mod github;
mod human;
mod json;
mod sarif;
mod snippet;
mod summary;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

pub use cutoff::{Cutoff, Tally};
pub use diff::line_edits;

use crate::engine::Change;
use crate::finding::{Finding, Location};
use crate::secrets::Mask;
use crate::text::Source;
use crate::{escape, tree};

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
    /// `--staged`: only the files that the commit concerns are counted.
    pub is_staged: bool,
    pub findings: Vec<Finding>,
    /// Findings past the [`Cutoff`], in the human format only.
    pub only_counted: Vec<Tally>,
    /// What `--fix` mended, or what `--diff` would.
    pub fixed: Vec<Finding>,
    pub changes: Vec<Change>,
}

impl Report {
    fn tallies(&self) -> impl Iterator<Item = Tally> {
        self.findings.iter().map(Tally::new).chain(self.only_counted.iter().copied())
    }
}

/// Each file that the findings point into, once.
pub fn sources<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> impl Iterator<Item = &'a Arc<Source>> {
    let places = |finding: &'a Finding| finding.related.iter().map(|label| &label.location).chain([&finding.location]);
    let mut seen = HashSet::new();
    findings
        .into_iter()
        .flat_map(places)
        .map(|location| &location.source)
        .filter(move |it| seen.insert(Arc::as_ptr(it)))
}

/// Each format is a method, in a file of its own.
#[derive(Clone, Copy)]
pub struct Printer<'a> {
    /// It has learnt the secrets of the files that are printed from.
    pub mask: &'a Mask,
    pub cwd: &'a Path,
    /// The root of the repository around `cwd`.
    pub repository: Option<&'a Path>,
    pub color: bool,
}

impl Printer<'_> {
    pub fn findings(&self, report: &Report, format: Format) -> String {
        match format {
            Format::Human => self.human(report),
            Format::Concise => self.concise(&report.findings),
            Format::Json => self.json(report),
            Format::Github => self.github(report),
            Format::Sarif => self.sarif(report),
        }
    }

    /// Masked, and fit to stand in one line of a terminal or a log.
    fn line(&self, text: &str) -> String {
        escape::line(&self.mask.text(text)).into_owned()
    }

    /// As the user would type it here; not yet masked.
    fn path(&self, source: &Source) -> String {
        let is_built_in = source.root.as_os_str().is_empty();
        if is_built_in {
            tree::to_slash(&source.path)
        } else {
            tree::relative_string(self.cwd, &source.absolute_path())
        }
    }

    /// From the root of the repository, wherever the step runs. One that is nested in the current one counts as a directory.
    fn path_from_root(&self, source: &Source) -> String {
        let nested = self.repository.and_then(|outer| source.root.strip_prefix(outer).ok());
        tree::to_slash(&nested.unwrap_or(Path::new("")).join(&source.path))
    }

    /// `path:line:column`.
    fn location(&self, path: &str, location: &Location) -> String {
        let start = location.source.position(location.span.start);
        format!("{}:{}:{}", self.line(path), start.line, start.column)
    }

    fn paint(&self, style: anstyle::Style, text: &str) -> String {
        if self.color { format!("{style}{text}{style:#}") } else { text.into() }
    }
}

/// Errors, then warnings, then notes, each in the order given.
pub fn worst_first(findings: &[Finding]) -> Vec<&Finding> {
    let mut sorted: Vec<_> = findings.iter().collect();
    sorted.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    sorted
}

fn count_by_rule(rules: impl Iterator<Item = &'static str>) -> Vec<(&'static str, usize)> {
    let mut counts = BTreeMap::new();
    rules.for_each(|rule| *counts.entry(rule).or_default() += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    counts
}
