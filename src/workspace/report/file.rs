//! The text of a file, or of a change to one, as it may be shown.

use std::borrow::Cow;
use std::ops::Range;

use similar::DiffOp;

use super::Report;
use crate::engine::FileChange;
use crate::line_diff;
use crate::masked::Masked;
use crate::secrets::Mask;
use crate::text::{Line, Source};

/// A file with a star for each byte of a secret, so that every offset stays right.
/// It is searched as a whole, since the name that makes a value secret may stand on another line.
/// Only the parts that are asked for are masked.
#[derive(Clone, Copy)]
pub struct MaskedFile<'a> {
    mask: &'a Mask,
    source: &'a Source,
}

impl<'a> MaskedFile<'a> {
    pub(super) fn new(mask: &'a Mask, source: &'a Source) -> Self {
        Self { mask, source }
    }

    pub fn part(&self, range: Range<usize>) -> Cow<'a, [u8]> {
        self.mask.file_part(self.source, range)
    }

    pub fn is_empty(&self) -> bool {
        self.source.bytes().is_empty()
    }

    /// Secrets cannot be recognised in UTF-16 or binary files, so nothing of those may be shown.
    pub fn is_text(&self) -> bool {
        !self.source.bytes().contains(&0)
    }

    pub fn has_secret_in(&self, range: Range<usize>) -> bool {
        *self.part(range.clone()) != self.source.bytes()[range]
    }

    /// Whether no UTF-8 character is cut at `offset`.
    pub fn is_char_boundary(&self, offset: usize) -> bool {
        self.source.bytes().get(offset).is_none_or(|byte| byte & 0xC0 != 0x80)
    }

    pub fn lines(&self) -> Vec<Range<usize>> {
        line_diff::lines(self.source.bytes())
    }

    pub fn line_of(&self, offset: usize) -> Line {
        self.source.line_of(offset)
    }

    /// Where the line that holds `offset` ends, but at most `reach` bytes further on.
    pub fn line_end(&self, offset: usize, reach: usize) -> usize {
        self.source.line_end(offset, reach)
    }
}

pub struct MaskedChange<'a> {
    report: &'a Report,
    change: &'a FileChange,
}

impl<'a> MaskedChange<'a> {
    pub(super) fn new(report: &'a Report, change: &'a FileChange) -> Self {
        Self { report, change }
    }

    pub fn path(&self) -> Masked {
        self.report.path(&self.change.after)
    }

    /// Whether the runtime ignored the file before the change, and reads it afterwards.
    pub fn makes_file_parse(&self) -> bool {
        self.change.makes_file_parse
    }

    pub fn before_and_after(&self) -> [MaskedFile<'a>; 2] {
        [&self.change.before, &self.change.after].map(|source| MaskedFile::new(&self.report.mask, source))
    }

    /// The real lines are compared, so that a change inside a secret still shows.
    pub fn line_diff(&self) -> Vec<DiffOp> {
        line_diff::compare(self.change.before.bytes(), self.change.after.bytes())
    }
}
