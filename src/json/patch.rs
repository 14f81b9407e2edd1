//! Changes to values, and the smallest byte edits that make them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::layout::Layout;
use super::{Document, NodeId, Value};
use crate::text::{Edit, Span};

/// A value to be written.
#[derive(Clone, Debug)]
pub enum NewValue {
    /// JSON text, written as it is.
    Raw(String),
    /// A value of the same document, byte for byte apart from its indent.
    Copy(NodeId),
    List(Vec<NewValue>),
    Object(Vec<(String, NewValue)>),
}

impl NewValue {
    pub fn json(value: impl Into<serde_json::Value>) -> Self {
        match value.into() {
            serde_json::Value::Array(items) => Self::List(items.into_iter().map(Self::json).collect()),
            serde_json::Value::Object(map) => Self::Object(map.into_iter().map(|(k, v)| (k, Self::json(v))).collect()),
            scalar => Self::Raw(scalar.to_string()),
        }
    }

    pub fn copy(value: Value) -> Self {
        Self::Copy(value.id())
    }

    fn nested(self, path: &[&str]) -> Self {
        path.iter().rev().fold(self, |inner, key| Self::Object(vec![(key.to_string(), inner)]))
    }
}

#[derive(Clone, Debug)]
pub enum Patch {
    Replace(NodeId, NewValue),
    Rename(NodeId, String),
    Remove(NodeId),
    /// A new last member of an object, or with no name a new last item of a list.
    Append(NodeId, Option<String>, NewValue),
    /// An edit to text that does not parse as JSON.
    Bytes(Edit),
}

impl Patch {
    pub fn replace(old: Value, new: impl Into<serde_json::Value>) -> Self {
        Self::Replace(old.id(), NewValue::json(new))
    }

    pub fn rename(member: Value, name: &str) -> Self {
        Self::Rename(member.id(), name.into())
    }

    pub fn remove(value: Value) -> Self {
        Self::Remove(value.id())
    }

    pub fn push(list: Value, new: NewValue) -> Self {
        Self::Append(list.id(), None, new)
    }

    /// Writes `new` at `path` below `value`, over whatever is in the way, and makes the objects that lead there.
    pub fn set(value: Value, path: &[&str], new: NewValue) -> Self {
        match path {
            [key, rest @ ..] if value.is_object() => match value.get(key) {
                Some(member) => Self::set(member, rest, new),
                None => Self::Append(value.id(), Some(key.to_string()), new.nested(rest)),
            },
            _ => Self::Replace(value.id(), new.nested(path)),
        }
    }

    /// As [`Patch::set`], but only if that overwrites nothing.
    pub fn add(object: Value, path: &[&str], new: NewValue) -> Option<Self> {
        let patch = Self::set(object, path, new);
        matches!(patch, Self::Append(..)).then_some(patch)
    }

    /// Whether the patch could delete a valid comment, or part it from the value that it is about.
    pub fn disturbs_comment(&self, document: &Document) -> bool {
        let (start, end) = match self {
            Self::Rename(..) | Self::Bytes(_) => return false,
            Self::Replace(id, _) => (document.value(*id).span().start, document.value(*id).span().end),
            Self::Append(id, ..) => {
                let container = document.value(*id);
                (container.last_child().map_or(container.span().start, |last| last.span().end), container.span().end)
            }
            Self::Remove(id) => {
                let value = document.value(*id);
                let around = value.parent().unwrap_or(value).span();
                let start = value.previous_sibling().map_or(around.start, |previous| previous.span().end);
                (start, value.next_sibling().map_or(around.end, |next| next.member_span().start))
            }
        };
        document.has_comment_in(Span::new(start, end))
    }
}

/// The fixes of one pass over one document.
pub struct Batch<'a> {
    document: &'a Document,
    patches: Vec<&'a Patch>,
    /// Start and end of the bytes that the fixes so far depend on. No two overlap.
    claimed: BTreeMap<usize, usize>,
    claimed_names: HashSet<(NodeId, &'a str)>,
    /// Containers that are being added to. Any number of fixes may do that, under different names.
    growing: HashSet<NodeId>,
}

