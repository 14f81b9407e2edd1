//! Credentials that are known by their own form, wherever they stand.

use memchr::memmem;

use super::{Confidence, Secret, data, lex, random, urls, values};
use crate::text::Span;

/// No shape allows a shorter body.
pub const MIN_BODY_LENGTH: usize = 16;

/// A kind of token that starts with a fixed prefix. The rest of the token is its body.
pub struct Shape {
    pub prefix: &'static str,
    pub what: &'static str,
    /// The limits on the length of the body.
    pub min: usize,
    pub max: Option<usize>,
    /// The characters that the body may hold besides letters, digits, `_` and `-`.
    pub also: &'static str,
    /// The least number of parts into which dots divide the body.
    pub parts: usize,
}

pub struct ShapeReader<'a> {
    text: &'a [u8],
    /// A prefix before this offset is inside a body that was already read.
    token_end: usize,
    /// The same for the login part of a URL.
    login_end: usize,
}

impl<'a> ShapeReader<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, token_end: 0, login_end: 0 }
    }

    /// Reads the credentials that start in `word` or directly after it.
    pub fn read(&mut self, word: Span, found: &mut Vec<Secret>) {
        let (name, after) = (&self.text[word.range()], &self.text[word.end..]);
        // A token is long, so it fits in a short word only if punctuation joins that word to the next.
        let may_go_on = matches!(after, [b'.' | b'|' | b'/' | b'+' | b'=', ..]);
        let last_start = if may_go_on { word.end } else { word.end.saturating_sub(MIN_BODY_LENGTH) };
        let mut start = word.start;
        while start < last_start {
            found.extend(self.prefixed_token(start));
            start = lex::skip(&self.text[..last_start], start, |byte| !matches!(byte, b'-' | b'_')) + 1;
        }
        match (name, after) {
            (_, [b':', b'/', b'/', ..]) => urls::read_login(self.text, word.end + 3, found),
            (b"git", [b':', ..]) if word.start >= self.login_end => {
                self.login_end = lex::skip(self.text, word.end, |byte| byte > b' ' && byte != b'"');
                urls::read_login(self.text, word.end + 1, found);
            }
            (b"KEY-----", _) => found.extend(self.private_key(word)),
            (b"BLOCK-----", _) if self.text[..word.start].ends_with(b"PRIVATE KEY ") => {
                found.extend(self.private_key(word));
            }
            (_, [b'.' | b':', ..]) => found.extend(self.two_part_token(word)),
            _ => {}
        }
    }

    fn prefixed_token(&mut self, start: usize) -> Option<Secret> {
        let shape = data::shape_by_prefix(&self.text[start..])?;
        let body_start = start + shape.prefix.len();
        if body_start < self.token_end {
            return None;
        }
        let belongs = |byte| lex::is_word_byte(byte) || shape.also.as_bytes().contains(&byte);
        let reach = shape.max.map_or(self.text.len(), |max| self.text.len().min(body_start + max + 1));
        let end = lex::skip(&self.text[..reach], body_start, belongs);
        let body = &self.text[body_start..end];
        if body.len() < shape.min || shape.max.is_some_and(|max| body.len() > max) {
            return None;
        }
        self.token_end = end;
        if body.split(|&byte| byte == b'.').count() < shape.parts || !is_random_body(body, shape.min) {
            return None;
        }
        // In a package source, a branch follows the `@`.
        let confidence = if self.text[..start].ends_with(b"@") { Confidence::Possible } else { Confidence::Certain };
        Some(Secret::new(start..end, shape.what, values::unless_placeholder(body, confidence)))
    }

    /// Some tokens have no prefix, but an id and a secret of fixed lengths.
    fn two_part_token(&self, id: Span) -> Option<Secret> {
        let id_text = &self.text[id.range()];
        let (what, length) = match (id_text.len(), self.text[id.end]) {
            (32, b'.') if id_text.iter().all(u8::is_ascii_hexdigit) => ("a Z.ai key", 16),
            (8, b'.') if random::score(id_text) > 8 => ("a Baseten key", 32),
            (8..=10, b':') if id_text.iter().all(u8::is_ascii_digit) => ("a Telegram bot token", 35),
            _ => return None,
        };
        let end = lex::skip(self.text, id.end + 1, lex::is_word_byte);
        let body = &self.text[id.end + 1..end];
        if body.len() != length || !body.iter().any(u8::is_ascii_uppercase) || !is_random_body(body, length) {
            return None;
        }
        Some(Secret::new(id.start..end, what, values::unless_placeholder(body, Confidence::Certain)))
    }

    /// Reads from the last word of the `BEGIN` line of a PEM block to its `END` line, or as far as it goes.
    fn private_key(&self, last_word: Span) -> Option<Secret> {
        let line = &self.text[last_word.start.saturating_sub(32)..last_word.start];
        let label = &line[memmem::rfind(line, b"BEGIN ")?..];
        if label.contains(&b'-') || memmem::find(label, b"PRIVATE ").is_none() {
            return None;
        }
        let rest = &self.text[last_word.end..];
        let length = memmem::find(rest, b"-----").or_else(|| memchr::memchr(b'"', rest)).unwrap_or(rest.len());
        let has_body = lex::pieces(&rest[..length]).any(|piece| piece.len() >= 16 && !random::is_word(piece));
        has_body.then(|| Secret::new(last_word.end..last_word.end + length, "a private key", Confidence::Certain))
    }
}

/// A branch such as `sk-1234-fix-login` has a known prefix, but too little of the rest is random.
fn is_random_body(body: &[u8], min: usize) -> bool {
    let enough = min * 3 / 4;
    let is_random_piece = |piece: &[u8]| piece.len() >= enough.max(MIN_BODY_LENGTH) && random::score(piece) > 4;
    lex::pieces(body).any(is_random_piece)
        || random::spans(body).map(|span| span.range().len()).sum::<usize>() >= enough.max(MIN_BODY_LENGTH)
}
