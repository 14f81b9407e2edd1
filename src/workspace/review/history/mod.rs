//! `log`: each change to a guard or a model in git's history, found with the comparison that a review uses.

mod entry;
mod watched;

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use gix::ObjectId;

pub use entry::LogEntry;

use super::affected::AffectedFiles;
use super::moves::Moves;
use super::{Review, affected};
use crate::engine::{self, Analysis};
use crate::json::Document;
use crate::kind::FileKind;
use crate::parallel;
use crate::pi::settings::compare::Direction;
use crate::rules::Job;
use crate::source::git::{Commit, Repository, Snapshot};
use crate::stack::profile::Profile;
use crate::text::Source;
use crate::tree::{self, ReadError, Tree};
use crate::workspace::Workspace;
use crate::workspace::target::{Target, TargetOrigin};
use watched::{Touched, Watched};

pub struct History {
    /// The commits that changed a guard or a model, newest first.
    pub commits: Vec<(Commit, Vec<LogEntry>)>,
    /// The files whose values the entries quote, so that their secrets can be masked.
    pub quoted: Vec<Arc<Source>>,
    /// These say what could not be compared.
    pub notices: BTreeSet<String>,
}

impl History {
    /// Keeps only the changes that loosen a guard or raise a cost.
    pub fn retain_looser(&mut self) {
        self.commits.retain_mut(|(_, entries)| {
            entries.retain(|entry| entry.direction == Direction::Looser);
            !entries.is_empty()
        });
    }
}

/// What differs between two revisions.
#[derive(Default)]
struct RevisionChanges {
    entries: Vec<LogEntry>,
    quoted: Vec<Arc<Source>>,
    notices: Vec<String>,
}

impl Workspace {
    /// `range` is written as for `git log`. Without one, all the history of `HEAD` is read.
    pub(crate) fn history(&self, range: Option<&str>) -> Result<History> {
        let repository = Repository::current(&self.repositories.cwd)?;
        let mut commits = repository.commits(range)?;
        log::debug!("commits `{}`: {} to read", range.unwrap_or("HEAD"), commits.len());
        let watched = Watched::new(self, &repository, &commits)?;
        let mut history = History { commits: Vec::new(), quoted: Vec::new(), notices: BTreeSet::new() };
        for oldest in commits.extract_if(.., |commit| repository.is_cut_off(commit)) {
            history.notices.insert(format!(
                "this clone is shallow, so changes up to {} are missing; run `git fetch --unshallow`",
                oldest.id.to_hex_with_len(8)
            ));
        }
        let per_commit = parallel::map(&commits, |commit| {
            let reader = CommitReader { workspace: self, repository: &repository, touched: watched.touched_by(commit) };
            reader.changes_of(commit).with_context(|| format!("cannot read the commit {}", commit.id))
        });
        for (commit, changes) in commits.into_iter().zip(per_commit) {
            let RevisionChanges { mut entries, quoted, notices } = changes?;
            history.notices.extend(notices);
            if !entries.is_empty() {
                entries.sort_by_key(|entry| (entry.path.clone(), entry.direction != Direction::Looser));
                history.commits.push((commit, entries));
                history.quoted.extend(quoted);
            }
        }
        Ok(history)
    }
}

struct CommitReader<'a> {
    workspace: &'a Workspace,
    repository: &'a Arc<Repository>,
    touched: Touched,
}

