//! The last lines of a run: what was fixed, what is left, and what to run next.

use super::{count_by_rule, line};
use crate::finding::{Safety, Severity};
use crate::words::{all_of, counted};
use crate::workspace::report::{Diagnostic, FileChoice, Report};

const MAX_FIXES_LISTED: usize = 20;
const MAX_VERSIONS_LISTED: usize = 3;

/// The closing line, such as "pilot-lint: 2 errors in 1 file; 1 can be fixed with `--fix`".
pub fn total(report: &Report) -> String {
    let fixable = |safety| report.diagnostics().filter_map(|it| it.fix()).filter(|fix| fix.safety() == safety).count();
    let offer = match (fixable(Safety::Safe), fixable(Safety::Unsafe)) {
        (0, 0) => String::new(),
        (safe, 0) => format!("; {safe} can be fixed with `--fix`"),
        (0, others) => format!("; {others} can be fixed with `--fix --unsafe-fixes`"),
        (safe, others) => format!("; {safe} can be fixed with `--fix`, and {others} more with `--unsafe-fixes`"),
    };
    format!("pilot-lint: {}{offer}", counts(report))
}

/// Names the versions of pi that the results depend on, unless that is simply the newest.
pub fn assumed_versions(report: &Report) -> Vec<String> {
    let shown = report.assumed_pi().take(MAX_VERSIONS_LISTED);
    let mut lines: Vec<_> = shown.map(|version| format!("note: checked for pi {}", line(&version))).collect();
    if report.assumed_pi().len() > MAX_VERSIONS_LISTED {
        lines.push("note: more projects name their own pi; `--verbose` gives the version for each file".into());
    }
    lines
}

/// Says how much was found, as in "2 errors and 1 note in 3 files".
pub(super) fn counts(report: &Report) -> String {
    let level = |severity: Severity| {
        let count = report.diagnostics().filter(|diagnostic| diagnostic.severity() == severity).count();
        (count > 0).then(|| counted(count, severity.name()))
    };
    let levels = all_of([Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(level));
    let found = if levels.is_empty() { "no findings" } else { &levels };
    let left = match report.fixed().len() {
        0 => "",
        _ if report.is_preview() => " would be left",
        _ => " left",
    };
    let approved = match report.approved() {
        0 => String::new(),
        count => format!(" ({count} approved)"),
    };
    let checked = format!("{found}{approved}{left} in {}", counted(report.files(), "file"));
    match (report.files(), report.unchecked_files()) {
        (0, 0) if !levels.is_empty() => levels + &approved,
        (0, 0) => match report.file_choice() {
            FileChoice::Search => "no settings files found; a search looks in .pi/ and in agent directories".into(),
            FileChoice::Staged => "no settings file is staged".into(),
            FileChoice::Edited => "none of pi's files is affected".into(),
        },
        (_, 0) => checked,
        (0, unchecked) => format!("{} could not be checked", counted(unchecked, "file")),
        (_, unchecked) => format!("{checked}; {unchecked} more could not be checked"),
    }
}

/// Lists the fixes that were applied, and says what takes effect because of them.
pub fn fix_log(report: &Report) -> Vec<String> {
    let (verb, is) = if report.is_preview() { ("would fix", "would be") } else { ("fixed", "is now") };
    let mut lines = Vec::new();
    for fixed in report.fixed().take(MAX_FIXES_LISTED) {
        let title = fixed.fix().map(|fix| line(&fix.title())).unwrap_or_default();
        lines.push(format!("{verb} {}: {title} [{}]", line(&fixed.site().path()), fixed.rule()));
    }
    for (rule, count) in count_by_rule(report.fixed().skip(MAX_FIXES_LISTED)) {
        lines.push(format!("{verb} {count} more [{rule}]"));
    }
    for change in report.changes().filter(|change| change.makes_file_parse()) {
        let path = line(&change.path());
        lines.push(format!("note: {path} was ignored and {is} read, so all its settings take effect"));
    }
    if report.fixed().any(activates_a_setting) {
        lines.push(format!("note: what was moved or renamed {is} read in its new place, and takes effect"));
    }
    lines
}

/// A setting that got only a note was already being read.
fn activates_a_setting(fixed: Diagnostic) -> bool {
    fixed.severity() > Severity::Note && fixed.fix().is_some_and(|fix| fix.moves_a_value())
}
