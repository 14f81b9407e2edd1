//! Which files a change has moved, so that each is compared with what it was at its old path.
//!
//! Git's own search for renames is of no use here, because `--since` also sees a move that git was not told of.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::config;
use crate::kind::{CONFIG_FILE, FileKind, SETTINGS_FILE};
use crate::pi::dirs::PiDir;
use crate::text::Source;
use crate::tree::{Entry, PathKind, Tree, dir_of, path_in};
use crate::workspace::Workspace;

/// The share of their words that two files must have in common. Git asks for half too.
const MIN_SIMILARITY: f64 = 0.5;

/// A new file is compared with at most this many removed ones, which keeps the work linear.
const MAX_CANDIDATES: usize = 64;

#[derive(Default)]
pub struct Moves {
    /// The old path of each moved file, by its new path.
    origins: BTreeMap<PathBuf, PathBuf>,
    /// The new path of each, by its old path.
    destinations: BTreeMap<PathBuf, PathBuf>,
}

/// A file that only one of the two trees has.
struct Unpaired {
    source: Arc<Source>,
    /// A file that gets another use, or none, has not merely moved.
    pi_dir: Option<PiDir>,
    words: FxHashSet<Vec<u8>>,
}

impl Moves {
    /// Looks among `files` and the configs above them. `trees` are the earlier and the later one.
    pub fn new<'a>(workspace: &Workspace, trees: [&dyn Tree; 2], files: impl IntoIterator<Item = &'a Path>) -> Self {
        let [base, head] = trees;
        let mut paths: BTreeSet<PathBuf> = files.into_iter().map(Into::into).collect();
        let dirs: BTreeSet<_> = paths.iter().flat_map(|file| config::nearest_dir(file).ancestors()).collect();
        let configs: Vec<_> = dirs.into_iter().map(|dir| dir.join(CONFIG_FILE)).collect();
        paths.extend(configs);
        let only_in = |tree: &dyn Tree, other: &dyn Tree| -> Vec<_> {
            let lacking = paths.iter().filter(|path| other.kind(path) == PathKind::Missing);
            lacking.filter_map(|path| Unpaired::read(workspace, tree, path)).collect()
        };
        let mut moves = Self::default();
        let removed = only_in(base, head);
        if removed.is_empty() {
            return moves;
        }
        let added = only_in(head, base);
        // Projects often have the same settings, so the name of the project is the better sign.
        moves.pair_by(trees, &removed, &added, |file| (file.project().file_name(), file.source.bytes()));
        moves.pair_by(trees, &removed, &added, |file| file.project().file_name());
        moves.pair_by(trees, &removed, &added, |file| file.source.bytes());
        moves.pair_by(trees, &removed, &added, |_| ());
        moves
    }

    /// Where the file was in the earlier tree. None if it has moved away from this path.
    pub fn old_path<'a>(&'a self, path: &'a Path) -> Option<&'a Path> {
        if self.destinations.contains_key(path) {
            None
        } else {
            Some(self.origins.get(path).map_or(path, PathBuf::as_path))
        }
    }

    /// Where a file of the earlier tree is now. The files in one of pi's directories move with its settings.
    pub fn new_path(&self, old: &Path) -> PathBuf {
        let with_settings = |dir: &Path| {
            let settings = self.destinations.get(&dir.join(SETTINGS_FILE))?;
            Some(dir_of(settings).join(path_in(dir, old)))
        };
        let moved = self.destinations.get(old).cloned().or_else(|| old.ancestors().find_map(with_settings));
        moved.unwrap_or_else(|| old.into())
    }

    pub fn is_empty(&self) -> bool {
        self.origins.is_empty()
    }

    /// Pairs each added file with the most similar of the removed files that have the same `key`.
    fn pair_by<'a, Key: Eq + Hash>(
        &mut self,
        trees: [&dyn Tree; 2],
        removed: &'a [Unpaired],
        added: &'a [Unpaired],
        key: impl Fn(&'a Unpaired) -> Key,
    ) {
        let mut groups: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for old in removed.iter().filter(|old| !self.destinations.contains_key(&old.source.path)) {
            groups.entry(key(old)).or_default().push(old);
        }
        for new in added {
            if self.origins.contains_key(&new.source.path) {
                continue;
            }
            let Some(group) = groups.get_mut(&key(new)) else { continue };
            let scores = group.iter().take(MAX_CANDIDATES).map(|old| old.similarity(new)).enumerate();
            let likely = scores.filter(|&(at, score)| score >= MIN_SIMILARITY && !is_abandoned(trees, group[at], new));
            if let Some((at, _)) = likely.min_by(|(_, a), (_, b)| b.total_cmp(a)) {
                let old = &group.remove(at).source.path;
                self.destinations.insert(old.clone(), new.source.path.clone());
                self.origins.insert(new.source.path.clone(), old.clone());
            }
        }
    }
}

impl Unpaired {
    fn read(workspace: &Workspace, tree: &dyn Tree, path: &Path) -> Option<Self> {
        let source = tree.read(path).ok()?;
        if workspace.configs.excludes(tree, path) {
            return None;
        }
        let words = source.bytes().split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let words = words.map(<[u8]>::to_vec).collect();
        let is_config = path.ends_with(CONFIG_FILE);
        let pi_dir = if is_config { None } else { workspace.pi_dir(tree, dir_of(path)) };
        Some(Self { source, pi_dir, words })
    }

    fn project(&self) -> &Path {
        config::nearest_dir(&self.source.path)
    }

    /// From 0 to 1. Words are compared, and not lines, since a file may be one line or may be formatted anew.
    fn similarity(&self, other: &Self) -> f64 {
        let [kind, other_kind] = [self, other].map(|file| FileKind::from_path(&file.source.path));
        if kind != other_kind || self.pi_dir != other.pi_dir {
            return 0.0;
        }
        match self.words.len() + other.words.len() {
            0 => 1.0,
            all => 2.0 * self.words.intersection(&other.words).count() as f64 / all as f64,
        }
    }
}

/// Whether the settings left a project that stays where it is. pi then runs there without them.
fn is_abandoned([base, head]: [&dyn Tree; 2], old: &Unpaired, new: &Unpaired) -> bool {
    if !matches!(old.pi_dir, Some(PiDir::Project | PiDir::ProjectAndAgent)) {
        return false;
    }
    let (from, to) = (old.project(), new.project());
    let mut contents = base.list(from);
    contents.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != CONFIG_FILE);
    contents.retain(|name| !to.starts_with(from.join(name)));
    let has = |tree: &dyn Tree, dir: &Path, name| tree.entry(&dir.join(name)) != Entry::Missing;
    let has_moved_along = |name| has(head, to, name) && !has(base, to, name);
    contents.iter().any(|name| has(head, from, name)) && !contents.iter().any(has_moved_along)
}
