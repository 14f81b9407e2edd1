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
    /// A later member has the same name.
    pub hidden: bool,
    pub is_indexed: bool,
    /// The low byte of the name's [`crate::scan::glance`].
    pub glance: u8,
    pub text: Slice,
    /// The name of a member. For a list item it is empty, and starts at the item's index.
    pub key: Slice,
    pub parent: u32,
    /// The first node that is not inside this one.
    pub after: u32,
    /// For an object, the [`bit_of`] each member. Most names that are asked for are not there, and this shows it at once.
    /// For a number, its value if that is small, whole and above zero. Otherwise zero.
    pub digest: u32,
}

/// What a value is called in its container.
#[derive(Clone, Copy, Default)]
pub(super) struct Name {
    pub key: Slice,
    pub glance: usize,
}

impl Node {
    /// With nothing inside it yet. `index` is its own place.
    #[inline(always)]
    pub fn new(kind: Kind, text: Slice, Name { key, glance }: Name, parent: u32, index: usize) -> Self {
        Self {
            kind,
            hidden: false,
            is_indexed: false,
            glance: glance as u8,
            text,
            key,
            parent,
            after: index as u32 + 1,
            digest: 0,
        }
    }
}

#[inline(always)]
pub(super) fn bit_of(glance: usize) -> u32 {
    1 << ((glance >> 8) % 32)
}
