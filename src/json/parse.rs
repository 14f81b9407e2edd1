//! The reader: one pass that lays the values out in a flat list, and reads on past the common slips.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::node::{Kind, Name, Node, Slice, bit_of};
use super::syntax::{SyntaxError, SyntaxErrorKind};
use super::value::Value;
use crate::scan;
use crate::text::{BOM, Edit, Source, Span};

pub const MAX_DEPTH: usize = 512;

/// A name is compared with up to this many before it. In a larger object, sorting them all is quicker.
const MAX_COMPARED: usize = 48;

#[derive(Debug, thiserror::Error)]
#[error("it is nested more than {MAX_DEPTH} levels deep, which no settings file needs")]
pub struct TooDeep;

#[derive(Debug)]
pub struct Document {
    source: Arc<Source>,
    pub(super) nodes: Vec<Node>,
    /// Strings whose text differs from their bytes, by the offset of their opening quote.
    pub(super) decoded: FxHashMap<u32, Box<str>>,
    /// For each object that is indexed, the members that count, sorted by name.
    pub(super) by_name: FxHashMap<u32, Vec<u32>>,
    duplicates: Vec<(u32, u32)>,
    errors: Vec<SyntaxError>,
}

impl Document {
    pub fn parse(source: Arc<Source>) -> Result<Self, TooDeep> {
        let mut parser = Parser {
            bytes: source.bytes(),
            text: source.as_str(),
            at: if source.has_bom() { BOM.len() } else { 0 },
            nodes: Vec::with_capacity(source.bytes().len() / 24 + 8),
            decoded: FxHashMap::default(),
            by_name: FxHashMap::default(),
            duplicates: Vec::new(),
            errors: Vec::new(),
        };
        match parser.document() {
            Ok(()) => {}
            Err(Stop::TooDeep) => return Err(TooDeep),
            Err(Stop::Lost) => {
                parser.nodes.clear();
                parser.duplicates.clear();
                // With the structure lost, what was read so far is no ground for an edit.
                parser.errors.iter_mut().for_each(|error| error.repair = None);
            }
        }
        let Parser { nodes, decoded, by_name, duplicates, errors, .. } = parser;
        Ok(Self { source, nodes, decoded, by_name, duplicates, errors })
    }

    /// For a text that is not meant as JSON.
    pub fn without_values(source: Arc<Source>) -> Self {
        let (nodes, decoded, by_name, duplicates, errors) = Default::default();
        Self { source, nodes, decoded, by_name, duplicates, errors }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// Empty exactly when pi can parse the file.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// The value as its author meant it, slips and all. An empty file, or one that cannot be followed, has none.
    pub fn root(&self) -> Option<Value<'_>> {
        (!self.nodes.is_empty()).then(|| Value::new(self, 0))
    }

    /// The root as a runtime gets it: only if the file parses, and holds an object.
    pub fn object(&self) -> Option<Value<'_>> {
        self.root().filter(|root| self.errors.is_empty() && root.is_object())
    }

    /// Each member that a later one of the same name hides, with the one that wins.
    pub fn duplicates(&self) -> impl Iterator<Item = (Value<'_>, Value<'_>)> {
        self.duplicates.iter().map(|&(hidden, winner)| (Value::new(self, hidden), Value::new(self, winner)))
    }

    /// Every value in the file, hidden duplicates included, in the order written.
    pub fn values(&self) -> impl Iterator<Item = Value<'_>> {
        (0..self.nodes.len() as u32).map(|index| Value::new(self, index))
    }
}

pub(super) enum Stop {
    Lost,
    TooDeep,
}

pub(super) struct Parser<'a> {
    pub bytes: &'a [u8],
    pub text: Option<&'a str>,
    pub at: usize,
    nodes: Vec<Node>,
    pub decoded: FxHashMap<u32, Box<str>>,
    by_name: FxHashMap<u32, Vec<u32>>,
    duplicates: Vec<(u32, u32)>,
    pub errors: Vec<SyntaxError>,
}

