//! From a settings file and its repository to findings, and from findings to a mended file.

mod fix;

use std::collections::HashSet;
use std::sync::Arc;

pub use fix::{Change, FixError, Fixed, fix};

use crate::finding::{self, Finding};
use crate::json::{Document, TooDeep};
use crate::rules::{self, Check, Context, Findings, Job};
use crate::text::Source;

pub fn lint(job: &Job, source: Arc<Source>) -> Result<Vec<Finding>, TooDeep> {
    Ok(lint_document(job, &Document::parse(source)?))
}

pub fn lint_document(job: &Job, document: &Document) -> Vec<Finding> {
    let context = Context::new(*job, document);
    let mut findings = Vec::new();
    for rule in rules::ALL {
        let out = &mut Findings::new(rule, &mut findings);
        match (&rule.check, &context) {
            (Check::Text(check), _) => check(job, document, out),
            (Check::Settings(check), Some(context)) => check(context, out),
            _ => {}
        }
    }
    drop_general(&mut findings);
    fix::hold_back_until_parsed(document, &mut findings);
    finding::sort(&mut findings);
    findings
}

/// One mistake, one finding.
fn drop_general(findings: &mut Vec<Finding>) {
    if findings.iter().any(|finding| finding.is_general) {
        let precise = findings.iter().filter(|finding| !finding.is_general && finding.rule != "secret");
        let claimed: HashSet<_> = precise.map(|finding| finding.place.pointer.clone()).collect();
        findings.retain(|finding| !finding.is_general || !claimed.contains(&finding.place.pointer));
    }
}
