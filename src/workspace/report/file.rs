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
/// It is masked as a whole, since the name that makes a value secret may stand on another line.
pub struct MaskedFile<'a> {
    source: &'a Source,
    bytes: Cow<'a, [u8]>,
}

impl<'a> MaskedFile<'a> {
    pub(super) fn new(mask: &Mask, source: &'a Source) -> Self {
        Self { source, bytes: mask.file(source) }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Secrets cannot be recognised in UTF-16 or binary files, so nothing of those may be shown.
    pub fn is_text(&self) -> bool {
        !self.source.bytes().contains(&0)
    }

    pub fn has_secret_in(&self, range: Range<usize>) -> bool {
        self.bytes[range.clone()] != self.source.bytes()[range]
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
