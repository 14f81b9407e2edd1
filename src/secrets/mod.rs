//! Recognises secrets in any text: a settings file, one that does not parse, or a message.
//!
//! One pass looks for short anchors, and only the text around an anchor is examined.

mod anchors;
mod mask;
mod names;
mod tokens;
mod values;

use anchors::Anchor;
pub use mask::Mask;

use crate::text::{Source, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// Masked, since that costs nothing, but not reported.
    Doubtful,
    Likely,
    Certain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Secret {
    pub span: Span,
    /// "a GitHub token".
    pub what: &'static str,
    pub confidence: Confidence,
}

impl Secret {
    fn new(span: impl Into<Span>, what: &'static str, confidence: Confidence) -> Self {
        Self { span: span.into(), what, confidence }
    }
}

/// Most files have none, and those are searched once for the rule and the report together.
pub fn in_file(source: &Source) -> Vec<Secret> {
    let mut found = None;
    let has_any = source.has_secrets(|| !found.insert(find(source.bytes())).is_empty());
    found.or_else(|| has_any.then(|| find(source.bytes()))).unwrap_or_default()
}

/// In order, and no two overlap.
pub fn find(text: &[u8]) -> Vec<Secret> {
    let mut found = scan(text, true);
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.span.start < earlier.span.end;
        if overlaps {
            let span = Span::new(earlier.span.start, earlier.span.end.max(later.span.end));
            *earlier = Secret { span, ..if later.confidence > earlier.confidence { *later } else { *earlier } };
        }
        overlaps
    });
    found
}

fn scan(text: &[u8], decodes: bool) -> Vec<Secret> {
    let mut found = Vec::new();
    // How far each kind of reader has got. None reads a byte twice, so that time stays linear.
    let mut done = [0; 4];
    let mut names = names::Reader::default();
    anchors::each(text, |anchor, at| {
        let (done, rest) = (&mut done[anchor as usize], &text[at..]);
        *done = match (anchor, rest) {
            _ if at + 3 <= *done => return,
            (Anchor::Token, _) => tokens::read(text, at, &mut found),
            (Anchor::Name, _) if names::starts_with_anchor(rest) => names.read(text, at + 1, &mut found),
            (Anchor::Login, [b':', b'/', b'/', ..]) => values::read_login(text, at + 3, &mut found),
            (Anchor::Login, [b'g', b'i', b't', b':', ..]) => values::read_login(text, at + 4, &mut found),
            (Anchor::Login, _) => {
                match rest.strip_prefix(b" -u ").or(rest.strip_prefix(b"--user ")).or(rest.strip_prefix(b"--user=")) {
                    Some(login) => values::read_user_argument(text, text.len() - login.len(), &mut found),
                    None => return,
                }
            }
            (Anchor::Escape, _) if decodes && (rest.starts_with(br"\u00") || rest.starts_with(br":\/")) => {
                read_escaped(text, at, &mut found)
            }
            _ => return,
        };
    });
    found
}

/// Some programs write `/` or `=` as an escape. A string that hides a secret in that way counts as one, whole.
fn read_escaped(text: &[u8], at: usize, found: &mut Vec<Secret>) -> usize {
    let start = memchr::memrchr2(b'"', b'\n', &text[..at]).map_or(0, |quote| quote + 1);
    let end = memchr::memchr2(b'"', b'\n', &text[at..]).map_or(text.len(), |length| at + length);
    let written = &text[start..end];
    let inside = unescaped(written).map(|decoded| scan(decoded.as_bytes(), false)).unwrap_or_default();
    let worst = inside.into_iter().max_by_key(|secret| secret.confidence);
    found.extend(worst.map(|secret| Secret { span: Span::new(start, end), ..secret }));
    end
}

/// The text that part of a JSON string stands for.
fn unescaped(written: &[u8]) -> Option<String> {
    serde_json::from_slice(&[b"\"", written.strip_suffix(b"\\").unwrap_or(written), b"\""].concat()).ok()
}

/// Where the run of bytes that starts at `start` ends.
fn run_end(text: &[u8], start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    start + text[start..].iter().take_while(|&&byte| belongs(byte)).count()
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

#[cfg(test)]
mod tests;
