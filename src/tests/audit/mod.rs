//! A repository in memory, in which every fix is audited.

pub mod promises;

use std::path::Path;
use std::sync::Arc;

use crate::config::{self, Config};
use crate::engine;
use crate::finding::{Finding, Safety};
use crate::pi::settings::Scope;
use crate::rules::{Job, Options, Role};
use crate::text::Source;
use crate::tree::{Overlay, Tree};

pub struct TestRepository {
    tree: Overlay<'static>,
    config: Config,
    options: Options,
    scope: Scope,
}

impl TestRepository {
    pub fn new<'a>(scope: Scope, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut tree = Overlay::empty(Path::new("/repository"));
        files.into_iter().for_each(|(path, content)| tree.insert(path, content));
        tree.insert(settings_path(scope), "");
        let file = (&tree as &dyn Tree).read(Path::new(config::FILE_NAME));
        let config = file.map(|source| Config::read(&tree, source).unwrap()).unwrap_or_default();
        Self { tree, config, options: Options::default(), scope }
    }

    fn job(&self) -> Job<'_> {
        Job { tree: &self.tree, config: &self.config, options: &self.options, scope: self.scope, role: Role::InPlace }
    }

    fn source(&self, text: impl AsRef<[u8]>) -> Arc<Source> {
        Source::new(self.tree.root(), settings_path(self.scope), text.as_ref())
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

fn settings_path(scope: Scope) -> &'static str {
    if scope == Scope::User { ".pi/agent/settings.json" } else { ".pi/settings.json" }
}
