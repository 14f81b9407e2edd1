//! Finding the settings files below a directory, one level of directories at a time and in parallel.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Workspace;
use super::disk::{Disk, list};
use crate::config;
use crate::parallel::{self, Sum};
use crate::pi::settings::{FILE_NAME as SETTINGS, Scope};
use crate::tree::{Entry, IgnoreRules, PathKind, Tree};

/// A place at which pi would look for settings.
pub struct Found {
    pub tree: Arc<Disk>,
    pub path: PathBuf,
    /// It was seen to be a regular file, with no link on the way. Anything else may yet lead nowhere.
    pub is_plain: bool,
}

#[derive(Default)]
pub struct Search {
    pub found: Vec<Found>,
    /// The other files in the directories whose config includes more.
    pub others: Vec<Found>,
    /// Directories that could not be listed, by absolute path.
    pub unreadable: Vec<(PathBuf, io::Error)>,
    pending: Vec<Dir>,
    ignored: Vec<Ignored>,
}

/// A file or directory that was passed over.
struct Ignored {
    tree: Arc<Disk>,
    path: PathBuf,
    takes_others: bool,
}

struct Dir {
    tree: Arc<Disk>,
    path: PathBuf,
    rules: Arc<IgnoreRules>,
    /// An ignored `.pi`, which is entered for its settings alone.
    is_ignored: bool,
    takes_others: bool,
}

impl Dir {
    /// Where the search of a tree starts.
    fn first(tree: Arc<Disk>, path: &Path, takes_others: TakesOthers) -> Self {
        let (rules, takes_others) = (rules_around(&tree, path), takes_others(&tree, path));
        Self { tree, path: path.into(), rules, is_ignored: false, takes_others }
    }
}

/// Whether the config of a directory includes files other than settings.
pub type TakesOthers<'a> = &'a (dyn Fn(&Disk, &Path) -> bool + Sync);

/// The settings files that a file or link of the repository is, or may lead to.
pub fn settings_behind(root: &Path, path: &Path) -> Vec<PathBuf> {
    if !may_lead_to_settings(path.as_os_str().as_encoded_bytes()) {
        return Vec::new();
    }
    let places = [path.into(), path.join(SETTINGS), path.join("agent").join(SETTINGS)];
    places.into_iter().filter(|location| Scope::from_found_path(&root.join(location)).is_some()).collect()
}

/// A quick test of a path as git writes it, which all that [`settings_behind`] has an answer for pass.
pub fn may_lead_to_settings(path: &[u8]) -> bool {
    [SETTINGS, "pi", "agent"].iter().any(|ending| path.ends_with(ending.as_bytes()))
}

/// Whether a directory holds other people's code: npm's, or the packages that pi installs beside a settings file.
pub fn is_installed(dir: &Path) -> bool {
    match dir.file_name().map(OsStr::as_encoded_bytes) {
        Some(b"node_modules") => true,
        Some(b"npm" | b"git") => Scope::from_found_path(&dir.with_file_name(SETTINGS)).is_some(),
        _ => false,
    }
}

impl Sum for Search {
    fn absorb(&mut self, later: Self) {
        self.found.absorb(later.found);
        self.others.absorb(later.others);
        self.unreadable.absorb(later.unreadable);
        self.pending.absorb(later.pending);
        self.ignored.absorb(later.ignored);
    }
}

impl Search {
    /// `dir` has no link in it, and is searched even if it is ignored.
    pub fn below(workspace: &Workspace, tree: &Arc<Disk>, dir: &Path, takes_others: TakesOthers) -> Self {
        let mut all = Self::default();
        let mut level = vec![Dir::first(tree.clone(), dir, takes_others)];
        while !level.is_empty() {
            all.absorb(parallel::fold(&level, |seen: &mut Self, dir| seen.visit(workspace, dir, takes_others)));
            level = std::mem::take(&mut all.pending);
        }
        all.add_tracked_in_ignored();
        all
    }

