//! Which files differ between two snapshots. Directories with the same tree are not entered.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::Snapshot;
use super::dir::GitNode;
use super::snapshot::native;
use crate::parallel;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// A file on both sides, with other content.
    Edited,
    /// Added, removed, in conflict, a link that leads elsewhere, or a submodule at another commit.
    Replaced,
}

pub type Changes = FxHashMap<PathBuf, ChangeKind>;

/// A path, with what the later snapshot has there and what the earlier one has.
type PathPair<'a> = (PathBuf, Option<&'a GitNode>, Option<&'a GitNode>);

impl Snapshot {
    pub fn changes_since(&self, base: &Self) -> Changes {
        let mut changes = Changes::default();
        let mut level = vec![(PathBuf::new(), Some(&self.top), Some(&base.top))];
        while !level.is_empty() {
            level = parallel::map(&level, |pair| self.differing_inside(base, pair)).into_iter().flatten().collect();
            level.iter().for_each(|(path, new, old)| note(&mut changes, path, *new, *old));
            level.retain(|(_, new, old)| [new, old].iter().any(|node| matches!(node, Some(GitNode::Dir(_)))));
        }
        changes
    }

    fn differing_inside<'a>(&self, base: &Self, (dir, new, old): &PathPair<'a>) -> Vec<PathPair<'a>> {
        let [new, old] = [(self, *new), (base, *old)].map(|(snapshot, node)| match node {
            Some(GitNode::Dir(dir)) => Some(snapshot.children(dir)),
            _ => None,
        });
        let ours = new.into_iter().flatten().map(|(name, node)| (name, Some(node), old.and_then(|old| old.get(name))));
        let gone = old.into_iter().flatten().filter(|(name, _)| new.is_none_or(|new| !new.contains_key(*name)));
        let all = ours.chain(gone.map(|(name, node)| (name, None, Some(node))));
        let differing = all.filter(|(_, new, old)| !are_same(*new, *old));
        differing.map(|(name, new, old)| (dir.join(native(name)), new, old)).collect()
    }
}

fn are_same(new: Option<&GitNode>, old: Option<&GitNode>) -> bool {
    match new.zip(old) {
        Some((GitNode::File(a), GitNode::File(b)) | (GitNode::Link(a), GitNode::Link(b))) => a == b,
        Some((GitNode::Dir(a), GitNode::Dir(b))) => a.id.is_some() && a.id == b.id,
        Some((GitNode::Submodule(a), GitNode::Submodule(b))) => a == b,
        _ => false,
    }
}

fn note(changes: &mut Changes, path: &Path, new: Option<&GitNode>, old: Option<&GitNode>) {
    let difference = match (new, old) {
        (None | Some(GitNode::Dir(_)), None | Some(GitNode::Dir(_))) => return,
        (Some(GitNode::File(_)), Some(GitNode::File(_))) => ChangeKind::Edited,
        _ => ChangeKind::Replaced,
    };
    changes.insert(path.into(), difference);
}
