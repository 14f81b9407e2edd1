//! Positions as the Language Server Protocol counts them: from 0, in UTF-16 units, and with a lone CR as a line end.

use std::sync::Arc;

use gen_lsp_types::{Position, Range};

use crate::text::{ColumnUnit, Source, Span};

pub struct LineIndex {
    source: Arc<Source>,
    starts: Vec<usize>,
}

impl LineIndex {
    pub fn new(source: Arc<Source>) -> Self {
        let bytes = source.bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { starts: std::iter::once(0).chain(ends.map(|end| end + 1)).collect(), source }
    }

    /// An editor's text is always UTF-8. Any other text counts as empty.
    pub fn text(&self) -> &str {
        self.source.as_str().unwrap_or_default()
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    fn position(&self, offset: usize) -> Position {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let column = |offset| self.source.position_in(ColumnUnit::Utf16, offset).column;
        // A source does not count the byte-order mark, but an editor that sends one does.
        let mark = usize::from(line == 0 && offset > 0 && self.source.has_bom());
        Position { line: line as u32, character: (column(offset) - column(self.starts[line]) + mark) as u32 }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        let text = self.text();
        let Some(&start) = self.starts.get(position.line as usize) else { return text.len() };
        let mut units = 0;
        let is_before = |c: &char| {
            units += c.len_utf16();
            units <= position.character as usize && !matches!(c, '\r' | '\n')
        };
        start + text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_end_and_wide_character_goes_there_and_back() {
        let text = "\u{feff}a🐜b\r\nc\rdé e\nf";
        let lines = LineIndex::new(Source::named("file", text));
        for (letter, line, character) in [('a', 0, 1), ('b', 0, 4), ('c', 1, 0), ('e', 2, 3), ('f', 3, 0)] {
            let (offset, position) = (text.find(letter).unwrap(), Position { line, character });
            assert_eq!((lines.position(offset), lines.offset(position)), (position, offset));
        }
        assert_eq!(lines.offset(Position { line: 1, character: 99 }), text.find("\rd").unwrap());
    }
}
