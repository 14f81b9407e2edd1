//! The part of a line that is shown for a finding. It is short however long the line is.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::escape;
use crate::id::Id;
use crate::text::Line;
use crate::workspace::report::{MaskedFile, Site};

const MAX_CONTEXT_BYTES: usize = 60;
const MAX_MARKED_BYTES: usize = 120;

pub(super) struct Excerpt {
    pub line: usize,
    pub text: String,
    pub marked: Range<usize>,
}

/// Checks each file once. A file that cannot be shown has None.
#[derive(Default)]
pub(super) struct Excerpts<'a>(FxHashMap<Id, Option<MaskedFile<'a>>>);

impl<'a> Excerpts<'a> {
    pub fn at(&mut self, site: Site<'a>) -> Option<Excerpt> {
        let showable = || {
            let file = site.file();
            (file.is_text() && !file.is_empty()).then_some(file)
        };
        let file = self.0.entry(site.file_id()).or_insert_with(showable).as_ref()?;
        let span = site.span();
        let Line { number, start } = file.line_of(span.start);
        let line = start..file.line_end(span.start, 2 * (MAX_MARKED_BYTES + MAX_CONTEXT_BYTES)).max(start);
        let start = char_boundary(file, &line, span.start);
        let end = char_boundary(file, &line, span.end.min(start + MAX_MARKED_BYTES));
        let left = char_boundary(file, &line, start.saturating_sub(MAX_CONTEXT_BYTES));
        let right = char_boundary(file, &line, end + MAX_CONTEXT_BYTES);

        let shown = |range: Range<usize>| escape::lines(&String::from_utf8_lossy(&file.part(range))).into_owned();
        let ellipsis = |is_cut: bool| if is_cut { "..." } else { "" };
        let before = ellipsis(left > line.start).to_string() + &shown(left..start);
        let marked = before.len()..before.len() + shown(start..end).len();
        let text = before + &shown(start..end) + &shown(end..right) + ellipsis(right < line.end);
        // A workflow command may be split over the three parts. This replacement keeps their lengths.
        Some(Excerpt { line: number, text: text.replace("##[", "#?["), marked })
    }
}

/// The first offset in `line`, at or after `offset`, at which a UTF-8 character starts.
fn char_boundary(file: &MaskedFile, line: &Range<usize>, offset: usize) -> usize {
    let offset = offset.clamp(line.start, line.end);
    (offset..=line.end).take(4).find(|&at| at == line.end || file.is_char_boundary(at)).unwrap_or(offset)
}
