//! Tells random text from words, paths, versions and model ids.
//!
//! Text is cut at punctuation into pieces. Each pair of neighbours in a piece adds to a score if it is rare in words,
//! and lowers the score if it is common. The tests measure both kinds of error, so run them after changing a number.

use super::lex;
use crate::text::Span;

/// Shorter text is too often random by chance, like the name of a temporary directory.
pub const MIN_LENGTH: usize = 16;

/// The ends of a random string may read as words by chance, so this much is enough between two words.
const MIN_LENGTH_BETWEEN_WORDS: usize = 12;

/// Short pieces such as `A22B` or `GGUF` never add up to a key.
const MAX_SHORT_PIECE: usize = 4;

const MIN_SCORE: i32 = 9;

/// A path may hold short random names, such as that of a temporary directory.
const MIN_SCORE_IN_PATH: i32 = 36;

/// Model ids and versions consist of many short pieces, and keys do not.
const PUNCTUATION_COST: i32 = 6;

/// For each letter from `a` to `z`, the letters that often follow it in English and in the names of programs.
const FOLLOWERS: [u32; 26] = [
    letter_set("bcdfgiklmnprstuvwxy"),
    letter_set("aeilorsu"),
    letter_set("acehiklortu"),
    letter_set("abdeilorsu"),
    letter_set("acdefgiklmnpqrstvwxy"),
    letter_set("aefilortu"),
    letter_set("aehilnoprsu"),
    letter_set("aeiortu"),
    letter_set("abcdefglmnoprstvxz"),
    letter_set("esu"),
    letter_set("eis"),
    letter_set("adeilmostuy"),
    letter_set("abeimopsu"),
    letter_set("acdefgiklnostuv"),
    letter_set("abcdfgiklmnoprstuvwxy"),
    letter_set("aeilmoprstu"),
    letter_set("uw"),
    letter_set("acdegiklmnorstuvy"),
    letter_set("acehiklopqstuy"),
    letter_set("acehilmorstuy"),
    letter_set("abcdegilmnprstx"),
    letter_set("aei"),
    letter_set("aehinors"),
    letter_set("eipt"),
    letter_set("aps"),
    letter_set("ae"),
];

/// A hexadecimal number after one of these words is the id of a commit.
const COMMIT_WORDS: [&str; 13] = [
    "commit", "commits", "rev", "revision", "revert", "reverts", "ref", "sha", "tree", "blob", "raw", "archive",
    "since",
];

/// Whether some part of the text looks random.
pub fn is_random(text: &[u8]) -> bool {
    spans(text).next().is_some()
}

/// The parts of the text that look random, in order.
pub fn spans(text: &[u8]) -> impl Iterator<Item = Span> {
    spans_in(text, Span::new(0, text.len()))
}

/// The [`spans`] in one part of the text. The text before it may show that a number is a commit id.
pub fn spans_in(text: &[u8], part: Span) -> impl Iterator<Item = Span> {
    let is_key_byte = |byte| lex::is_word_byte(byte) || matches!(byte, b'+' | b'/' | b'=' | b'.');
    let long_runs = lex::runs(text, part, is_key_byte).filter(|run| run.range().len() >= MIN_LENGTH);
    long_runs.flat_map(|run| spans_in_run(text, run))
}

fn spans_in_run(text: &[u8], run: Span) -> Vec<Span> {
    if !may_hold_key(&text[run.range()]) {
        return Vec::new();
    }
    // A report must name its file, so the directory of a project stays readable whatever it is called.
    let project_length = memchr::memmem::rfind(&text[run.range()], b"/.pi/").unwrap_or(0);
    let run = Span::new(run.start + project_length, run.end);
    let mut groups = groups_between_words(text, run);
    let is_key = |group: &Span| group.range().len() >= MIN_LENGTH_BETWEEN_WORDS && is_key(&text[group.range()]);
    if !groups.iter().any(is_key) {
        return Vec::new();
    }
    if is_path(text, run) {
        groups.retain(|group| is_key(group) && is_key_in_path(&text[group.range()]));
    } else {
        // A key may hold a word by chance, and what is on the other side of that word is part of the key.
        groups.retain(|group| is_key(group) || lex::pieces(&text[group.range()]).map(score).sum::<i32>() > 0);
    }
    // The mark that joins a group to a word is not part of the secret.
    for group in &mut groups {
        group.start += usize::from(group.start > run.start);
        group.end -= usize::from(group.end < run.end);
    }
    groups
}

/// Nearly every run consists of words and short pieces. Those add up to a key only in blocks, between dashes.
fn may_hold_key(run: &[u8]) -> bool {
    lex::pieces(run).any(|piece| piece.len() > MAX_SHORT_PIECE && !is_word(piece))
        || dashed_parts(run).any(is_key_in_blocks)
}

/// What is left of a run without its words and commit ids.
fn groups_between_words(text: &[u8], run: Span) -> Vec<Span> {
    let mut groups = Vec::new();
    let (mut start, mut at) = (run.start, run.start);
    for part in dashed_parts(&text[run.range()]) {
        let has_words = !is_key_in_blocks(part);
        for piece in part.split(|&byte| byte == b'-') {
            if has_words && (is_word(piece) || is_commit_id(&text[..at], piece)) {
                groups.push(Span::new(start, at));
                start = at + piece.len();
            }
            at += piece.len() + 1;
        }
    }
    groups.push(Span::new(start, run.end));
    groups
}

