//! `--fix` and `--diff` for one file: run the fix loop, write what may be written, and report the file as it then is.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use super::judge::Verdict;
use super::session::Session;
use super::targets::Origin;
use crate::engine::{self, Change};
use crate::finding::Safety;
use crate::rules::Job;
use crate::source::write_back;
use crate::text::Source;
use crate::tree::Overlay;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Write,
    Preview,
}

pub struct Fixer {
    mode: Mode,
    allowed: Safety,
    /// The real paths written so far, since links can give one file to several projects.
    written: Mutex<HashSet<PathBuf>>,
}

impl Fixer {
    pub fn new(mode: Mode, allowed: Safety) -> Self {
        Self { mode, allowed, written: Mutex::default() }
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
                .retain(|finding| fixed.changes.iter().any(|change| change.after.path == finding.place.source.path));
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
        let real = path.canonicalize()?;
        if self.written.lock().expect("no holder panics").insert(real) {
            write_back(&path, Some(change.before.bytes()), change.after.bytes())?;
        }
        Ok(())
    }
}
