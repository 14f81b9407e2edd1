//! The quick first pass. It picks the few parts of a text that the slower readers have to look at.
//!
//! Whitespace and double quotes cut a text into parts. A part is a *candidate* if it holds a keyword (the name of a
//! credential, or a URL that may have a login), or if it may be random, as every token is. A candidate too many only
//! costs time. The tests check that nothing is found outside of the candidates.
//!
//! Without this pass, searching and masking take twice the instructions on a real file of 7 KB, and 10 times on a
//! list of packages of 5 MB.

use super::data::{KEYWORD_FOUND, NEXT_KEYWORD_STATE};
use super::{lex, random};
use crate::text::Span;

/// The least weight that any random text reaches: that of the shortest key, if its score is zero.
const MIN_WEIGHT: i32 = random::MIN_LENGTH as i32 - 1;

/// The [`pair_weight`] of each byte after each other byte.
static PAIR_WEIGHTS: [[i8; 256]; 256] = {
    let mut table = [[i8::MIN; 256]; 256];
    let mut second = 0_u8;
    while second.is_ascii() {
        let mut first = 0_u8;
        while first.is_ascii() {
            table[second as usize][first as usize] = pair_weight(first, second);
            first += 1;
        }
        second += 1;
    }
    table
};

/// The candidates of a text, in order.
pub fn find(text: &[u8]) -> Vec<Span> {
    let is_inside = |byte: u8| !byte.is_ascii_whitespace() && byte != b'"';
    let mut candidates = Vec::new();
    let mut at = 0;
    while let Some(length) = first_clue(&text[at..]) {
        let clue = at + length;
        let start = text[..clue].iter().rposition(|&byte| !is_inside(byte)).map_or(0, |border| border + 1);
        at = lex::skip(text, clue, is_inside);
        candidates.push(Span::new(start, at));
    }
    candidates
}

/// Whether a word holds the name of a credential. This is much quicker than finding the kind of that name.
pub fn has_keyword(word: &[u8]) -> bool {
    word.iter().fold(0, |state, &byte| next_keyword_state(state, byte)) == KEYWORD_FOUND
}

/// The offset of the first byte that shows its part to be a candidate, or that ends a part which is one.
///
/// This loop sees every byte of every file, so it only looks up two tables.
fn first_clue(text: &[u8]) -> Option<usize> {
    // The weight starts again from zero after words and punctuation, so a key is noticed whatever stands before it.
    let (mut state, mut weight, mut previous) = (0, 0, 0_u8);
    text.iter().position(|&byte| {
        state = next_keyword_state(state, byte);
        weight = (weight + i32::from(PAIR_WEIGHTS[usize::from(byte)][usize::from(previous)])).max(0);
        previous = byte;
        state == KEYWORD_FOUND || weight >= MIN_WEIGHT
    })
}

fn next_keyword_state(state: usize, byte: u8) -> usize {
    NEXT_KEYWORD_STATE[usize::from(byte)][state].into()
}

/// A generous form of [`random::pair_score`]. It adds a little for length, since a long key needs no high score.
const fn pair_weight(first: u8, second: u8) -> i8 {
    let score = random::pair_score(first, second) as i8;
    match (first, second) {
        // These are clues on their own: the flags `-u` and `--user`, and the dashes around a private key.
        (b'-', b'u' | b'-') => i8::MAX,
        // Dashes join the blocks of a UUID or a license key.
        (b'-', other) | (other, b'-') if other.is_ascii_alphanumeric() => -1,
        _ if !first.is_ascii_alphanumeric() || !second.is_ascii_alphanumeric() => i8::MIN,
        // A hexadecimal key counts even if it reads like a word.
        _ if score < 0 && first.is_ascii_hexdigit() && second.is_ascii_hexdigit() => 1,
        _ => 2 * score + 1,
    }
}
