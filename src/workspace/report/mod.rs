//! The result of a run. It keeps the findings to itself, and gives out their text only as [`Masked`].

mod diagnostic;
mod file;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashSet;

pub use diagnostic::{Diagnostic, DiagnosticFix, EditResolver, Site};
pub use file::{MaskedChange, MaskedFile};

use super::error::Failure;
use super::root_paths::RootPaths;
use super::{Error, Workspace};
use crate::cache::Cache;
use crate::engine::FileChange;
use crate::finding::{self, Finding, Severity};
use crate::id::Id;
use crate::masked::Masked;
use crate::rules::PiVersion;
use crate::secrets::Mask;
use crate::text::Source;
use crate::tree::{self, Tree};

/// How the files of a run were chosen. It explains a run without any file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum FileChoice {
    #[default]
    Search,
    /// Only the files that a commit affects were checked.
    Staged,
    /// Only the files that some edits affect were checked.
    Edited,
}

/// The combined results of all files in a run, before they are masked.
#[derive(Default)]
pub(super) struct RunResults {
    pub files: usize,
    pub unchecked_files: usize,
    pub approved: usize,
    pub is_preview: bool,
    pub choice: FileChoice,
    /// The git index, if that was checked. Its links may lead elsewhere than those on the disk.
    pub index: Option<Arc<dyn Tree>>,
    pub remaining: Vec<Finding>,
    pub fixed: Vec<Finding>,
    pub changes: Vec<FileChange>,
    /// Files whose values a finding may quote without pointing at them.
    pub quoted: Vec<Arc<Source>>,
    pub notices: Vec<String>,
    pub errors: Vec<Failure>,
    /// The older or unreadable versions of pi that some result depends on.
    pub assumed_pi: BTreeSet<PiVersion>,
    /// The text that the caller gave, after any fix.
    pub input: Option<Arc<Source>>,
}

/// What a check found and fixed. Secrets are masked in all text that it gives out.
pub struct Report {
    results: RunResults,
    mask: Mask,
    cwd: PathBuf,
    /// What [`Report::path`] gives for each file, since one file may have thousands of findings.
    paths: Cache<Id, Masked>,
    root_paths: RootPaths,
}

impl Report {
    pub(super) fn new(workspace: &Workspace, mut results: RunResults) -> Self {
        finding::sort(&mut results.remaining);
        // Projects that share a monitor each preview its fix.
        results.changes.sort_by(|a, b| a.before.by_path(&b.before));
        results.changes.dedup_by(|a, b| a.before.by_path(&b.before).is_eq());
        let mut seen = FxHashSet::default();
        results.errors.retain(|error| seen.insert(error.message.clone()));

        let locations = results.remaining.iter().chain(&results.fixed).flat_map(Finding::locations);
        let changed = results.changes.iter().flat_map(|change| [&change.before, &change.after]);
        let mut seen = FxHashSet::default();
        let sources = locations.map(|location| &location.source).chain(changed).chain(&results.quoted);
        let mask = workspace.mask(sources.filter(|source| seen.insert(source.id)));

        let repositories = &workspace.repositories;
        let root_paths = RootPaths::new(results.index.take().unwrap_or_else(|| repositories.current()));
        Self { results, mask, cwd: repositories.cwd.clone(), paths: Cache::default(), root_paths }
    }

    /// How many files were checked.
    pub fn files(&self) -> usize {
        self.results.files
    }

    /// How many files could not be checked. [`Report::errors`] says why.
    pub fn unchecked_files(&self) -> usize {
        self.results.unchecked_files
    }

    /// How many findings are notes only because the change was approved.
    pub fn approved(&self) -> usize {
        self.results.approved
    }

    /// The findings that are left, by path and then by position.
    pub fn diagnostics(&self) -> impl ExactSizeIterator<Item = Diagnostic<'_>> {
        self.results.remaining.iter().map(|finding| Diagnostic::new(self, finding))
    }

    /// The findings that were fixed, or that would be in a preview.
    pub fn fixed(&self) -> impl ExactSizeIterator<Item = Diagnostic<'_>> {
        self.results.fixed.iter().map(|finding| Diagnostic::new(self, finding))
    }

    /// The level of the most serious finding that is left.
    pub fn worst_severity(&self) -> Option<Severity> {
        self.diagnostics().map(|diagnostic| diagnostic.severity()).max()
    }

    /// What was skipped on purpose, and other things that the user should know.
    pub fn notices(&self) -> impl ExactSizeIterator<Item = Masked> {
        self.results.notices.iter().map(|notice| self.masked(notice))
    }

    /// Why some files could not be checked or fixed. If there is any, the run has no verdict.
    pub fn errors(&self) -> impl ExactSizeIterator<Item = Error> {
        self.results.errors.iter().map(|failure| failure.masked(&self.mask))
    }

    /// The [`Input`](super::Input) after any fix. It is the caller's own text, so it is not masked.
    pub fn fixed_input(&self) -> Option<&[u8]> {
        self.results.input.as_ref().map(|source| source.bytes())
    }

    /// The older or unreadable versions of pi that some result depends on, each with its reason.
    pub(crate) fn assumed_pi(&self) -> impl ExactSizeIterator<Item = Masked> {
        self.results.assumed_pi.iter().map(|version| self.masked(&version.to_string()))
    }

    /// Whether the changes were only worked out, and not written.
    pub(crate) fn is_preview(&self) -> bool {
        self.results.is_preview
    }

    pub(crate) fn file_choice(&self) -> FileChoice {
        self.results.choice
    }

    pub(crate) fn changes(&self) -> impl ExactSizeIterator<Item = MaskedChange<'_>> {
        self.results.changes.iter().map(|change| MaskedChange::new(self, change))
    }

    /// Errors come first, then warnings, then notes.
    pub(crate) fn worst_first(&self) -> Vec<Diagnostic<'_>> {
        let mut sorted: Vec<_> = self.diagnostics().collect();
        sorted.sort_by_key(|diagnostic| std::cmp::Reverse(diagnostic.severity()));
        sorted
    }

    fn masked(&self, text: &str) -> Masked {
        Masked::new(&self.mask, text)
    }

    /// The path as the user would type it here.
    fn path(&self, source: &Source) -> Masked {
        self.paths.get_or_insert_with(&source.id, || {
            let is_built_in = source.root.as_os_str().is_empty();
            let path =
                if is_built_in { source.path.clone() } else { tree::relative(&self.cwd, &source.absolute_path()) };
            self.masked(&tree::to_slash(&path))
        })
    }

    fn path_from_root(&self, source: &Source) -> Masked {
        self.masked(&self.root_paths.get(source))
    }
}
