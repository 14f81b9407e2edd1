//! `--staged`: the files of a commit, as the index holds them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::concerned;
use super::session::Session;
use super::target::{Origin, Target};
use super::targets::{Meaning, Targets};
use super::verdict::Verdict;
use crate::rules::syntax::invalid_json;
use crate::source::git::{Changes, Snapshot, clean_filter};
use crate::tree::{self, PathKind, ReadError, Tree};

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

    /// `paths` narrow the choice.
    pub fn targets(&self, session: &Session, head: &dyn Tree, paths: &[PathBuf]) -> Targets {
        let concerned = concerned::files(session, [head, self.tree()], &self.index, &self.changes, false);
        let mut targets = Targets::default();
        for path in paths {
            match self.named(session, path, &concerned).with_context(|| format!("cannot read {}", path.display())) {
                Ok(named) => targets.list.extend(named),
                Err(error) => targets.errors.push(error),
            }
        }
        if paths.is_empty() {
            targets.list.extend(concerned.iter().map(|file| self.target(file, Origin::Expected)));
        }
        targets
    }

    fn target(&self, file: &Path, origin: Origin) -> Target {
        Target::within(self.index.clone(), file, origin)
    }

    fn named(&self, session: &Session, path: &Path, concerned: &[PathBuf]) -> Result<Vec<Target>> {
        let absolute = session.workspace.absolute(path).map_err(ReadError::from)?;
        let inside = |absolute: &Path| tree::relative(self.tree().root(), absolute);
        let kind = self.tree().kind(&inside(&absolute));
        ensure!(absolute.starts_with(self.tree().root()), "it is not in this repository, whose index --staged reads");
        ensure!(
            kind != PathKind::Missing || absolute.exists() || self.changes_file(&inside(&absolute)),
            ReadError::Missing
        );
        Ok(match Meaning::new(absolute, |dir| kind == PathKind::Dir || dir.is_dir()) {
            Meaning::File(file) => vec![self.target(&inside(&file), Origin::NamedInIndex)],
            Meaning::Project(file) => vec![self.target(&inside(&file), Origin::Expected)],
            Meaning::Dir(dir) => {
                let dir = inside(&dir);
                let below = concerned.iter().filter(|file| file.starts_with(&dir));
                below.map(|file| self.target(file, Origin::Expected)).collect()
            }
        })
    }

    /// False, with the findings replaced by a notice, where git stores what a filter made of the file.
    pub(super) fn is_judged_as_stored(session: &Session, verdict: &mut Verdict) -> bool {
        let is_broken = verdict.findings.iter().any(|finding| finding.rule == invalid_json::RULE.id);
        let Some(file) = verdict.source.as_ref().filter(|_| is_broken).map(|source| source.absolute_path()) else {
            return true;
        };
        let Some(filter) = clean_filter(&file) else { return true };
        let notice = format!("skipped {}: git stores it through the filter `{filter}`", session.shown(&file));
        *verdict = Verdict { notice: Some(notice), ..Verdict::default() };
        false
    }

    /// Someone who has mended the file but not staged it would otherwise look for a fault that is gone.
    pub(super) fn note_unstaged_edits(session: &Session, verdict: &mut Verdict) {
        let Some(staged) = verdict.source.as_ref().filter(|_| !verdict.findings.is_empty()) else { return };
        let (disk, path) = session.workspace.locate(&staged.absolute_path(), false);
        let text = |bytes: &[u8]| bytes.iter().copied().filter(|&byte| byte != b'\r').collect::<Vec<_>>();
        if !(&*disk as &dyn Tree).read(&path).is_ok_and(|saved| text(saved.bytes()) == text(staged.bytes())) {
            let name = session.shown(&staged.absolute_path());
            verdict.notice = Some(format!("{name} differs on the disk; the findings are about the staged version"));
        }
    }
}
