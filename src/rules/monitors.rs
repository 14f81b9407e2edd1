//! The monitors' files that belong to a project's settings, read once for all rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Context;
use crate::pi::settings::Scope;
use crate::stack::monitors::{Monitor, MonitorModel};
use crate::text::Source;
use crate::tree::{PathKind, ReadError, Tree};

#[derive(Default)]
pub struct MonitorFiles {
    /// Each file that was read, with the name of its monitor.
    pub sources: Vec<(&'static str, Arc<Source>)>,
    /// The models that pi-stack finds in them.
    pub models: Vec<MonitorModel>,
    pub unreadable: Vec<(PathBuf, ReadError)>,
}

impl Context<'_> {
    pub fn monitors(&self) -> &MonitorFiles {
        self.monitors.get_or_init(|| match self.tree() {
            Some(tree) if self.job.scope == Scope::Project => self.read_monitors(tree),
            _ => MonitorFiles::default(),
        })
    }

    fn read_monitors(&self, tree: &dyn Tree) -> MonitorFiles {
        let mut files = MonitorFiles::default();
        let dir = Monitor::dir(self.dir());
        match tree.kind(&dir) {
            PathKind::Dir => {}
            PathKind::Outside if !self.skips_monitor(tree, &dir) => files.unreadable.push((dir, ReadError::Outside)),
            _ => return files,
        }
        for monitor in Monitor::all(tree, self.dir()).into_iter().filter(|it| !self.skips_monitor(tree, &it.path)) {
            match monitor.read(tree) {
                Ok((source, span)) => {
                    files.sources.push((monitor.name, source.clone()));
                    files.models.extend(span.map(|span| MonitorModel { name: monitor.name, source, span }));
                }
                Err(ReadError::Missing) => {}
                Err(error) => files.unreadable.push((monitor.path, error)),
            }
        }
        files
    }

    /// Files that git ignores differ between machines, so they are skipped unless the settings are ignored too.
    fn skips_monitor(&self, tree: &dyn Tree, path: &Path) -> bool {
        self.job.options.user.is_none() && tree.is_ignored(path) && !tree.is_ignored(&self.document.source().path)
    }
}
