//! Puts stars over secrets, byte for byte, so that every offset stays right.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::names::NameKind;
use super::{Confidence, Secret, find, in_file, lex, random};
use crate::id::Id;
use crate::parallel;
use crate::text::Source;

/// A message may print a part of a value. This much of a random secret is recognised.
const RANDOM_FRAGMENT: usize = 8;

/// For other secrets the part must be longer, or ordinary words would be masked.
const WORDY_FRAGMENT: usize = 12;

/// A shorter secret is recognised only between quotes, or as the password of a URL.
const MIN_UNQUOTED_LENGTH: usize = 6;

/// This limits memory. Random text that is not remembered is still masked where it is printed in full.
const MAX_RANDOM_FRAGMENTS: usize = 1 << 20;

/// Masks what looks like a secret, and what it has seen in a file: a message may quote a password without its name.
#[derive(Debug, Default)]
pub struct Mask {
    /// The hashes of parts of secrets. They are in lower case, because some messages print values in lower case.
    fragments: FxHashSet<u64>,
    fragment_lengths: BTreeSet<usize>,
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
                self.remember(written, secret.confidence);
                if let Some(decoded) = lex::unescape(written) {
                    self.remember(decoded.as_bytes(), secret.confidence);
                }
            }
            self.by_file.insert(source.id, secrets);
        }
    }

    fn remember(&mut self, secret: &[u8], confidence: Confidence) {
        let mut random_length = 0;
        for span in random::spans(secret) {
            random_length += span.range().len();
            if self.fragments.len() < MAX_RANDOM_FRAGMENTS {
                self.add_fragments(&secret[span.range()], RANDOM_FRAGMENT);
            }
        }
        let may_be_word = confidence < Confidence::Likely && secret.len() < WORDY_FRAGMENT;
        if secret.len() < MIN_UNQUOTED_LENGTH || may_be_word {
            self.add_fragments(&[b"\"", secret, b"\""].concat(), secret.len() + 2);
            self.add_fragments(&[b":", secret, b"@"].concat(), secret.len() + 2);
        } else if random_length < secret.len() {
            self.add_fragments(secret, secret.len().min(WORDY_FRAGMENT));
        }
    }

    fn add_fragments(&mut self, secret: &[u8], length: usize) {
        self.fragment_lengths.insert(length);
        self.fragments.extend(secret.to_ascii_lowercase().windows(length).map(|part| FxBuildHasher.hash_one(part)));
    }

    /// The content of a file, with its secrets masked.
    pub fn file<'a>(&self, source: &'a Source) -> Cow<'a, [u8]> {
        match self.by_file.get(&source.id) {
            Some(secrets) => self.hide(source.bytes(), secrets),
            None => self.hide(source.bytes(), &in_file(source)),
        }
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self.hide(text.as_bytes(), &find(text.as_bytes())) {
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

    fn hide<'a>(&self, text: &'a [u8], secrets: &[Secret]) -> Cow<'a, [u8]> {
        let mut masked = Cow::Borrowed(text);
        for secret in secrets {
            put_stars(&mut masked.to_mut()[secret.span.range()]);
        }
        if self.fragments.is_empty() {
            return masked;
        }
        let lower = text.to_ascii_lowercase();
        for &length in &self.fragment_lengths {
            for (start, part) in lower.windows(length).enumerate() {
                if self.fragments.contains(&FxBuildHasher.hash_one(part)) {
                    let margin = usize::from(matches!(part, [b'"', .., b'"'] | [b':', .., b'@']));
                    put_stars(&mut masked.to_mut()[start + margin..start + length - margin]);
                }
            }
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
