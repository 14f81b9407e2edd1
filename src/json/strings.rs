//! The reader's strings: a quick path for plain ones, and a careful one for escapes and foreign quotes.

use super::node::Slice;
use super::parse::{Parser, Stop};
use super::syntax::SyntaxErrorKind;
use crate::scan;
use crate::text::{Edit, Span};

/// A Rust string cannot hold a lone surrogate. Each gets its own private-use character, so that keys stay distinct.
const LONE_SURROGATES: u32 = 0xF_0000;

impl Parser<'_> {
    /// Reads a string, if one starts with `first`, the byte here.
    #[inline(always)]
    pub fn string(&mut self, first: Option<u8>) -> Result<Option<Slice>, Stop> {
        let start = self.at;
        match first {
            Some(b'"') => {
                let is_plain = |block| !(scan::any_of(block, *b"\"\\") | scan::between(block, 0, 0x1F));
                let end = scan::run_end::<32>(self.bytes, start + 1, is_plain);
                if self.bytes.get(end) == Some(&b'"') && self.text.is_some() {
                    self.at = end + 1;
                    return Ok(Some(Slice::new(start, self.at)));
                }
            }
            Some(b'\'' | 0xE2) => {}
            _ => return Ok(None),
        }
        self.careful_string()
    }

    #[cold]
    fn careful_string(&mut self) -> Result<Option<Slice>, Stop> {
        let start = self.at;
        let (open, closers, mut fault): (char, &[char], _) = match self.char_here() {
            Some(open @ '"') => (open, &['"'], None),
            Some(open @ '\'') => (open, &['\''], Some(SyntaxErrorKind::SingleQuotes)),
            Some(open @ ('“' | '”' | '„')) => (open, &['”', '“', '"'], Some(SyntaxErrorKind::CurlyQuotes)),
            Some(open @ ('‘' | '’')) => (open, &['’', '‘', '\''], Some(SyntaxErrorKind::CurlyQuotes)),
            _ => return Ok(None),
        };
        self.at += open.len_utf8();
        let body = self.at;
        let (mut text, mut location) = (Vec::new(), None);
        let body_end = loop {
            match self.peek() {
                None | Some(b'\n' | b'\r') => return Err(self.unclosed(start)),
                Some(b'\\') => match self.escape(open) {
                    Some(escaped) => text.extend_from_slice(escaped.encode_utf8(&mut [0; 4]).as_bytes()),
                    None => {
                        self.at += 1;
                        if fault.is_none() {
                            let width = self.char_here().map_or(0, char::len_utf8);
                            (fault, location) =
                                (Some(SyntaxErrorKind::BadEscape), Some(Span::new(self.at - 1, self.at + width)));
                        }
                        text.push(b'\\');
                    }
                },
                Some(byte) => {
                    if let Some(close) = self.char_here().filter(|c| closers.contains(c)) {
                        self.at += close.len_utf8();
                        break self.at - close.len_utf8();
                    }
                    if byte < 0x20 && fault.is_none() {
                        (fault, location) =
                            (Some(SyntaxErrorKind::ControlInString), Some(Span::new(self.at, self.at + 1)));
                    }
                    text.push(byte);
                    self.at += 1;
                }
            }
        };
        let span = Span::new(start, self.at);
        let mut text = String::from_utf8_lossy(&text).into_owned();
        if let Some(fault) = fault {
            let written = &self.bytes[body..body_end];
            if fault == SyntaxErrorKind::BadEscape {
                // In a Windows path, `\b` and `\t` are no escapes either.
                text = String::from_utf8_lossy(written).replace("\\\\", "\\").replace("\\\"", "\"");
            }
            let intact = str::from_utf8(written).is_ok() && !text.chars().any(|c| u32::from(c) >= LONE_SURROGATES);
            let repair = intact.then(|| Edit::new(span, serde_json::Value::from(text.as_str()).to_string()));
            self.slip(fault, location.unwrap_or(span), repair);
        }
        Ok(Some(self.remember(span, text)))
    }

    /// Editors that curl quotes often catch only the closing one.
    fn unclosed(&mut self, start: usize) -> Stop {
        match memchr::memmem::find(&self.bytes[start..self.at], "”".as_bytes()) {
            Some(quote) => self.stop(SyntaxErrorKind::CurlyQuotes, Span::new(start + quote, start + quote + "”".len())),
            None => self.stop(SyntaxErrorKind::UnclosedString, Span::new(start, self.at)),
        }
    }

    /// Reads the escape that starts here, and stays put if there is none.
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

    pub fn remember(&mut self, span: Span, text: String) -> Slice {
        self.decoded.insert(span.start as u32, text.into());
        Slice::decoded(span.start, span.end)
    }
}
