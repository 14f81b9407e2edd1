//! A view of a tree without the files that git ignores, because those differ from machine to machine.

use std::path::{Path, PathBuf};

use super::{Entry, Names, PathKind, ReadError, Tree, links};
use crate::id::Id;

pub struct Unignored<'a>(pub &'a dyn Tree);

impl Tree for Unignored<'_> {
    fn id(&self) -> Id {
        self.0.id()
    }

    fn root(&self) -> &Path {
        self.0.root()
    }

    fn entry(&self, path: &Path) -> Entry {
        let entry = self.0.entry(path);
        if entry == Entry::Missing || self.0.is_private(path) { Entry::Missing } else { entry }
    }

    fn resolve(&self, path: &Path) -> (PathBuf, PathKind) {
        let (real, kind) = self.0.resolve(path);
        let is_direct = real.as_os_str() == path;
        // All that is in a private directory is private, so without links only the last part needs a look.
        if is_direct && (kind == PathKind::Missing || !self.0.is_private(path)) {
            (real, kind)
        } else {
            links::resolve(self, path)
        }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.0.content(path)
    }

    fn names(&self, dir: &Path) -> Names {
        self.0.names(dir).iter().filter(|name| !self.0.is_private(&dir.join(name))).cloned().collect()
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.0.is_tracked(path)
    }
}
