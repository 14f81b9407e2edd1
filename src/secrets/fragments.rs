//! Remembers parts of secrets, to recognise them where a message quotes them without their name.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Confidence, random};
use crate::text::Span;

/// A message may print a part of a value. This much of a random secret is recognised.
const RANDOM_LENGTH: usize = 8;

/// For other secrets the part must be longer, or ordinary words would be masked.
const WORDY_LENGTH: usize = 12;

/// A shorter secret is recognised only between quotes, or as the password of a URL.
const MIN_UNQUOTED_LENGTH: usize = 6;

/// The shortest fragment is one byte between quotes.
const MIN_LENGTH: usize = 3;

/// The longest fragment is a secret that may be a word, between quotes.
pub const MAX_LENGTH: usize = (WORDY_LENGTH - 1) + 2;

/// This limits memory. Random text that is not remembered is still masked where it is printed in full.
const MAX_RANDOM_FRAGMENTS: usize = 1 << 20;

/// Fragments are compared in lower case, because some messages print values in lower case.
#[derive(Debug, Default)]
pub struct Fragments {
    hashes: FxHashSet<u64>,
    /// The lengths of the fragments that start with these bytes. At most places in a text, no fragment starts.
    lengths_by_start: FxHashMap<[u8; MIN_LENGTH], BTreeSet<usize>>,
}

impl Fragments {
    pub fn remember(&mut self, secret: &[u8], confidence: Confidence) {
        let mut random_length = 0;
        for span in random::spans(secret) {
            random_length += span.range().len();
            if self.hashes.len() < MAX_RANDOM_FRAGMENTS {
                self.add(&secret[span.range()], RANDOM_LENGTH);
            }
        }
        let may_be_word = confidence < Confidence::Likely && secret.len() < WORDY_LENGTH;
        if secret.len() < MIN_UNQUOTED_LENGTH || may_be_word {
            self.add(&[b"\"", secret, b"\""].concat(), secret.len() + 2);
            self.add(&[b":", secret, b"@"].concat(), secret.len() + 2);
        } else if random_length < secret.len() {
            self.add(secret, secret.len().min(WORDY_LENGTH));
        }
    }

    fn add(&mut self, secret: &[u8], length: usize) {
        for fragment in secret.to_ascii_lowercase().windows(length) {
            self.hashes.insert(FxBuildHasher.hash_one(fragment));
            if let Some(&start) = fragment.first_chunk() {
                self.lengths_by_start.entry(start).or_default().insert(length);
            }
        }
    }

    /// Where `text` repeats a part of a secret. The spans may overlap.
    pub fn find(&self, text: &[u8]) -> Vec<Span> {
        let mut found = Vec::new();
        if self.hashes.is_empty() {
            return found;
        }
        let text = text.to_ascii_lowercase();
        for (start, first_bytes) in text.array_windows().enumerate() {
            let Some(lengths) = self.lengths_by_start.get(first_bytes) else { continue };
            for fragment in lengths.iter().filter_map(|&length| text.get(start..start + length)) {
                if self.hashes.contains(&FxBuildHasher.hash_one(fragment)) {
                    let margin = usize::from(matches!(fragment, [b'"', .., b'"'] | [b':', .., b'@']));
                    found.push(Span::new(start + margin, start + fragment.len() - margin));
                }
            }
        }
        found
    }
}
