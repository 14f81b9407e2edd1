//! What the reader passes over between values: JSON's own blanks, and the comments and odd spaces that it reports.

use super::parse::Parser;
use super::syntax::{SyntaxError, SyntaxErrorKind};
use crate::scan;
use crate::text::{Edit, Span};

/// By first byte. A table, since this is asked several times for each value.
static MAY_BE_BLANK: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(byte as u8, b'\t'..=b'\r' | b' ' | b'/' | b'#' | 0x80..);
        byte += 1;
    }
    table
};

impl Parser<'_> {
    /// Goes to the next byte that counts, and gives it. One space, or a line break and its indent, is passed in one step.
    #[inline(always)]
    pub fn skip_blanks(&mut self) -> Option<u8> {
        match self.peek()? {
            b'\n' => self.at = scan::run_end::<16>(self.bytes, self.at + 1, |block| scan::any_of(block, *b" ")),
            b' ' => self.at += 1,
            _ => {}
        }
        match self.peek()? {
            byte if MAY_BE_BLANK[usize::from(byte)] => self.skip_more_blanks(),
            byte => Some(byte),
        }
    }

    #[inline(never)]
    fn skip_more_blanks(&mut self) -> Option<u8> {
        loop {
            self.at += scan::run(&self.bytes[self.at..], |block| scan::any_of(block, *b" \n\t\r"));
            if !(self.peek().is_some_and(|byte| MAY_BE_BLANK[usize::from(byte)]) && self.skip_foreign_blank()) {
                return self.peek();
            }
        }
    }

    /// A comment, or a space that JSON does not know.
    #[cold]
    fn skip_foreign_blank(&mut self) -> bool {
        let (start, rest) = (self.at, &self.bytes[self.at..]);
        let length = match rest {
            [b'/', b'/', ..] | [b'#', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', body @ ..] if let Some(end) = memchr::memmem::find(body, b"*/") => end + 4,
            _ => {
                let invisible = |c: &char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
                let Some(space) = self.char_here().filter(|c| c.is_whitespace() || invisible(c)) else { return false };
                self.at += space.len_utf8();
                let repair = Edit::new(start..self.at, if invisible(&space) { "" } else { " " });
                self.slip_or_extend(SyntaxErrorKind::OddSpace(space), Span::new(start, self.at), repair);
                return true;
            }
        };
        self.at += length;
        let repair = Edit::new(self.with_leading_blanks(start), "");
        self.slip_or_extend(SyntaxErrorKind::Comment, Span::new(start, self.at), repair);
        true
    }

    /// A comment takes the blanks before it along, and its line break too if it has the line to itself.
    fn with_leading_blanks(&self, comment: usize) -> Span {
        let before = &self.bytes[..comment];
        let mut start = before.iter().rposition(|byte| !matches!(byte, b' ' | b'\t')).map_or(0, |last| last + 1);
        if !matches!(self.peek(), None | Some(b'\n' | b'\r')) {
            return Span::new(comment, self.at);
        }
        for line_end in [b"\n", b"\r"] {
            start -= usize::from(self.bytes[..start].ends_with(line_end));
        }
        Span::new(start, self.at)
    }

    /// A run of comment lines, or of odd spaces, is one mistake.
    fn slip_or_extend(&mut self, fault: SyntaxErrorKind, span: Span, repair: Edit) {
        if let Some(SyntaxError { fault: last, span: run, repair: Some(edit) }) = self.errors.last_mut()
            && *last == fault
            && self.bytes[run.end..span.start].trim_ascii_start().is_empty()
        {
            edit.text.extend_from_slice(&self.bytes[edit.span.end..repair.span.start.max(edit.span.end)]);
            edit.text.extend(repair.text);
            (run.end, edit.span.end) = (span.end, repair.span.end);
        } else {
            self.slip(fault, span, Some(repair));
        }
    }
}
