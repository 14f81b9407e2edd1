//! Fixes one file: runs the fix loop, writes what may be written, and reports the file as it then is.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};

use super::runner::FileResult;
use super::{FixMode, FixOptions, Workspace};
use crate::cache::Cache;
use crate::engine::{self, FileChange};
use crate::rules::Job;
use crate::source::write_back;
use crate::text::Source;
use crate::tree::{Overlay, PathKind, Tree};

pub struct Fixer {
    pub options: FixOptions,
    /// What was written at each real path, since links can give one file to several projects.
    written: Cache<PathBuf, Arc<Mutex<Option<Arc<Source>>>>>,
}

impl Fixer {
    pub fn new(options: FixOptions) -> Self {
        Self { options, written: Cache::default() }
    }

    /// `is_input` says that the caller gave the text, so that nothing is written.
    pub fn fix(&self, workspace: &Workspace, job: &Job, source: Arc<Source>, is_input: bool) -> Result<FileResult> {
        let fixed = engine::fix(job, source.clone(), self.options.safety)?;
        let (mut changes, mut applied, mut findings) = (fixed.changes, fixed.applied, fixed.remaining);
        let is_own = |change: &FileChange| change.before.path == source.path;
        let wanted = changes.len();
        changes.sort_by_key(|change| !is_own(change));
        let error = match self.options.mode {
            FixMode::Preview => None,
            FixMode::Write if is_input => {
                changes.retain(is_own);
                None
            }
            FixMode::Write => self.write_all(workspace, &mut changes).err(),
        };

        let now = changes.iter().find(|change| is_own(change)).map_or(&source, |change| &change.after).clone();
        if changes.len() < wanted {
            let mut tree = Overlay::over(job.tree);
            for change in &changes {
                tree.insert(&change.after.path, change.after.bytes());
            }
            findings = engine::lint(&Job { tree: &tree, ..*job }, now.clone())?;
            applied.retain(|finding| changes.iter().any(|change| change.after.path == finding.location.source.path));
        }
        if self.options.mode == FixMode::Preview && !is_input {
            for change in &mut changes {
                resolve_links(job.tree, change);
            }
        }
        let source = Some(now);
        Ok(FileResult { is_checked: true, findings, fixed: applied, changes, source, error, ..FileResult::default() })
    }

    /// Stops at the first failure, since the later files follow the first. Only the written changes are kept.
    fn write_all(&self, workspace: &Workspace, changes: &mut Vec<FileChange>) -> Result<()> {
        for (index, change) in changes.iter().enumerate() {
            if let Err(error) = self.write(change) {
                let name = workspace.display_path(&change.before.absolute_path());
                changes.truncate(index);
                return Err(error).context(format!("cannot fix {name}"));
            }
        }
        Ok(())
    }

    fn write(&self, change: &FileChange) -> Result<()> {
        let path = change.before.absolute_path();
        let slot = self.written.get_or_insert_with(&path.canonicalize()?, Arc::default);
        let mut written = slot.lock().expect("no holder panics");
        if let Some(earlier) = &*written {
            ensure!(
                earlier.bytes() == change.after.bytes(),
                "another project shares this file through a link, and needs a different fix; give each its own copy"
            );
            return Ok(());
        }
        write_back(&path, Some(change.before.bytes()), change.after.bytes())?;
        *written = Some(change.after.clone());
        Ok(())
    }
}

/// A diff names the real file, because `git apply` follows no link.
fn resolve_links(tree: &dyn Tree, change: &mut FileChange) {
    if let (real, PathKind::File) = tree.resolve(&change.before.path)
        && real != change.before.path
    {
        let renamed = |source: &Source| Source::new(&source.root, &real, source.bytes());
        *change = FileChange { before: renamed(&change.before), after: renamed(&change.after), ..*change };
    }
}
