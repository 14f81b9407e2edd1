//! A repository in memory, and the promises that every fix must keep.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::config::{self, Config};
use crate::engine;
use crate::finding::{Finding, Safety};
use crate::json::{Batch, Document, Kind};
use crate::pi::settings::Scope;
use crate::rules::{Job, Options, Role};
use crate::text::Source;
use crate::tree::{Overlay, Tree};

pub struct Repository {
    tree: Overlay<'static>,
    config: Config,
    options: Options,
    scope: Scope,
}

impl Repository {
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

    /// The fixed text. Panics unless the fix parses, settles, keeps the other bytes and, if safe, loses nothing.
    pub fn audited_fix(&self, text: impl AsRef<[u8]>, allowed: Safety) -> Vec<u8> {
        let before = self.source(text);
        let shown = String::from_utf8_lossy(before.bytes());
        let fixed =
            engine::fix(&self.job(), before.clone(), allowed).unwrap_or_else(|error| panic!("{error}: {shown}"));
        let change = fixed.changes.iter().find(|change| change.after.path == before.path);
        let after = change.map_or(&before, |change| &change.after);

        let again = engine::fix(&self.job(), after.clone(), allowed).unwrap();
        assert!(again.changes.iter().all(|change| change.after.path != before.path), "a second run changes {shown}");
        fixed.applied.iter().filter(|finding| finding.location.source.path == before.path).for_each(audit_alone);
        assert!(!before.bytes().ends_with(b"\n") || after.bytes().ends_with(b"\n"), "the last line end of {shown}");
        after.bytes().to_vec()
    }
}

fn settings_path(scope: Scope) -> &'static str {
    if scope == Scope::User { ".pi/agent/settings.json" } else { ".pi/settings.json" }
}

/// An editor applies one fix at a time, so each must be sound without the others.
fn audit_alone(finding: &Finding) {
    let (source, fix) = (&finding.location.source, finding.fix.as_ref().unwrap());
    let context = format!("{} in {}", finding.rule, String::from_utf8_lossy(source.bytes()));
    let before = Document::parse(source.clone()).unwrap();
    let edits = Batch::edits_of(&before, &fix.patches);
    let after = Document::parse(source.edited(&edits)).unwrap();
    assert_ne!(after.source().bytes(), source.bytes(), "the fix does nothing: {context}");
    let repaired = usize::from(finding.rule == "invalid-json");
    assert!(after.errors().len() + repaired <= before.errors().len(), "the fix does not parse: {context}");

    let untouched =
        |span: crate::text::Span| edits.iter().all(|edit| edit.span.end <= span.start || span.end <= edit.span.start);
    for value in before.values().filter(|value| value.children().next().is_none() && value.kind() == Kind::String) {
        let is_kept = memchr::memmem::find(after.source().bytes(), value.bytes()).is_some();
        assert!(is_kept || !untouched(value.span()), "{value:?} was respelt: {context}");
    }
    if fix.safety == Safety::Safe {
        let kept = scalars(&after);
        // A fix may respell the one value that it is about; every other must still be there.
        let is_subject = |text: &String| {
            finding.value.to_lowercase().contains(text.trim_matches('"')) && kept.len() + 1 >= scalars(&before).len()
        };
        let lost: Vec<_> =
            scalars(&before).into_iter().filter(|text| !kept.contains(text) && !is_subject(text)).collect();
        assert!(lost.is_empty(), "a safe fix loses {lost:?}: {context}");
    }
}

fn scalars(document: &Document) -> BTreeSet<String> {
    let scalars = document.values().filter(|value| !matches!(value.kind(), Kind::Object | Kind::List));
    scalars.map(|value| value.to_json().to_string().to_lowercase()).collect()
}
