//! What the parser skips between values: JSON's whitespace, and the comments and other spaces that it reports.

use super::parse::Parser;
use super::syntax::{SyntaxError, SyntaxErrorKind};
use crate::text::{Edit, Span};

impl Parser<'_> {
    /// Moves to the next byte that is not whitespace or a comment, and returns it.
    pub fn skip_whitespace(&mut self) -> Option<u8> {
        loop {
            self.at = self.end_of_run(self.at, |byte| matches!(byte, b' ' | b'\n' | b'\t' | b'\r'));
            let byte = self.peek()?;
            let may_be_skipped = matches!(byte, b'/' | b'#' | 0x0B | 0x0C | 0x80..);
            if !may_be_skipped || !self.skip_comment_or_odd_space() {
                return Some(byte);
            }
        }
    }

    /// Skips a comment or an unusual space, and reports it unless it is valid. Returns false if there is neither.
    #[cold]
    fn skip_comment_or_odd_space(&mut self) -> bool {
        let (start, rest) = (self.at, &self.bytes[self.at..]);
        let length = match rest {
            [b'/', b'/', ..] if self.is_lenient => {
                self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
                self.parsed.comments.push(Span::new(start, self.at));
                return true;
            }
            [b'/', b'/', ..] | [b'#', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
            [b'/', b'*', body @ ..] if let Some(end) = memchr::memmem::find(body, b"*/") => end + 4,
            _ => {
                let invisible = |c: &char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
                let Some(space) = self.peek_char().filter(|c| c.is_whitespace() || invisible(c)) else { return false };
                self.at += space.len_utf8();
                let repair = Edit::new(start..self.at, if invisible(&space) { "" } else { " " });
                self.push_or_extend_error(SyntaxErrorKind::OddSpace(space), Span::new(start, self.at), repair);
                return true;
            }
        };
        self.at += length;
        let repair = Edit::new(self.span_to_delete(start), "");
        self.push_or_extend_error(SyntaxErrorKind::Comment, Span::new(start, self.at), repair);
        true
    }

    /// A comment at the end of a line is deleted with the spaces before it, and with its line if it is alone there.
    fn span_to_delete(&self, comment: usize) -> Span {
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
    fn push_or_extend_error(&mut self, kind: SyntaxErrorKind, span: Span, repair: Edit) {
        if self.has_too_many_errors() {
            return;
        }
        if let Some(SyntaxError { kind: last, span: run, repair: Some(edit) }) = self.parsed.errors.last_mut()
            && *last == kind
            && self.bytes[run.end..span.start].trim_ascii_start().is_empty()
        {
            edit.text.extend_from_slice(&self.bytes[edit.span.end..repair.span.start.max(edit.span.end)]);
            edit.text.extend(repair.text);
            (run.end, edit.span.end) = (span.end, repair.span.end);
        } else {
            self.push_error(kind, span, Some(repair));
        }
    }
}
