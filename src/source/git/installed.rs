//! Files that belong to a project although its own revisions do not hold them: those of submodules and packages.

use std::path::Path;

use anyhow::Context;

use super::dir::GitNode;
use super::{Repository, Snapshot};
use crate::source::Disk;
use crate::tree::{self, PathKind, Tree};

impl Snapshot {
    /// A file that is merely not staged does not count, since the commit would lack it.
    pub(super) fn read_installed(&self, path: &Path) -> Option<Vec<u8>> {
        let own: &dyn Tree = self;
        let source = match own.resolve(path) {
            (dir, PathKind::Opaque) => (&self.submodule(&dir)? as &dyn Tree).read(tree::path_in(&dir, path)),
            (_, PathKind::Missing) if own.is_ignored(path) || path.iter().any(|name| name == "node_modules") => {
                (&Disk::new(own.root()) as &dyn Tree).read(path)
            }
            _ => return None,
        };
        Some(source.ok()?.bytes().to_vec())
    }

    /// The submodule at the commit that this snapshot records, so that an update of it is reviewed too.
    fn submodule(&self, dir: &Path) -> Option<Self> {
        let GitNode::Submodule(commit) = self.node(dir)? else { return None };
        let disk = Disk::new(self.root());
        if (&disk as &dyn Tree).kind(dir) != PathKind::Dir {
            return None;
        }
        let repository = Repository::at(&self.root().join(dir)).ok()?;
        let advice = || format!("the submodule {} lacks the commit {commit}; fetch it", tree::to_slash(dir));
        self.record_failure(Self::commit(&repository, *commit).with_context(advice))
    }
}