    fn visit(&mut self, workspace: &Workspace, dir: &Dir, takes_others: TakesOthers) {
        let Dir { tree, path, rules, .. } = dir;
        let absolute = tree.root().join(path);
        let holds_settings = Scope::from_found_path(&absolute.join(SETTINGS));
        let mut listing = Listing::default();
        if let Err(error) = list(&absolute, |name, kind| listing.add(name, kind, holds_settings.is_some())) {
            // pi's lock is a directory that exists only for a moment.
            if error.kind() != std::io::ErrorKind::NotFound {
                self.unreadable.push((absolute, error));
            }
            return;
        }
        // A repository inside this one has its own root and rules; a `.pi` still belongs to the project around it.
        if listing.has_git && path.file_name().is_some() && holds_settings.is_none() {
            let top = Dir::first(workspace.work_tree(&absolute), Path::new(""), takes_others);
            return self.visit(workspace, &top, takes_others);
        }

        let mut found = |path, is_plain| self.found.push(Found { tree: tree.clone(), path, is_plain });
        // A project's `.pi` can hold things to report even without a settings file.
        if holds_settings == Some(Scope::Project) || (holds_settings.is_some() && listing.settings_is_file.is_some()) {
            found(path.join(SETTINGS), listing.settings_is_file == Some(true));
            tree.remember(path, listing.names);
        }
        for link in &listing.links {
            settings_behind(tree.root(), &path.join(link)).into_iter().for_each(|behind| found(behind, false));
        }

        let mut rules = rules.clone();
        if listing.has_gitignore {
            Arc::make_mut(&mut rules).enter(&**tree, path);
        }
        let takes_others = if listing.has_config { takes_others(tree, path) } else { dir.takes_others };
        if takes_others {
            // It was listed a moment ago, and a failure was reported then.
            _ = list(&absolute, |name, kind| {
                let (tree, path) = (tree.clone(), path.join(name));
                match kind.is_file().then(|| rules.cover(&path, || false)) {
                    Some(true) => self.ignored.push(Ignored { tree, path, takes_others }),
                    Some(false) => self.others.push(Found { tree, path, is_plain: true }),
                    None => {}
                }
            });
        }
        for name in listing.dirs {
            let path = path.join(&name);
            if is_installed(&path) {
                continue;
            }
            let is_ignored = rules.cover(&path, || true) || (dir.is_ignored && name != "agent");
            if is_ignored && (name != ".pi" || dir.is_ignored) {
                self.ignored.push(Ignored { tree: tree.clone(), path, takes_others });
            } else {
                let is_ignored = is_ignored || dir.is_ignored;
                self.pending.push(Dir { tree: tree.clone(), path, rules: rules.clone(), is_ignored, takes_others });
            }
        }
    }

    /// Git ignores no file that it tracks, whatever the patterns say.
    fn add_tracked_in_ignored(&mut self) {
        while let Some(Ignored { tree, path, takes_others }) = self.ignored.pop() {
            let Some(index) = tree.index().filter(|index| index.is_tracked(&path)) else { continue };
            let found = |path| Found { tree: tree.clone(), path, is_plain: false };
            if index.entry(&path) != Entry::Dir {
                self.found.extend(settings_behind(tree.root(), &path).into_iter().map(found));
                let is_taken = takes_others && (&*tree as &dyn Tree).kind(&path) == PathKind::File;
                self.others.extend(is_taken.then(|| found(path)));
            } else if !is_installed(&path) {
                let inside = |name| Ignored { tree: tree.clone(), path: path.join(name), takes_others };
                self.ignored.extend(index.names(&path).into_iter().map(inside));
            }
        }
    }
}

/// What matters among the entries of one directory.
#[derive(Default)]
struct Listing {
    dirs: Vec<OsString>,
    links: Vec<OsString>,
    /// Every name, in a directory that may hold settings.
    names: Vec<OsString>,
    settings_is_file: Option<bool>,
    has_config: bool,
    has_git: bool,
    has_gitignore: bool,
}

impl Listing {
    fn add(&mut self, name: &OsStr, kind: walkdir::FileType, keeps_names: bool) {
        if keeps_names {
            self.names.push(name.into());
        }
        match name.as_encoded_bytes() {
            _ if name == config::FILE_NAME && !kind.is_dir() => self.has_config = true,
            b".git" => self.has_git = true,
            b".gitignore" if kind.is_file() => self.has_gitignore = true,
            _ if name == SETTINGS && keeps_names => self.settings_is_file = Some(kind.is_file()),
            _ if kind.is_dir() => self.dirs.push(name.into()),
            bytes if kind.is_symlink() && may_lead_to_settings(bytes) => self.links.push(name.into()),
            _ => {}
        }
    }
}

/// The rules that git keeps outside the work tree, and those of the directories above `dir`.
fn rules_around(tree: &Disk, dir: &Path) -> Arc<IgnoreRules> {
    let mut rules = IgnoreRules::default();
    let files = tree.repository().map(|repository| repository.exclude_files()).unwrap_or_default();
    files.iter().filter_map(|file| fs::read(file).ok()).for_each(|text| rules.add_text(&text));
    let parents: Vec<_> = dir.ancestors().skip(1).collect();
    parents.iter().rev().for_each(|parent| rules.enter(tree, parent));
    Arc::new(rules)
}
