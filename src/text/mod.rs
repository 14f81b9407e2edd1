//! The bytes of a file, positions in them, and edits to them.

pub mod secret;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use self::secret::SecretSearch;
use crate::id::Id;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// The line and column are stored at every multiple of this offset. Other positions are counted from the nearest one,
/// so that many findings in a large file take linear time.
const MARK_EVERY: usize = 512;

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

/// A place in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Position {
    /// The first line is 1.
    pub line: usize,
    /// The first column is 1. Columns count code points.
    pub column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// The first line is 1.
    pub number: usize,
    /// The offset of its first byte. A byte-order mark is skipped, because editors do not show it.
    pub start: usize,
}

impl Line {
    /// The line in which `part` of a text ends, given that it starts in this line.
    fn advance(self, text: &[u8], part: Range<usize>) -> Self {
        let breaks = || memchr::memchr_iter(b'\n', &text[part.clone()]);
        let start = breaks().next_back().map_or(self.start, |last| part.start + last + 1);
        Self { number: self.number + breaks().count(), start }
    }
}

/// What a column counts.
#[derive(Clone, Copy, Debug)]
pub enum ColumnUnit {
    CodePoint,
    Utf16,
}

impl ColumnUnit {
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
    pub id: Id,
    /// The absolute path of the repository, or of the directory that is used in place of one.
    pub root: PathBuf,
    /// Relative to `root`.
    pub path: PathBuf,
    content: Result<String, Vec<u8>>,
    uses_crlf: OnceLock<bool>,
    line_marks: OnceLock<Vec<Line>>,
    unit_marks: [OnceLock<Vec<usize>>; 2],
    /// A rule and the mask both need the result of this search.
    pub secret_search: OnceLock<SecretSearch>,
}

impl Source {
    pub fn new(root: &Path, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        let content = String::from_utf8(bytes.into()).map_err(|error| error.into_bytes());
        Arc::new(Self {
            id: Id::unique(),
            root: root.into(),
            path: path.into(),
            content,
            uses_crlf: OnceLock::new(),
            line_marks: OnceLock::new(),
            unit_marks: Default::default(),
            secret_search: OnceLock::new(),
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

    /// Orders files as reports list them.
    pub fn by_path(&self, other: &Self) -> Ordering {
        if self.root.as_os_str() == other.root.as_os_str() {
            compare_paths(&self.path, &other.path)
        } else {
            compare_paths(&self.absolute_path(), &other.absolute_path())
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.content.as_ref().map_or_else(Vec::as_slice, String::as_bytes)
    }

    /// The whole text, if it is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        self.content.as_deref().ok()
    }

    pub fn text(&self, span: Span) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes()[span.range()])
    }

    pub fn has_bom(&self) -> bool {
        self.bytes().starts_with(BOM)
    }

    /// Whether the first line ends with CRLF. The answer is cached, because that line may be a whole large file.
    pub fn uses_crlf(&self) -> bool {
        *self.uses_crlf.get_or_init(|| self.bytes().get(self.line_end(0, usize::MAX)) == Some(&b'\r'))
    }

    pub fn line_of(&self, offset: usize) -> Line {
        let marks = self.line_marks.get_or_init(|| {
            let first = Line { number: 1, start: if self.has_bom() { BOM.len() } else { 0 } };
            let later = (1..=self.bytes().len() / MARK_EVERY).scan(first, |line, mark| {
                *line = line.advance(self.bytes(), (mark - 1) * MARK_EVERY..mark * MARK_EVERY);
                Some(*line)
            });
            std::iter::once(first).chain(later).collect()
        });
        let mark = offset / MARK_EVERY;
        marks[mark].advance(self.bytes(), mark * MARK_EVERY..offset)
    }

    /// Where the line that holds `offset` ends, before its line break. At most `reach` bytes are searched.
    pub fn line_end(&self, offset: usize, reach: usize) -> usize {
        let bytes = &self.bytes()[..self.bytes().len().min(offset.saturating_add(reach))];
        let end = memchr::memchr(b'\n', &bytes[offset..]).map_or(bytes.len(), |length| offset + length);
        end - usize::from(bytes[..end].ends_with(b"\r"))
    }

    pub fn position(&self, offset: usize) -> Position {
        self.position_in(ColumnUnit::CodePoint, offset)
    }

    pub fn position_in(&self, unit: ColumnUnit, offset: usize) -> Position {
        let line = self.line_of(offset);
        let start = line.start.min(offset);
        let width = if offset - start <= MARK_EVERY {
            unit.count(&self.bytes()[start..offset])
        } else {
            self.units_before(unit, offset) - self.units_before(unit, start)
        };
        Position { line: line.number, column: width + 1 }
    }

    fn units_before(&self, unit: ColumnUnit, offset: usize) -> usize {
        let marks = self.unit_marks[unit as usize].get_or_init(|| {
            let totals = self.bytes().chunks(MARK_EVERY).scan(0, |total, chunk| {
                *total += unit.count(chunk);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let mark = offset / MARK_EVERY;
        marks[mark] + unit.count(&self.bytes()[mark * MARK_EVERY..offset])
    }
}

/// Compares the text of two paths as if they were written with `/`, so that every platform gives the same order.
fn compare_paths(a: &Path, b: &Path) -> Ordering {
    let [a, b] = [a, b].map(|path| path.as_os_str().as_encoded_bytes());
    let with_slash = |&byte: &u8| if byte == b'\\' { b'/' } else { byte };
    if cfg!(windows) { a.iter().map(with_slash).cmp(b.iter().map(with_slash)) } else { a.cmp(b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters_however_long_the_line() {
        let text = format!("\u{feff}a\r\n{}x", "é🐜".repeat(500));
        let source = Source::named("file", text.as_str());
        assert_eq!(source.position(BOM.len()), Position { line: 1, column: 1 });
        assert_eq!(source.text(Span::new(source.line_of(0).start, source.line_end(0, 99))), "a");
        assert_eq!(source.position(text.len() - 1), Position { line: 2, column: 1001 });
        assert_eq!(source.position_in(ColumnUnit::Utf16, text.len() - 1).column, 1501);
    }

    #[test]
    fn every_byte_is_in_the_line_that_counting_gives() {
        let text: String = [0, 3, 505, 0, 511, 1400, 0, 7].map(|length| "x".repeat(length) + "\n").concat();
        let source = Source::named("file", text.as_str());
        for offset in 0..=text.len() {
            let before = &text[..offset];
            let start = before.rfind('\n').map_or(0, |last| last + 1);
            assert_eq!(source.line_of(offset), Line { number: before.matches('\n').count() + 1, start });
        }
    }
}
