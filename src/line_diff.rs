//! Compares two texts line by line.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use crate::text::Edit;

/// After this time the diff is still right, but may not be the shortest.
const TIME_LIMIT: Duration = Duration::from_millis(500);

/// The ranges of the result count lines.
pub fn compare(old: &[u8], new: &[u8]) -> Vec<DiffOp> {
    let [old, new] = [old, new].map(|text| lines(text).into_iter().map(|line| &text[line]).collect::<Vec<_>>());
    similar::capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(Instant::now() + TIME_LIMIT))
}

/// The bytes of each line, with its line end. As in git, a lone CR ends no line.
pub fn lines(text: &[u8]) -> Vec<Range<usize>> {
    let mut start = 0;
    let range = |line: &[u8]| {
        start += line.len();
        start - line.len()..start
    };
    text.split_inclusive(|&byte| byte == b'\n').map(range).collect()
}

/// The change as edits of whole lines, so that an editor leaves the other lines, and a cursor on them, alone.
pub fn edits(old: &[u8], new: &[u8]) -> Vec<Edit> {
    let (old_lines, new_lines) = (lines(old), lines(new));
    let bytes = |text: &[u8], lines: &[Range<usize>], range: Range<usize>| {
        let start_of = |line: usize| lines.get(line).map_or(text.len(), |line| line.start);
        start_of(range.start)..start_of(range.end)
    };
    let mut edits = Vec::new();
    for (tag, removed, added) in compare(old, new).iter().map(DiffOp::as_tag_tuple) {
        if tag != DiffTag::Equal {
            edits.push(Edit::new(bytes(old, &old_lines, removed), &new[bytes(new, &new_lines, added)]));
        }
    }
    edits
}
