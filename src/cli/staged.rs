//! What a commit would change, and which settings files that concerns.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::review::{is_left_out, leads_to_a_project, projects_of};
use super::session::Session;
use super::target::{Origin, Target};
use super::targets::{Meaning, Targets};
use super::verdict::Verdict;
use crate::config::FILE_NAME;
use crate::rules::syntax::invalid_json;
use crate::source::git::{Changes, Difference, Snapshot, clean_filter};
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
        let concerned = self.concerned(session, head);
        let mut errors = Vec::new();
        let mut chosen = Vec::new();
        for path in paths {
            match self.named(session, path, &concerned).with_context(|| format!("cannot read {}", path.display())) {
                Ok(files) => chosen.extend(files),
                Err(error) => errors.push(error),
            }
        }
        let files = if paths.is_empty() { Vec::from_iter(concerned) } else { chosen };
        let list = files.into_iter().map(|path| Target::within(self.index.clone(), &path, Origin::Expected)).collect();
        Targets { list, errors, ..Targets::default() }
    }

    fn named(&self, session: &Session, path: &Path, concerned: &BTreeSet<PathBuf>) -> Result<Vec<PathBuf>> {
        let absolute = session.workspace.absolute(path).map_err(ReadError::from)?;
        let inside = |absolute: &Path| tree::relative(self.tree().root(), absolute);
        let kind = self.tree().kind(&inside(&absolute));
        ensure!(absolute.starts_with(self.tree().root()), "it is not in this repository, whose index --staged reads");
        ensure!(
            kind != PathKind::Missing || absolute.exists() || self.changes_file(&inside(&absolute)),
            ReadError::Missing
        );
        Ok(match Meaning::of(absolute, |folder| kind == PathKind::Folder || folder.is_dir()) {
            Meaning::File(file) | Meaning::Project(file) => vec![inside(&file)],
            Meaning::Folder(folder) => {
                let folder = inside(&folder);
                concerned.range(folder.clone()..).take_while(|file| file.starts_with(&folder)).cloned().collect()
            }
        })
    }

    /// The settings files whose findings the commit may alter, deleted ones included.
    fn concerned(&self, session: &Session, head: &dyn Tree) -> BTreeSet<PathBuf> {
        if self.changes.is_empty() {
            return BTreeSet::new();
        }
        let mut unchanged = self.index.staged_paths(leads_to_a_project);
        // A config can name any file as a profile or a schema.
        let has_config =
            session.configs.chosen().is_some() || unchanged.iter().any(|(path, _)| path.ends_with(FILE_NAME));
        if !has_config && !self.changes.iter().any(|(path, difference)| may_reach_others(path, *difference)) {
            unchanged.retain(|(_, is_link)| *is_link);
        }
        let changed = || self.changes.keys().map(PathBuf::as_path);
        let beside = changed().filter_map(|path| path.ancestors().find(|folder| folder.ends_with(".pi")));
        let paths = changed().chain(beside).chain(unchanged.iter().map(|(path, _)| path.as_path()));
        let included = changed().filter(|file| has_config && session.configs.include(self.tree(), file));
        let files = paths.flat_map(|path| projects_of(head.root(), path)).chain(included.map(PathBuf::from));
        files.filter(|file| !is_left_out(session, head, self.tree(), file)).collect()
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

/// Rules ask whether any path exists, but beyond `.pi` they read only manifests and ignore files.
fn may_reach_others(path: &Path, difference: Difference) -> bool {
    let is_read = |name: &OsStr| name == "package.json" || name.as_encoded_bytes().ends_with(b"ignore");
    difference == Difference::Replaced || path.file_name().is_some_and(is_read)
}
