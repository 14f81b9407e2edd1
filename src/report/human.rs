//! The two formats for a terminal.

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

use super::snippet::{Excerpt, Excerpts};
use super::{count_by_rule, line, paint, position};
use crate::finding::{Safety, Severity};
use crate::masked::Masked;
use crate::table::table;
use crate::words::counted;
use crate::workspace::report::{Diagnostic, DiagnosticFix, Report, Site};

const MAX_SNIPPETS: usize = 100;
const MAX_LABELS: usize = 8;

/// An excerpt is already short, and with this width the renderer does not cut it again.
const WIDTH: usize = 2000;

/// The renderer would count a column from the start of the excerpt, not of the line. So it gets this in place of a
/// path, and the true position is put in afterwards. No escaped text can hold this character.
const POSITION_MARK: &str = "\u{9f}";

pub fn render(report: &Report, color: bool) -> String {
    let is_long = report.diagnostics().len() > MAX_SNIPPETS;
    let mut shown = if is_long { report.worst_first() } else { report.diagnostics().collect() };
    let rest = shown.split_off(shown.len().min(MAX_SNIPPETS));
    let mut excerpts = Excerpts::default();
    let mut out: String = shown.into_iter().map(|diagnostic| with_snippet(diagnostic, &mut excerpts, color)).collect();
    if !rest.is_empty() {
        out += &format!("{} not shown; `--format concise` lists all:\n", counted(rest.len(), "more finding"));
        out += &table(count_by_rule(rest).iter().map(|(rule, count)| [format!("{count:>7}"), rule.to_string()]), None);
    }
    out
}

fn with_snippet<'a>(diagnostic: Diagnostic<'a>, excerpts: &mut Excerpts<'a>, color: bool) -> String {
    let level = match diagnostic.severity() {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(line(&diagnostic.message())).id(diagnostic.rule());
    let footers = footers(diagnostic).into_iter().map(|(name, text)| Level::HELP.with_name(name).message(text));
    let mut sites = vec![diagnostic.site()];
    let mut groups =
        vec![title.element(snippet(diagnostic.site(), AnnotationKind::Primary, excerpts)).elements(footers)];
    for (site, label) in diagnostic.related().take(MAX_LABELS) {
        let title = Level::INFO.with_name("see").secondary_title(line(&label));
        groups.push(title.element(snippet(site, AnnotationKind::Context, excerpts)));
        sites.push(site);
    }

    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    let rendered = renderer.term_width(WIDTH).render(&groups);
    let mut parts = rendered.split(POSITION_MARK);
    let mut out = parts.next().unwrap_or_default().to_string();
    for (part, site) in parts.zip(sites) {
        out += &position(&site.path(), site);
        out += part.trim_start_matches(|c: char| c == ':' || c.is_ascii_digit());
    }
    out + "\n\n"
}

fn snippet<'a>(site: Site<'a>, kind: AnnotationKind, excerpts: &mut Excerpts<'a>) -> Element<'static> {
    let Some(Excerpt { line, text, marked }) = excerpts.at(site) else { return Origin::path(POSITION_MARK).into() };
    Snippet::source(text).path(POSITION_MARK).line_start(line).annotation(kind.span(marked)).into()
}

fn footers(diagnostic: Diagnostic) -> Vec<(&'static str, String)> {
    let mut footers = Vec::new();
    let unlisted = diagnostic.related().len().saturating_sub(MAX_LABELS);
    if unlisted > 0 {
        footers.push(("note", format!("{} not shown", counted(unlisted, "related place"))));
    }
    // Help that only repeats the title of the fix is left out.
    if let Some(help) = diagnostic.help()
        && diagnostic.fix().is_none_or(|fix| fix.title() != help)
    {
        footers.push(("help", line(&help)));
    }
    if let Some(fix) = diagnostic.fix() {
        footers.push(("fix", format!("{} ({})", line(&fix.title()), fix_flags(fix))));
    }
    footers
}

pub fn concise<'a>(diagnostics: impl IntoIterator<Item = Diagnostic<'a>>, color: bool) -> String {
    diagnostics.into_iter().map(|diagnostic| one_line(&diagnostic.site().path(), &diagnostic, color)).collect()
}

pub(super) fn one_line(path: &Masked, diagnostic: &Diagnostic, color: bool) -> String {
    let level_color = match diagnostic.severity() {
        Severity::Error => AnsiColor::BrightRed,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::BrightGreen,
    };
    let label = format!("{}[{}]", diagnostic.severity().name(), diagnostic.rule());
    let label = paint(&label, Style::new().bold().fg_color(Some(level_color.into())), color);
    let fix = diagnostic.fix().map(|fix| format!(" ({})", fix_flags(fix))).unwrap_or_default();
    format!("{}: {label}: {}{fix}\n", position(path, diagnostic.site()), line(&diagnostic.message()))
}

/// The flags that apply a fix.
pub(super) fn fix_flags(fix: DiagnosticFix) -> &'static str {
    if fix.safety() == Safety::Safe { "--fix" } else { "--fix --unsafe-fixes" }
}
