//! Text that an editor can hold and a Rust string cannot: half of a surrogate pair, or bytes that are not UTF-8.
//!
//! It is read as U+FFFD, which is also one UTF-16 unit long, so positions stay right. The server then does not know
//! what the buffer really holds there, so no edit may remove that character or write it.

use std::char::REPLACEMENT_CHARACTER;

use crate::text::{Edit, Span};

/// The length of `\uXXXX`.
const ESCAPE_LENGTH: usize = 6;

/// Turns the body of a message into text whose strings serde can read.
pub fn decode(mut body: Vec<u8>) -> String {
    let mut at = 0;
    while let Some(distance) = body.get(at..).and_then(|rest| memchr::memchr2(b'\\', 0xED, rest)) {
        at += distance;
        at += replace_lone_surrogate(&mut body[at..]);
    }
    String::from_utf8(body).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Replaces half of a pair at the start of `rest`, if there is one. Returns how many bytes have been dealt with.
fn replace_lone_surrogate(rest: &mut [u8]) -> usize {
    match (escaped_unit(rest), &*rest) {
        (Some(0xD800..=0xDBFF), _) if matches!(escaped_unit(&rest[ESCAPE_LENGTH..]), Some(0xDC00..=0xDFFF)) => {
            2 * ESCAPE_LENGTH
        }
        (Some(0xD800..=0xDFFF), _) => {
            rest[..ESCAPE_LENGTH].copy_from_slice(br"\ufffd");
            ESCAPE_LENGTH
        }
        // Some editors encode a surrogate as if it were a character.
        (_, [0xED, 0xA0..=0xBF, 0x80..=0xBF, ..]) => REPLACEMENT_CHARACTER.encode_utf8(rest).len(),
        (_, [b'\\', ..]) => 2,
        _ => 1,
    }
}

fn escaped_unit(text: &[u8]) -> Option<u16> {
    let digits = text.get(..ESCAPE_LENGTH)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// Narrows an edit of `text` until it leaves each U+FFFD alone. None if that is not possible.
pub fn narrow(edit: &Edit, text: &str) -> Option<Edit> {
    let (mut old, mut new) = (text.get(edit.span.range())?, str::from_utf8(&edit.text).ok()?);
    let mut start = edit.span.start;
    while let Some(at) = old.find(REPLACEMENT_CHARACTER)
        && let (head, old_rest) = old.split_at(at + REPLACEMENT_CHARACTER.len_utf8())
        && let Some(new_rest) = new.strip_prefix(head)
    {
        (start, old, new) = (start + head.len(), old_rest, new_rest);
    }
    while let Some(at) = old.rfind(REPLACEMENT_CHARACTER)
        && let Some(new_rest) = new.strip_suffix(&old[at..])
    {
        (old, new) = (&old[..at], new_rest);
    }
    let is_clear = !old.contains(REPLACEMENT_CHARACTER) && !new.contains(REPLACEMENT_CHARACTER);
    is_clear.then(|| Edit::new(Span::new(start, start + old.len()), new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_not_unicode_is_replaced() {
        let cases: [(&[u8], &str); 6] = [
            (br"\ud83d\udc1c \uD83D \udc1c\ud83d", r"\ud83d\udc1c \ufffd \ufffd\ufffd"),
            (br"\ud83d\ud83d\udc1c\ud83d\n", r"\ufffd\ud83d\udc1c\ufffd\n"),
            (br"\\ud83d \\\ud83d", r"\\ud83d \\\ufffd"),
            (br"\ud8 \", r"\ud8 \"),
            (b"\xED\xA0\xBD \xED\x95\x9C", "\u{fffd} 한"),
            (b"caf\xE9 \xED", "caf\u{fffd} \u{fffd}"),
        ];
        for (body, text) in cases {
            assert_eq!(decode(body.into()), text);
        }
    }

    #[test]
    fn an_edit_neither_removes_nor_writes_a_replaced_character() {
        let text = "a\u{fffd}b\u{fffd}c";
        let to = |new: &str| narrow(&Edit::new(0..text.len(), new.replace('?', "\u{fffd}")), text);
        assert_eq!(to("A?b?c"), Some(Edit::new(0..1, "A")));
        assert_eq!(to("a?BB?c"), Some(Edit::new(4..5, "BB")));
        assert_eq!(["a?c", "a?b?c?", "b?a?c"].map(to), [None, None, None]);
    }
}
