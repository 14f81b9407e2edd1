//! Checks one file: runs its rules, fixes it in memory, and compares it with a base revision.

mod analysis;
mod compare;
mod examples;
mod fix;

use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use analysis::Analysis;
pub use compare::{changes, compare, compare_configs};
pub use examples::settings_examples;
#[cfg(feature = "fuzzing")]
pub use fix::FixError;
pub use fix::{FileChange, fix};

use crate::finding::{self, Finding, Precision};
use crate::json::{Document, LimitError};
use crate::kind::{FileKind, Syntax};
use crate::rules::{self, Check, ConfigContext, Context, Findings, Job, ListedDir};
use crate::text::Source;
use crate::tree;

pub fn lint(job: &Job, source: Arc<Source>) -> Result<Vec<Finding>, LimitError> {
    let document = parse(job, source)?;
    Analysis::new(*job, &document.source().path, Some(&document)).findings()
}

/// Reads a file by the syntax of its kind.
pub fn parse(job: &Job, source: Arc<Source>) -> Result<Document, LimitError> {
    job.kind.parse(source)
}

pub fn lint_document(job: &Job, document: &Document) -> Vec<Finding> {
    run_rules(job, document, Context::new(*job, document).as_ref())
}

/// Checks the config itself.
pub fn lint_config(context: &ConfigContext) -> Vec<Finding> {
    let mut findings = Vec::new();
    Findings::collect(&mut findings, rules::for_kind(FileKind::Config), |rule, out| {
        if let Check::Config(check) = rule.check {
            check(context, out);
        }
    });
    context.config.apply_levels_and_ignores(&mut findings, context.today);
    findings
}

fn run_rules(job: &Job, document: &Document, context: Option<&Context>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let fields = rules::fields::root(job, document);
    // The directory is listed first, which saves each rule a system call for each name that it looks for there.
    let path = tree::dir_of(&document.source().path);
    let dir = (job.kind == FileKind::Settings).then(|| ListedDir { path, names: job.tree.list_unsorted(path) });
    Findings::collect(&mut findings, rules::for_kind(job.kind), |rule, out| match (&rule.check, context) {
        (Check::Text(check), _) => check(job, document, out),
        (Check::Fields(check), _) if let Some(root) = fields => check(job, root, out),
        (Check::Dir(check), _) if let Some(dir) = &dir => check(job, dir, out),
        (Check::Settings(check), Some(context)) => check(context, out),
        (Check::OnRequest(check), Some(context)) if job.config.level(rule).is_some() => check(context, out),
        _ => {}
    });
    drop_general(&mut findings);
    job.config.apply_levels_and_ignores(&mut findings, job.options.today);
    fix::hold_back_until_parsed(document, &mut findings);
    if job.kind.syntax() == Syntax::LenientJson {
        fix::hold_back_near_comments(document, &mut findings);
    }
    finding::sort(&mut findings);
    findings
}

/// One mistake gives one finding, so a precise finding replaces a general one at the same pointer.
fn drop_general(findings: &mut Vec<Finding>) {
    let precise = findings.iter().filter(|finding| finding.precision == Precision::Precise);
    let claimed: FxHashSet<_> = precise.map(|finding| finding.location.pointer.clone()).collect();
    findings.retain(|finding| finding.precision != Precision::General || !claimed.contains(&finding.location.pointer));
}
