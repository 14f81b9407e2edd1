//! The part of a line that is shown for a place. It is small however long the line, since rendering rescans it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::escape;
use crate::finding::Location;
use crate::secrets::Mask;
use crate::text::{Line, Source};

/// Bytes shown on each side of a place, and of the place itself.
const AROUND: usize = 60;
const WITHIN: usize = 120;

pub(super) struct Window {
    pub line: usize,
    pub text: String,
    pub marked: Range<usize>,
}

/// A file is masked whole and once: what makes a value secret may stand on another line.
pub(super) struct Windows<'a> {
    mask: &'a Mask,
    masked: HashMap<*const Source, Option<Cow<'a, [u8]>>>,
}

impl<'a> Windows<'a> {
    pub fn new(mask: &'a Mask) -> Self {
        Self { mask, masked: HashMap::new() }
    }

    /// None for UTF-16 and binary files, in which secrets cannot be recognised, and where there is no text.
    pub fn at(&mut self, location: &'a Location) -> Option<Window> {
        let source = Some(&location.source).filter(|source| !source.bytes().is_empty())?;
        let masked = || memchr::memchr(0, source.bytes()).is_none().then(|| self.mask.file(source));
        let bytes = self.masked.entry(Arc::as_ptr(source)).or_insert_with(masked).as_deref()?;
        let Line { number, start } = source.line_of(location.span.start);
        let line = start..source.line_end(location.span.start, 2 * (WITHIN + AROUND)).max(start);
        let boundary = |at: usize| {
            let at = at.clamp(line.start, line.end);
            let is_boundary = |at: &usize| *at == line.end || bytes[*at] & 0xC0 != 0x80;
            (at..=line.end).take(4).find(is_boundary).unwrap_or(at)
        };
        let start = boundary(location.span.start);
        let end = boundary(location.span.end.min(start + WITHIN));
        let (left, right) = (boundary(start.saturating_sub(AROUND)), boundary(end + AROUND));

        let shown = |range: Range<usize>| escape::lines(&String::from_utf8_lossy(&bytes[range])).into_owned();
        let cut = |is_cut: bool| if is_cut { "..." } else { "" };
        let before = cut(left > line.start).to_string() + &shown(left..start);
        let marked = before.len()..before.len() + shown(start..end).len();
        let text = before + &shown(start..end) + &shown(end..right) + cut(right < line.end);
        // A `##[` may straddle the three parts. This keeps their lengths.
        Some(Window { line: number, text: text.replace("##[", "#?["), marked })
    }
}
