//! From a settings file and its repository to findings, and from findings to a mended file.

mod compare;
mod examples;
mod fix;
mod side;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub use compare::{compare, compare_configs};
pub use fix::{Change, FixError, Fixed, fix};
pub use side::Side;

use crate::config::{Config, Date};
use crate::finding::{self, Finding, Precision};
use crate::json::{Document, LimitError};
use crate::rules::repository::{link_not_followed, runtime_state_tracked};
use crate::rules::secrets::credential_tracked;
use crate::rules::team::{expired_ignore, unused_ignore};
use crate::rules::{self, Check, Context, Findings, Job, Role};
use crate::text::Source;
use crate::tree::PathKind;
use crate::{parallel, secrets};

const WORTH_A_THREAD: usize = 1 << 19;

pub fn lint(job: &Job, source: Arc<Source>) -> Result<Vec<Finding>, LimitError> {
    let document = parse(job, source)?;
    Side::new(*job, &document.source().path, Some(&document)).findings()
}

/// Meanwhile another core searches a large file for secrets, which needs only its text.
pub fn parse(job: &Job, source: Arc<Source>) -> Result<Document, LimitError> {
    if job.role == Role::Example {
        return Ok(Document::without_values(source));
    }
    if source.bytes().len() >= WORTH_A_THREAD {
        let source = Arc::downgrade(&source);
        parallel::ahead(move || _ = source.upgrade().map(|source| secrets::in_file(&source)));
    }
    Document::parse(source)
}

pub fn lint_document(job: &Job, document: &Document) -> Vec<Finding> {
    run_rules(job, document, Context::new(*job, document).as_ref())
}

fn run_rules(job: &Job, document: &Document, context: Option<&Context>) -> Vec<Finding> {
    let mut findings = Vec::new();
    rules::each(
        #[inline(always)]
        |rule| {
            let out = &mut Findings::new(rule, &mut findings);
            match (&rule.check, context) {
                (Check::Text(check), _) => check(job, document, out),
                (Check::Settings(check), Some(context)) => check(context, out),
                (Check::OnRequest(check), Some(context)) if job.config.level(rule).is_some() => check(context, out),
                _ => {}
            }
        },
    );
    let dir = crate::tree::dir_of(&document.source().path);
    credential_tracked::check(job, dir, &mut Findings::new(&credential_tracked::RULE, &mut findings));
    runtime_state_tracked::check(job, document, &mut Findings::new(&runtime_state_tracked::RULE, &mut findings));
    drop_general(&mut findings);
    job.config.apply_levels_and_ignores(&mut findings, job.options.today);
    fix::hold_back_until_parsed(document, &mut findings);
    finding::sort(&mut findings);
    findings
}

/// A project with no settings to read at `path`: why not, if a link is the cause, and what is wrong beside them.
pub fn lint_absent(job: &Job, path: &Path) -> Vec<Finding> {
    if job.role == Role::Example {
        return Vec::new();
    }
    let mut findings = Vec::new();
    if path.parent().is_some_and(|dir| job.tree.kind(dir) == PathKind::Dir) {
        findings = lint_document(job, &stand_in(job, path));
        findings.retain(|finding| finding.location.source.path != path);
    }
    link_not_followed::check(job, path, &mut Findings::new(&link_not_followed::RULE, &mut findings));
    job.config.apply_levels_and_ignores(&mut findings, job.options.today);
    findings
}

/// Findings in the config itself. An ignore is known to be unused only after all that the config governs is judged.
pub fn lint_config(config: &Config, today: Option<Date>, is_all_checked: bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    expired_ignore::check(config, today, &mut Findings::new(&expired_ignore::RULE, &mut findings));
    if is_all_checked {
        unused_ignore::check(config, today, &mut Findings::new(&unused_ignore::RULE, &mut findings));
    }
    config.apply_levels_and_ignores(&mut findings, today);
    findings
}

/// What the runtime works with when it gets nothing from the file.
fn stand_in(job: &Job, path: &Path) -> Document {
    Document::parse(Source::new(job.tree.root(), path, "{}")).expect("an empty object is not too deep")
}

/// One mistake, one finding.
fn drop_general(findings: &mut Vec<Finding>) {
    if findings.iter().any(|finding| finding.precision == Precision::Precise) {
        let precise = findings.iter().filter(|finding| finding.precision == Precision::Precise);
        let claimed: HashSet<_> = precise.map(|finding| finding.location.pointer.clone()).collect();
        findings
            .retain(|finding| finding.precision != Precision::General || !claimed.contains(&finding.location.pointer));
    }
}
