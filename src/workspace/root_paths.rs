//! The paths by which GitHub knows files: they start at the root of the repository, and have no link in them.

use std::path::Path;
use std::sync::Arc;

use crate::cache::Cache;
use crate::id::Id;
use crate::text::Source;
use crate::tree::{self, PathKind, Tree};

/// It follows links only when it is asked for a path, since most formats never ask.
pub struct RootPaths {
    current: Arc<dyn Tree>,
    known: Cache<Id, String>,
}

impl RootPaths {
    /// `current` is the version of the current repository that was checked.
    pub fn new(current: Arc<dyn Tree>) -> Self {
        Self { current, known: Cache::default() }
    }

    /// Whether the file is in the current repository, or in the directory that is used in place of one.
    pub fn contains(&self, source: &Source) -> bool {
        self.dir_of_root(source).is_some()
    }

    pub fn get(&self, source: &Source) -> String {
        self.known.get_or_insert_with(&source.id, || {
            let Some(dir) = self.dir_of_root(source) else { return tree::to_slash(&source.path) };
            let path = dir.join(&source.path);
            match self.current.resolve(&path) {
                (target, PathKind::File) => tree::to_slash(&target),
                _ => tree::to_slash(&path),
            }
        })
    }

    /// A repository that is nested in the current one counts as a directory of it.
    fn dir_of_root<'a>(&self, source: &'a Source) -> Option<&'a Path> {
        let dir = source.root.strip_prefix(self.current.root()).ok()?;
        (self.current.is_repository() || dir.as_os_str().is_empty()).then_some(dir)
    }
}
