//! `--allow-loosened`: someone outside the change says that what it loosens is intended.

use crate::finding::{Finding, Severity};
use crate::rules::repository::guard_loosened;
use crate::rules::{self, Check};

const APPROVED: &str = "approved: ";

/// Turns the findings of the rules that compare two revisions into notes, which never fail a run.
/// Returns how many there were.
pub fn approve(findings: &mut [Finding]) -> usize {
    let mut approved = 0;
    for finding in findings.iter_mut().filter(|finding| needs_approval(finding)) {
        finding.severity = Severity::Note;
        finding.help = finding.help.take().and_then(without_advice);
        finding.message.insert_str(0, APPROVED);
        if let Some(short) = &mut finding.short_message {
            short.to_mut().insert_str(0, APPROVED);
        }
        approved += 1;
    }
    approved
}

/// The help no longer has to say how to approve the change.
fn without_advice(help: String) -> Option<String> {
    match help.strip_suffix(guard_loosened::HELP) {
        Some("") => None,
        Some(detail) => Some(detail.trim_end_matches([';', ' ']).into()),
        None => Some(help),
    }
}

fn needs_approval(finding: &Finding) -> bool {
    let compares_revisions = || rules::find(finding.rule).is_some_and(|rule| matches!(rule.check, Check::Change(_)));
    finding.severity > Severity::Note && compares_revisions()
}
