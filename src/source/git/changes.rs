//! Which files differ between two snapshots. Folders with the same tree are not entered.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Snapshot;
use super::folder::Node;
use super::snapshot::native;
use crate::parallel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// A file on both sides, with other content.
    Edited,
    /// Added, removed, in conflict, or a link that leads elsewhere.
    Replaced,
}

pub type Changes = FxHashMap<PathBuf, Difference>;

/// A path, with what the later snapshot has there and what the earlier one has.
type Place<'a> = (PathBuf, Option<&'a Node>, Option<&'a Node>);

impl Snapshot {
    pub fn changes_since(&self, base: &Self) -> Changes {
        let mut changes = Changes::default();
        let mut level = vec![(PathBuf::new(), Some(&self.top), Some(&base.top))];
        while !level.is_empty() {
            level = parallel::fold(&level, |inside: &mut Vec<_>, place| self.differing_inside(base, place, inside));
            level.iter().for_each(|(path, new, old)| note(&mut changes, path, *new, *old));
            level.retain(|(_, new, old)| [new, old].iter().any(|node| matches!(node, Some(Node::Folder(_)))));
        }
        changes
    }

    fn differing_inside<'a>(&self, base: &Self, (folder, new, old): &Place<'a>, found: &mut Vec<Place<'a>>) {
        let [new, old] = [(self, *new), (base, *old)].map(|(snapshot, node)| match node {
            Some(Node::Folder(folder)) => Some(snapshot.children(folder)),
            _ => None,
        });
        let ours = new.into_iter().flatten().map(|(name, node)| (name, Some(node), old.and_then(|old| old.get(name))));
        let gone = old.into_iter().flatten().filter(|(name, _)| new.is_none_or(|new| !new.contains_key(*name)));
        let all = ours.chain(gone.map(|(name, node)| (name, None, Some(node))));
        let differing = all.filter(|(_, new, old)| !are_same(*new, *old));
        found.extend(differing.map(|(name, new, old)| (folder.join(native(name)), new, old)));
    }
}

fn are_same(new: Option<&Node>, old: Option<&Node>) -> bool {
    match new.zip(old) {
        Some((Node::File(a), Node::File(b)) | (Node::Link(a), Node::Link(b))) => a == b,
        Some((Node::Folder(a), Node::Folder(b))) => a.id.is_some() && a.id == b.id,
        Some((Node::Submodule, Node::Submodule)) => true,
        _ => false,
    }
}

fn note(changes: &mut Changes, path: &Path, new: Option<&Node>, old: Option<&Node>) {
    let difference = match (new, old) {
        (None | Some(Node::Folder(_)), None | Some(Node::Folder(_))) => return,
        (Some(Node::File(_)), Some(Node::File(_))) => Difference::Edited,
        _ => Difference::Replaced,
    };
    changes.insert(path.into(), difference);
}
