//! Puts stars over secrets, byte for byte, so that every offset stays right.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Included, Unbounded};

use rustc_hash::FxHashSet;

use super::{Confidence, Secret, find, in_file, unescaped};
use crate::text::{Source, Span};

/// Anything shorter would be found in ordinary words.
const MIN_LENGTH: usize = 6;

/// This much of the start of a secret is masked too, since a message may cut a value short.
const TELLING_START: usize = 12;

/// Masks what looks like a secret, and what it has seen to be one: a message may quote a password without its name.
#[derive(Debug, Default)]
pub struct Mask {
    /// In lower case, as messages fold some values.
    known: BTreeSet<Vec<u8>>,
    starts: FxHashSet<[u8; MIN_LENGTH]>,
}

impl Mask {
    /// Notes the secrets in a file.
    pub fn learn(&mut self, source: &Source) {
        // A short and doubtful one, such as the key `ollama`, is often also the name of something else.
        let is_worth_it = |secret: &Secret| secret.confidence > Confidence::Doubtful || secret.span.range().len() >= 10;
        for secret in in_file(source).into_iter().filter(is_worth_it) {
            let written = &source.bytes()[secret.span.range()];
            let decoded = written.contains(&b'\\').then(|| unescaped(written)).flatten();
            for form in std::iter::once(written).chain(decoded.as_deref().map(str::as_bytes)) {
                let form = form.to_ascii_lowercase();
                if let Some(start) = form.first_chunk() {
                    self.starts.insert(*start);
                    self.known.insert(form);
                }
            }
        }
    }

    pub fn file<'a>(&self, source: &'a Source) -> Cow<'a, [u8]> {
        self.hide(source.bytes(), in_file(source))
    }

    fn hide<'a>(&self, text: &'a [u8], found: Vec<Secret>) -> Cow<'a, [u8]> {
        let mut masked = Cow::Borrowed(text);
        for span in found.into_iter().map(|secret| secret.span).chain(self.known_in(text)) {
            masked.to_mut()[span.range()].iter_mut().filter(|byte| !b"\r\n".contains(byte)).for_each(|b| *b = b'*');
        }
        masked
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.hide(text.as_bytes(), find(text.as_bytes())) {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(masked) => String::from_utf8_lossy(&masked).into_owned().into(),
        }
    }

    /// Masks each string and each name inside `value`.
    pub fn json(&self, value: &mut serde_json::Value) {
        match value {
            serde_json::Value::String(text) => *text = self.text(text).into_owned(),
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            serde_json::Value::Object(members) => {
                members.values_mut().for_each(|member| self.json(member));
                *members = std::mem::take(members).into_iter().map(|(k, v)| (self.text(&k).into_owned(), v)).collect();
            }
            _ => {}
        }
    }

    fn known_in(&self, text: &[u8]) -> Vec<Span> {
        if self.known.is_empty() {
            return Vec::new();
        }
        let lower = text.to_ascii_lowercase();
        let (mut spans, mut at) = (Vec::new(), 0);
        while let Some(start) = lower[at..].first_chunk() {
            let length = if self.starts.contains(start) { self.known_length(&lower[at..]) } else { 0 };
            spans.extend((length > 0).then(|| Span::new(at, at + length)));
            at += length.max(1);
        }
        spans
    }

    /// How much of the start of `rest` is a known secret. The best match is next to it in sorted order.
    fn known_length(&self, rest: &[u8]) -> usize {
        let before = self.known.range::<[u8], _>((Unbounded, Included(rest))).next_back();
        let after = self.known.range::<[u8], _>((Excluded(rest), Unbounded)).next();
        let shared = |secret: &Vec<u8>| secret.iter().zip(rest).take_while(|(a, b)| a == b).count();
        let longest = before.into_iter().chain(after).map(shared).max().unwrap_or(0);
        if longest >= TELLING_START {
            return longest;
        }
        (MIN_LENGTH..=longest).rev().find(|&length| self.known.contains(&rest[..length])).unwrap_or(0)
    }
}
