//! The ways in which a file fails to be JSON.

use crate::text::{Edit, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    // The reader goes on past these.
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
    // It stops at these.
    Utf16,
    Blank,
    ConflictMarker,
    BadNumber,
    UnquotedText,
    UnclosedString,
    /// The file ends inside this object or list.
    Unclosed(char),
    TrailingContent,
    Expected(&'static str),
}

#[derive(Clone, Debug)]
pub struct SyntaxError {
    pub fault: Fault,
    pub span: Span,
    /// The edit that gives the text which the reader took this to mean.
    pub repair: Option<Edit>,
}
