//! Changes as a unified diff.

use anstyle::{AnsiColor, Style};
use similar::DiffTag;
use similar::udiff::UnifiedHunkHeader;

use super::{line, paint};
use crate::escape;
use crate::workspace::report::{MaskedChange, Report};

const CONTEXT_LINES: usize = 3;

#[derive(Debug, Default)]
pub struct Diff {
    /// A file need not be UTF-8, so neither is its diff.
    pub text: Vec<u8>,
    /// Something was masked or escaped, so `git apply` would refuse the diff, or write the stars.
    pub is_altered: bool,
}

pub fn diff(report: &Report, color: bool) -> Diff {
    let mut diff = Diff::default();
    for change in report.changes() {
        diff.add_file(&change, color);
    }
    diff
}

impl Diff {
    fn add_file(&mut self, change: &MaskedChange, color: bool) {
        let hunks = similar::group_diff_ops(change.line_diff(), CONTEXT_LINES);
        if hunks.is_empty() {
            return;
        }
        let path = line(&change.path());
        self.add_heading(&format!("--- a/{path}\n+++ b/{path}"), Style::new().bold(), color);
        let [old, new] = change.before_and_after().map(|file| (file, file.lines()));
        for hunk in hunks {
            self.add_heading(&UnifiedHunkHeader::new(&hunk).to_string(), AnsiColor::Cyan.on_default(), color);
            for (tag, old_range, new_range) in hunk.iter().map(|operation| operation.as_tag_tuple()) {
                let parts = match tag {
                    DiffTag::Equal => vec![(' ', &old, old_range)],
                    _ => vec![('-', &old, old_range), ('+', &new, new_range)],
                };
                for (sign, (file, lines), range) in parts {
                    for bytes in &lines[range] {
                        self.is_altered |= file.has_secret_in(bytes.clone());
                        self.add_line(sign, &file.part(bytes.clone()), color);
                    }
                }
            }
        }
    }

    fn add_heading(&mut self, text: &str, style: Style, color: bool) {
        self.text.extend(paint(text, style, color).bytes());
        self.text.push(b'\n');
    }

    fn add_line(&mut self, sign: char, line: &[u8], color: bool) {
        let escaped = escape_bytes(line);
        self.is_altered |= escaped != line;
        let style = match sign {
            '-' if color => AnsiColor::Red.on_default(),
            '+' if color => AnsiColor::Green.on_default(),
            _ => Style::new(),
        };
        self.text.extend(format!("{style}{sign}").bytes());
        self.text.extend(escaped.strip_suffix(b"\n").unwrap_or(&escaped));
        self.text.extend(format!("{style:#}\n").bytes());
        if !escaped.ends_with(b"\n") {
            self.text.extend(b"\\ No newline at end of file\n");
        }
    }
}

/// Bytes that are not UTF-8 are kept, unless an eight-bit terminal would take them for controls.
fn escape_bytes(line: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(line.len());
    for chunk in line.utf8_chunks() {
        out.extend(escape::lines(chunk.valid()).bytes());
        out.extend(chunk.invalid().iter().map(|&byte| if byte < 0xA0 { b'?' } else { byte }));
    }
    out
}
