//! A view of a tree without the files that git ignores, because those differ from machine to machine.

use std::ffi::OsString;
use std::path::Path;

use super::{Entry, ReadError, Tree};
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
        if self.0.is_ignored(path) { Entry::Missing } else { self.0.entry(path) }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.0.content(path)
    }

    fn names(&self, dir: &Path) -> Vec<OsString> {
        self.0.names(dir).into_iter().filter(|name| !self.0.is_ignored(&dir.join(name))).collect()
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.0.is_tracked(path)
    }
}
