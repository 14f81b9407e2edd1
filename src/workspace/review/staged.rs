//! `--staged`: the files of a commit, as the index holds them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use gix::bstr::ByteSlice;

use super::affected::{self, AffectedFiles};
use crate::finding::Finding;
use crate::rules::secrets::is_about_secret;
use crate::secrets;
use crate::source::git::{Changes, Snapshot};
use crate::text::Source;
use crate::tree::{self, PathKind, ReadError, Tree};
use crate::workspace::Workspace;
use crate::workspace::runner::FileResult;
use crate::workspace::target::{Target, TargetOrigin};
use crate::workspace::targets::{PathArg, Targets};

pub struct Staged {
    pub index: Arc<Snapshot>,
    changes: Changes,
}

impl Staged {
    pub fn new(index: Snapshot, head: &Snapshot) -> Self {
        Self { changes: index.changes_since(head), index: Arc::new(index) }
    }

    fn tree(&self) -> &dyn Tree {
        &*self.index
    }

    /// Whether the commit changes the file, a link on the way to it, or what that link leads to.
    pub fn changes_file(&self, path: &Path) -> bool {
        let is_changed = |path: &Path| self.changes.contains_key(path);
        path.ancestors().any(is_changed) || is_changed(&self.tree().resolve(path).0)
    }

    pub fn changes_anything_in(&self, dir: &Path) -> bool {
        self.changes.keys().any(|path| path.starts_with(dir))
    }

    /// Whether the finding is about a secret that a filter keeps out of the commit, as git-crypt does.
    pub fn keeps_secret(&self, finding: &Finding) -> bool {
        let stored = || self.index.filtered_blob(&self.tree().resolve(&finding.location.source.path).0);
        is_about_secret(finding) && stored().is_some_and(|stored| secrets::credentials(&stored).is_empty())
    }

    pub fn affected_files(&self, workspace: &Workspace, head: &dyn Tree) -> AffectedFiles {
        affected::changed_files(workspace, [head, self.tree()], &self.index, &self.changes)
    }

    /// Without `paths`, these are all the `affected` files.
    pub fn targets(&self, workspace: &Workspace, affected: &AffectedFiles, paths: &[PathBuf]) -> Targets {
        let mut targets = Targets::default();
        for path in paths {
            match self.named(workspace, path, affected).with_context(|| format!("cannot read {}", path.display())) {
                Ok(named) => targets.list.extend(named),
                Err(error) => targets.errors.push(error),
            }
        }
        if paths.is_empty() {
            targets.list = self.below(Path::new(""), affected);
        }
        targets
    }

    fn target(&self, file: &Path, origin: TargetOrigin) -> Target {
        Target::in_tree(self.index.clone(), file, origin)
    }

    fn below(&self, dir: &Path, affected: &AffectedFiles) -> Vec<Target> {
        let files = affected.iter().filter(|(file, _)| file.starts_with(dir));
        files.map(|(file, pi_dir)| self.target(file, TargetOrigin::Expected).with_dir(*pi_dir)).collect()
    }

    fn named(&self, workspace: &Workspace, named: &Path, affected: &AffectedFiles) -> Result<Vec<Target>> {
        let absolute = workspace.repositories.absolute(named).map_err(ReadError::from)?;
        ensure!(absolute.starts_with(self.tree().root()), "it is not in this repository, whose index --staged reads");
        let path = tree::path_in(self.tree().root(), &absolute);
        let kind = self.tree().kind(path);
        ensure!(kind != PathKind::Missing || absolute.exists() || self.changes_file(path), ReadError::Missing);
        Ok(match PathArg::new(workspace, self.tree(), path, || kind == PathKind::Dir || absolute.is_dir()) {
            PathArg::File(file) => {
                vec![self.target(&file, TargetOrigin::NamedInIndex).with_dir(affected.get(&file).copied().flatten())]
            }
            PathArg::Owner(file) => vec![self.target(&file, TargetOrigin::Expected)],
            PathArg::Dir(dir) => self.below(&dir, affected),
        })
    }
}

/// Without this notice, someone who has fixed the file but not staged it would look for a fault that is gone.
pub fn unstaged_edit_notice(workspace: &Workspace, result: &FileResult) -> Option<String> {
    if result.findings.is_empty() {
        return None;
    }
    let staged = result.source.as_ref()?;
    let (disk, path) = workspace.repositories.locate(&staged.absolute_path());
    let without_cr = |source: &Source| source.bytes().replace("\r", "");
    if (&*disk as &dyn Tree).read(&path).is_ok_and(|saved| without_cr(&saved) == without_cr(staged)) {
        return None;
    }
    let name = workspace.display_path(&staged.absolute_path());
    Some(format!("{name} differs on the disk; the findings are about the staged version"))
}
