//! A view of a dotfiles repository in which the files of one directory have the names that chezmoi or stow give them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Cache;
use crate::id::Id;
use crate::pi::dirs::installed_name;
use crate::tree::{Entry, Names, PathKind, ReadError, Tree, links};

/// chezmoi makes the content of these files when it installs them, so it is not known.
const GENERATED_PREFIXES: [&str; 3] = ["symlink_", "encrypted_", "modify_"];

/// These are instructions for chezmoi, and no file is installed for them.
const UNINSTALLED_PREFIXES: [&str; 3] = ["run_", "remove_", "."];

pub struct InstalledNames<T> {
    tree: T,
    /// The directory in which names change. None if its own path shows no sign of chezmoi or stow.
    dir: Option<PathBuf>,
    /// For each directory as it is written, the written name behind each installed one.
    names: Cache<OsString, Arc<BTreeMap<OsString, OsString>>>,
}

impl<T: Tree> InstalledNames<T> {
    pub fn new(tree: T, dir: &Path) -> Self {
        let is_renamed = dir.iter().any(|name| name.to_str().is_some_and(|text| installed_name(name) != text));
        Self { tree, dir: is_renamed.then(|| dir.into()), names: Cache::default() }
    }

    pub fn renames(&self) -> bool {
        self.dir.is_some()
    }

    /// The path as the repository writes it.
    pub fn written(&self, path: &Path) -> PathBuf {
        self.find(path).unwrap_or_else(|| path.into())
    }

    fn find(&self, path: &Path) -> Option<PathBuf> {
        let Some((dir, inside)) = self.dir.as_ref().and_then(|dir| Some((dir, path.strip_prefix(dir).ok()?))) else {
            return Some(path.into());
        };
        inside.iter().try_fold(dir.clone(), |dir, name| Some(dir.join(self.names_in(&dir).get(name)?)))
    }

    fn names_in(&self, written_dir: &Path) -> Arc<BTreeMap<OsString, OsString>> {
        self.names.get_or_insert_with(written_dir.as_os_str(), || {
            let mut names = self.tree.names(written_dir).to_vec();
            names.sort();
            Arc::new(names.into_iter().filter_map(|name| Some((install(&name)?, name))).collect())
        })
    }
}

fn install(written: &OsStr) -> Option<OsString> {
    let name = written.to_str().filter(|name| !UNINSTALLED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))?;
    let name = GENERATED_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    Some(installed_name(name.trim_end_matches(".tmpl").as_ref()).into_owned().into())
}

fn is_generated(written: &Path) -> bool {
    let name = written.file_name().and_then(OsStr::to_str).unwrap_or_default();
    name.ends_with(".tmpl") || GENERATED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

impl<T: Tree> Tree for InstalledNames<T> {
    fn id(&self) -> Id {
        self.tree.id()
    }

    fn root(&self) -> &Path {
        self.tree.root()
    }

    fn entry(&self, path: &Path) -> Entry {
        if !self.renames() {
            return self.tree.entry(path);
        }
        match self.find(path) {
            Some(written) if written != path && is_generated(&written) => Entry::Opaque,
            Some(written) => self.tree.entry(&written),
            None => Entry::Missing,
        }
    }

    fn resolve(&self, path: &Path) -> (PathBuf, PathKind) {
        if self.renames() { links::resolve(self, path) } else { self.tree.resolve(path) }
    }

    fn content(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.tree.content(&self.written(path))
    }

    fn names(&self, dir: &Path) -> Names {
        if self.dir.as_ref().is_some_and(|top| dir.starts_with(top)) {
            self.names_in(&self.written(dir)).keys().cloned().collect()
        } else {
            self.tree.names(dir)
        }
    }

    fn is_tracked(&self, path: &Path) -> bool {
        self.tree.is_tracked(&self.written(path))
    }
}