impl Parser<'_> {
    fn document(&mut self) -> Result<(), Stop> {
        if self.bytes.is_empty() {
            return Ok(());
        }
        if matches!(self.bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, b'{', ..] | [b'{', 0, ..]) {
            return Err(self.stop(SyntaxErrorKind::Utf16, Span::default()));
        }
        let first = self.skip_blanks();
        if first.is_none() {
            let explained = !self.errors.is_empty();
            return Err(if explained { Stop::Lost } else { self.stop(SyntaxErrorKind::Blank, Span::default()) });
        }
        self.value(first, 0, Name::default(), 0)?;
        if self.skip_blanks().is_some() { Err(self.unexpected(SyntaxErrorKind::TrailingContent)) } else { Ok(()) }
    }

    #[inline(always)]
    fn value(&mut self, first: Option<u8>, parent: u32, name: Name, depth: usize) -> Result<(), Stop> {
        let index = self.nodes.len();
        let (kind, text, digest) = match first {
            Some(open @ (b'{' | b'[')) => return self.container(open, parent, name, depth),
            _ => match self.string(first)? {
                Some(text) => (Kind::String, text, 0),
                None => self.literal()?,
            },
        };
        self.nodes.push(Node { digest, ..Node::new(kind, text, name, parent, index) });
        Ok(())
    }

    #[inline(never)]
    fn container(&mut self, open: u8, parent: u32, name: Name, depth: usize) -> Result<(), Stop> {
        if depth == MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        let (start, index) = (self.at, self.nodes.len());
        let (kind, close) = if open == b'{' { (Kind::Object, b'}') } else { (Kind::List, b']') };
        self.nodes.push(Node::new(kind, Slice::default(), name, parent, index));
        self.at += 1;

        let (mut count, mut last_end, mut comma) = (0, start, None);
        let (mut names_seen, mut member_bits, mut needs_index) = (NameFilter::default(), 0, false);
        loop {
            let mut first = self.skip_blanks();
            match first {
                None => return Err(self.stop(SyntaxErrorKind::Unclosed(close.into()), Span::new(start, start + 1))),
                Some(byte) if byte == close => break,
                Some(b',') => {
                    if count == 0 || comma.is_some() {
                        self.drop_byte(SyntaxErrorKind::ExtraComma, self.at);
                    } else {
                        comma = Some(self.at);
                    }
                    self.at += 1;
                    continue;
                }
                Some(_) if count > 0 && comma.is_none() => self.missing_comma(last_end, kind)?,
                Some(_) => {}
            }
            let mut name = Name { key: Slice::new(count, count), glance: 0 };
            if kind == Kind::Object {
                name.key = self.key(first)?;
                first = self.skip_blanks();
                let text = self.name(name.key);
                name.glance = scan::glance(text);
                member_bits |= bit_of(name.glance);
                if !needs_index && names_seen.may_hold(name.glance) {
                    needs_index = count > MAX_COMPARED || self.members(index).any(|(earlier, _)| earlier == text);
                }
            }
            self.value(first, index as u32, name, depth + 1)?;
            (count, last_end, comma) = (count + 1, self.at, None);
            if self.peek() == Some(b',') {
                comma = Some(self.at);
                self.at += 1;
            }
        }
        if let Some(comma) = comma {
            self.drop_byte(SyntaxErrorKind::TrailingComma, comma);
        }
        self.at += 1;
        self.nodes[index].text = Slice::new(start, self.at);
        self.nodes[index].digest = member_bits;
        self.nodes[index].after = self.nodes.len() as u32;
        if needs_index {
            self.index(index);
        }
        Ok(())
    }

    /// On one line, two values in a row are more often a quote inside a string, so only a line break is repaired.
    #[cold]
    fn missing_comma(&mut self, last_end: usize, kind: Kind) -> Result<(), Stop> {
        let starts_value = matches!(self.peek(), Some(b'"' | b'\'' | b'{' | b'[' | b'-' | b'0'..=b'9' | b'a'..=b'z'));
        let gap = &self.bytes[last_end..self.at];
        if !starts_value || !(gap.contains(&b'\n') || (!gap.is_empty() && matches!(self.peek(), Some(b'"' | b'{')))) {
            return Err(self.unexpected(SyntaxErrorKind::Expected(if kind == Kind::Object {
                "`,` or `}`"
            } else {
                "`,` or `]`"
            })));
        }
        // What stands right after the value waits for the comma: taken out first, it could leave no gap to show the slip.
        for slip in self.errors.iter_mut().rev().take_while(|slip| slip.span.start >= last_end) {
            let ends_line = |repair: &Edit| matches!(self.bytes[repair.span.end..], [b'\n', ..] | [b'\r', b'\n', ..]);
            slip.repair.take_if(|repair| repair.span.start == last_end && repair.text.is_empty() && !ends_line(repair));
        }
        let repair = Edit::new(last_end..last_end, ",");
        self.slip(SyntaxErrorKind::MissingComma, Span::new(last_end, last_end), Some(repair));
        Ok(())
    }

    #[inline(always)]
    fn key(&mut self, first: Option<u8>) -> Result<Slice, Stop> {
        let key = match self.string(first)? {
            Some(key) => key,
            None => {
                let span = self.word();
                if span.start == span.end || self.bytes[span.end..].trim_ascii_start().first() != Some(&b':') {
                    return Err(self.unexpected(SyntaxErrorKind::Expected("a key in double quotes")));
                }
                self.at = span.end;
                let name = String::from_utf8_lossy(&self.bytes[span.range()]);
                self.slip(SyntaxErrorKind::UnquotedKey, span, Some(Edit::new(span, format!("\"{name}\""))));
                self.remember(span, name.into())
            }
        };
        if self.peek() != Some(b':') && self.skip_blanks() != Some(b':') {
            return Err(self.unexpected(SyntaxErrorKind::Expected("`:` after the key")));
        }
        self.at += 1;
        Ok(key)
    }

    /// With its [`Node::digest`].
    #[inline(always)]
    fn literal(&mut self) -> Result<(Kind, Slice, u32), Stop> {
        let span = self.word();
        let (kind, digest) = match &self.bytes[span.range()] {
            b"true" => (Kind::True, 0),
            b"false" => (Kind::False, 0),
            word if let Some(number) = counting_number(word) => (Kind::Number, number),
            word if is_number(word) => (Kind::Number, 0),
            b"null" => (Kind::Null, 0),
            _ => (self.foreign_literal(span)?, 0),
        };
        self.at = span.end;
        Ok((kind, Slice::new(span.start, span.end), digest))
    }

    #[cold]
    fn foreign_literal(&mut self, span: Span) -> Result<Kind, Stop> {
        let (kind, spelling) = match self.bytes[span.range()].to_ascii_lowercase().as_slice() {
            b"" => return Err(self.unexpected(SyntaxErrorKind::Expected("a value"))),
            b"true" => (Kind::True, "true"),
            b"false" => (Kind::False, "false"),
            b"null" | b"none" | b"undefined" => (Kind::Null, "null"),
            [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => return Err(self.stop(SyntaxErrorKind::BadNumber, span)),
            _ => return Err(self.stop(SyntaxErrorKind::UnquotedText, span)),
        };
        self.slip(SyntaxErrorKind::ForeignLiteral, span, Some(Edit::new(span, spelling)));
        Ok(kind)
    }

    #[inline(always)]
    fn word(&self) -> Span {
        let in_word = |block| scan::alphanumeric(block) | scan::any_of(block, *b"_$-+.");
        Span::new(self.at, scan::run_end::<16>(self.bytes, self.at, in_word))
    }

    /// Those read so far of the innermost open object.
    fn members(&self, object: usize) -> impl Iterator<Item = (&[u8], u32)> {
        let next = |&member: &u32| Some(self.nodes.get(member as usize)?.after);
        let members = std::iter::successors(Some(object as u32 + 1), next);
        members.map_while(|member| Some((self.name(self.nodes.get(member as usize)?.key), member)))
    }

    /// Sorts the members by name, which shows the duplicates and lets a large object be searched.
    fn index(&mut self, object: usize) {
        let mut members: Vec<_> = self.members(object).collect();
        members.sort_unstable();
        let (mut winners, mut hidden) = (Vec::with_capacity(members.len()), Vec::new());
        for twins in members.chunk_by(|a, b| a.0 == b.0) {
            let winner = twins[twins.len() - 1].1;
            winners.push(winner);
            hidden.extend(twins.iter().filter(|twin| twin.1 != winner).map(|twin| (twin.1, winner)));
        }
        hidden.iter().for_each(|&(member, _)| self.nodes[member as usize].hidden = true);
        self.duplicates.extend(hidden);
        self.nodes[object].is_indexed = true;
        self.by_name.insert(object as u32, winners);
    }

    #[inline(always)]
    fn name(&self, key: Slice) -> &[u8] {
        if key.is_decoded() { self.decoded[&key.start].as_bytes() } else { &self.bytes[key.inside_quotes()] }
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.bytes.get(self.at).copied()
    }

    pub fn char_here(&self) -> Option<char> {
        self.bytes[self.at..self.bytes.len().min(self.at + 4)].utf8_chunks().next()?.valid().chars().next()
    }

    pub fn slip(&mut self, fault: SyntaxErrorKind, span: Span, repair: Option<Edit>) {
        self.errors.push(SyntaxError { fault, span, repair });
    }

    fn drop_byte(&mut self, fault: SyntaxErrorKind, at: usize) {
        self.slip(fault, Span::new(at, at + 1), Some(Edit::new(at..at + 1, "")));
    }

    pub fn stop(&mut self, fault: SyntaxErrorKind, span: Span) -> Stop {
        self.slip(fault, span, None);
        Stop::Lost
    }

    fn unexpected(&mut self, fault: SyntaxErrorKind) -> Stop {
        let rest = &self.bytes[self.at..];
        if [b"<<<<<<<", b"=======", b">>>>>>>", b"|||||||"].iter().any(|marker| rest.starts_with(*marker)) {
            return self.stop(SyntaxErrorKind::ConflictMarker, Span::new(self.at, self.at + 7));
        }
        let width = self.char_here().map_or(rest.len().min(1), char::len_utf8);
        self.stop(fault, Span::new(self.at, self.at + width))
    }
}

