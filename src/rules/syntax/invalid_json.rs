use super::startup;
use crate::json::{SyntaxError, SyntaxErrorKind};
use crate::rules::prelude::*;
use crate::text::Span;

pub const RULE: Rule = Rule {
    id: "invalid-json",
    severity: Severity::Error,
    summary: "the file is not strict JSON, so pi runs without it",
    why: "One comment or extra comma is enough. pi prints a warning and starts with none of the settings in the \
          file. pi-stack uses its defaults, in which the budget policy is off. `mcp.json` must be strict JSON too. \
          In `models.json`, pi accepts `//` comments and trailing commas, but no `/* */`.",
    evidence: "pi: SettingsManager",
    bad: r#"{"theme": "dark",}"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown, FileKind::Models, FileKind::Mcp],
    check: Check::Text(check),
};

fn check(job: &Job, document: &Document, out: &mut Findings) {
    if !job.is_read_by_pi() {
        return;
    }
    let source = document.source();
    // pi takes an empty file for `{}` only if it holds settings.
    if source.bytes().is_empty() && !job.kind.holds_settings() {
        out.at_location(
            Location::in_text(source, Span::default()),
            quoted(""),
            "pi ignores this whole file: it is empty",
        )
        .help(help_for_blank(job));
    }
    if document.errors().is_empty() {
        return;
    }
    let file_safety = document.root().map_or(Safety::Unsafe, |root| startup::safety_of_repair(root, job));
    for SyntaxError { kind, span, repair } in document.errors() {
        let (cause, help) = match kind {
            SyntaxErrorKind::Comment if job.kind == FileKind::Models => {
                ("only `//` comments are valid here".into(), "delete the comment".into())
            }
            SyntaxErrorKind::Blank => (kind.explain().0, help_for_blank(job).into()),
            _ => kind.explain(),
        };
        let safety = if has_one_repair(*kind) { file_safety } else { Safety::Unsafe };
        let fix = repair.clone().map(|edit| Fix::new(safety, help.as_str(), [Patch::Bytes(edit)]));
        let message = match kind {
            SyntaxErrorKind::OddSpace(space) => {
                format!("pi ignores this whole file: JSON does not allow the invisible U+{:04X}", u32::from(*space))
            }
            _ => format!("pi ignores this whole file: {cause}"),
        };
        // The finding's value is the cause and not the text itself, which may be a comment with a secret in it.
        out.at_location(Location::in_text(source, *span), quoted(&cause), message).help(help).fix(fix);
    }
}

fn help_for_blank(job: &Job) -> &'static str {
    match job.kind {
        FileKind::Models => r#"write `{"providers": {}}`, or delete the file"#,
        _ => "write `{}`, or delete the file",
    }
}

/// Only commas and spaces have one clear repair. Deleting a comment loses it, and the other repairs are guesses.
fn has_one_repair(kind: SyntaxErrorKind) -> bool {
    matches!(
        kind,
        SyntaxErrorKind::TrailingComma
            | SyntaxErrorKind::ExtraComma
            | SyntaxErrorKind::MissingComma
            | SyntaxErrorKind::OddSpace(_)
    )
}
