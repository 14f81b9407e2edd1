//! Finds the `pilot-lint.toml` that governs a file, and reads each one once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use elsa::sync::FrozenMap;

use crate::config::{self, Config, Date};
use crate::engine;
use crate::finding::Finding;
use crate::text::Source;
use crate::tree::{self, Entry, Tree};

struct Found {
    /// Or why it cannot be used.
    config: Result<Arc<Config>, String>,
    /// It was asked for as the config of some file, and not only passed on the way up.
    governs: AtomicBool,
}

/// It remembers trees by their address, so each tree must live as long as it is asked about.
pub struct Configs {
    cwd: Box<Path>,
    /// `--config`, which takes the place of all others.
    chosen: Option<Found>,
    /// By the tree's address and the file's absolute path: the disk, the index and a revision share their paths.
    files: FrozenMap<(usize, OsString), Box<OnceLock<Found>>>,
    absent: Arc<Config>,
}

impl Configs {
    pub fn new(cwd: &Path) -> Self {
        Self { cwd: cwd.into(), chosen: None, files: FrozenMap::new(), absent: Arc::default() }
    }

    pub fn choose(&mut self, tree: &dyn Tree, source: Arc<Source>) -> Result<()> {
        let config = self.read(tree, source).map_err(anyhow::Error::msg)?;
        self.chosen = Some(Found { config: Ok(config), governs: false.into() });
        Ok(())
    }

    /// The file that `--config` named.
    pub fn chosen(&self) -> Option<&Arc<Source>> {
        self.chosen.as_ref()?.config.as_ref().ok()?.source.as_ref()
    }

    pub fn governing(&self, tree: &dyn Tree, file: &Path) -> Result<&Arc<Config>> {
        let Some(found) = self.upwards(tree, config::nearest_dir(file)).next() else { return Ok(&self.absent) };
        // Threads that only read it do not wait for each other.
        if !found.governs.load(Ordering::Relaxed) {
            found.governs.store(true, Ordering::Relaxed);
        }
        found.config.as_ref().map_err(|message| anyhow!("{message}"))
    }

    /// Any config above can exclude a path, since a directory of samples may well hold a config of its own.
    pub fn exclude(&self, tree: &dyn Tree, path: &Path) -> bool {
        self.upwards(tree, config::nearest_dir(path))
            .any(|found| found.config.as_ref().is_ok_and(|config| config.excludes(tree.root(), path)))
    }

    pub fn include(&self, tree: &dyn Tree, file: &Path) -> bool {
        self.ask(tree, config::nearest_dir(file), |config| config.includes(tree.root(), file))
    }

    /// Whether a search has to look at the ordinary files in this directory and below it.
    pub fn have_includes(&self, tree: &dyn Tree, dir: &Path) -> bool {
        self.ask(tree, dir, Config::has_includes)
    }

    fn ask(&self, tree: &dyn Tree, dir: &Path, question: impl Fn(&Config) -> bool) -> bool {
        self.upwards(tree, dir).next().is_some_and(|found| found.config.as_deref().is_ok_and(question))
    }

    /// What is stale in the configs that were asked for. All that is below `searched` has been linted.
    pub fn findings(&self, today: Option<Date>, searched: &[PathBuf]) -> Vec<Finding> {
        let all = self.files.keys_cloned().into_iter().filter_map(|key| self.files.get(&key)?.get());
        let in_use = all.chain(&self.chosen).filter(|found| found.governs.load(Ordering::Relaxed));
        let findings = |config: &Arc<Config>| {
            // A config that is passed in may govern other repositories too.
            let file = config.source.as_ref().filter(|_| self.chosen.is_none()).map(|source| source.absolute_path());
            let is_all_checked = file.is_some_and(|file| searched.iter().any(|dir| file.starts_with(dir)));
            engine::lint_config(config, today, is_all_checked)
        };
        in_use.filter_map(|found| found.config.as_ref().ok()).flat_map(findings).collect()
    }

    /// The configs of a directory, the nearest first.
    fn upwards<'a>(&'a self, tree: &dyn Tree, dir: &Path) -> impl Iterator<Item = &'a Found> {
        let dirs = dir.ancestors().take_while(|_| self.chosen.is_none());
        dirs.filter_map(move |dir| self.held_by(tree, dir)).chain(&self.chosen)
    }

    fn held_by(&self, tree: &dyn Tree, dir: &Path) -> Option<&Found> {
        let path = dir.join(config::FILE_NAME);
        if matches!(tree.entry(&path), Entry::Missing | Entry::Opaque) {
            return None;
        }
        let key = (std::ptr::from_ref(tree).addr(), tree.root().join(&path).into());
        let cell = self.files.get(&key).unwrap_or_else(|| self.files.insert(key, Box::default()));
        Some(cell.get_or_init(|| {
            let shown = || tree::relative_string(&self.cwd, &tree.root().join(&path));
            let source = tree.read(&path).map_err(|error| format!("cannot read {}: {error}", shown()));
            Found { config: source.and_then(|source| self.read(tree, source)), governs: false.into() }
        }))
    }

    fn read(&self, tree: &dyn Tree, source: Arc<Source>) -> Result<Arc<Config>, String> {
        Config::read(tree, source).map(Arc::new).map_err(|error| error.seen_from(&self.cwd).to_string())
    }
}
