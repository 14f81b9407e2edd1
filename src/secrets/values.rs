//! Decides whether a value in the place of a credential is one, or only stands for one.

use super::data::{PLACEHOLDER_ENDINGS, PLACEHOLDER_FRAGMENTS, PLACEHOLDER_VALUES};
use super::names::NameKind;
use super::{Confidence, lex, random};

const MIN_PASSWORD_LENGTH: usize = 6;

/// The ways to write a gap that a program or a person fills in.
const GAPS: [(&str, &str); 11] = [
    ("<", ">"),
    ("{", "}"),
    ("[", "]"),
    ("(", ")"),
    ("#{", "}"),
    ("%", "%"),
    ("__", "__"),
    ("`", "`"),
    ("@", "@"),
    ("%3C", "%3E"),
    ("%24%7B", "%7D"),
];

/// A short password reaches this score, and the name inside a gap does not.
const MIN_GENERATED_SCORE: i32 = 10;

/// A value that starts like this says where the secret is kept.
const LOCATIONS: [&str; 13] = [
    "~/",
    "./",
    "../",
    "env:",
    "env.",
    "process.env",
    "os.environ",
    "file:",
    "cmd:",
    "keychain:",
    "op://",
    "http://",
    "https://",
];

/// For a value that a person chose.
pub fn password_confidence(value: &[u8]) -> Option<Confidence> {
    if is_reference(value) {
        // One word after `!` or `/` may be a command, a path or a password.
        let is_one_word = matches!(value, [b'!' | b'/', word @ ..] if word.iter().all(u8::is_ascii_alphanumeric));
        // `DB_PASSWORD` is the name of a variable, but `HUNTER_2` may be the password itself.
        let is_unclear_name = is_upper_case_name(value) && NameKind::from_name(value).is_none();
        return (is_one_word || is_unclear_name).then_some(Confidence::Possible);
    }
    let confidence = if value.len() >= MIN_PASSWORD_LENGTH { Confidence::Likely } else { Confidence::Possible };
    Some(unless_placeholder(value, confidence))
}

/// For a value that a program generated.
pub fn token_confidence(value: &[u8]) -> Option<Confidence> {
    // `secret` is also the id of a rule, to which the config gives a level.
    if is_reference(value) || matches!(value, b"off" | b"note" | b"warning" | b"error") {
        return None;
    }
    let is_likely = value.len() >= 8 && !value.iter().any(u8::is_ascii_whitespace) && is_generated(value);
    Some(unless_placeholder(value, if is_likely { Confidence::Likely } else { Confidence::Possible }))
}

/// For a value under a name such as `key`, which has other uses too.
pub fn key_confidence(value: &[u8]) -> Option<Confidence> {
    let random_length: usize = random::spans(value).map(|span| span.range().len()).sum();
    if random_length * 2 > value.len() {
        token_confidence(value)
    } else if is_generated(value) {
        token_confidence(value).min(Some(Confidence::Possible))
    } else {
        None
    }
}

/// Lowers the confidence if the value was made up for a manual or a template.
pub fn unless_placeholder(value: &[u8], confidence: Confidence) -> Confidence {
    let lower = String::from_utf8_lossy(value).to_ascii_lowercase();
    // A short fragment turns up by chance in a long key.
    let is_telling = |fragment: &str| fragment.len() >= 5 || !fragment.starts_with(char::is_alphabetic);
    let has_fragment =
        |fragment: &&str| lower.contains(fragment) && (is_telling(fragment) || !random::is_random(value));
    let is_placeholder = PLACEHOLDER_VALUES.contains(&lower.as_str())
        || PLACEHOLDER_FRAGMENTS.iter().any(has_fragment)
        || is_sequence(lower.as_bytes())
        || (PLACEHOLDER_ENDINGS.iter().any(|ending| lower.ends_with(ending)) && !is_generated(value));
    if is_placeholder { Confidence::Placeholder } else { confidence }
}

/// Whether the value is like `00000000…` or `1234567890abcdef`. A short run of digits may be a real password.
fn is_sequence(value: &[u8]) -> bool {
    let steps = value.windows(2).filter(|pair| matches!(pair[1].wrapping_sub(pair[0]), 0 | 1)).count();
    value.len() >= 16 && steps * 3 >= value.len() * 2
}

/// Names such as `oauth2-pkce` and `id_ed25519` are not generated.
pub fn is_generated(value: &[u8]) -> bool {
    let is_generated_piece = |piece: &[u8]| {
        let letters = lex::skip(piece, 0, |byte| byte.is_ascii_alphabetic());
        let has_digit_inside = piece.iter().any(u8::is_ascii_digit) && !piece[letters..].iter().all(u8::is_ascii_digit);
        let is_long_with_digits = piece.len() >= 10 && letters < piece.len();
        is_long_with_digits || (piece.len() >= 6 && (has_digit_inside || random::score(piece) >= MIN_GENERATED_SCORE))
    };
    lex::pieces(value).any(is_generated_piece) || random::is_random(value)
}

/// Whether the value is a switch, or says where the secret is kept: in a variable, a command, a file or a vault.
fn is_reference(value: &[u8]) -> bool {
    let is_plain = || !is_generated(value);
    match value {
        b"true" | b"false" | b"null" | b"none" => true,
        [b'!', ..] if value.contains(&b' ') || is_plain() => true,
        [b'/', ..] | [_, b':', b'/' | b'\\', ..] if !random::is_random(value) => true,
        _ => {
            is_variable(value)
                || may_be_variable(value)
                || LOCATIONS.iter().any(|start| value.starts_with(start.as_bytes()))
        }
    }
}

/// Whether the value is empty, a variable, a gap to fill in, or a row of stars.
pub fn is_variable(value: &[u8]) -> bool {
    value.iter().all(|&byte| byte == b'*')
        || matches!(value, b"%s" | [b'$', b'0'..=b'9'] | [b'{', b'{', ..])
        || value.strip_prefix(b"$").is_some_and(is_upper_case_name)
        || (value.contains(&b'_') && is_upper_case_name(value))
        || is_gap(value)
        || has_expansion(value, b"${", b'}')
        || has_expansion(value, b"$(", b')')
}

/// `$token` is probably a variable, but it could be a password. `$ecret1` is a password.
pub fn may_be_variable(value: &[u8]) -> bool {
    let Some(name) = value.strip_prefix(b"$") else { return false };
    name.iter().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':'))
        && (name.contains(&b'_') || !name.iter().any(u8::is_ascii_digit))
        && !is_generated(name)
}

fn is_upper_case_name(name: &[u8]) -> bool {
    name.first().is_some_and(u8::is_ascii_uppercase)
        && name.iter().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
        && lex::pieces(name).all(|piece| piece.len() < 16 || random::is_word(piece))
}

fn is_gap(value: &[u8]) -> bool {
    let inside = |(open, close): &(&str, &str)| value.strip_prefix(open.as_bytes())?.strip_suffix(close.as_bytes());
    GAPS.iter().filter_map(inside).any(reads_as_name)
}

/// A value without quotes may have been cut before the closing bracket.
fn has_expansion(value: &[u8], open: &[u8], close: u8) -> bool {
    let is_closed = memchr::memmem::find(value, open).is_some_and(|at| value[at..].contains(&close));
    is_closed || value.strip_prefix(open).is_some_and(|name| is_upper_case_name(name) || reads_as_name(name))
}

fn reads_as_name(text: &[u8]) -> bool {
    lex::pieces(text).all(|piece| random::score(piece) < MIN_GENERATED_SCORE)
}
