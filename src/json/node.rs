//! How a document holds one value.

use std::ops::Range;

use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    False,
    True,
    Number,
    String,
    List,
    Object,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::False | Self::True => "a boolean",
            Self::Number => "a number",
            Self::String => "a string",
            Self::List => "a list",
            Self::Object => "an object",
        }
    }
}

/// A span in eight bytes. Files are far below 2 GiB, so the top bit is free to mark a decoded string.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slice {
    pub start: u32,
    end: u32,
}

impl Slice {
    const DECODED: u32 = 1 << 31;

    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn decoded(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 | Self::DECODED }
    }

    pub fn is_decoded(self) -> bool {
        self.end & Self::DECODED != 0
    }

    pub fn inside_quotes(self) -> Range<usize> {
        self.start as usize + 1..self.end as usize - 1
    }

    pub fn span(self) -> Span {
        Span::new(self.start as usize, (self.end & !Self::DECODED) as usize)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub kind: Kind,
    /// A later member has the same key.
    pub is_hidden: bool,
    /// The object has an entry in `Parsed::sorted_members`.
    pub is_indexed: bool,
    pub text: Slice,
    /// The key of a member. For a list item it is empty, and starts at the item's index.
    pub key: Slice,
    pub parent: u32,
    /// The first node that is not inside this one.
    pub after: u32,
}

impl Node {
    /// A node with no children yet. `index` is its own position in the list of nodes.
    pub fn new(kind: Kind, text: Slice, key: Slice, parent: u32, index: usize) -> Self {
        Self { kind, is_hidden: false, is_indexed: false, text, key, parent, after: index as u32 + 1 }
    }
}
