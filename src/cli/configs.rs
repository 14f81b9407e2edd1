//! Finds the `pilot-lint.toml` that governs a file, and reads each one once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};
use rustc_hash::FxHashMap;

use crate::config::{self, Config, Date};
use crate::engine;
use crate::finding::Finding;
use crate::text::Source;
use crate::tree::{self, Entry, Tree};

/// A config, or why it cannot be used, with the next one above it.
struct Found {
    config: Result<Arc<Config>, String>,
    outer: Option<Arc<Found>>,
    /// It was asked for as the config of some file, and not only passed on the way up.
    governs: AtomicBool,
}

/// By the tree's address and the folder's absolute path: the disk, the index and a revision share their paths.
type Folders = FxHashMap<(usize, OsString), Arc<OnceLock<Option<Arc<Found>>>>>;

/// It remembers trees by their address, so each tree must live as long as it is asked about.
pub struct Configs {
    cwd: Box<Path>,
    /// `--config`, which takes the place of all others.
    chosen: Option<Arc<Found>>,
    folders: Mutex<Folders>,
    absent: Arc<Config>,
}

impl Configs {
    pub fn new(cwd: &Path) -> Self {
        Self { cwd: cwd.into(), chosen: None, folders: Mutex::default(), absent: Arc::default() }
    }

    pub fn choose(&mut self, tree: &dyn Tree, source: Arc<Source>) -> Result<()> {
        let config = self.read(tree, source).map_err(anyhow::Error::msg)?;
        self.chosen = Some(Arc::new(Found { config: Ok(config), outer: None, governs: false.into() }));
        Ok(())
    }

    /// The file that `--config` named.
    pub fn chosen(&self) -> Option<&Arc<Source>> {
        self.chosen.as_ref()?.config.as_ref().ok()?.source.as_ref()
    }

    pub fn governing(&self, tree: &dyn Tree, file: &Path) -> Result<Arc<Config>> {
        match self.nearest(tree, config::nearest_folder(file)) {
            Some(found) => {
                found.governs.store(true, Ordering::Relaxed);
                found.config.clone().map_err(|message| anyhow!(message))
            }
            None => Ok(self.absent.clone()),
        }
    }

    /// Any config above can exclude a path, since a folder of samples may well hold a config of its own.
    pub fn exclude(&self, tree: &dyn Tree, path: &Path) -> bool {
        let nearest = self.nearest(tree, config::nearest_folder(path));
        let mut upwards = std::iter::successors(nearest.as_deref(), |found| found.outer.as_deref());
        upwards.any(|found| found.config.as_ref().is_ok_and(|config| config.excludes(tree.root(), path)))
    }

    pub fn include(&self, tree: &dyn Tree, file: &Path) -> bool {
        self.ask(tree, config::nearest_folder(file), |config| config.includes(tree.root(), file))
    }

    /// Whether a search has to look at the ordinary files in this folder and below it.
    pub fn have_includes(&self, tree: &dyn Tree, folder: &Path) -> bool {
        self.ask(tree, folder, Config::has_includes)
    }

    fn ask(&self, tree: &dyn Tree, folder: &Path, question: impl Fn(&Config) -> bool) -> bool {
        self.nearest(tree, folder).is_some_and(|found| found.config.as_deref().is_ok_and(question))
    }

    /// What is stale in the configs that were asked for. All that is below `searched` has been linted.
    pub fn findings(&self, today: Option<Date>, searched: &[PathBuf]) -> Vec<Finding> {
        let folders = self.folders.lock().expect("no holder panics");
        let nearest = folders.values().filter_map(|cell| cell.get()?.as_ref()).chain(&self.chosen);
        let in_use = nearest.filter(|found| found.governs.swap(false, Ordering::Relaxed));
        let findings = |config: &Arc<Config>| {
            // A config that is passed in may govern other repositories too.
            let file = config.source.as_ref().filter(|_| self.chosen.is_none()).map(|source| source.absolute_path());
            let is_all_judged = file.is_some_and(|file| searched.iter().any(|folder| file.starts_with(folder)));
            engine::lint_config(config, today, is_all_judged)
        };
        in_use.filter_map(|found| found.config.as_ref().ok()).flat_map(findings).collect()
    }

    fn nearest(&self, tree: &dyn Tree, folder: &Path) -> Option<Arc<Found>> {
        if self.chosen.is_some() {
            return self.chosen.clone();
        }
        let key = (std::ptr::from_ref(tree).addr(), tree::below(tree.root(), folder).into());
        let cell = self.folders.lock().expect("no holder panics").entry(key).or_default().clone();
        let find = || {
            let outer = folder.parent().and_then(|parent| self.nearest(tree, parent));
            let path = tree::below(folder, config::FILE_NAME);
            if matches!(tree.entry(&path), Entry::Missing | Entry::Opaque) {
                return outer;
            }
            let shown = || tree::way(&self.cwd, &tree.root().join(&path));
            let source = tree.read(&path).map_err(|error| format!("cannot read {}: {error}", shown()));
            Some(Arc::new(Found {
                config: source.and_then(|source| self.read(tree, source)),
                outer,
                governs: false.into(),
            }))
        };
        cell.get_or_init(find).clone()
    }

    fn read(&self, tree: &dyn Tree, source: Arc<Source>) -> Result<Arc<Config>, String> {
        Config::read(tree, source).map(Arc::new).map_err(|mistake| mistake.seen_from(&self.cwd).to_string())
    }
}
