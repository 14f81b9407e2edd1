//! For GitHub Actions: annotations, a log that people can read, and the job summary.

use super::human::flags;
use super::{Printer, Report, summary, worst_first};
use crate::escape;
use crate::finding::{Finding, Severity};
use crate::rules::repository::guard_loosened;
use crate::words::counted;

/// The runner cuts a message at 4,096 characters.
const MAX_MESSAGE_LENGTH: usize = 4000;

/// A summary over 1 MiB is refused whole. Each of its two tables gets half.
const MAX_TABLE_BYTES: usize = 480_000;

impl Printer<'_> {
    /// The runner shows ten annotations of a level, and logs the rest without their place. Hence the listing.
    pub fn github(&self, report: &Report) -> String {
        let findings = worst_first(&report.findings);
        let mut out: String = findings.iter().map(|finding| self.annotation(finding)).collect();
        for finding in findings {
            out += &format!("{}\n", self.one_line(&self.path_from_root(&finding.location.source), finding));
        }
        match report.files + report.unread {
            0 if report.findings.is_empty() && !report.is_staged => {
                out + "::notice title=pilot-lint::no settings files found\n"
            }
            _ => out + &format!("pilot-lint: {}\n", summary::total(report)),
        }
    }

    fn annotation(&self, finding: &Finding) -> String {
        let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
        let location = &finding.location;
        let (start, end) = (location.source.position(location.span.start), location.source.position(location.span.end));
        let columns =
            if start.line == end.line { format!(",col={},endColumn={}", start.column, end.column) } else { "".into() };
        let file = data(&self.mask.text(&self.path_from_root(&finding.location.source)))
            .replace(':', "%3A")
            .replace(',', "%2C");

        let mut lines = vec![self.line(&finding.message)];
        lines.extend(finding.help.iter().map(|help| format!("help: {}", self.line(help))));
        lines.extend(finding.fix.iter().map(|fix| format!("fix: {} ({})", self.line(&fix.title), flags(fix))));
        lines.extend(finding.related.iter().map(|label| {
            let location = self.location(&self.path_from_root(&label.location.source), &label.location);
            format!("see {location}: {}", self.line(&label.message))
        }));
        let message: String = lines.join("\n").chars().take(MAX_MESSAGE_LENGTH).collect();
        format!(
            "::{level} file={},line={},endLine={}{columns},title=pilot-lint ({})::{}\n",
            escape::line(&file),
            start.line,
            end.line,
            finding.rule,
            data(&message)
        )
    }

    /// Markdown, for the file that `GITHUB_STEP_SUMMARY` names.
    pub fn job_summary(&self, report: &Report) -> String {
        let findings = worst_first(&report.findings);
        let location =
            |finding: &Finding| self.location(&self.path_from_root(&finding.location.source), &finding.location);
        let changes = findings.iter().filter(|finding| finding.rule == guard_loosened::RULE.id).map(|finding| {
            let (old, new) = finding.change.as_deref().cloned().unwrap_or_default();
            let setting =
                if finding.location.pointer.is_empty() { &finding.message } else { &finding.location.pointer };
            [setting.clone(), old, new, location(finding)]
        });
        let rows = findings.iter().map(|finding| {
            let help = finding.help.clone().unwrap_or_default();
            [finding.severity.name().into(), location(finding), finding.rule.into(), finding.message.clone(), help]
        });
        format!(
            "## pilot-lint\n\n{}.\n\n{}{}",
            summary::total(report),
            self.markdown_table("Policy changes", ["Guard that got looser", "Old", "New", "Where"], changes),
            self.markdown_table("Findings", ["Level", "Where", "Rule", "Finding", "Help"], rows)
        )
    }

    fn markdown_table<const N: usize>(
        &self,
        title: &str,
        heading: [&str; N],
        mut rows: impl Iterator<Item = [String; N]>,
    ) -> String {
        let mut body = String::new();
        for row in rows.by_ref() {
            let cell = |text: String| {
                escape::markdown(&self.mask.text(&text).chars().take(MAX_MESSAGE_LENGTH / 4).collect::<String>())
            };
            body += &format!("| {} |\n", row.map(cell).join(" | "));
            if body.len() > MAX_TABLE_BYTES {
                break;
            }
        }
        let rest = match rows.count() {
            _ if body.is_empty() => return body,
            0 => String::new(),
            rest => format!("The log has {}.\n\n", counted(rest, "more row")),
        };
        format!("### {title}\n\n| {} |\n|{}\n{body}\n{rest}", heading.join(" | "), "---|".repeat(N))
    }
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
