//! `--fix` and `--diff` for one file: run the fix loop, write what may be written, and report the file as it then is.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use elsa::sync::FrozenMap;

use super::session::Session;
use super::target::Origin;
use super::verdict::Verdict;
use crate::engine::{self, Change};
use crate::finding::Safety;
use crate::rules::Job;
use crate::source::write_back;
use crate::text::Source;
use crate::tree::{Overlay, PathKind, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Write,
    Preview,
}

pub struct Fixer {
    mode: Mode,
    pub allowed: Safety,
    /// What was written at each real path, since links can give one file to several projects.
    written: FrozenMap<PathBuf, Box<Mutex<Option<Arc<Source>>>>>,
}

impl Fixer {
    pub fn new(mode: Mode, allowed: Safety) -> Self {
        Self { mode, allowed, written: FrozenMap::new() }
    }

    pub(super) fn fix(&self, session: &Session, job: &Job, source: Arc<Source>, origin: Origin) -> Result<Verdict> {
        let mut verdict = Verdict { is_linted: true, ..Verdict::default() };
        let mut fixed = engine::fix(job, source.clone(), self.allowed)?;
        let is_own = |change: &Change| change.before.path == source.path;

        // The other files follow the settings, so they stay as they are if the settings must.
        let wanted = fixed.changes.len();
        fixed.changes.sort_by_key(|change| !is_own(change));
        fixed.changes.retain(|change| match (self.mode, origin) {
            (Mode::Preview, _) => true,
            (_, Origin::Stdin) => is_own(change),
            _ if verdict.error.is_some() => false,
            _ => {
                let name = || format!("cannot fix {}", session.shown(&change.before.absolute_path()));
                verdict.error = self.write(change).with_context(name).err();
                verdict.error.is_none()
            }
        });

        let now = fixed.changes.iter().find(|change| is_own(change)).map_or(&source, |change| &change.after).clone();
        if fixed.changes.len() < wanted {
            let mut tree = Overlay::over(job.tree);
            fixed.changes.iter().for_each(|change| tree.insert(&change.after.path, change.after.bytes()));
            fixed.remaining = engine::lint(&Job { tree: &tree, ..*job }, now.clone())?;
            fixed
                .applied
                .retain(|finding| fixed.changes.iter().any(|change| change.after.path == finding.location.source.path));
        }
        if self.mode == Mode::Preview && origin != Origin::Stdin {
            fixed.changes.iter_mut().for_each(|change| name_the_real_file(job.tree, change));
        }
        Ok(Verdict {
            findings: fixed.remaining,
            fixed: fixed.applied,
            changes: fixed.changes,
            source: Some(now),
            ..verdict
        })
    }

    fn write(&self, change: &Change) -> Result<()> {
        let path = change.before.absolute_path();
        let mut written = self.written.insert(path.canonicalize()?, Box::default()).lock().expect("no holder panics");
        if let Some(earlier) = &*written {
            ensure!(
                earlier.bytes() == change.after.bytes(),
                "another project shares this file through a link, and has fixed it otherwise; give each its own copy"
            );
            return Ok(());
        }
        write_back(&path, Some(change.before.bytes()), change.after.bytes())?;
        *written = Some(change.after.clone());
        Ok(())
    }
}

/// `git apply` follows no link.
fn name_the_real_file(tree: &dyn Tree, change: &mut Change) {
    if let (real, PathKind::File) = tree.resolve(&change.before.path)
        && real != change.before.path
    {
        let renamed = |source: &Source| Source::new(&source.root, &real, source.bytes());
        *change = Change { before: renamed(&change.before), after: renamed(&change.after), ..*change };
    }
}
