//! Follows the links in a path, one part at a time, and never leaves the tree.

use std::path::{Component, Path, PathBuf};

use super::{Entry, PathKind, Tree};

/// Linux follows this many links in one path.
const MAX_LINKS: usize = 40;

pub fn resolve(tree: &(impl Tree + ?Sized), path: &Path) -> (PathBuf, PathKind) {
    let mut real = PathBuf::with_capacity(path.as_os_str().len());
    let kind = follow(tree, &mut real, path, &mut 0);
    (real, kind)
}

fn follow(tree: &(impl Tree + ?Sized), real: &mut PathBuf, path: &Path, links: &mut usize) -> PathKind {
    let mut kind = PathKind::Dir;
    for part in path.components() {
        kind = match (kind, part) {
            (PathKind::File | PathKind::Special, _) => return PathKind::Missing,
            (PathKind::Dir, Component::CurDir) => kind,
            (PathKind::Dir, Component::ParentDir) if real.pop() => kind,
            (PathKind::Dir, Component::Normal(name)) => {
                real.push(name);
                match tree.entry(real) {
                    Entry::Missing => PathKind::Missing,
                    Entry::File => PathKind::File,
                    Entry::Dir => PathKind::Dir,
                    Entry::Special => PathKind::Special,
                    Entry::Opaque => PathKind::Opaque,
                    Entry::Link(_) if *links == MAX_LINKS => PathKind::Loop,
                    Entry::Link(target) => {
                        *links += 1;
                        real.pop();
                        let inside = target.strip_prefix(tree.root()).inspect(|_| real.clear());
                        follow(tree, real, inside.unwrap_or(&target), links)
                    }
                }
            }
            (PathKind::Dir, _) => PathKind::Outside,
            _ => break,
        };
    }
    kind
}