impl CommitReader<'_> {
    /// A merge is listed only for what none of the merged branches did, such as undoing the work of one of them.
    fn changes_of(&self, commit: &Commit) -> Result<RevisionChanges> {
        let mut own = RevisionChanges::default();
        if self.touched.is_empty() {
            return Ok(own);
        }
        if commit.parents.len() < 2 {
            return self.compare(commit.parents.first().copied(), commit.id);
        }
        for &parent in &commit.parents {
            let RevisionChanges { mut entries, quoted, notices } = self.compare(Some(parent), commit.id)?;
            for &other in commit.parents.iter().filter(|other| **other != parent) {
                if !entries.is_empty() {
                    let merged = self.compare(self.repository.merge_base(parent, other)?, other)?.entries;
                    entries.retain(|entry| !merged.iter().any(|earlier| earlier.explains(entry)));
                }
            }
            entries
                .retain(|entry| !own.entries.iter().any(|it| (&it.path, &it.pointer) == (&entry.path, &entry.pointer)));
            own.entries.extend(entries);
            own.quoted.extend(quoted);
            own.notices.extend(notices);
        }
        Ok(own)
    }

    /// Without an `earlier` commit, every file is new.
    fn compare(&self, earlier: Option<ObjectId>, later: ObjectId) -> Result<RevisionChanges> {
        let base = match earlier {
            Some(commit) => Snapshot::commit(self.repository, commit)?,
            None => Snapshot::empty(self.repository),
        };
        let head = Arc::new(Snapshot::commit(self.repository, later)?);
        let files = self.files([&base, &*head]);
        let moves = Moves::new(self.workspace, [&base, &*head], files.keys().map(AsRef::as_ref));
        let review = Review { moves, ..Review::new(self.workspace, base) };
        let mut changes = RevisionChanges::default();
        for (file, dir) in files {
            let target = Target::in_tree(head.clone(), &file, TargetOrigin::Expected).with_dir(dir);
            if target.kind() == FileKind::Settings
                && let Err(error) = changes.add_file(self.workspace, &review, &target)
            {
                let (file, commit) = (tree::to_slash(&file), later.to_hex_with_len(8));
                changes.notices.push(format!("skipped {file} in the commit {commit}: {error:#}"));
            }
        }
        let failures = [review.base.verify(), head.verify()].into_iter().filter_map(Result::err);
        changes.notices.extend(failures.map(|error| format!("cannot read all of the history: {error:#}")));
        Ok(changes)
    }

    fn files(&self, trees: [&dyn Tree; 2]) -> AffectedFiles {
        let workspace = self.workspace;
        let is_included =
            |file| affected::is_included(workspace, trees, file) && !affected::is_left_out(workspace, trees, file);
        let included = self.touched.included.iter().filter(|file| is_included(file)).map(|file| (file.clone(), None));
        included.chain(self.touched.dirs.iter().flat_map(|dir| affected::files_in(workspace, trees, dir))).collect()
    }
}

impl RevisionChanges {
    fn add_file(&mut self, workspace: &Workspace, review: &Review, target: &Target) -> Result<()> {
        let config = workspace.configs.for_file(&*target.tree, &target.path).unwrap_or_else(|error| {
            self.notices.push(format!("a config that cannot be used counts as none: {error:#}"));
            Arc::default()
        });
        let job = target.job(workspace, &config, None);
        let old_path = review.moves.old_path(&target.path);
        let before = match old_path.map(|path| (&review.base as &dyn Tree).read(path)) {
            Some(Err(error @ (ReadError::Failed(_) | ReadError::TooLarge))) => return Err(error.into()),
            read => read.and_then(Result::ok),
        };
        let old_path = old_path.unwrap_or(&target.path);
        let base_config = review.base_config(workspace, old_path);
        let base_job = Job { tree: &review.base, config: &base_config, ..job };
        let [before, after] =
            [before, target.read()?].map(|source| source.map(|it| engine::parse(&job, it)).transpose());
        let (before, after) = (before?, after?);

        let base = Analysis::new(base_job, old_path, before.as_ref());
        let found = engine::changes(&base, &Analysis::new(job, &target.path, after.as_ref()));
        self.entries.extend(found.into_iter().filter_map(|change| LogEntry::from_setting(&target.path, change)));
        self.quoted.extend(before.iter().chain(&after).map(Document::source).cloned());
        if let Some(old) = review.config_to_compare(workspace, target, [before.is_some(), after.is_some()], &config) {
            self.entries.extend(LogEntry::from_configs(&old, &config));
            self.quoted.extend(old.profiles.iter().chain(&config.profiles).filter_map(Profile::source).cloned());
        }
        Ok(())
    }
}
