//! The quick pass over a text: where is it worth looking closer?
//!
//! An anchor is four bytes, so its first three or its last three start at an even offset. One table look-up for every
//! two bytes therefore finds them all. The table is made at compile time: building a searcher would take longer than
//! linting a file.

use super::{names, tokens};

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Token,
    Name,
    Login,
    Escape,
}

const KINDS: [Anchor; 4] = [Anchor::Token, Anchor::Name, Anchor::Login, Anchor::Escape];
const SLOT_BITS: u32 = 15;

/// For the hash of three bytes, a bit for each kind of anchor that they end, and above those, that they start.
static TABLE: [u8; 1 << SLOT_BITS] = {
    let mut table = [0; 1 << SLOT_BITS];
    let mut prefixes = tokens::PREFIXES.as_slice();
    while let [(prefix, ..), rest @ ..] = prefixes {
        add(&mut table, Anchor::Token, &[tokens::anchor(prefix)]);
        prefixes = rest;
    }
    add(&mut table, Anchor::Name, &names::ANCHORS);
    add(&mut table, Anchor::Login, &["://", "git:", " -u ", "--us"]);
    add(&mut table, Anchor::Escape, &[r"\u00", r":\/\"]);
    table
};

/// Anything may follow a text of only three bytes.
const fn add(table: &mut [u8], kind: Anchor, mut texts: &[&str]) {
    while let [text, rest @ ..] = texts {
        let (a, b, c, mut fourth, last) = match *text.as_bytes() {
            [a, b, c] => (a, b, c, 0, 255),
            [a, b, c, d] => (a, b, c, d as usize, d as usize),
            _ => panic!("an anchor has three bytes or four"),
        };
        table[slot([a, b, c, 0])] |= 16 << kind as u8;
        while fourth <= last {
            table[slot([b, c, fourth as u8, 0])] |= 1 << kind as u8;
            fourth += 1;
        }
        texts = rest;
    }
}

/// The fourth byte, letter case and the top bit of the third byte make no difference.
#[inline(always)]
const fn slot(bytes: [u8; 4]) -> usize {
    ((u32::from_le_bytes(bytes) | 0x00A0_2020).wrapping_mul(0x9E37_79B1 << 8) >> (32 - SLOT_BITS)) as usize
}

/// Calls `look` with the start of each anchor that has text after it, in order, and with a few places that are none.
#[inline]
pub(super) fn each(text: &[u8], mut look: impl FnMut(Anchor, usize)) {
    let mut probe = |at: usize, bytes: &[u8]| {
        let bits = TABLE[slot([bytes[0], bytes[1], bytes[2], bytes[3]])];
        if bits != 0 {
            announce(bits, at, &mut look);
        }
    };
    // Blocks of a fixed size are unrolled, without bounds checks.
    let mut at = 0;
    while let Some(block) = text[at..].first_chunk::<18>() {
        (0..8).for_each(|step| probe(at + 2 * step, &block[2 * step..]));
        at += 16;
    }
    text[at..].windows(4).enumerate().step_by(2).for_each(|(offset, bytes)| probe(at + offset, bytes));
}

#[inline(never)]
fn announce(mut bits: u8, at: usize, look: &mut impl FnMut(Anchor, usize)) {
    while bits != 0 {
        let bit = bits.trailing_zeros() as usize;
        look(KINDS[bit % 4], (at + bit / 4).saturating_sub(1));
        bits &= bits - 1;
    }
}
