//! A parsed file: its values in a flat list, its duplicate keys and its syntax errors.

use std::cmp::Ordering;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::node::{Node, Slice};
use super::parse::Parser;
use super::{LimitError, NodeId, SyntaxError, Value};
use crate::text::{Source, Span};

#[derive(Debug)]
pub struct Document {
    source: Arc<Source>,
    pub(super) parsed: Parsed,
}

/// What the parser produces. A `u32` is an index into `nodes` unless a comment says otherwise.
#[derive(Debug, Default)]
pub(super) struct Parsed {
    /// Every value, in the order written.
    pub nodes: Vec<Node>,
    /// The strings whose text differs from their bytes, by the offset of their opening quote.
    pub decoded: FxHashMap<u32, Box<str>>,
    /// For each indexed object, the members that are not hidden, sorted with [`compare_keys`].
    pub sorted_members: FxHashMap<u32, Vec<u32>>,
    /// Each hidden member, with the member that hides it.
    pub duplicates: Vec<(u32, u32)>,
    pub errors: Vec<SyntaxError>,
    /// The comments that a lenient parse accepted, in the order written.
    pub comments: Vec<Span>,
}

impl Parsed {
    /// The text of a member's key. `file` is what was parsed.
    pub fn key_bytes<'a>(&'a self, file: &'a [u8], key: Slice) -> &'a [u8] {
        if key.is_decoded() { self.decoded_text(key).as_bytes() } else { &file[key.inside_quotes()] }
    }

    /// Few strings have escapes. Keeping this apart lets the compiler inline the usual case into each lookup.
    #[cold]
    pub fn decoded_text(&self, string: Slice) -> &str {
        &self.decoded[&string.start]
    }
}

/// The length comes first, since it tells most keys apart without a look at their text.
pub(super) fn compare_keys(a: &[u8], b: &[u8]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.cmp(b))
}

impl Document {
    pub fn parse(source: Arc<Source>) -> Result<Self, LimitError> {
        let parsed = Parser::new(&source).parse()?;
        Ok(Self { source, parsed })
    }

    /// Parses as pi does for `models.json`, where `//` comments and trailing commas are valid.
    pub fn parse_lenient(source: Arc<Source>) -> Result<Self, LimitError> {
        let parsed = Parser::new(&source).lenient().parse()?;
        Ok(Self { source, parsed })
    }

    /// An empty document, for a file that is not meant to be JSON.
    pub fn without_values(source: Arc<Source>) -> Self {
        Self { source, parsed: Parsed::default() }
    }

    /// Stands in for a file that is missing, or that the runtime cannot read.
    pub fn empty_object(root: &Path, path: &Path) -> Self {
        Self::parse(Source::new(root, path, "{}")).expect("an empty object is within the limits")
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The syntax errors. There are none exactly when pi can parse the file.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.parsed.errors
    }

    /// The top value, read past any recoverable syntax errors. None if the file is empty or has an unrecoverable one.
    pub fn root(&self) -> Option<Value<'_>> {
        self.values().next()
    }

    /// The root as pi gets it: only if the file has no syntax error and holds an object.
    pub fn object(&self) -> Option<Value<'_>> {
        self.root().filter(|root| self.errors().is_empty() && root.is_object())
    }

    /// Whether a valid comment starts inside `span`.
    pub(super) fn has_comment_in(&self, span: Span) -> bool {
        let comments = &self.parsed.comments;
        let next = comments.partition_point(|comment| comment.start < span.start);
        comments.get(next).is_some_and(|comment| comment.start < span.end)
    }

    pub fn value(&self, id: NodeId) -> Value<'_> {
        Value::new(self, id.0)
    }

    /// Each member that a later one with the same key hides, with the one that wins.
    pub fn duplicates(&self) -> impl Iterator<Item = (Value<'_>, Value<'_>)> {
        self.parsed.duplicates.iter().map(|&(hidden, winner)| (Value::new(self, hidden), Value::new(self, winner)))
    }

    /// Every value in the file, hidden duplicates included, in the order written.
    pub fn values(&self) -> impl Iterator<Item = Value<'_>> {
        (0..self.parsed.nodes.len() as u32).map(|index| Value::new(self, index))
    }
}
