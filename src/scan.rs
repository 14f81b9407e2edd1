//! Searching bytes sixteen at a time. The standard searches are built for long texts, and ours are short and many.

use wide::u8x16;

/// Where the first byte is that `test` marks.
// Inlined without optimisation, it would give the reader frames too large for its deepest recursion.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn find(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> Option<usize> {
    let marks = |block: [u8; 16]| marks_of(&block, &test);
    // A short text is covered by its two ends, which may overlap.
    let found = if bytes.len() > 32 {
        return find_in_long(bytes, &test);
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk::<16>(), bytes.last_chunk()) {
        marks(*head) | (marks(*tail) << (bytes.len() - 16))
    } else if let (Some(head), Some(tail)) = (bytes.first_chunk::<8>(), bytes.last_chunk()) {
        let both =
            marks((u128::from(u64::from_le_bytes(*tail)) << 64 | u128::from(u64::from_le_bytes(*head))).to_le_bytes());
        (both & 0xFF) | ((both >> 8) << (bytes.len() - 8))
    } else {
        let packed = bytes.iter().rfold(0, |packed, &byte| packed << 8 | u64::from(byte));
        marks(u128::from(packed).to_le_bytes()) & ((1 << bytes.len()) - 1)
    };
    (found != 0).then(|| found.trailing_zeros() as usize)
}

#[inline(never)]
fn find_in_long(bytes: &[u8], test: &impl Fn(u8x16) -> u8x16) -> Option<usize> {
    let last = bytes.len() - 32;
    let mut at = 0;
    loop {
        let found = marks_of::<32>(bytes[at..].first_chunk()?, test);
        if found != 0 || at == last {
            return (found != 0).then(|| at + found.trailing_zeros() as usize);
        }
        at = last.min(at + 32);
    }
}

/// A bit for each byte.
#[inline(always)]
fn marks_of<const N: usize>(bytes: &[u8; N], test: impl Fn(u8x16) -> u8x16) -> u32 {
    let blocks = bytes.as_chunks().0.iter();
    blocks.rfold(0, |marks, block| marks << 16 | test(u8x16::from_array(*block)).to_bitmask())
}

/// How many bytes at the start `test` marks.
#[inline(always)]
pub fn run(bytes: &[u8], test: impl Fn(u8x16) -> u8x16) -> usize {
    find(bytes, |block| !test(block)).unwrap_or(bytes.len())
}

/// Where the run that starts at `at` in a long text ends. It is quickest if that is within `N` bytes, 16 or 32.
#[inline(always)]
pub fn run_end<const N: usize>(bytes: &[u8], at: usize, test: impl Fn(u8x16) -> u8x16) -> usize {
    #[inline(never)]
    fn further(bytes: &[u8], at: usize, test: impl Fn(u8x16) -> u8x16) -> usize {
        at + run(&bytes[at..], test)
    }
    let near = bytes.get(at..at + N).and_then(|near| near.first_chunk::<N>());
    match near.map_or(0, |near| marks_of(near, |block| !test(block))) {
        0 => further(bytes, at, test),
        others => at + others.trailing_zeros() as usize,
    }
}

#[inline(always)]
pub fn any_of<const N: usize>(block: u8x16, wanted: [u8; N]) -> u8x16 {
    wanted.into_iter().fold(u8x16::splat(0), |marks, byte| marks | block.simd_eq(u8x16::splat(byte)))
}

/// Both ends are included.
#[inline(always)]
pub fn between(block: u8x16, low: u8, high: u8) -> u8x16 {
    let above_low = block - u8x16::splat(low);
    above_low.min(u8x16::splat(high - low)).simd_eq(above_low)
}

#[inline(always)]
pub fn alphanumeric(block: u8x16) -> u8x16 {
    between(block | u8x16::splat(0x20), b'a', b'z') | between(block, b'0', b'9')
}

/// Tells most names apart by their length and four of their bytes, with no loop whose end must be guessed.
#[inline(always)]
pub const fn glance(name: &[u8]) -> usize {
    let [first, .., before_last, last] = *name else { return name.len() };
    let sample = u64::from_le_bytes([first, name[name.len() / 2], before_last, last, name.len() as u8, 0, 0, 0]);
    (sample.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_at_every_place_of_every_length() {
        for length in 0..100 {
            let nul = |bytes: &[u8]| find(bytes, |block| any_of(block, [0]));
            let mut bytes = vec![b'a'; length];
            assert_eq!(nul(&bytes), None, "padding is no byte of the text");
            for index in (0..length).rev() {
                bytes[index] = 0;
                assert_eq!(nul(&bytes), Some(index), "of {length}");
            }
        }
    }

    #[test]
    fn the_classes_agree_with_the_standard_ones() {
        for byte in 0..=u8::MAX {
            assert_eq!(run(&[byte], alphanumeric) == 1, byte.is_ascii_alphanumeric(), "{byte}");
            assert_eq!(run(&[byte], |block| between(block, 0, 0x1F)) == 1, byte < 0x20, "{byte}");
        }
    }
}
