//! The format for GitHub Actions: annotations, a log that people can read, and the job summary.

use super::human::{fix_flags, one_line};
use super::{line, position, summary};
use crate::escape;
use crate::finding::Severity;
use crate::rules::repository::guard_loosened;
use crate::words::counted;
use crate::workspace::Error;
use crate::workspace::report::{Diagnostic, FileChoice, Report};

/// The runner cuts a message at 4,096 characters.
const MAX_MESSAGE_LENGTH: usize = 4000;
const MAX_CELL_LENGTH: usize = 1000;

/// GitHub refuses a summary over 1 MiB. Each of its four tables gets about a quarter.
const MAX_TABLE_BYTES: usize = 230_000;

/// The runner shows ten annotations of a level, and logs the rest without their place. So a listing follows them.
pub fn render(report: &Report, color: bool) -> String {
    let diagnostics = report.worst_first();
    let mut out: String = report.errors().map(|error| error_annotation(&error)).collect();
    out.extend(diagnostics.iter().map(annotation));
    for diagnostic in &diagnostics {
        out += &one_line(&diagnostic.site().path_from_root(), diagnostic, color);
    }
    if report.files() + report.unchecked_files() == 0
        && diagnostics.is_empty()
        && report.file_choice() == FileChoice::Search
    {
        out + "::notice title=pilot-lint::no settings files found\n"
    } else {
        out + &format!("pilot-lint: {}\n", summary::counts(report))
    }
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let level = if diagnostic.severity() == Severity::Note { "notice" } else { diagnostic.severity().name() };
    let site = diagnostic.site();
    let (start, end) = (site.start(), site.end());
    let columns =
        if start.line == end.line { format!(",col={},endColumn={}", start.column, end.column) } else { "".into() };
    let file = escape_property(&site.path_from_root());

    let mut lines = vec![line(&diagnostic.message())];
    lines.extend(diagnostic.help().map(|help| format!("help: {}", line(&help))));
    lines.extend(diagnostic.fix().map(|fix| format!("fix: {} ({})", line(&fix.title()), fix_flags(fix))));
    for (site, label) in diagnostic.related() {
        lines.push(format!("see {}: {}", position(&site.path_from_root(), site), line(&label)));
    }
    let (rule, message) = (diagnostic.rule(), escape_message(&lines.join("\n")));
    format!(
        "::{level} file={file},line={},endLine={}{columns},title=pilot-lint ({rule})::{message}\n",
        start.line, end.line
    )
}

/// An annotation for something that could not be checked, at its file and line where those are known.
pub fn error_annotation(error: &Error) -> String {
    let location = match error.location() {
        Some((path, start)) => format!("file={},line={},col={},", escape_property(path), start.line, start.column),
        None => String::new(),
    };
    format!("::error {location}title=pilot-lint could not run::{}\n", escape_message(&line(error.message())))
}

fn escape_message(text: &str) -> String {
    escape_data(&text.chars().take(MAX_MESSAGE_LENGTH).collect::<String>())
}

fn escape_property(text: &str) -> String {
    escape::line(&escape_data(text).replace(':', "%3A").replace(',', "%2C")).into_owned()
}

fn escape_data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

/// Markdown, for the file that `GITHUB_STEP_SUMMARY` names.
pub fn job_summary(report: &Report) -> String {
    let diagnostics = report.worst_first();
    let loosened = diagnostics.iter().filter(|diagnostic| diagnostic.rule() == guard_loosened::RULE.id);
    format!(
        "## pilot-lint\n\n{}.\n\n{}{}{}{}",
        summary::counts(report),
        markdown_table("Not checked", ["Reason"], report.errors().map(|error| [error.to_string()])),
        markdown_table("Policy changes", ["Guard that got looser", "Old", "New", "Where"], loosened.map(change_row)),
        markdown_table(
            "Model changes (prices for a million tokens)",
            ["For", "Old", "New", "Price ratio", "Where"],
            diagnostics.iter().filter_map(cost_row)
        ),
        markdown_table("Findings", ["Level", "Where", "Rule", "Finding", "Help"], diagnostics.iter().map(finding_row))
    )
}

fn change_row(diagnostic: &Diagnostic) -> [String; 4] {
    let site = diagnostic.site();
    let [old, new] = diagnostic.old_and_new().unwrap_or_default();
    let subject = if site.pointer().is_empty() { diagnostic.message() } else { site.pointer() };
    [subject.to_string(), old.to_string(), new.to_string(), position(&site.path_from_root(), site)]
}

fn cost_row(diagnostic: &Diagnostic) -> Option<[String; 5]> {
    let site = diagnostic.site();
    let [subject, old, new, ratio] = diagnostic.cost_row()?.map(|cell| cell.to_string());
    Some([subject, old, new, ratio, position(&site.path_from_root(), site)])
}

fn finding_row(diagnostic: &Diagnostic) -> [String; 5] {
    let site = diagnostic.site();
    [
        diagnostic.severity().name().into(),
        position(&site.path_from_root(), site),
        diagnostic.rule().into(),
        diagnostic.message().to_string(),
        diagnostic.help().unwrap_or_default().to_string(),
    ]
}

/// A table with no rows is left out.
fn markdown_table<const N: usize>(
    title: &str,
    heading: [&str; N],
    mut rows: impl Iterator<Item = [String; N]>,
) -> String {
    let mut body = String::new();
    while body.len() <= MAX_TABLE_BYTES
        && let Some(row) = rows.next()
    {
        let cells = row.map(|text| escape::markdown(&text.chars().take(MAX_CELL_LENGTH).collect::<String>()));
        body += &format!("| {} |\n", cells.join(" | "));
    }
    if body.is_empty() {
        return body;
    }
    let rest = match rows.count() {
        0 => String::new(),
        rest => format!("The log has {}.\n\n", counted(rest, "more row")),
    };
    format!("### {title}\n\n| {} |\n|{}\n{body}\n{rest}", heading.join(" | "), "---|".repeat(N))
}