/// Cuts text at all punctuation except dashes.
fn dashed_parts(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'-')
}

fn is_key(group: &[u8]) -> bool {
    best_score(group) >= MIN_SCORE
        || lex::pieces(group).any(is_key_in_one_case)
        || dashed_parts(group).any(is_key_in_blocks)
}

fn is_key_in_path(group: &[u8]) -> bool {
    best_score(group) >= MIN_SCORE_IN_PATH || group.split(|&byte| byte == b'/').any(|step| step.len() >= MIN_LENGTH)
}

/// The highest score that neighbouring pieces reach together.
fn best_score(group: &[u8]) -> i32 {
    let (mut total, mut best) = (0, 0);
    for piece in lex::pieces(group) {
        let limit = if piece.len() <= MAX_SHORT_PIECE { PUNCTUATION_COST } else { i32::MAX };
        total = (total - PUNCTUATION_COST).max(0) + score(piece).min(limit);
        best = best.max(total);
    }
    best
}

fn is_key_in_blocks(text: &[u8]) -> bool {
    text.windows(36).any(is_uuid) || is_license_key(text)
}

/// A license key has four or more blocks of the same length.
fn is_license_key(text: &[u8]) -> bool {
    let length = lex::skip(text, 0, |byte| byte != b'-');
    length >= 4
        && text.len() > 4 * length
        && lex::pieces(text).all(|block| block.len() == length)
        && lex::pieces(text).map(score).sum::<i32>() >= MIN_SCORE
}

/// Keys in one case score lower than others, so a long piece counts unless it reads as words or is a number.
fn is_key_in_one_case(piece: &[u8]) -> bool {
    let has_one_case = piece.iter().any(u8::is_ascii_lowercase) != piece.iter().any(u8::is_ascii_uppercase);
    piece.len() >= MIN_LENGTH && has_one_case && (score(piece) >= 0 || piece.iter().all(u8::is_ascii_hexdigit))
}

fn is_uuid(text: &[u8]) -> bool {
    let fits = |(index, byte): (usize, &u8)| match index {
        8 | 13 | 18 | 23 => *byte == b'-',
        _ => byte.is_ascii_hexdigit(),
    };
    text.iter().enumerate().all(fits)
}

/// The name of an npm package with a scope counts as a path.
fn is_path(text: &[u8], run: Span) -> bool {
    let (has_scope, run) = (text[..run.start].ends_with(b"@"), &text[run.range()]);
    let is_name = |step: &[u8]| step.len() >= 3 && lex::pieces(step).all(is_word);
    run.contains(&b'/') && (has_scope || run.split(|&byte| byte == b'/').any(is_name))
}

/// Keys are hexadecimal too, so only the text before it shows that `piece` is a commit id.
pub fn is_commit_id(before: &[u8], piece: &[u8]) -> bool {
    if !matches!(piece.len(), 7..=40 | 64) || !piece.iter().all(u8::is_ascii_hexdigit) {
        return false;
    }
    let near = &before[before.len().saturating_sub(16)..];
    let follows = |word: &[u8]| COMMIT_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known.as_bytes()));
    matches!(before, [.., b'@' | b'#'] | [.., b'.', b'.']) || lex::pieces(near).last().is_some_and(follows)
}

/// Whether letters read as one word, or as several in camelCase.
pub fn is_word(piece: &[u8]) -> bool {
    let [_, rest @ ..] = piece else { return false };
    let has_one_case = rest.iter().all(u8::is_ascii_lowercase) || piece.iter().all(u8::is_ascii_uppercase);
    let min_length = if has_one_case { 3 } else { 8 };
    piece.len() >= min_length && piece.iter().all(u8::is_ascii_alphabetic) && score(piece) < 0
}

/// Words score below zero, and random text scores about two for each character.
pub fn score(piece: &[u8]) -> i32 {
    piece.windows(2).map(|pair| pair_score(pair[0], pair[1])).sum()
}

pub const fn pair_score(first: u8, second: u8) -> i32 {
    match (first, second) {
        _ if !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() => 0,
        (b'0'..=b'9', b'0'..=b'9') => 0,
        (b'0'..=b'9', _) | (_, b'0'..=b'9') | (b'a'..=b'z', b'A'..=b'Z') => 3,
        _ if !often_follows(first, second) => 4,
        (b'a'..=b'z', _) => -2,
        (_, b'A'..=b'Z') => -1,
        _ => 0,
    }
}

const fn often_follows(first: u8, second: u8) -> bool {
    FOLLOWERS[(first.to_ascii_lowercase() - b'a') as usize] & letter_bit(second) != 0
}

const fn letter_bit(letter: u8) -> u32 {
    1 << (letter.to_ascii_lowercase() - b'a')
}

const fn letter_set(letters: &str) -> u32 {
    let (mut set, mut rest) = (0, letters.as_bytes());
    while let [letter, others @ ..] = rest {
        (set, rest) = (set | letter_bit(*letter), others);
    }
    set
}
