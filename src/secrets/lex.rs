//! Finds words, quotes and comments in text that may or may not be JSON.

use crate::text::Span;

/// Curly quotes count, because a file that does not parse is masked too.
const QUOTES: [&str; 6] = ["\"", "'", "“", "”", "‘", "’"];

/// These two limit the search from a name to its value.
const MAX_COMMENTS: usize = 8;
const MAX_COMMENT_LENGTH: usize = 200;

/// A table is quicker than five comparisons.
static IS_WORD_BYTE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        byte += 1;
    }
    table
};

pub fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[usize::from(byte)]
}

/// The runs of letters, digits, `_` and `-`.
pub fn words(text: &[u8]) -> impl Iterator<Item = Span> {
    runs(text, Span::new(0, text.len()), is_word_byte)
}

/// The runs of bytes in `part` that belong together. An escape such as `\n` or `%20` is not the start of a run.
pub fn runs(text: &[u8], part: Span, belongs: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = Span> {
    let (text, mut at) = (&text[..part.end], part.start);
    std::iter::from_fn(move || {
        loop {
            let start = at + text[at..].iter().position(|&byte| belongs(byte))?;
            match escaped_length(&text[at..start], &text[start..]) {
                0 => {
                    at = skip(text, start, belongs);
                    return Some(Span::new(start, at));
                }
                length => at = start + length,
            }
        }
    })
}

/// How many bytes at the start of `rest` belong to an escape that starts at the end of `before`.
fn escaped_length(before: &[u8], rest: &[u8]) -> usize {
    let is_backslash_escaped = || before.iter().rev().take_while(|&&byte| byte == b'\\').count().is_multiple_of(2);
    match (before.last(), rest) {
        (Some(b'%'), [a, b, ..]) if a.is_ascii_digit() && b.is_ascii_hexdigit() => 2,
        (Some(b'\\'), _) if is_backslash_escaped() => 0,
        (Some(b'\\'), [b'n' | b'r' | b't', ..]) => 1,
        (Some(b'\\'), [b'u', a, b, c, d, ..]) if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) => 5,
        _ => 0,
    }
}

/// The runs of letters and digits.
pub fn pieces(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|piece| !piece.is_empty())
}

/// The offset of the first byte from `start` on that does not belong.
pub fn skip(text: &[u8], start: usize, belongs: impl Fn(u8) -> bool) -> usize {
    text[start..].iter().position(|&byte| !belongs(byte)).map_or(text.len(), |length| start + length)
}

pub fn skip_whitespace(text: &[u8], start: usize) -> usize {
    skip(text, start, |byte| byte.is_ascii_whitespace())
}

/// Skips whitespace, and the few short comments that may stand between a name and its value.
pub fn skip_comments(text: &[u8], start: usize) -> usize {
    let mut at = skip_whitespace(text, start);
    for _ in 0..MAX_COMMENTS {
        let (body, closer): (_, &[u8]) = match &text[at..text.len().min(at + MAX_COMMENT_LENGTH)] {
            [b'/', b'*', body @ ..] => (body, b"*/"),
            [b'/', b'/', body @ ..] => (body, b"\n"),
            _ => break,
        };
        let Some(length) = memchr::memmem::find(body, closer) else { break };
        at = skip_whitespace(text, at + 2 + length + closer.len());
    }
    at
}

/// The offset after the quote at `at`, which may be escaped. If there is no quote, this is `at`.
pub fn skip_quote(text: &[u8], at: usize) -> usize {
    let quote = match text.get(at) {
        Some(b'"') => return at + 1,
        _ => skip(text, at, |byte| byte == b'\\'),
    };
    QUOTES.iter().find(|it| text[quote..].starts_with(it.as_bytes())).map_or(at, |it| quote + it.len())
}

/// The offset after a stray quote in the first word of a string, as in `"ab"cd"`. If there is none, this is `start`.
pub fn skip_stray_quote(text: &[u8], start: usize) -> usize {
    let quote = skip(text, start, is_word_byte);
    if matches!(text[quote..], [b'"', next, ..] if next.is_ascii_alphanumeric()) { quote + 1 } else { start }
}

/// The offset of the quote that closes a JSON string, or else of the end of the line.
pub fn string_end(text: &[u8], mut at: usize) -> usize {
    while at < text.len() && !matches!(text[at], b'"' | b'\n' | b'\r') {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at.min(text.len())
}

/// The strings in which a printable character may be written as an escape.
pub fn strings_with_escapes(text: &[u8]) -> Vec<Span> {
    let mut strings: Vec<Span> = Vec::new();
    for at in memchr::memchr_iter(b'\\', text) {
        let is_new = strings.last().is_none_or(|last| last.end <= at);
        if is_new && (text[at..].starts_with(br"\u00") || text[at..].starts_with(br"\/")) {
            let start = memchr::memrchr2(b'"', b'\n', &text[..at]).map_or(0, |quote| quote + 1);
            let end = memchr::memchr2(b'"', b'\n', &text[at..]).map_or(text.len(), |length| at + length);
            strings.push(Span::new(start, end));
        }
    }
    strings
}

/// The text that a part of a JSON string stands for, if it has escapes.
pub fn unescape(written: &[u8]) -> Option<String> {
    if !written.contains(&b'\\') {
        return None;
    }
    serde_json::from_slice(&[b"\"", written.strip_suffix(b"\\").unwrap_or(written), b"\""].concat()).ok()
}
