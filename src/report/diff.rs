//! Changes as a unified diff.

use std::ops::Range;
use std::time::{Duration, Instant};

use anstyle::{AnsiColor, Style};
use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, DiffOp, DiffTag};

use super::Printer;
use crate::engine::Change;
use crate::escape;
use crate::text::Edit;

const CONTEXT_LINES: usize = 3;

/// After this the diff is still right, but no longer the shortest.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub struct Diff {
    /// Bytes, since a file need not be UTF-8.
    pub text: Vec<u8>,
    /// Something was masked or escaped, so `git apply` would refuse it, or write the stars.
    pub is_altered: bool,
}

impl Printer<'_> {
    pub fn diff(&self, changes: &[Change]) -> Diff {
        let mut diff = Diff::default();
        for change in changes.iter().filter(|change| change.before.bytes() != change.after.bytes()) {
            let path = self.line(&self.path(&change.after));
            diff.text.extend(self.paint(Style::new().bold(), &format!("--- a/{path}\n+++ b/{path}")).bytes());
            diff.text.push(b'\n');
            self.hunks(change, &mut diff);
        }
        diff
    }

    fn hunks(&self, change: &Change, diff: &mut Diff) {
        let masked = [&change.before, &change.after].map(|source| self.mask.file(source));
        let texts = [change.before.bytes(), change.after.bytes()];
        let parts = changed_parts(texts);
        let lines_before = change.before.line_of(parts[0].start).number - 1;
        let written = [0, 1].map(|side| lines(&texts[side][parts[side].clone()]));
        let shown = [0, 1].map(|side| lines(&masked[side][parts[side].clone()]));
        let closing = if parts[0].end < texts[0].len() { CONTEXT_LINES } else { 0 };
        for hunk in similar::group_diff_ops(operations_before(closing, &written), CONTEXT_LINES) {
            let header = self.paint(AnsiColor::Cyan.on_default(), &header(&hunk, lines_before));
            diff.text.extend(header.bytes().chain([b'\n']));
            for (tag, old, new) in hunk.iter().map(|operation| operation.as_tag_tuple()) {
                let sides = match tag {
                    DiffTag::Equal => vec![(b' ', 0, old)],
                    _ => vec![(b'-', 0, old), (b'+', 1, new)],
                };
                for (sign, side, range) in sides {
                    for index in range {
                        let line = harmless(shown[side][index]);
                        diff.is_altered |= line != written[side][index];
                        self.diff_line(sign, &line, &mut diff.text);
                    }
                }
            }
        }
    }

    fn diff_line(&self, sign: u8, line: &[u8], out: &mut Vec<u8>) {
        let style = match sign {
            b'-' if self.color => AnsiColor::Red.on_default(),
            b'+' if self.color => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        out.extend(format!("{style}{}", char::from(sign)).bytes());
        out.extend(line.strip_suffix(b"\n").unwrap_or(line));
        out.extend(format!("{style:#}\n").bytes());
        if !line.ends_with(b"\n") {
            out.extend(b"\\ No newline at end of file\n");
        }
    }
}

/// In each text, the whole lines from the first difference to the last, with their context.
fn changed_parts([old, new]: [&[u8]; 2]) -> [Range<usize>; 2] {
    const BLOCK: usize = 256;
    let same_start = old.chunks_exact(BLOCK).zip(new.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count() * BLOCK;
    let ends = old[same_start..].rchunks_exact(BLOCK).zip(new[same_start..].rchunks_exact(BLOCK));
    let same_end = ends.take_while(|(a, b)| a == b).count() * BLOCK;
    let start = memchr::memrchr_iter(b'\n', &old[..same_start]).nth(CONTEXT_LINES).map_or(0, |end| end + 1);
    let tail = memchr::memchr_iter(b'\n', &old[old.len() - same_end..]).nth(CONTEXT_LINES);
    let left_out = tail.map_or(0, |end| same_end - end - 1);
    [old, new].map(|text| start..text.len() - left_out)
}

fn header(hunk: &[DiffOp], lines_before: usize) -> String {
    let (old_len, new_len) =
        hunk.iter().fold((0, 0), |(old, new), it| (old + it.old_range().len(), new + it.new_range().len()));
    let (old_index, new_index) = hunk.first().map_or((0, 0), |it| (it.old_range().start, it.new_range().start));
    let whole =
        DiffOp::Replace { old_index: lines_before + old_index, old_len, new_index: lines_before + new_index, new_len };
    UnifiedHunkHeader::new(&[whole]).to_string()
}

/// The change as edits of whole lines, so that an editor leaves the others, and the cursor on them, alone.
pub fn line_edits(change: &Change) -> Vec<Edit> {
    let written = [change.before.bytes(), change.after.bytes()].map(lines);
    let (mut edits, mut start) = (Vec::new(), 0);
    for (tag, old, new) in operations(&written[0], &written[1]).iter().map(DiffOp::as_tag_tuple) {
        let end = start + written[0][old].iter().map(|line| line.len()).sum::<usize>();
        edits.extend((tag != DiffTag::Equal).then(|| Edit::new(start..end, written[1][new].concat())));
        start = end;
    }
    edits
}

/// The `closing` lines stay out of it: among equal lines a change may slide to the end, where git needs context.
fn operations_before(closing: usize, written: &[Vec<&[u8]>; 2]) -> Vec<DiffOp> {
    let [old, new] = written.each_ref().map(|lines| &lines[..lines.len() - closing]);
    let mut all = operations(old, new);
    match all.last_mut() {
        Some(DiffOp::Equal { len, .. }) => *len += closing,
        _ => all.push(DiffOp::Equal { old_index: old.len(), new_index: new.len(), len: closing }),
    }
    all
}

fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + PATIENCE))
}

/// As git splits them: a lone CR ends no line.
fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split_inclusive(|&byte| byte == b'\n').collect()
}

/// Bytes that are not UTF-8 are kept, unless an eight-bit terminal would take them for controls.
fn harmless(line: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(line.len());
    for chunk in line.utf8_chunks() {
        out.extend(escape::lines(chunk.valid()).bytes());
        out.extend(chunk.invalid().iter().map(|&byte| if byte < 0xA0 { b'?' } else { byte }));
    }
    out
}
