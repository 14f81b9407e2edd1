//! The place of a secret in some text. A `Source` keeps these, and the module `secrets` finds them.

use super::Span;

/// How sure it is that some text is a credential. Every level is masked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// A dummy value, or an example from a manual.
    Placeholder,
    /// It may be a credential, but that is too uncertain to report.
    Possible,
    Likely,
    Certain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Secret {
    pub span: Span,
    /// Its name in a message, such as "a GitHub token".
    pub what: &'static str,
    pub confidence: Confidence,
}

impl Secret {
    pub fn new(span: impl Into<Span>, what: &'static str, confidence: Confidence) -> Self {
        Self { span: span.into(), what, confidence }
    }
}

/// What the search for credentials found in a text.
#[derive(Debug)]
pub struct SecretSearch {
    pub credentials: Vec<Secret>,
    /// The parts that were read closely. No other part holds a secret, or text that looks random.
    pub candidates: Vec<Span>,
}