impl<'a> Batch<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            document,
            patches: Vec::new(),
            claimed: BTreeMap::new(),
            claimed_names: HashSet::new(),
            growing: HashSet::new(),
        }
    }

    /// The edits of one fix on its own.
    pub fn edits_of(document: &'a Document, fix: &'a [Patch]) -> Vec<Edit> {
        let mut batch = Self::new(document);
        batch.add(fix);
        batch.edits()
    }

    /// Takes all the patches of one fix, or none if one of them overlaps an earlier fix.
    pub fn add(&mut self, fix: &'a [Patch]) -> bool {
        let names = || fix.iter().filter_map(|patch| self.new_name(patch));
        let is_claimed =
            |span: Span| self.claimed.range(..span.end).next_back().is_some_and(|(_, &end)| end > span.start);
        let shares_container = |patch: &Patch| matches!(patch, Patch::Append(id, ..) if self.growing.contains(id));
        if fix.iter().any(|patch| !shares_container(patch) && is_claimed(self.claim(patch)))
            || names().any(|name| self.claimed_names.contains(&name))
        {
            return false;
        }
        self.claimed_names.extend(names().collect::<Vec<_>>());
        for patch in fix {
            let span = self.claim(patch);
            self.claimed.insert(span.start, span.end);
            if let Patch::Append(id, ..) = patch {
                self.growing.insert(*id);
            }
        }
        self.patches.extend(fix);
        true
    }

    fn claim(&self, patch: &Patch) -> Span {
        match patch {
            Patch::Replace(id, _) | Patch::Rename(id, _) | Patch::Remove(id) => self.document.value(*id).member_span(),
            Patch::Append(id, ..) => {
                let end = self.document.value(*id).span().end;
                Span::new(end - 1, end)
            }
            Patch::Bytes(edit) => Span::new(edit.span.start, edit.span.end.max(edit.span.start + 1)),
        }
    }

    fn new_name(&self, patch: &'a Patch) -> Option<(NodeId, &'a str)> {
        match patch {
            Patch::Rename(id, name) => Some((self.document.value(*id).parent()?.id(), name)),
            Patch::Append(id, name, _) => Some((*id, name.as_deref()?)),
            _ => None,
        }
    }

    /// The edits of all accepted fixes. They are sorted, and no two overlap.
    pub fn edits(self) -> Vec<Edit> {
        let layout = Layout::new(self.document);
        let mut edits = Vec::new();
        let mut containers: BTreeMap<NodeId, ContainerChanges> = BTreeMap::new();
        for patch in self.patches {
            match patch {
                Patch::Bytes(edit) => edits.push(edit.clone()),
                Patch::Replace(id, new) => {
                    let old = self.document.value(*id);
                    edits.push(Edit::new(old.span(), layout.in_place_of(old, new)));
                }
                Patch::Rename(id, name) => {
                    let quoted = serde_json::Value::from(name.as_str()).to_string();
                    edits.extend(self.document.value(*id).key_span().map(|span| Edit::new(span, quoted)));
                }
                Patch::Remove(id) => {
                    if let Some(parent) = self.document.value(*id).parent() {
                        containers.entry(parent.id()).or_default().removed.insert(*id);
                    }
                }
                Patch::Append(id, name, new) => {
                    containers.entry(*id).or_default().added.push((name.clone(), new.clone()))
                }
            }
        }
        for (id, changes) in containers {
            changes.edit(self.document.value(id), &layout, &mut edits);
        }
        edits.sort_by_key(|edit| edit.span);
        edits
    }
}

/// The removals and additions in one container. They are applied together because they share its commas.
#[derive(Default)]
struct ContainerChanges {
    removed: BTreeSet<NodeId>,
    added: Vec<(Option<String>, NewValue)>,
}

impl ContainerChanges {
    fn edit(self, container: Value, layout: &Layout, edits: &mut Vec<Edit>) {
        let added = if container.is_object() { merge_objects(self.added) } else { self.added };
        let mut backwards = std::iter::successors(container.last_child(), |child| child.previous_sibling());
        let Some(last_kept) = backwards.find(|child| !self.removed.contains(&child.id())) else {
            let Span { start, end } = container.span();
            return edits.push(Edit::new(start + 1..end - 1, layout.only_content(container, &added)));
        };
        for &id in self.removed.range(..last_kept.id()) {
            let child = layout.document.value(id);
            let next = child.next_sibling().unwrap_or(last_kept);
            edits.push(Edit::new(child.member_span().start..next.member_span().start, ""));
        }
        let tail = last_kept.span().end..container.last_child().unwrap_or(last_kept).span().end;
        if !tail.is_empty() || !added.is_empty() {
            edits.push(Edit::new(tail, layout.after_last(container, &added)));
        }
    }
}

/// Merges new objects that have the same key, so that two patches which each create `piStack` create it once.
fn merge_objects<Name: Clone + Eq + std::hash::Hash>(members: Vec<(Name, NewValue)>) -> Vec<(Name, NewValue)> {
    let mut positions = std::collections::HashMap::new();
    let mut out: Vec<(Name, NewValue)> = Vec::new();
    for (name, new) in members {
        let position = if matches!(new, NewValue::Object(_)) {
            *positions.entry(name.clone()).or_insert(out.len())
        } else {
            out.len()
        };
        match (out.get_mut(position), new) {
            (Some((_, NewValue::Object(earlier))), NewValue::Object(later)) => earlier.extend(later),
            (_, new) => out.push((name, new)),
        }
    }
    for (_, new) in &mut out {
        if let NewValue::Object(members) = new {
            *members = merge_objects(std::mem::take(members));
        }
    }
    out
}
