use crate::json::{Fault, SyntaxError};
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
    for SyntaxError { fault, span, repair } in document.errors() {
        let (cause, help) = explain(*fault);
        let fix = repair.clone().map(|edit| Fix::new(safety(*fault), help.as_str(), [Patch::Bytes(edit)]));
        // The kind of fault stands for its text, which may be a comment with a secret in it.
        out.at_place(Place::in_text(source, *span), quoted(&cause), format!("pi ignores this whole file: {cause}"))
            .help(help)
            .fix(fix);
    }
}

/// Punctuation has one reading. Deleting a comment loses it, and the rest are guesses at another language.
fn safety(fault: Fault) -> Safety {
    Safety::safe_if(matches!(
        fault,
        Fault::TrailingComma | Fault::ExtraComma | Fault::MissingComma | Fault::OddSpace(_)
    ))
}

/// The cause, and the cure.
pub fn explain(fault: Fault) -> (String, String) {
    let (cause, help) = match fault {
        Fault::Comment => ("JSON has no comments", "delete the comment"),
        Fault::TrailingComma => ("JSON allows no trailing comma", "remove the comma"),
        Fault::ExtraComma => ("there is a comma too many", "remove the comma"),
        Fault::MissingComma => ("a comma is missing", "add the comma"),
        Fault::SingleQuotes => ("JSON has no single quotes", "use double quotes"),
        Fault::CurlyQuotes => ("these are curly quotes", "use straight double quotes"),
        Fault::UnquotedKey => ("this key has no quotes", "put the key in double quotes"),
        Fault::BadEscape => ("this backslash starts no valid escape", "double each backslash in the string"),
        Fault::ControlInString => {
            ("a string holds a raw tab or control character", "write it as an escape, such as `\\t`")
        }
        Fault::ForeignLiteral => ("JSON does not know this word", "write `true`, `false` or `null`, in lower case"),
        Fault::Utf16 => ("it is saved as UTF-16", "save it as UTF-8, without a byte-order mark"),
        Fault::Blank => ("it holds only blanks, which is not JSON", "write `{}`, or delete the file"),
        Fault::ConflictMarker => ("it holds a merge conflict marker", "finish the merge, and remove the markers"),
        Fault::BadNumber => {
            ("this is not a JSON number", "write a number like 12 or 0.5, or put text in double quotes")
        }
        Fault::UnquotedText => ("this text has no quotes", "put it in double quotes"),
        Fault::UnclosedString => ("this string is not closed on its line", "add the closing quote"),
        Fault::TrailingContent => {
            ("text follows the end of the settings", "remove it, or look for an early closing brace")
        }
        Fault::OddSpace(space) => {
            let cause = format!("U+{:04X} is an invisible character that JSON does not allow", u32::from(space));
            return (cause, "use plain spaces".into());
        }
        Fault::Unclosed(close) => return ("this bracket is never closed".into(), format!("add the missing `{close}`")),
        Fault::Expected(what) => return (format!("JSON needs {what} here"), "correct the text at this place".into()),
    };
    (cause.into(), help.into())
}
