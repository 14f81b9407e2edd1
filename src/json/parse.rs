//! The parser: one pass that puts the values in a flat list, and continues after the common syntax errors.

use super::document::{Parsed, compare_keys};
use super::limits::{LimitError, MAX_DEPTH, MAX_KEY_PATH_BYTES, MAX_SYNTAX_ERRORS, MAX_VALUES};
use super::node::{Kind, Node, Slice};
use super::syntax::{SyntaxError, SyntaxErrorKind};
use crate::text::{BOM, Edit, Source, Span};

/// An object with more members gets a sorted index. In a smaller one, each key is compared with the earlier ones.
const MAX_UNINDEXED_MEMBERS: usize = 16;

/// Why the parser stops before the end of the text.
pub(super) enum Abort {
    /// After this syntax error, the structure of the rest is unknown.
    Unrecoverable,
    Limit(LimitError),
}

pub(super) struct Parser<'a> {
    pub bytes: &'a [u8],
    pub is_utf8: bool,
    /// Whether `//` comments and trailing commas are valid.
    pub is_lenient: bool,
    /// The offset of the next byte to read.
    pub at: usize,
    pub parsed: Parsed,
    depth: usize,
    /// The total length of the keys of the open containers.
    key_path_bytes: usize,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            bytes: source.bytes(),
            is_utf8: source.as_str().is_some(),
            is_lenient: false,
            at: if source.has_bom() { BOM.len() } else { 0 },
            parsed: Parsed::default(),
            depth: 0,
            key_path_bytes: 0,
        }
    }

    pub fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    pub fn parse(mut self) -> Result<Parsed, LimitError> {
        let outcome = self.document();
        if self.has_too_many_errors() {
            // The first error shows what kind of mistake the file is full of.
            self.parsed.errors.truncate(1);
            self.push_error(SyntaxErrorKind::TooManyErrors, Span::default(), None);
            return Ok(self.errors_only());
        }
        match outcome {
            Ok(()) => Ok(self.parsed),
            Err(Abort::Unrecoverable) => Ok(self.errors_only()),
            Err(Abort::Limit(limit)) => Err(limit),
        }
    }

    /// Drops the values and the repairs, because neither can be trusted when only a part of the text was understood.
    fn errors_only(self) -> Parsed {
        let errors = self.parsed.errors.into_iter().map(|error| SyntaxError { repair: None, ..error });
        Parsed { errors: errors.collect(), ..Parsed::default() }
    }

    fn document(&mut self) -> Result<(), Abort> {
        if self.bytes.is_empty() {
            return Ok(());
        }
        if matches!(self.bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, b'{', ..] | [b'{', 0, ..]) {
            return Err(self.abort(SyntaxErrorKind::Utf16, Span::default()));
        }
        if self.skip_whitespace().is_none() {
            // A file with only comments already has its error.
            if self.parsed.errors.is_empty() {
                self.push_error(SyntaxErrorKind::Blank, Span::default(), None);
            }
            return Err(Abort::Unrecoverable);
        }
        self.value(0, Slice::default())?;
        match self.skip_whitespace() {
            Some(_) => Err(self.unexpected(SyntaxErrorKind::TrailingContent)),
            None => Ok(()),
        }
    }

    fn value(&mut self, parent: u32, key: Slice) -> Result<(), Abort> {
        let index = self.parsed.nodes.len();
        if index == MAX_VALUES {
            return Err(Abort::Limit(LimitError::Values));
        }
        let (kind, text) = match self.peek() {
            Some(b'{') => return self.container(Kind::Object, parent, key),
            Some(b'[') => return self.container(Kind::List, parent, key),
            _ => match self.string()? {
                Some(text) => (Kind::String, text),
                None => self.literal()?,
            },
        };
        self.parsed.nodes.push(Node::new(kind, text, key, parent, index));
        Ok(())
    }

    fn container(&mut self, kind: Kind, parent: u32, key: Slice) -> Result<(), Abort> {
        let (start, index, key_bytes) = (self.at, self.parsed.nodes.len(), key.span().range().len());
        self.depth += 1;
        self.key_path_bytes += key_bytes;
        if self.depth > MAX_DEPTH {
            return Err(Abort::Limit(LimitError::Depth));
        }
        if self.key_path_bytes > MAX_KEY_PATH_BYTES {
            return Err(Abort::Limit(LimitError::KeyPath));
        }
        self.parsed.nodes.push(Node::new(kind, Slice::default(), key, parent, index));
        let count = self.children(kind, index as u32)?;
        self.depth -= 1;
        self.key_path_bytes -= key_bytes;

        self.parsed.nodes[index].text = Slice::new(start, self.at);
        self.parsed.nodes[index].after = self.parsed.nodes.len() as u32;
        if kind == Kind::Object && (count > MAX_UNINDEXED_MEMBERS || self.has_duplicate_key(index)) {
            self.index_members(index);
        }
        Ok(())
    }

    /// Reads from the opening bracket to the closing one, and returns the number of items or members.
    fn children(&mut self, kind: Kind, container: u32) -> Result<usize, Abort> {
        let (start, close) = (self.at, if kind == Kind::Object { b'}' } else { b']' });
        self.at += 1;
        let (mut count, mut last_end, mut comma) = (0, start, None);
        loop {
            match self.skip_whitespace() {
                None => return Err(self.abort(SyntaxErrorKind::Unclosed(close.into()), Span::new(start, start + 1))),
                Some(byte) if byte == close => break,
                Some(b',') => {
                    // pi removes the comma of `[,]` like any other before a closing bracket.
                    if (count == 0 && !self.is_lenient) || comma.is_some() {
                        self.unwanted_comma(SyntaxErrorKind::ExtraComma, self.at);
                    } else {
                        comma = Some(self.at);
                    }
                    self.at += 1;
                }
                Some(_) => {
                    match (count, comma) {
                        (0, Some(comma)) => self.unwanted_comma(SyntaxErrorKind::ExtraComma, comma),
                        (1.., None) => self.missing_comma(last_end, kind)?,
                        _ => {}
                    }
                    let key = if kind == Kind::Object { self.key()? } else { Slice::new(count, count) };
                    self.value(container, key)?;
                    (count, last_end, comma) = (count + 1, self.at, None);
                }
            }
        }
        if let Some(comma) = comma
            && !self.is_lenient
        {
            self.unwanted_comma(SyntaxErrorKind::TrailingComma, comma);
        }
        self.at += 1;
        Ok(count)
    }

    /// Two values in a row on one line often mean an unescaped quote in a string, so only clear cases are repaired.
    fn missing_comma(&mut self, last_end: usize, kind: Kind) -> Result<(), Abort> {
        let gap = &self.bytes[last_end..self.at];
        let is_clear = match self.peek() {
            Some(b'"' | b'{') => !gap.is_empty(),
            Some(b'\'' | b'[' | b'-' | b'0'..=b'9' | b'a'..=b'z') => gap.contains(&b'\n'),
            _ => false,
        };
        if !is_clear {
            let expected = if kind == Kind::Object { "`,` or `}`" } else { "`,` or `]`" };
            return Err(self.unexpected(SyntaxErrorKind::Expected(expected)));
        }
        // Deleting a comment right after the value could close the gap, so that repair waits until the comma is in.
        let closes_gap = |repair: &mut Edit| {
            let ends_line = matches!(self.bytes[repair.span.end..], [b'\n', ..] | [b'\r', b'\n', ..]);
            repair.span.start == last_end && repair.text.is_empty() && !ends_line
        };
        for error in self.parsed.errors.iter_mut().rev().take_while(|error| error.span.start >= last_end) {
            error.repair.take_if(closes_gap);
        }
        let span = Span::new(last_end, last_end);
        self.push_error(SyntaxErrorKind::MissingComma, span, Some(Edit::new(span, ",")));
        Ok(())
    }

    /// Reads a key, its colon, and the whitespace up to the value.
    fn key(&mut self) -> Result<Slice, Abort> {
        let key = match self.string()? {
            Some(key) => key,
            None => self.unquoted_key()?,
        };
        if self.skip_whitespace() != Some(b':') {
            return Err(self.unexpected(SyntaxErrorKind::Expected("`:` after the key")));
        }
        self.at += 1;
        self.skip_whitespace();
        Ok(key)
    }

    fn unquoted_key(&mut self) -> Result<Slice, Abort> {
        let span = self.word();
        if span.start == span.end || self.bytes[span.end..].trim_ascii_start().first() != Some(&b':') {
            return Err(self.unexpected(SyntaxErrorKind::Expected("a key in double quotes")));
        }
        self.at = span.end;
        let name = String::from_utf8_lossy(&self.bytes[span.range()]);
        self.push_error(SyntaxErrorKind::UnquotedKey, span, Some(Edit::new(span, format!("\"{name}\""))));
        Ok(self.store_decoded(span, name.into()))
    }

    fn literal(&mut self) -> Result<(Kind, Slice), Abort> {
        let span = self.word();
        let kind = match &self.bytes[span.range()] {
            b"true" => Kind::True,
            b"false" => Kind::False,
            b"null" => Kind::Null,
            word if is_number(word) => Kind::Number,
            _ => self.foreign_literal(span)?,
        };
        self.at = span.end;
        Ok((kind, Slice::new(span.start, span.end)))
    }

    /// Reads a word from another language, such as Python's `True` or `None`.
    fn foreign_literal(&mut self, span: Span) -> Result<Kind, Abort> {
        let (kind, spelling) = match self.bytes[span.range()].to_ascii_lowercase().as_slice() {
            b"" => return Err(self.unexpected(SyntaxErrorKind::Expected("a value"))),
            b"true" => (Kind::True, "true"),
            b"false" => (Kind::False, "false"),
            b"null" | b"none" | b"undefined" => (Kind::Null, "null"),
            [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => return Err(self.abort(SyntaxErrorKind::BadNumber, span)),
            _ => return Err(self.abort(SyntaxErrorKind::UnquotedText, span)),
        };
        self.push_error(SyntaxErrorKind::ForeignLiteral, span, Some(Edit::new(span, spelling)));
        Ok(kind)
    }

    /// The unquoted word or number that starts here.
    fn word(&self) -> Span {
        let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'-' | b'+' | b'.');
        Span::new(self.at, self.end_of_run(self.at, is_in_word))
    }

    /// The offset of the first byte from `start` on that does not pass `test`.
    pub fn end_of_run(&self, start: usize, test: impl Fn(u8) -> bool) -> usize {
        let length = self.bytes[start..].iter().position(|&byte| !test(byte));
        length.map_or(self.bytes.len(), |length| start + length)
    }

    /// The key and the index of each member of the object that was just closed.
    fn members(&self, object: usize) -> impl Iterator<Item = (&[u8], u32)> + Clone {
        let mut next = object as u32 + 1;
        std::iter::from_fn(move || {
            let node = self.parsed.nodes.get(next as usize)?;
            Some((self.parsed.key_bytes(self.bytes, node.key), std::mem::replace(&mut next, node.after)))
        })
    }

    fn has_duplicate_key(&self, object: usize) -> bool {
        let mut members = self.members(object);
        while let Some((key, _)) = members.next() {
            if members.clone().any(|(later, _)| later == key) {
                return true;
            }
        }
        false
    }

    /// Sorts the members by key, which finds the duplicates and allows a binary search.
    fn index_members(&mut self, object: usize) {
        let mut members: Vec<_> = self.members(object).collect();
        members.sort_unstable_by(|a, b| compare_keys(a.0, b.0).then(a.1.cmp(&b.1)));
        let (mut winners, mut duplicates) = (Vec::with_capacity(members.len()), Vec::new());
        for same_key in members.chunk_by(|a, b| a.0 == b.0) {
            if let [earlier @ .., (_, winner)] = same_key {
                winners.push(*winner);
                duplicates.extend(earlier.iter().map(|(_, hidden)| (*hidden, *winner)));
            }
        }
        for &(hidden, _) in &duplicates {
            self.parsed.nodes[hidden as usize].is_hidden = true;
        }
        self.parsed.duplicates.extend(duplicates);
        self.parsed.nodes[object].is_indexed = true;
        self.parsed.sorted_members.insert(object as u32, winners);
    }

    pub fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    pub fn peek_char(&self) -> Option<char> {
        self.bytes[self.at..self.bytes.len().min(self.at + 4)].utf8_chunks().next()?.valid().chars().next()
    }

    pub fn has_too_many_errors(&self) -> bool {
        self.parsed.errors.len() > MAX_SYNTAX_ERRORS
    }

    pub fn push_error(&mut self, kind: SyntaxErrorKind, span: Span, repair: Option<Edit>) {
        if !self.has_too_many_errors() {
            self.parsed.errors.push(SyntaxError { kind, span, repair });
        }
    }

    fn unwanted_comma(&mut self, kind: SyntaxErrorKind, at: usize) {
        let span = Span::new(at, at + 1);
        self.push_error(kind, span, Some(Edit::new(span, "")));
    }

    /// Records an error after which the parser cannot continue.
    pub fn abort(&mut self, kind: SyntaxErrorKind, span: Span) -> Abort {
        self.push_error(kind, span, None);
        Abort::Unrecoverable
    }

    /// Aborts at the next character.
    fn unexpected(&mut self, kind: SyntaxErrorKind) -> Abort {
        let rest = &self.bytes[self.at..];
        if [b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||"].iter().any(|marker| rest.starts_with(*marker)) {
            return self.abort(SyntaxErrorKind::ConflictMarker, Span::new(self.at, self.at + 7));
        }
        let width = self.peek_char().map_or(rest.len().min(1), char::len_utf8);
        self.abort(kind, Span::new(self.at, self.at + width))
    }
}

pub(super) fn is_number(word: &[u8]) -> bool {
    after_number(word).is_some_and(<[u8]>::is_empty)
}

/// What follows the JSON number at the start of `text`.
fn after_number(text: &[u8]) -> Option<&[u8]> {
    let mut rest = match text.strip_prefix(b"-").unwrap_or(text) {
        [b'0', rest @ ..] => rest,
        unsigned => after_digits(unsigned)?,
    };
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction)?;
    }
    match rest {
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => after_digits(exponent),
        _ => Some(rest),
    }
}

fn after_digits(text: &[u8]) -> Option<&[u8]> {
    let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (digits > 0).then(|| &text[digits..])
}
