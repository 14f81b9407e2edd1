//! Parses strings: a quick path for plain ones, and a slower one for escapes and for other kinds of quotes.

use super::node::Slice;
use super::parse::{Abort, Parser};
use super::syntax::SyntaxErrorKind;
use crate::text::{Edit, Span};

/// A Rust string cannot hold a lone surrogate. Each gets its own private-use character, so that keys stay distinct.
const LONE_SURROGATES: u32 = 0xF_0000;

/// A longer string is not repaired, because escaping can make it six times as long.
const MAX_REPAIRED_BYTES: usize = 1 << 16;

impl Parser<'_> {
    /// Reads a string, if one starts here.
    pub fn string(&mut self) -> Result<Option<Slice>, Abort> {
        let start = self.at;
        match self.peek() {
            Some(b'"') if self.is_utf8 => {
                let end = self.end_of_run(start + 1, |byte| !matches!(byte, b'"' | b'\\' | ..0x20));
                if self.bytes.get(end) != Some(&b'"') {
                    return self.decoded_string();
                }
                self.at = end + 1;
                Ok(Some(Slice::new(start, self.at)))
            }
            // Every curly quote starts with the byte 0xE2.
            Some(b'"' | b'\'' | 0xE2) => self.decoded_string(),
            _ => Ok(None),
        }
    }

    /// Reads a string whose text may differ from its bytes.
    #[cold]
    fn decoded_string(&mut self) -> Result<Option<Slice>, Abort> {
        let start = self.at;
        let (open, closers, wrong_quotes): (char, &[char], _) = match self.peek_char() {
            Some(open @ '"') => (open, &['"'], None),
            Some(open @ '\'') => (open, &['\''], Some(SyntaxErrorKind::SingleQuotes)),
            Some(open @ ('“' | '”' | '„')) => (open, &['”', '“', '"'], Some(SyntaxErrorKind::CurlyQuotes)),
            Some(open @ ('‘' | '’')) => (open, &['’', '‘', '\''], Some(SyntaxErrorKind::CurlyQuotes)),
            _ => return Ok(None),
        };
        self.at += open.len_utf8();
        let body_start = self.at;
        let (mut text, mut first_error) = (Vec::new(), None);
        let close = loop {
            if let Some(close) = self.peek_char().filter(|c| closers.contains(c)) {
                break close;
            }
            match self.peek() {
                None | Some(b'\n' | b'\r') => return Err(self.unclosed(start)),
                Some(b'\\') if let Some(escaped) = self.escape(open) => {
                    text.extend_from_slice(escaped.encode_utf8(&mut [0; 4]).as_bytes());
                }
                Some(byte) => {
                    text.push(byte);
                    self.at += 1;
                    first_error = first_error.or_else(|| self.error_in_string(byte));
                }
            }
        };
        let written = &self.bytes[body_start..self.at];
        self.at += close.len_utf8();

        let span = Span::new(start, self.at);
        let mut text = String::from_utf8_lossy(&text).into_owned();
        if let Some((kind, error_span)) = wrong_quotes.map(|kind| (kind, span)).or(first_error) {
            if kind == SyntaxErrorKind::BadEscape {
                // The string is probably a Windows path, in which `\b` and `\t` are not meant as escapes either.
                text = String::from_utf8_lossy(written).replace("\\\\", "\\").replace("\\\"", "\"");
            }
            let is_lossless = str::from_utf8(written).is_ok() && text.chars().all(|c| u32::from(c) < LONE_SURROGATES);
            let can_repair = is_lossless && written.len() <= MAX_REPAIRED_BYTES;
            let repair = can_repair.then(|| Edit::new(span, serde_json::Value::from(text.as_str()).to_string()));
            self.push_error(kind, error_span, repair);
        }
        Ok(Some(self.store_decoded(span, text)))
    }

    /// What is wrong with the byte that was just read, which is not part of an escape.
    fn error_in_string(&self, byte: u8) -> Option<(SyntaxErrorKind, Span)> {
        let (kind, end) = match byte {
            b'\\' => (SyntaxErrorKind::BadEscape, self.at + self.peek_char().map_or(0, char::len_utf8)),
            ..0x20 => (SyntaxErrorKind::ControlInString, self.at),
            _ => return None,
        };
        Some((kind, Span::new(self.at - 1, end)))
    }

    /// An editor that inserts curly quotes often changes only the closing one.
    fn unclosed(&mut self, start: usize) -> Abort {
        match memchr::memmem::find(&self.bytes[start..self.at], "”".as_bytes()) {
            Some(quote) => {
                self.abort(SyntaxErrorKind::CurlyQuotes, Span::new(start + quote, start + quote + "”".len()))
            }
            None => self.abort(SyntaxErrorKind::UnclosedString, Span::new(start, self.at)),
        }
    }

    /// Reads the escape that starts here, and does not move if there is none.
    fn escape(&mut self, quote: char) -> Option<char> {
        let escaped = match *self.bytes.get(self.at + 1)? {
            b'u' => return self.unicode_escape(),
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            same @ (b'"' | b'\\' | b'/') => same.into(),
            b'\'' if quote == '\'' => quote,
            _ => return None,
        };
        self.at += 2;
        Some(escaped)
    }

    fn unicode_escape(&mut self) -> Option<char> {
        let unit = |at: usize| {
            let digits = self.bytes.get(at..at + 6)?.strip_prefix(b"\\u")?;
            digits.iter().try_fold(0, |unit, &digit| Some(unit * 16 + char::from(digit).to_digit(16)? as u16))
        };
        let units = [unit(self.at)?].into_iter().chain(unit(self.at + 6));
        let (escaped, length) = match char::decode_utf16(units).next()? {
            Ok(escaped) => (escaped, escaped.len_utf16()),
            Err(lone) => (char::from_u32(LONE_SURROGATES + u32::from(lone.unpaired_surrogate()))?, 1),
        };
        self.at += 6 * length;
        Some(escaped)
    }

    pub fn store_decoded(&mut self, span: Span, text: String) -> Slice {
        self.parsed.decoded.insert(span.start as u32, text.into());
        Slice::decoded(span.start, span.end)
    }
}