/// Spares most names the comparison with those before them, since a few different ones seldom share a bit.
#[derive(Default)]
struct NameFilter([u64; 16]);

impl NameFilter {
    fn may_hold(&mut self, hash: usize) -> bool {
        let (word, bit) = (&mut self.0[(hash >> 6) % 16], 1 << (hash % 64));
        std::mem::replace(word, *word | bit) & bit != 0
    }
}

/// From 1 to 999,999,999 in plain digits, as nearly all numbers in settings are.
fn counting_number(word: &[u8]) -> Option<u32> {
    let add = |number: u32, digit: &u8| digit.is_ascii_digit().then(|| number * 10 + u32::from(digit - b'0'));
    (matches!(word, [b'1'..=b'9', ..]) && word.len() < 10).then(|| word.iter().try_fold(0, add))?
}

pub(super) fn is_number(word: &[u8]) -> bool {
    fn after_digits(text: &[u8]) -> Option<&[u8]> {
        let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then(|| &text[digits..])
    }
    let whole = match word.strip_prefix(b"-").unwrap_or(word) {
        [b'0', rest @ ..] => Some(rest),
        unsigned => after_digits(unsigned),
    };
    let exponent = whole.and_then(|rest| rest.strip_prefix(b".").map_or(Some(rest), after_digits));
    match exponent {
        Some([b'e' | b'E', b'+' | b'-', rest @ ..] | [b'e' | b'E', rest @ ..]) => after_digits(rest) == Some(&[]),
        rest => rest == Some(&[]),
    }
}
