//! Finds secrets in any text: a settings file, a file that does not parse, or a message.
//!
//! A credential is known by its shape, by the name that it stands under, or by its place in a URL. Text that only
//! looks random is masked, but not reported. A quick pass finds the candidates, and only those are read closely.

mod assignments;
mod candidates;
mod data;
mod fragments;
mod lex;
mod mask;
mod names;
mod random;
mod shapes;
mod urls;
mod values;

pub use mask::{Mask, mask_at};
pub use random::is_random;

use self::assignments::AssignmentReader;
use self::shapes::ShapeReader;
use crate::text::secret::SecretSearch;
pub use crate::text::secret::{Confidence, Secret};
use crate::text::{Source, Span};

/// A closer look at the candidates of a text.
type CandidateScan = fn(&[u8], &[Span]) -> Vec<Secret>;

/// Everything that must be masked: credentials and random text. The result is in order and has no overlaps.
pub fn find(text: &[u8]) -> Vec<Secret> {
    with_random_text(text, &search_credentials(text))
}

/// Like [`find`], for a file.
pub fn in_file(source: &Source) -> Vec<Secret> {
    with_random_text(source.bytes(), search_once(source))
}

/// Like [`find`], without the text that only looks random.
pub fn credentials(text: &[u8]) -> Vec<Secret> {
    search_credentials(text).credentials
}

/// Like [`credentials`], for a file.
pub fn credentials_in(source: &Source) -> &[Secret] {
    &search_once(source).credentials
}

/// Like [`credentials`], with the keys that a person chose. Elsewhere a `key` counts only if it looks generated.
pub fn credentials_in_login_file(text: &[u8]) -> Vec<Secret> {
    let scan: CandidateScan = |text, candidates| read_words(text, candidates, AssignmentReader::for_login_file(text));
    search(text, &candidates::find(text), scan)
}

/// Tells secrets apart without holding them, because an ignore records the value of a finding.
///
/// The hash is FNV-1a. It must not change, since users have stored its results.
pub fn fingerprint<'a>(secret: impl IntoIterator<Item = &'a u8>) -> String {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", secret.into_iter().fold(0x811c_9dc5, step))
}

fn search_once(source: &Source) -> &SecretSearch {
    source.secret_search.get_or_init(|| search_credentials(source.bytes()))
}

fn search_credentials(text: &[u8]) -> SecretSearch {
    let candidates = candidates::find(text);
    SecretSearch { credentials: search(text, &candidates, scan_credentials), candidates }
}

fn with_random_text(text: &[u8], searched: &SecretSearch) -> Vec<Secret> {
    let random_text = search(text, &searched.candidates, scan_random_text);
    merge_overlaps([searched.credentials.as_slice(), &random_text].concat())
}

/// Some programs write `/` or `=` as an escape. If a string hides a secret in that way, all of the string counts.
fn search(text: &[u8], candidates: &[Span], scan: CandidateScan) -> Vec<Secret> {
    let mut found = scan(text, candidates);
    for span in lex::strings_with_escapes(text) {
        let Some(decoded) = lex::unescape(&text[span.range()]) else { continue };
        let inside = scan(decoded.as_bytes(), &candidates::find(decoded.as_bytes()));
        let worst = inside.into_iter().max_by_key(|secret| secret.confidence);
        found.extend(worst.map(|secret| Secret { span, ..secret }));
    }
    merge_overlaps(found)
}

fn scan_credentials(text: &[u8], candidates: &[Span]) -> Vec<Secret> {
    read_words(text, candidates, AssignmentReader::new(text))
}

fn scan_random_text(text: &[u8], candidates: &[Span]) -> Vec<Secret> {
    let spans = candidates.iter().flat_map(|&candidate| random::spans_in(text, candidate));
    spans.map(|span| Secret::new(span, "random text", Confidence::Possible)).collect()
}

/// No reader goes over the same text again, so the time is linear.
fn read_words(text: &[u8], candidates: &[Span], mut assignments: AssignmentReader) -> Vec<Secret> {
    let mut shapes = ShapeReader::new(text);
    let mut found = Vec::new();
    for &candidate in candidates {
        for word in lex::runs(text, candidate, lex::is_word_byte) {
            shapes.read(word, &mut found);
            assignments.read(word, &mut found);
        }
    }
    found
}

fn merge_overlaps(mut found: Vec<Secret>) -> Vec<Secret> {
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.span.start < earlier.span.end;
        if overlaps {
            let span = Span::new(earlier.span.start, earlier.span.end.max(later.span.end));
            let surest = if later.confidence > earlier.confidence { *later } else { *earlier };
            *earlier = Secret { span, ..surest };
        }
        overlaps
    });
    found
}

#[cfg(test)]
mod tests;
