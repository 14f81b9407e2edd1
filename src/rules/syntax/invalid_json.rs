use crate::json::{SyntaxError, SyntaxErrorKind};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "invalid-json",
    severity: Severity::Error,
    summary: "the file is not strict JSON, so pi runs without it",
    why: "pi reads the file with `JSON.parse`. After one comment or stray comma it prints a warning and starts with none \
          of the settings, and pi-stack falls back to its defaults, in which the budget policy is off.",
    evidence: "pi: SettingsManager",
    bad: r#"{"theme": "dark",}"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    check: Check::Text(check),
};

fn check(_: &Job, document: &Document, out: &mut Findings) {
    let source = document.source();
    for SyntaxError { kind, span, repair } in document.errors() {
        let (cause, help) = kind.explain();
        let fix = repair.clone().map(|edit| Fix::new(safety(*kind), help.as_str(), [Patch::Bytes(edit)]));
        // The kind of fault stands for its text, which may be a comment with a secret in it.
        out.at_location(
            Location::in_text(source, *span),
            quoted(&cause),
            format!("pi ignores this whole file: {cause}"),
        )
        .help(help)
        .fix(fix);
    }
}

/// Punctuation has one reading. Deleting a comment loses it, and the rest are guesses at another language.
fn safety(fault: SyntaxErrorKind) -> Safety {
    Safety::safe_if(matches!(
        fault,
        SyntaxErrorKind::TrailingComma
            | SyntaxErrorKind::ExtraComma
            | SyntaxErrorKind::MissingComma
            | SyntaxErrorKind::OddSpace(_)
    ))
}
