//! The two formats for a terminal.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::snippet::Windows;
use super::{Printer, count_by_rule, table, worst_first};
use crate::finding::{Finding, Fix, Place, Safety, Severity};
use crate::words::counted;

const MOST_SNIPPETS: usize = 100;
const MOST_LABELS: usize = 8;

/// Wide enough that no window is trimmed a second time.
const WIDTH: usize = 2000;

impl Printer<'_> {
    pub fn human(&self, findings: &[Finding]) -> String {
        let mut shown = if findings.len() > MOST_SNIPPETS { worst_first(findings) } else { findings.iter().collect() };
        let rest = shown.split_off(shown.len().min(MOST_SNIPPETS));
        let mut windows = Windows::new(self.mask);
        let mut out: String = shown.into_iter().map(|finding| self.diagnostic(finding, &mut windows)).collect();
        if !rest.is_empty() {
            out += &format!("{} not shown; `--format concise` lists all:\n", counted(rest.len(), "more finding"));
            out += &table(count_by_rule(rest).iter().map(|(rule, count)| [format!("{count:>7}"), rule.to_string()]));
        }
        out
    }

    fn diagnostic<'a>(&self, finding: &'a Finding, windows: &mut Windows<'a>) -> String {
        let level = match finding.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let mut elements = self.excerpt(&finding.place, None, windows);
        for label in finding.related.iter().take(MOST_LABELS) {
            elements.extend(self.excerpt(&label.place, Some(&label.message), windows));
        }
        let unlisted = finding.related.len().saturating_sub(MOST_LABELS);
        let mut footer = |name: &'static str, text: &str| {
            elements.push(Level::HELP.with_name(name).message(self.line(text)).into());
        };
        if unlisted > 0 {
            footer("note", &format!("and {}", counted(unlisted, "more place")));
        }
        // Help that only repeats the title of the fix is said once.
        let title = finding.fix.as_ref().map(|fix| &fix.title);
        finding.help.iter().filter(|help| Some(*help) != title).for_each(|help| footer("help", help));
        finding.fix.iter().for_each(|fix| footer("fix", &format!("{} ({})", fix.title, flags(fix))));

        let group = level.primary_title(self.line(&finding.message)).id(finding.rule).elements(elements);
        let renderer = if self.color { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(WIDTH).render(&[group]) + "\n\n"
    }

    /// The position is given apart from the snippet, which knows only its window.
    fn excerpt<'a>(&self, place: &'a Place, label: Option<&str>, windows: &mut Windows<'a>) -> Vec<Element<'static>> {
        let start = place.source.position(place.span.start);
        let origin = Origin::path(self.line(&self.path(&place.source))).line(start.line).char_column(start.column);
        let kind = if label.is_some() { AnnotationKind::Context } else { AnnotationKind::Primary };
        let snippet = windows.at(place).map(|window| {
            let annotation = kind.span(window.marked).label(label.map(|label| self.line(label)));
            Snippet::source(window.text).line_start(window.line).annotation(annotation).into()
        });
        std::iter::once(origin.into()).chain(snippet).collect()
    }

    pub fn concise<'a>(&self, findings: impl IntoIterator<Item = &'a Finding>) -> String {
        findings.into_iter().map(|finding| self.one_line(&self.path(&finding.place.source), finding) + "\n").collect()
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
        format!("{}: {label}: {}{fix}", self.location(path, &finding.place), self.line(&finding.message))
    }
}

/// What to run to get a fix.
pub(super) fn flags(fix: &Fix) -> &'static str {
    if fix.safety == Safety::Safe { "--fix" } else { "--fix --unsafe-fixes" }
}
