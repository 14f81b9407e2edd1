//! The last words of a run: what was mended, what is left, and what to run next.

use super::{Printer, Report, count_by_rule};
use crate::finding::{Finding, Safety, Severity};
use crate::json::{NewValue, Patch};
use crate::words::{all_of, counted};

const MAX_FIXES_LISTED: usize = 20;

/// "2 errors and 1 note in 3 files".
pub(super) fn total(report: &Report) -> String {
    let level = |severity: Severity| {
        let count = report.tallies().filter(|finding| finding.severity == severity).count();
        (count > 0).then(|| counted(count, severity.name()))
    };
    let levels = all_of([Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(level));
    let found = if levels.is_empty() { "no findings" } else { &levels };
    let left = match (report.fixed.is_empty(), report.is_preview) {
        (true, _) => "",
        (false, false) => " left",
        (false, true) => " would be left",
    };
    let linted = format!("{found}{left} in {}", counted(report.files, "file"));
    match (report.files, report.unread) {
        (0, 0) if !levels.is_empty() => levels,
        (0, 0) if report.is_staged => "no settings file is staged".into(),
        (0, 0) => "no settings files found; a search looks for .pi/settings.json".into(),
        (_, 0) => linted,
        (0, unread) => format!("{} could not be checked", counted(unread, "file")),
        (_, unread) => format!("{linted}; {unread} more could not be checked"),
    }
}

impl Printer<'_> {
    /// Lines for stderr.
    pub fn summary(&self, report: &Report) -> Vec<String> {
        let mut lines = self.mended(report);
        let fixable = |safety: Safety| report.tallies().filter(|finding| finding.fix == Some(safety)).count();
        let offer = match (fixable(Safety::Safe), fixable(Safety::Unsafe)) {
            (0, 0) => String::new(),
            (safe, 0) => format!("; `--fix` mends {safe}"),
            (0, unsafe_count) => format!("; `--fix --unsafe-fixes` mends {unsafe_count}"),
            (safe, unsafe_count) => format!("; `--fix` mends {safe}, and with `--unsafe-fixes` {unsafe_count} more"),
        };
        lines.push(format!("pilot-lint: {}{offer}", total(report)));
        lines
    }

    fn mended(&self, report: &Report) -> Vec<String> {
        let (verb, is) = if report.is_preview { ("would fix", "would be") } else { ("fixed", "is now") };
        let (listed, rest) = report.fixed.split_at(report.fixed.len().min(MAX_FIXES_LISTED));
        let fix = |finding: &Finding| {
            let title = self.line(finding.fix.as_ref().map_or("", |fix| &fix.title));
            format!("{verb} {}: {title} [{}]", self.line(&self.path(&finding.location.source)), finding.rule)
        };
        let mut lines: Vec<_> = listed.iter().map(fix).collect();
        lines.extend(
            count_by_rule(rest.iter().map(|finding| finding.rule))
                .iter()
                .map(|(rule, count)| format!("{verb} {count} more [{rule}]")),
        );

        for change in report.changes.iter().filter(|change| change.makes_file_parse) {
            let path = self.line(&self.path(&change.after));
            lines.push(format!("note: {path} was ignored whole and {is} read, so all its settings take effect"));
        }
        if report.fixed.iter().any(moves_a_setting) {
            lines.push(format!("note: what was moved or renamed {is} read in its new place, and takes effect"));
        }
        lines
    }
}

fn moves_a_setting(finding: &Finding) -> bool {
    fn copies(new: &NewValue) -> bool {
        match new {
            NewValue::Copy(_) => true,
            NewValue::Object(members) => members.iter().any(|(_, member)| copies(member)),
            NewValue::Raw(_) | NewValue::List(_) => false,
        }
    }
    let moves = |patch: &Patch| match patch {
        Patch::Rename(..) => true,
        Patch::Append(_, _, new) | Patch::Replace(_, new) => copies(new),
        Patch::Remove(_) | Patch::Bytes(_) => false,
    };
    // What draws only a note was being read already.
    finding.severity > Severity::Note && finding.fix.iter().flat_map(|fix| &fix.patches).any(moves)
}
