//! Finds secrets in any text: a settings file, a file that does not parse, or a message.
//!
//! A credential is known by its shape, by the name that it stands under, or by its place in a URL. Text that only
//! looks random is masked, but not reported.

mod assignments;
mod data;
mod lex;
mod mask;
mod names;
mod random;
mod shapes;
mod urls;
mod values;

pub use mask::{Mask, mask_at};
pub use random::is_random;

pub use crate::text::secret::{Confidence, Secret};
use crate::text::{Source, Span};

/// Everything in a file that must be masked.
pub fn in_file(source: &Source) -> Vec<Secret> {
    with_random_text(source.bytes(), credentials_in(source).to_vec())
}

/// The [`credentials`] of a file, which is searched only once.
pub fn credentials_in(source: &Source) -> &[Secret] {
    source.credentials.get_or_init(|| credentials(source.bytes()))
}

/// Everything that must be masked: credentials and random text. The result is in order and has no overlaps.
pub fn find(text: &[u8]) -> Vec<Secret> {
    with_random_text(text, credentials(text))
}

fn with_random_text(text: &[u8], mut found: Vec<Secret>) -> Vec<Secret> {
    let as_secret = |span| Secret::new(span, "random text", Confidence::Possible);
    found.extend(search(text, |text| random::spans(text).map(as_secret).collect()));
    merge_overlaps(found)
}

/// Like [`find`], without the text that only looks random.
pub fn credentials(text: &[u8]) -> Vec<Secret> {
    search(text, scan)
}

/// The keys of a login file that a person chose. Elsewhere a `key` counts only if it looks generated.
pub fn passphrases_in_login_file(text: &[u8]) -> Vec<Secret> {
    const NAME: &[u8] = br#""key""#;
    /// Local servers take any key, and people give them a short word.
    const MIN_LENGTH: usize = 16;

    let value_of = |name: usize| {
        let quote = lex::skip(text, name + NAME.len(), |byte| byte == b':' || byte.is_ascii_whitespace());
        let span = (text.get(quote) == Some(&b'"')).then(|| Span::new(quote + 1, lex::string_end(text, quote + 1)))?;
        let value = Some(&text[span.range()]).filter(|value| value.len() >= MIN_LENGTH)?;
        Some(Secret::new(span, "a key", values::token_confidence(value)?))
    };
    memchr::memmem::find_iter(text, NAME).filter_map(value_of).collect()
}

/// Tells secrets apart without holding them, because an ignore records the value of a finding.
///
/// The hash is FNV-1a. It must not change, since users have stored its results.
pub fn fingerprint<'a>(secret: impl IntoIterator<Item = &'a u8>) -> String {
    let step = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    format!("{:08x}", secret.into_iter().fold(0x811c_9dc5, step))
}

/// Some programs write `/` or `=` as an escape. If a string hides a secret in that way, all of the string counts.
fn search(text: &[u8], scan: impl Fn(&[u8]) -> Vec<Secret>) -> Vec<Secret> {
    let mut found = scan(text);
    for span in lex::strings_with_escapes(text) {
        let Some(decoded) = lex::unescape(&text[span.range()]) else { continue };
        let worst = scan(decoded.as_bytes()).into_iter().max_by_key(|secret| secret.confidence);
        found.extend(worst.map(|secret| Secret { span, ..secret }));
    }
    merge_overlaps(found)
}

/// One pass over the words. No reader goes over the same text again, so the time is linear.
fn scan(text: &[u8]) -> Vec<Secret> {
    let mut shapes = shapes::ShapeReader::new(text);
    let mut assignments = assignments::AssignmentReader::new(text);
    let mut found = Vec::new();
    for word in lex::words(text) {
        shapes.read(word, &mut found);
        assignments.read(word, &mut found);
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
