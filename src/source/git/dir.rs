//! One directory of the index or of a revision, listed only when someone looks inside.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Result;
use gix::ObjectId;
use gix::bstr::{BString, ByteSlice};
use gix::index::entry::{Flags, Mode};
use gix::index::{Entry, State, extension};
use gix::objs::TreeRefIter;
use gix::objs::tree::EntryKind;
use rustc_hash::FxHashMap;

pub enum GitNode {
    File(ObjectId),
    Link(ObjectId),
    Dir(Box<Dir>),
    /// The commit that it is set to.
    Submodule(ObjectId),
    /// A path in conflict, which has no one content.
    Unmerged,
}

pub type Children = FxHashMap<BString, GitNode>;

#[derive(Default)]
pub struct Dir {
    /// Its tree. The index remembers that until something below is staged; the object itself may not exist yet.
    pub id: Option<ObjectId>,
    /// The range of its entries in the index, and the length of the prefix that they share.
    pub entries: Option<(Range<usize>, usize)>,
    pub children: OnceLock<Children>,
}

impl Dir {
    pub fn from_tree(id: Option<ObjectId>) -> Self {
        Self { id, ..Self::default() }
    }

    pub fn from_index(index: &State) -> Self {
        Self { entries: Some((0..index.entries().len(), 0)), ..Self::from_tree(index.tree().and_then(valid_id)) }
    }
}

fn valid_id(cached: &extension::Tree) -> Option<ObjectId> {
    cached.num_entries.map(|_| cached.id)
}

pub fn children_in_tree(bytes: &[u8], hash: gix::hash::Kind) -> Result<Children> {
    let mut children = Children::default();
    for entry in TreeRefIter::from_bytes(bytes, hash) {
        let entry = entry?;
        let id = entry.oid.to_owned();
        let node = match entry.mode.kind() {
            EntryKind::Blob | EntryKind::BlobExecutable => GitNode::File(id),
            EntryKind::Link => GitNode::Link(id),
            EntryKind::Tree => GitNode::Dir(Dir::from_tree(Some(id)).into()),
            EntryKind::Commit => GitNode::Submodule(id),
        };
        children.insert(entry.filename.into(), node);
    }
    Ok(children)
}

pub fn children_in_index(index: &State, range: Range<usize>, prefix: usize) -> Children {
    let mut children = Children::default();
    let Some(first) = index.entries().get(range.start) else { return children };
    let cached = cached_subtrees(index, &first.path(index)[..prefix]);
    let mut at = range.start;
    while let Some(entry) = index.entries()[..range.end].get(at) {
        let path = entry.path(index);
        let rest = path.get(prefix..).unwrap_or_default();
        // A sparse index ends the name of a collapsed directory with a slash.
        let Some((name, _)) = rest.split_once_str("/").filter(|(_, below)| !below.is_empty()) else {
            children.extend(leaf(entry).map(|node| (rest.trim_end_with(|c| c == '/').into(), node)));
            at += 1;
            continue;
        };
        let shared = &path[..=prefix + name.len()];
        let others = &index.entries()[at + 1..range.end];
        let end = at + 1 + others.partition_point(|other| other.path(index).starts_with(shared));
        let dir = Dir { entries: Some((at..end, shared.len())), ..Dir::from_tree(cached.get(name).copied()) };
        children.insert(name.into(), GitNode::Dir(dir.into()));
        at = end;
    }
    children
}

/// None for what `git add -N` announced, which a commit leaves out.
fn leaf(entry: &Entry) -> Option<GitNode> {
    Some(match entry.mode {
        _ if entry.flags.contains(Flags::INTENT_TO_ADD) => return None,
        _ if entry.stage_raw() != 0 => GitNode::Unmerged,
        Mode::SYMLINK => GitNode::Link(entry.id),
        Mode::COMMIT => GitNode::Submodule(entry.id),
        Mode::DIR => GitNode::Dir(Dir::from_tree(Some(entry.id)).into()),
        _ => GitNode::File(entry.id),
    })
}

fn cached_subtrees<'a>(index: &'a State, dir: &[u8]) -> FxHashMap<&'a [u8], ObjectId> {
    let step = |tree: &'a extension::Tree, name: &[u8]| {
        tree.children.get(tree.children.binary_search_by(|child| child.name.as_slice().cmp(name)).ok()?)
    };
    let tree = index.tree().and_then(|top| dir.split_str("/").filter(|name| !name.is_empty()).try_fold(top, step));
    let children = tree.into_iter().flat_map(|tree| &tree.children);
    children.filter_map(|child| Some((child.name.as_slice(), valid_id(child)?))).collect()
}
