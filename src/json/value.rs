//! A handle on one value of a document: its content, its position and its neighbours.

use std::fmt::{self, Write};
use std::sync::Arc;

use super::document::compare_keys;
use super::node::{Kind, Node, Slice};
use super::{Document, number, pointer_step};
use crate::text::{Source, Span};

const USUAL_POINTER_BYTES: usize = 64;

/// Identifies a value in every parse of the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

#[derive(Clone, Copy)]
pub struct Value<'a> {
    document: &'a Document,
    index: u32,
}

impl<'a> Value<'a> {
    pub(super) fn new(document: &'a Document, index: u32) -> Self {
        Self { document, index }
    }

    fn node(self) -> &'a Node {
        &self.document.parsed.nodes[self.index as usize]
    }

    fn text(self, slice: Slice) -> &'a str {
        match self.source().as_str() {
            Some(text) if !slice.is_decoded() => &text[slice.inside_quotes()],
            _ => self.document.parsed.decoded_text(slice),
        }
    }

    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    pub fn document(self) -> &'a Document {
        self.document
    }

    pub fn source(self) -> &'a Arc<Source> {
        self.document.source()
    }

    pub fn kind(self) -> Kind {
        self.node().kind
    }

    pub fn is_object(self) -> bool {
        self.kind() == Kind::Object
    }

    pub fn is_list(self) -> bool {
        self.kind() == Kind::List
    }

    pub fn is_null(self) -> bool {
        self.kind() == Kind::Null
    }

    pub fn as_str(self) -> Option<&'a str> {
        (self.kind() == Kind::String).then(|| self.text(self.node().text))
    }

    pub fn as_bool(self) -> Option<bool> {
        matches!(self.kind(), Kind::True | Kind::False).then(|| self.kind() == Kind::True)
    }

    /// `1e999` is infinite, as in JavaScript.
    pub fn as_f64(self) -> Option<f64> {
        if self.kind() != Kind::Number {
            return None;
        }
        str::from_utf8(self.bytes()).ok()?.parse().ok()
    }

    /// Whether JavaScript treats it as true.
    pub fn is_truthy(self) -> bool {
        !matches!(self.kind(), Kind::Null | Kind::False) && self.as_str() != Some("") && self.as_f64() != Some(0.0)
    }

    /// The key of a member.
    pub fn key(self) -> Option<&'a str> {
        self.key_span().map(|_| self.text(self.node().key))
    }

    /// The member with this key. Of duplicates, it is the last, as in `JSON.parse`.
    pub fn get(self, key: &str) -> Option<Self> {
        if !self.is_object() {
            return None;
        }
        let (parsed, file, key) = (&self.document.parsed, self.source().bytes(), key.as_bytes());
        let key_of = |member: u32| parsed.key_bytes(file, parsed.nodes[member as usize].key);
        // An object that has duplicates is always indexed.
        if !self.node().is_indexed {
            return self.children().find(|member| key_of(member.index) == key);
        }
        let members = &parsed.sorted_members[&self.index];
        let position = members.binary_search_by(|&member| compare_keys(key_of(member), key)).ok()?;
        Some(Self::new(self.document, members[position]))
    }

    /// Follows a path such as `retry.provider`.
    pub fn at(self, dotted: &str) -> Option<Self> {
        dotted.split('.').try_fold(self, Self::get)
    }

    /// The members of an object, without hidden duplicates. Any other value has none.
    pub fn members(self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        let children = self.children().take_while(move |_| self.is_object());
        children.filter(|member| !member.node().is_hidden).map(|member| (member.text(member.node().key), member))
    }

    /// The items of a list. Any other value has none.
    pub fn items(self) -> impl Iterator<Item = Self> + use<'a> {
        self.children().take_while(move |_| self.is_list())
    }

    /// The items that are strings, with their text.
    pub fn strings(self) -> impl Iterator<Item = (&'a str, Self)> + use<'a> {
        self.items().filter_map(|item| Some((item.as_str()?, item)))
    }

    /// Items or members, hidden duplicates included.
    pub fn children(self) -> impl Iterator<Item = Self> + use<'a> {
        let (mut next, end) = (self.index + 1, self.node().after);
        std::iter::from_fn(move || {
            let child = (next < end).then(|| Self::new(self.document, next))?;
            next = child.node().after;
            Some(child)
        })
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self::new(self.document, self.node().parent))
    }

    /// This value, then each container around it.
    pub fn ancestry(self) -> impl Iterator<Item = Self> + use<'a> {
        std::iter::successors(Some(self), |value| value.parent())
    }

    /// Whether no duplicate hides this value or a container around it.
    pub fn counts(self) -> bool {
        self.ancestry().all(|value| !value.node().is_hidden)
    }

    /// Whether a duplicate hides some member inside this value.
    pub fn hides_duplicates(self) -> bool {
        self.document.parsed.nodes[self.index as usize + 1..self.node().after as usize]
            .iter()
            .any(|node| node.is_hidden)
    }

    pub fn next_sibling(self) -> Option<Self> {
        let next = self.node().after;
        (next < self.parent()?.node().after).then(|| Self::new(self.document, next))
    }

    pub(super) fn previous_sibling(self) -> Option<Self> {
        self.parent()?.child_containing(self.index - 1)
    }

    pub(super) fn last_child(self) -> Option<Self> {
        self.child_containing(self.node().after - 1)
    }

    fn child_containing(self, index: u32) -> Option<Self> {
        let mut around = Self::new(self.document, index).ancestry().take_while(|value| value.index > self.index);
        around.find(|value| value.node().parent == self.index)
    }

    pub fn span(self) -> Span {
        self.node().text.span()
    }

    pub fn key_span(self) -> Option<Span> {
        Some(self.node().key.span()).filter(|key| key.start != key.end)
    }

    /// From the key, if there is one, to the end of the value.
    pub fn member_span(self) -> Span {
        Span::new(self.key_span().unwrap_or(self.span()).start, self.span().end)
    }

    /// The number of the line on which its key stands, or else the value itself.
    pub fn line(self) -> usize {
        self.source().line_of(self.member_span().start).number
    }

    pub fn bytes(self) -> &'a [u8] {
        &self.source().bytes()[self.span().range()]
    }

    /// The JSON pointer (RFC 6901) to this value.
    pub fn pointer(self) -> String {
        let mut pointer = String::with_capacity(USUAL_POINTER_BYTES);
        self.write_pointer(&mut pointer);
        pointer
    }

    fn write_pointer(self, pointer: &mut String) {
        let Some(parent) = self.parent() else { return };
        parent.write_pointer(pointer);
        pointer.push('/');
        match self.key() {
            Some(key) => pointer.push_str(&pointer_step(key)),
            None => _ = write!(pointer, "{}", self.node().key.start),
        }
    }

    /// Whether the two are equal once parsed, whatever the layout and the order of keys.
    pub fn same_as(self, other: Value) -> bool {
        // Counting stops early, because one large value may be compared with thousands of small ones.
        fn has_length(values: impl Iterator, length: usize) -> bool {
            values.take(length + 1).count() == length
        }
        match (self.kind(), other.kind()) {
            (Kind::Object, Kind::Object) => {
                let is_in_other = |(key, ours): (&str, Self)| other.get(key).is_some_and(|theirs| ours.same_as(theirs));
                has_length(other.members(), self.members().count()) && self.members().all(is_in_other)
            }
            (Kind::List, Kind::List) => {
                has_length(other.items(), self.items().count())
                    && self.items().zip(other.items()).all(|(a, b)| a.same_as(b))
            }
            (ours, theirs) => ours == theirs && self.as_str() == other.as_str() && self.as_f64() == other.as_f64(),
        }
    }

    pub fn to_json(self) -> serde_json::Value {
        match self.kind() {
            Kind::Null => serde_json::Value::Null,
            Kind::False | Kind::True => self.as_bool().into(),
            Kind::Number => self.as_f64().map(|value| number(value.clamp(f64::MIN, f64::MAX))).into(),
            Kind::String => self.as_str().into(),
            Kind::List => self.items().map(Self::to_json).collect(),
            Kind::Object => self.members().map(|(key, member)| (key, member.to_json())).collect(),
        }
    }
}

/// The same value of the same document.
impl PartialEq for Value<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.document, other.document)
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at {:?}", self.source().text(self.span()), self.pointer())
    }
}
