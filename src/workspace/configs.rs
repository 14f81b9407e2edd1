//! Finds the `pilot-lint.toml` that applies to a file, and reads each one once.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

use crate::cache::Cache;
use crate::config::{self, Config, Date};
use crate::config_error::ConfigError;
use crate::engine;
use crate::finding::Finding;
use crate::id::Id;
use crate::kind::CONFIG_FILE;
use crate::rules::ConfigContext;
use crate::text::{Source, Span};
use crate::tree::{self, Entry, PathKind, Tree};

struct ConfigFile {
    /// The config, or the reason why it cannot be used.
    config: Result<Arc<Config>, ConfigError>,
    /// It is the nearest config of some file of the run.
    is_in_use: AtomicBool,
    /// One of those files holds a project's settings.
    has_project_settings: AtomicBool,
}

impl ConfigFile {
    fn new(config: Result<Arc<Config>, ConfigError>) -> Arc<Self> {
        Arc::new(Self { config, is_in_use: false.into(), has_project_settings: false.into() })
    }
}

pub struct Configs {
    cwd: PathBuf,
    /// `--config`, which takes the place of all others.
    chosen: Option<Arc<ConfigFile>>,
    files: Cache<(Id, PathBuf), Arc<ConfigFile>>,
    /// What applies where there is no file.
    default: Arc<Config>,
}

impl Configs {
    pub fn new(cwd: &Path) -> Self {
        Self { cwd: cwd.into(), chosen: None, files: Cache::default(), default: Arc::default() }
    }

    pub fn choose(&mut self, tree: &dyn Tree, source: Arc<Source>) -> Result<Arc<Config>> {
        let config = self.read(tree, source)?;
        self.chosen = Some(ConfigFile::new(Ok(config.clone())));
        Ok(config)
    }

    /// The file that `--config` named.
    pub fn chosen(&self) -> Option<&Arc<Source>> {
        self.chosen.as_ref()?.config.as_ref().ok()?.source.as_ref()
    }

    pub fn for_file(&self, tree: &dyn Tree, file: &Path) -> Result<Arc<Config>> {
        let Some(nearest) = self.nearest_first(tree, config::nearest_dir(file)).next() else {
            return Ok(self.default.clone());
        };
        nearest.is_in_use.store(true, Ordering::Relaxed);
        Ok(nearest.config.clone()?)
    }

    /// Records that the config of this file applies to a project's settings.
    pub fn mark_project_settings(&self, tree: &dyn Tree, file: &Path) {
        if let Some(nearest) = self.nearest_first(tree, config::nearest_dir(file)).next() {
            nearest.has_project_settings.store(true, Ordering::Relaxed);
        }
    }

    /// Any config above can exclude a path, since a directory of samples may hold a config of its own.
    pub fn excludes(&self, tree: &dyn Tree, path: &Path) -> bool {
        let mut configs = self.nearest_first(tree, config::nearest_dir(path));
        configs.any(|file| file.config.as_ref().is_ok_and(|config| config.excludes(tree.root(), path)))
    }

    pub fn includes(&self, tree: &dyn Tree, file: &Path) -> bool {
        self.nearest(tree, config::nearest_dir(file)).is_some_and(|config| config.includes(tree.root(), file))
    }

    /// Whether a search has to look at the ordinary files in this directory and below it.
    pub fn has_includes(&self, tree: &dyn Tree, dir: &Path) -> bool {
        self.nearest(tree, dir).is_some_and(|config| config.has_includes())
    }

    pub fn declares_agent_dir(&self, tree: &dyn Tree, dir: &Path) -> bool {
        let start = if dir.ends_with(".pi") { tree::dir_of(dir) } else { dir };
        let mut configs = self.nearest_first(tree, start);
        configs.any(|file| file.config.as_ref().is_ok_and(|config| config.declares_agent_dir(tree.root(), dir)))
    }

    /// Checks the configs that were used. Every file below the `searched` directories has been checked.
    pub fn findings(&self, today: Option<Date>, searched: &[PathBuf]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for file in self.files.values().iter().chain(&self.chosen) {
            let (Ok(config), true) = (&file.config, file.is_in_use.load(Ordering::Relaxed)) else { continue };
            let is_searched = |source: &Arc<Source>| searched.iter().any(|dir| source.absolute_path().starts_with(dir));
            // A config that is passed in may apply to other repositories too.
            let is_all_checked = self.chosen.is_none() && config.source.as_ref().is_some_and(is_searched);
            let has_project_settings = file.has_project_settings.load(Ordering::Relaxed);
            findings.extend(engine::lint_config(&ConfigContext {
                config,
                today,
                is_all_checked,
                has_project_settings,
            }));
        }
        findings
    }

    fn nearest(&self, tree: &dyn Tree, dir: &Path) -> Option<Arc<Config>> {
        self.nearest_first(tree, dir).next()?.config.clone().ok()
    }

    fn nearest_first(&self, tree: &dyn Tree, dir: &Path) -> impl Iterator<Item = Arc<ConfigFile>> {
        let dirs = dir.ancestors().take_while(|_| self.chosen.is_none());
        dirs.filter_map(|dir| self.in_dir(tree, dir)).chain(self.chosen.clone())
    }

    fn in_dir(&self, tree: &dyn Tree, dir: &Path) -> Option<Arc<ConfigFile>> {
        let path = dir.join(CONFIG_FILE);
        if matches!(tree.entry(&path), Entry::Missing | Entry::Opaque) || tree.kind(dir) != PathKind::Dir {
            return None;
        }
        Some(self.files.get_or_insert_with(&(tree.id(), path.clone()), || {
            let source = tree.read(&path).map_err(|error| {
                let file = Source::new(tree.root(), &path, "");
                ConfigError::new(&file, Span::default(), format!("cannot read this file: {error}")).seen_from(&self.cwd)
            });
            ConfigFile::new(source.and_then(|source| self.read(tree, source)))
        }))
    }

    fn read(&self, tree: &dyn Tree, source: Arc<Source>) -> Result<Arc<Config>, ConfigError> {
        Config::read(tree, source).map(Arc::new).map_err(|error| error.seen_from(&self.cwd))
    }
}
