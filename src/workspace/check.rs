//! The entry point of a check: it gathers the files, runs on each, and puts the results together.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rustc_hash::FxHashSet;

use super::error::Failure;
use super::fixer::Fixer;
use super::report::{FileChoice, Report, RunResults};
use super::review::{self, Review};
use super::runner::{FileResult, Runner};
use super::targets::Targets;
use super::{Error, Workspace, affected, resource_paths};
use crate::finding::{Finding, Safety, SeenFindings};
use crate::parallel;
use crate::pi::settings::Scope;

/// What to check, and whether to fix it. The default searches the repository and changes nothing.
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// Files to check, and directories to search.
    pub paths: Vec<PathBuf>,
    /// Edited paths of any kind. If there are some, and no base, only the files that they can affect are checked.
    pub affected_by: Vec<PathBuf>,
    /// Text to check in the place of a file.
    pub input: Option<Input>,
    /// Whether to fix the files too, and how.
    pub fix: Option<FixOptions>,
    /// The revision to compare with. Without one, every finding is reported.
    pub base: Option<Base>,
    /// Whose settings the files hold. By default their paths decide.
    pub scope: Option<Scope>,
    /// Leave out the named files that a search would leave out.
    pub force_exclude: bool,
    /// Approve what the change loosens or makes more costly: those findings become notes.
    pub allow_loosened: bool,
}

/// Text that is checked as if it were saved at a path. A fix never writes it; see [`Report::fixed_input`].
#[derive(Clone, Debug)]
pub struct Input {
    /// The path decides the kind of file and its config, and relative paths in the text start there.
    pub path: PathBuf,
    /// The text, which need not be UTF-8.
    pub bytes: Vec<u8>,
}

/// Which fixes to apply, and what to do with the result.
#[derive(Clone, Copy, Debug)]
pub struct FixOptions {
    /// Whether the files are written.
    pub mode: FixMode,
    /// The least safe fixes that are applied.
    pub safety: Safety,
}

/// What happens to a fixed file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FixMode {
    /// It is written back.
    Write,
    /// The report holds the change, and nothing is written.
    Preview,
}

/// What a review compares.
#[derive(Clone, Debug)]
pub enum Base {
    /// The git index is checked, and compared with `HEAD`.
    Staged,
    /// The disk is checked, and compared with the merge base of `HEAD` and this revision.
    Since(String),
}

impl Workspace {
    /// Checks files. One that cannot be read does not end the run: see [`Report::errors`].
    pub fn check(&self, options: &CheckOptions) -> Result<Report, Error> {
        let (targets, review) = self.gather(options)?;
        let fixer = options.fix.map(Fixer::new);
        let runner = Runner { workspace: self, scope: options.scope, fixer: fixer.as_ref(), review: review.as_ref() };
        let results = parallel::map(&targets.list, |target| runner.run(target));
        let mut all = merge(results.into_iter().flatten().collect(), &targets);
        all.index = review.as_ref().and_then(Review::index);

        let is_complete = all.errors.is_empty();
        match review.map(|review| review.verify()) {
            Some(Ok(notices)) => all.notices.extend(notices),
            Some(Err(error)) if is_complete => all.errors.push(Failure::new(&error)),
            Some(Err(_)) => {}
            None => {
                let searched = if is_complete { &targets.searched[..] } else { &[] };
                all.remaining.extend(self.configs.findings(self.options.today, searched));
            }
        }
        all.assumed_pi = self.options.pi_versions.take_assumed(targets.list.iter().map(|target| &*target.tree as _));
        if options.allow_loosened {
            all.approved = review::approve(&mut all.remaining);
        }
        all.is_preview = options.fix.is_some_and(|fix| fix.mode == FixMode::Preview);
        all.choice = match options.base {
            Some(Base::Staged) => FileChoice::Staged,
            _ if options.affected_by.is_empty() => FileChoice::Search,
            _ => FileChoice::Edited,
        };
        Ok(Report::new(self, all))
    }

    fn gather(&self, options: &CheckOptions) -> Result<(Targets, Option<Review>)> {
        let (paths, input) = (&resource_paths::paths_to_check(self, options), options.input.as_ref());
        let (mut targets, review) = match &options.base {
            Some(Base::Staged) => {
                ensure!(
                    options.fix.is_none_or(|fix| fix.mode == FixMode::Preview),
                    "--staged only reads the index, so it cannot fix. Run `pilot-lint --fix`, then `git add` the file"
                );
                ensure!(input.is_none(), "--staged reads the index, not stdin; leave out --staged or `-`");
                Review::staged(self, paths).map(|(targets, review)| (targets, Some(review)))?
            }
            Some(Base::Since(revision)) => {
                Review::since(self, revision, paths, input).map(|(targets, review)| (targets, Some(review)))?
            }
            None if !options.affected_by.is_empty() => (affected::targets(self, &options.affected_by), None),
            None => (Targets::on_disk(self, paths, input), None),
        };
        if options.force_exclude {
            targets.force_exclude(self, options.scope.is_some(), review.is_some());
        }
        targets.add_user_layer(self);
        targets.sort_and_dedup();
        targets.group_shared(options.fix.is_some());
        Ok((targets, review))
    }
}

fn merge(results: Vec<FileResult>, targets: &Targets) -> RunResults {
    let mut all = RunResults { notices: targets.notices.clone(), ..RunResults::default() };
    all.remaining.reserve(results.iter().map(|result| result.findings.len()).sum());
    // Projects that share a config, a monitor or a user file each report what is wrong in it.
    let shared = shared_files(&results);
    let mut seen = SeenFindings::new();
    for result in results {
        let FileResult { is_checked, mut findings, fixed, changes, source, quoted, notice, error, is_input } = result;
        if !shared.is_empty() && files_of(&findings).any(|file| shared.contains(&file)) {
            seen.retain_new(&mut findings, |finding| (finding.location.source.absolute_path(), finding.severity));
        }
        all.files += usize::from(is_checked);
        all.unchecked_files += usize::from(!is_checked && error.is_some());
        all.remaining.extend(findings);
        all.fixed.extend(fixed);
        all.changes.extend(changes);
        all.quoted.extend(quoted);
        all.notices.extend(notice);
        all.errors.extend(error.as_ref().map(Failure::new));
        if is_input {
            all.input = source;
        }
    }
    // A faulty config stops the search and each file that it applies to in the same words, and counts only for the files.
    let mut early: Vec<_> = targets.errors.iter().map(Failure::new).collect();
    early.retain(|error| !all.errors.contains(error));
    all.unchecked_files += early.len();
    all.errors.splice(..0, early);
    all
}

/// The files in which more than one result may have findings.
fn shared_files(results: &[FileResult]) -> FxHashSet<OsString> {
    let mut seen = FxHashSet::default();
    let files = results.iter().flat_map(|result| files_of(&result.findings));
    files.filter_map(|file| seen.replace(file)).collect()
}

fn files_of(findings: &[Finding]) -> impl Iterator<Item = OsString> {
    let runs = findings.chunk_by(|a, b| a.location.source.id == b.location.source.id);
    runs.map(|run| run[0].location.source.absolute_path().into())
}
