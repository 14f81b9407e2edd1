//! Changes as a unified diff.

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
        let texts = [change.before.bytes(), change.after.bytes()];
        let masked = [&change.before, &change.after].map(|source| self.mask.file(source));
        let (written, shown) = (texts.map(lines), [lines(&masked[0]), lines(&masked[1])]);
        for hunk in similar::group_diff_ops(operations(&written), CONTEXT_LINES) {
            let header = self.paint(AnsiColor::Cyan.on_default(), &UnifiedHunkHeader::new(&hunk).to_string());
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

/// The change as edits of whole lines, so that an editor leaves the others, and the cursor on them, alone.
pub fn line_edits(change: &Change) -> Vec<Edit> {
    let written = [change.before.bytes(), change.after.bytes()].map(lines);
    let (mut edits, mut start) = (Vec::new(), 0);
    for (tag, old, new) in operations(&written).iter().map(DiffOp::as_tag_tuple) {
        let end = start + written[0][old].iter().map(|line| line.len()).sum::<usize>();
        edits.extend((tag != DiffTag::Equal).then(|| Edit::new(start..end, written[1][new].concat())));
        start = end;
    }
    edits
}

fn operations([old, new]: &[Vec<&[u8]>; 2]) -> Vec<DiffOp> {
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
