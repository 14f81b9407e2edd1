//! `--since`: the files on the disk, and those that were there at the base.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::affected;
use super::moves::Moves;
use crate::source::git::Snapshot;
use crate::tree::{self, PathKind, Tree};
use crate::workspace::target::{Target, TargetOrigin};
use crate::workspace::targets::Targets;
use crate::workspace::{Input, Workspace};

pub fn targets(
    workspace: &Workspace,
    base: &Snapshot,
    index: &Arc<Snapshot>,
    paths: &[PathBuf],
    input: Option<&Input>,
) -> (Targets, Moves) {
    let disk = workspace.repositories.tree_of_dir(base.root());
    disk.start_review(index);
    let trees: [&dyn Tree; 2] = [base, &*disk];

    // A named path may have been deleted, or may be outside a sparse checkout.
    let (mut on_disk, mut only_in_git) = (Vec::new(), Vec::new());
    for path in paths {
        let is_in_git = |absolute: &Path| {
            trees.iter().any(|tree| tree.kind(tree::path_in(tree.root(), absolute)) != PathKind::Missing)
        };
        match workspace.repositories.absolute(path) {
            Ok(absolute) if absolute.starts_with(base.root()) && !absolute.exists() && is_in_git(&absolute) => {
                only_in_git.push(absolute);
            }
            _ => on_disk.push(path.clone()),
        }
    }
    let is_all_in_git = !paths.is_empty() && on_disk.is_empty() && input.is_none();
    let mut targets = if is_all_in_git { Targets::default() } else { Targets::on_disk(workspace, &on_disk, input) };
    targets.searched.append(&mut only_in_git);
    skip_nested_repositories(workspace, base.root(), &mut targets);

    let own = targets.list.iter().filter(|target| target.tree.root() == base.root());
    let own: Vec<_> = own.map(|target| target.path.as_path()).collect();
    if targets.searched.is_empty() && own.iter().all(|path| trees[0].kind(path) == PathKind::File) {
        return (targets, Moves::default());
    }
    // A search does not find a project that was deleted or excluded since the base.
    // The index leads to those without a walk through the whole base.
    let known = affected::all_files(workspace, trees, index, &index.changes_since(base));
    let moves = Moves::new(workspace, trees, known.keys().map(PathBuf::as_path).chain(own));
    for (file, dir) in known {
        let target = Target::in_tree(disk.clone(), &file, TargetOrigin::Expected).with_dir(dir);
        if targets.searched.iter().any(|dir| target.absolute_path().starts_with(dir)) {
            targets.list.push(target);
        }
    }
    (targets, moves)
}

/// A repository that a search came upon has a history of its own, so the base says nothing about it.
fn skip_nested_repositories(workspace: &Workspace, root: &Path, targets: &mut Targets) {
    let was_named = |root: &Path| targets.searched.iter().any(|dir| dir.starts_with(root));
    let is_nested =
        |target: &mut Target| target.was_found() && target.tree.root() != root && !was_named(target.tree.root());
    let nested = targets.list.extract_if(.., is_nested);
    let roots: BTreeSet<_> = nested.map(|target| workspace.display_path(target.tree.root())).collect();
    for root in roots {
        targets.notices.push(format!("skipped {root}/: it is a repository with a history of its own"));
    }
}
