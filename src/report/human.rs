//! The two formats for a terminal.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::snippet::{Window, Windows};
use super::{Printer, Report, count_by_rule, worst_first};
use crate::finding::{Finding, Fix, Location, Safety, Severity};
use crate::table::table;
use crate::words::counted;

pub(super) const MAX_SNIPPETS: usize = 100;
const MAX_LABELS: usize = 8;

/// Wide enough that no window is trimmed a second time.
const WIDTH: usize = 2000;

/// The renderer would count a column from the start of the window. It is given this for a path, which no escaped text
/// can hold, and the true location is put in afterwards.
const LOCATION: &str = "\u{9f}";

impl Printer<'_> {
    pub fn human(&self, Report { findings, only_counted, .. }: &Report) -> String {
        let mut shown = if findings.len() > MAX_SNIPPETS { worst_first(findings) } else { findings.iter().collect() };
        let rest = shown.split_off(shown.len().min(MAX_SNIPPETS));
        let mut windows = Windows::new(self.mask);
        let mut out: String = shown.into_iter().map(|finding| self.diagnostic(finding, &mut windows)).collect();
        if !rest.is_empty() {
            out += &format!(
                "{} not shown; `--format concise` lists all:\n",
                counted(rest.len() + only_counted.len(), "more finding")
            );
            let rules = rest.iter().map(|finding| finding.rule).chain(only_counted.iter().map(|tally| tally.rule));
            out += &table(count_by_rule(rules).iter().map(|(rule, count)| [format!("{count:>7}"), rule.to_string()]));
        }
        out
    }

    fn diagnostic<'a>(&self, finding: &'a Finding, windows: &mut Windows<'a>) -> String {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let labels = &finding.related[..finding.related.len().min(MAX_LABELS)];
        let title = level.primary_title(self.line(&finding.message)).id(finding.rule);
        let footer = |(name, text): (&'static str, String)| Level::HELP.with_name(name).message(self.line(&text));
        let primary = title.element(excerpt(&finding.location, AnnotationKind::Primary, windows));
        let mut groups = vec![primary.elements(footers(finding).map(footer))];
        groups.extend(labels.iter().map(|label| {
            let title = Level::INFO.with_name("see").secondary_title(self.line(&label.message));
            title.element(excerpt(&label.location, AnnotationKind::Context, windows))
        }));

        let renderer = if self.color { Renderer::styled() } else { Renderer::plain() };
        let rendered = renderer.term_width(WIDTH).render(&groups);
        let mut parts = rendered.split(LOCATION);
        let mut out = parts.next().unwrap_or_default().to_string();
        for (part, location) in
            parts.zip([&finding.location].into_iter().chain(labels.iter().map(|label| &label.location)))
        {
            out += &self.location(&self.path(&location.source), location);
            out += part.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit());
        }
        out + "\n\n"
    }

    pub fn concise<'a>(&self, findings: impl IntoIterator<Item = &'a Finding>) -> String {
        findings
            .into_iter()
            .map(|finding| self.one_line(&self.path(&finding.location.source), finding) + "\n")
            .collect()
    }

    pub(super) fn one_line(&self, path: &str, finding: &Finding) -> String {
        let color = match finding.severity {
            Severity::Error => AnsiColor::BrightRed,
            Severity::Warning => AnsiColor::Yellow,
            Severity::Note => AnsiColor::BrightGreen,
        };
        let label = format!("{}[{}]", finding.severity.name(), finding.rule);
        let label = self.paint(Style::new().bold().fg_color(Some(color.into())), &label);
        let fix = finding.fix.as_ref().map(|fix| format!(" ({})", flags(fix))).unwrap_or_default();
        format!("{}: {label}: {}{fix}", self.location(path, &finding.location), self.line(&finding.message))
    }
}

fn excerpt<'a>(location: &'a Location, kind: AnnotationKind, windows: &mut Windows<'a>) -> Element<'static> {
    let Some(Window { line, text, marked }) = windows.at(location) else { return Origin::path(LOCATION).into() };
    Snippet::source(text).path(LOCATION).line_start(line).annotation(kind.span(marked)).into()
}

fn footers(finding: &Finding) -> impl Iterator<Item = (&'static str, String)> {
    let unlisted = Some(finding.related.len().saturating_sub(MAX_LABELS)).filter(|&count| count > 0);
    // Help that only repeats the title of the fix is said once.
    let help = finding.help.clone().filter(|help| finding.fix.as_ref().is_none_or(|fix| fix.title != *help));
    let footers = [
        unlisted.map(|count| ("note", format!("{} not shown", counted(count, "related place")))),
        help.map(|help| ("help", help)),
        finding.fix.as_ref().map(|fix| ("fix", format!("{} ({})", fix.title, flags(fix)))),
    ];
    footers.into_iter().flatten()
}

/// What to run to get a fix.
pub(super) fn flags(fix: &Fix) -> &'static str {
    if fix.safety == Safety::Safe { "--fix" } else { "--fix --unsafe-fixes" }
}
