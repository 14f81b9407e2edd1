//! A repository in memory, in which every fix is audited.

mod memory_tree;
pub mod promises;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use memory_tree::MemoryTree;

use crate::config::Config;
use crate::engine;
use crate::finding::{Finding, Safety};
use crate::kind::{CONFIG_FILE, FileKind, PI_FILES, SETTINGS_FILE};
use crate::pi::settings::Scope;
use crate::rules::{Job, Options};
use crate::text::Source;
use crate::tree::Tree;

pub struct TestRepository {
    pub tree: MemoryTree,
    pub config: Config,
    options: Options,
    kind: FileKind,
    scope: Scope,
}

impl TestRepository {
    /// A repository whose settings are tested.
    pub fn new<'a>(scope: Scope, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        Self::for_kind(FileKind::Settings, scope, files)
    }

    pub fn for_kind<'a>(kind: FileKind, scope: Scope, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut tree = MemoryTree::new();
        tree.insert(path_of(kind, scope), "");
        for (path, content) in files {
            tree.insert(path, content);
        }
        let file = (&tree as &dyn Tree).read(Path::new(CONFIG_FILE));
        let config = file.map(|source| Config::read(&tree, source).unwrap()).unwrap_or_default();
        Self { tree, config, options: Options::default(), kind, scope }
    }

    pub fn job(&self) -> Job<'_> {
        let Self { tree, config, options, kind, scope } = self;
        let is_agent_dir = *scope == Scope::User;
        Job { tree, config, options, kind: *kind, scope: *scope, is_agent_dir, is_in_place: true }
    }

    pub fn path(&self) -> PathBuf {
        path_of(self.kind, self.scope)
    }

    pub fn source(&self, text: impl AsRef<[u8]>) -> Arc<Source> {
        Source::new(self.tree.root(), self.path(), text.as_ref())
    }

    pub fn lint(&self, text: impl AsRef<[u8]>) -> Vec<Finding> {
        engine::lint(&self.job(), self.source(text)).unwrap()
    }

    /// Returns the fixed text. Panics if a fix breaks a promise, or if a second run would change the text again.
    pub fn audited_fix(&self, text: impl AsRef<[u8]>, allowed: Safety) -> Vec<u8> {
        self.audited_fix_with_findings(text, allowed).0
    }

    /// Also returns the findings that were fixed.
    pub fn audited_fix_with_findings(&self, text: impl AsRef<[u8]>, allowed: Safety) -> (Vec<u8>, Vec<Finding>) {
        let before = self.source(text);
        let shown = String::from_utf8_lossy(before.bytes());
        let fixed =
            engine::fix(&self.job(), before.clone(), allowed).unwrap_or_else(|error| panic!("{error}: {shown}"));
        let change = fixed.changes.iter().find(|change| change.after.path == before.path);
        let after = change.map_or(&before, |change| &change.after);

        let again = engine::fix(&self.job(), after.clone(), allowed).unwrap();
        assert!(again.changes.iter().all(|change| change.after.path != before.path), "a second run changes {shown}");
        assert!(!before.bytes().ends_with(b"\n") || after.bytes().ends_with(b"\n"), "the last line end of {shown}");
        // An editor applies one fix at a time, so each must be correct without the others.
        for finding in fixed.applied.iter().filter(|finding| finding.location.source.path == before.path) {
            if let Err(broken) = promises::check(finding) {
                let text = String::from_utf8_lossy(finding.location.source.bytes());
                panic!("the fix for {} at {:?}: {broken:?} in {text}", finding.rule, finding.location.pointer);
            }
        }
        (after.bytes().to_vec(), fixed.applied)
    }
}

fn path_of(kind: FileKind, scope: Scope) -> PathBuf {
    let name = PI_FILES.iter().find(|(_, own)| *own == kind).map_or(SETTINGS_FILE, |(name, _)| name);
    Path::new(if scope == Scope::User { ".pi/agent" } else { ".pi" }).join(name)
}
