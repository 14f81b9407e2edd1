//! Puts stars over secrets, byte for byte, so that every offset stays right.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::fragments::{self, Fragments};
use super::names::NameKind;
use super::{Confidence, Secret, find, in_file, lex, random};
use crate::id::Id;
use crate::parallel;
use crate::text::Source;

/// Masks what looks like a secret, and what it has seen in a file: a message may quote a password without its name.
#[derive(Debug, Default)]
pub struct Mask {
    fragments: Fragments,
    /// The secrets of each file that was learnt, so that showing the file needs no second search.
    by_file: FxHashMap<Id, Vec<Secret>>,
}

impl Mask {
    /// Remembers the secrets in a file.
    pub fn learn(&mut self, source: &Source) {
        self.learn_all(&[source]);
    }

    /// Searches many files in parallel.
    pub fn learn_all(&mut self, sources: &[&Source]) {
        for (source, secrets) in sources.iter().zip(parallel::map(sources, |source| in_file(source))) {
            // A placeholder such as `ollama` is often the name of something else too.
            for secret in secrets.iter().filter(|secret| secret.confidence > Confidence::Placeholder) {
                let written = &source.bytes()[secret.span.range()];
                self.fragments.remember(written, secret.confidence);
                if let Some(decoded) = lex::unescape(written) {
                    self.fragments.remember(decoded.as_bytes(), secret.confidence);
                }
            }
            self.by_file.insert(source.id, secrets);
        }
    }

    /// A part of a file, with its secrets masked. Their names, and the rest of them, may be outside of the part.
    pub fn file_part<'a>(&self, source: &'a Source, part: Range<usize>) -> Cow<'a, [u8]> {
        match self.by_file.get(&source.id) {
            Some(secrets) => self.hide(source.bytes(), part, secrets),
            None => self.hide(source.bytes(), part, &in_file(source)),
        }
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.hide(text.as_bytes(), 0..text.len(), &find(text.as_bytes())) {
            Cow::Borrowed(_) => text.into(),
            Cow::Owned(masked) => String::from_utf8_lossy(&masked).into_owned().into(),
        }
    }

    /// Masks each string and each name inside `value`.
    pub fn json(&self, value: &mut Json) {
        match value {
            Json::String(text) => *text = self.text(text).into_owned(),
            Json::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Json::Object(members) => {
                for (name, mut member) in std::mem::take(members) {
                    if let Some(kind) = member_kind(None, &name) {
                        mask_by_kind(Some(kind), &mut member);
                    }
                    if !member.as_str().is_some_and(|text| random::is_commit_id(name.as_bytes(), text.as_bytes())) {
                        self.json(&mut member);
                    }
                    members.insert(self.text(&name).into_owned(), member);
                }
            }
            _ => {}
        }
    }

    /// Masks a part of `text`. The `secrets` are those of the whole text, in order.
    fn hide<'a>(&self, text: &'a [u8], part: Range<usize>, secrets: &[Secret]) -> Cow<'a, [u8]> {
        let mut masked = Cow::Borrowed(&text[part.clone()]);
        let mut hide_span = |start: usize, end: usize| {
            let (start, end) = (start.max(part.start), end.min(part.end));
            if start < end {
                put_stars(&mut masked.to_mut()[start - part.start..end - part.start]);
            }
        };
        let first = secrets.partition_point(|secret| secret.span.end <= part.start);
        for secret in secrets[first..].iter().take_while(|secret| secret.span.start < part.end) {
            hide_span(secret.span.start, secret.span.end);
        }
        // A fragment may cross either end of the part.
        let around = part.start.saturating_sub(fragments::MAX_LENGTH)..text.len().min(part.end + fragments::MAX_LENGTH);
        for span in self.fragments.find(&text[around.clone()]) {
            hide_span(around.start + span.start, around.start + span.end);
        }
        masked
    }
}

/// Line breaks stay, so that line numbers stay right.
fn put_stars(secret: &mut [u8]) {
    secret.iter_mut().filter(|byte| !matches!(byte, b'\r' | b'\n')).for_each(|byte| *byte = b'*');
}

/// Masks what stands under a credential's name, for a value that is printed apart from its name.
///
/// `pointer` is the JSON pointer of the value in its file.
pub fn mask_at(pointer: &str, mut value: Json) -> Json {
    mask_by_kind(pointer.split('/').fold(None, member_kind), &mut value);
    value
}

/// A member takes the kind of its object, unless its own name says more.
fn member_kind(object: Option<NameKind>, name: &str) -> Option<NameKind> {
    let inherited = object.filter(|kind| kind.is_credential()).map(NameKind::in_object);
    match NameKind::from_name(name.as_bytes()) {
        Some(NameKind::Key) => inherited.or(Some(NameKind::Key)),
        own => own.or(inherited),
    }
}

fn mask_by_kind(kind: Option<NameKind>, value: &mut Json) {
    let text = match value {
        Json::Array(items) => return items.iter_mut().for_each(|item| mask_by_kind(kind, item)),
        Json::Object(members) => {
            return members.iter_mut().for_each(|(name, member)| mask_by_kind(member_kind(kind, name), member));
        }
        Json::String(text) => text.clone(),
        Json::Number(number) if kind == Some(NameKind::Password) => number.to_string(),
        _ => return,
    };
    if kind.is_some_and(|kind| kind.confidence(text.as_bytes()).is_some()) {
        *value = "*".repeat(text.len()).into();
    }
}
