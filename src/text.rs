//! The bytes of a file, places in them, and edits to them.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Columns are counted from the nearest mark, so that many findings on one long line stay linear.
const MARK_EVERY: usize = 256;

/// A range of bytes; `end` is exclusive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self::new(range.start, range.end)
    }
}

/// Both numbers start at 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// What a column counts.
#[derive(Clone, Copy, Debug)]
pub enum Unit {
    CodePoint,
    Utf16,
}

impl Unit {
    fn count(self, bytes: &[u8]) -> usize {
        let width = |&byte: &u8| match (self, byte) {
            (_, 0x80..=0xBF) => 0,
            (Self::Utf16, 0xF0..) => 2,
            _ => 1,
        };
        bytes.iter().map(width).sum()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: Vec<u8>,
}

impl Edit {
    pub fn new(span: impl Into<Span>, text: impl Into<Vec<u8>>) -> Self {
        Self { span: span.into(), text: text.into() }
    }
}

/// One version of one file. It need not be UTF-8, since pi accepts stray bytes inside strings.
#[derive(Debug)]
pub struct Source {
    /// The absolute path of the repository, or of the folder that stands in for one.
    pub root: PathBuf,
    /// Relative to `root`.
    pub path: PathBuf,
    content: Result<String, Vec<u8>>,
    /// Set once a search has found no secret, so that the report need not search again.
    pub has_no_secret: OnceLock<()>,
    line_starts: OnceLock<Vec<usize>>,
    marks: [OnceLock<Vec<usize>>; 2],
}

impl Source {
    pub fn new(root: &Path, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        let content = String::from_utf8(bytes.into()).map_err(|error| error.into_bytes());
        Arc::new(Self {
            root: root.into(),
            path: path.into(),
            content,
            has_no_secret: OnceLock::new(),
            line_starts: OnceLock::new(),
            marks: Default::default(),
        })
    }

    /// Text that is in no repository, such as a built-in profile.
    pub fn named(name: &str, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        Self::new(Path::new(""), name, bytes)
    }

    /// The same file with other content.
    pub fn with_bytes(&self, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        Self::new(&self.root, &self.path, bytes)
    }

    /// The same file after `edits`, which are sorted and do not overlap.
    pub fn edited(&self, edits: &[Edit]) -> Arc<Self> {
        let (old, mut done) = (self.bytes(), 0);
        let mut new = Vec::with_capacity(old.len());
        for edit in edits {
            new.extend_from_slice(&old[done..edit.span.start]);
            new.extend_from_slice(&edit.text);
            done = edit.span.end;
        }
        new.extend_from_slice(&old[done..]);
        self.with_bytes(new)
    }

    pub fn absolute_path(&self) -> PathBuf {
        self.root.join(&self.path)
    }

    pub fn bytes(&self) -> &[u8] {
        self.content.as_ref().map_or_else(Vec::as_slice, String::as_bytes)
    }

    /// The whole text, if it is UTF-8.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        self.content.as_deref().ok()
    }

    pub fn text(&self, span: Span) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes()[span.range()])
    }

    pub fn has_bom(&self) -> bool {
        self.bytes().starts_with(BOM)
    }

    /// The line, from 1, that holds a byte.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset).max(1)
    }

    /// A line without its line end, and without the byte-order mark that editors do not show.
    pub fn line(&self, line: usize) -> Span {
        let (starts, bytes) = (self.line_starts(), self.bytes());
        let start = starts[line - 1];
        let end = starts.get(line).map_or(bytes.len(), |next| next - 1);
        Span::new(start, end - usize::from(bytes[start..end].ends_with(b"\r")))
    }

    pub fn position(&self, offset: usize) -> Position {
        self.position_in(Unit::CodePoint, offset)
    }

    pub fn position_in(&self, unit: Unit, offset: usize) -> Position {
        let line = self.line_of(offset);
        let start = self.line_starts()[line - 1].min(offset);
        let width = if offset - start <= MARK_EVERY {
            unit.count(&self.bytes()[start..offset])
        } else {
            self.units_before(unit, offset) - self.units_before(unit, start)
        };
        Position { line, column: width + 1 }
    }

    fn units_before(&self, unit: Unit, offset: usize) -> usize {
        let marks = self.marks[unit as usize].get_or_init(|| {
            let totals = self.bytes().chunks(MARK_EVERY).scan(0, |total, chunk| {
                *total += unit.count(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let mark = offset / MARK_EVERY;
        marks[mark] + unit.count(&self.bytes()[mark * MARK_EVERY..offset])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let first = if self.has_bom() { BOM.len() } else { 0 };
            std::iter::once(first).chain(memchr::memchr_iter(b'\n', self.bytes()).map(|end| end + 1)).collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_however_long_the_line() {
        let text = format!("\u{feff}a\r\n{}x", "é🐜".repeat(500));
        let source = Source::named("file", text.as_str());
        assert_eq!(source.position(BOM.len()), Position { line: 1, column: 1 });
        assert_eq!(source.text(source.line(1)), "a");
        assert_eq!(source.position(text.len() - 1), Position { line: 2, column: 1001 });
        assert_eq!(source.position_in(Unit::Utf16, text.len() - 1).column, 1501);
    }
}
