//! The ways in which a file fails to be JSON.

use super::limits::MAX_SYNTAX_ERRORS;
use crate::text::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyntaxErrorKind {
    // The parser continues after these.
    Comment,
    TrailingComma,
    ExtraComma,
    MissingComma,
    OddSpace(char),
    SingleQuotes,
    CurlyQuotes,
    UnquotedKey,
    BadEscape,
    ControlInString,
    /// `True`, `None` and the like.
    ForeignLiteral,
    // The parser stops at these.
    Utf16,
    Blank,
    ConflictMarker,
    BadNumber,
    UnquotedText,
    UnclosedString,
    /// The file ends inside this object or list.
    Unclosed(char),
    TrailingContent,
    TooManyErrors,
    Expected(&'static str),
}

impl SyntaxErrorKind {
    /// What is wrong, and how to fix it. Ignores are bound to the first text, so it must not be reworded.
    pub fn explain(self) -> (String, String) {
        let (cause, help) = match self {
            Self::Comment => ("JSON has no comments", "delete the comment"),
            Self::TrailingComma => ("JSON allows no trailing comma", "remove the comma"),
            Self::ExtraComma => ("there is a comma too many", "remove the comma"),
            Self::MissingComma => ("a comma is missing", "add the comma"),
            Self::SingleQuotes => ("JSON has no single quotes", "use double quotes"),
            Self::CurlyQuotes => ("these are curly quotes", "use straight double quotes"),
            Self::UnquotedKey => ("this key has no quotes", "put the key in double quotes"),
            Self::BadEscape => ("this backslash starts no valid escape", "double each backslash in the string"),
            Self::ControlInString => {
                ("a string holds a raw tab or control character", "write it as an escape, such as `\\t`")
            }
            Self::ForeignLiteral => ("JSON does not know this word", "write `true`, `false` or `null`, in lower case"),
            Self::Utf16 => ("it is saved as UTF-16", "save it as UTF-8, without a byte-order mark"),
            Self::Blank => ("it holds only blanks, which is not JSON", "write `{}`, or delete the file"),
            Self::ConflictMarker => ("it holds a merge conflict marker", "finish the merge, and remove the markers"),
            Self::BadNumber => {
                ("this is not a JSON number", "write a number like 12 or 0.5, or put text in double quotes")
            }
            Self::UnquotedText => ("this text has no quotes", "put it in double quotes"),
            Self::UnclosedString => ("this string is not closed on its line", "add the closing quote"),
            Self::TrailingContent => {
                ("text follows the end of the settings", "remove it, or look for an early closing brace")
            }
            Self::OddSpace(space) => {
                let cause = format!("U+{:04X} is an invisible character that JSON does not allow", u32::from(space));
                return (cause, "use plain spaces".into());
            }
            Self::Unclosed(close) => {
                return ("this bracket is never closed".into(), format!("add the missing `{close}`"));
            }
            Self::TooManyErrors => {
                let cause = format!("it has more than {MAX_SYNTAX_ERRORS} syntax errors");
                return (
                    cause,
                    "only the first is shown, and nothing else was checked; rewrite the file as JSON".into(),
                );
            }
            Self::Expected(what) => {
                return (format!("JSON needs {what} here"), "correct the text at this place".into());
            }
        };
        (cause.into(), help.into())
    }
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub kind: SyntaxErrorKind,
    pub span: Span,
    /// The edit that turns the text into the JSON that the parser assumed.
    pub repair: Option<Edit>,
}
