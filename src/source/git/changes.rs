//! Which files differ between two snapshots. Directories with the same tree are not entered.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::Snapshot;
use super::dir::GitNode;
use super::snapshot::native_path;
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
            for (path, new, old) in &level {
                if let Some(kind) = change_kind(*new, *old) {
                    changes.insert(path.clone(), kind);
                }
            }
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
        differing.map(|(name, new, old)| (dir.join(native_path(name)), new, old)).collect()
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

/// None where neither side has a file. The files inside a directory are compared one by one.
fn change_kind(new: Option<&GitNode>, old: Option<&GitNode>) -> Option<ChangeKind> {
    match (new, old) {
        (None | Some(GitNode::Dir(_)), None | Some(GitNode::Dir(_))) => None,
        (Some(GitNode::File(_)), Some(GitNode::File(_))) => Some(ChangeKind::Edited),
        _ => Some(ChangeKind::Replaced),
    }
}
