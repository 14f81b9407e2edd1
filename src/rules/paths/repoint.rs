//! The fix that points a broken entry at the path that its author meant, and the conditions under which it is safe.
//!
//! pi skips a broken entry, so the fix makes it load something new. That must not stop pi from starting, load a package
//! twice, or get around an entry that switches files off.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::json;
use crate::pi::resources::{
    DefaultExport, FileScanner, LocalPackage, Package, PackageSource, PathEntry, Pattern, PatternAction, PatternList,
    Resource,
};
use crate::rules::prelude::*;
use crate::tree::{self, PathKind};

/// Makes the fixes of one rule. It remembers what it looks up, so that a long list of entries takes linear time.
pub struct Repointer<'a, 'cx> {
    cx: &'a Context<'cx>,
    scanner: FileScanner<'cx>,
    filters: [OnceCell<ListFilters<'cx>>; Resource::ALL.len()],
    listed_names: OnceCell<ListedNames>,
    /// The answers of [`Self::loads_cleanly`], by path and by whether the entry is a package.
    checked_paths: FxHashMap<(PathBuf, bool), bool>,
    /// Whether each real file that was read is a loadable extension.
    checked_scripts: FxHashMap<PathBuf, bool>,
}

impl<'a, 'cx> Repointer<'a, 'cx> {
    pub fn new(cx: &'a Context<'cx>) -> Self {
        Self {
            cx,
            scanner: FileScanner::new(cx.job.tree),
            filters: Default::default(),
            listed_names: OnceCell::new(),
            checked_paths: FxHashMap::default(),
            checked_scripts: FxHashMap::default(),
        }
    }

    /// `is_certain` says that `meant` is the only possible reading of the entry.
    pub fn fix(&mut self, entry: &PathEntry<'cx>, meant: &str, is_certain: bool) -> Fix {
        let safety = Safety::safe_if(is_certain && self.is_harmless(entry, meant));
        Fix::new(
            safety,
            format!("write {}, which pi then loads", quoted(meant)),
            [Patch::replace(entry.written, meant)],
        )
    }

    fn is_harmless(&mut self, entry: &PathEntry<'cx>, meant: &str) -> bool {
        let cx = self.cx;
        let Some(path) = tree::join(cx.dir(), meant) else { return false };
        if !Pattern::parse(meant).is_plain_path() || !matches!(cx.job.tree.kind(&path), PathKind::File | PathKind::Dir)
        {
            return false;
        }
        let conflicts = match entry.resource {
            Some(resource) => {
                let filters = self.filters[resource as usize].get_or_init(|| ListFilters::new(cx.patterns(resource)));
                filters.conflict_with(entry.text, &tree::relative_string(cx.dir(), &path))
            }
            // pi keeps one of two entries for a directory, so the other would lose its filters or its position.
            None => cx.packages().has_local(meant),
        };
        let is_code = matches!(entry.resource, None | Some(Resource::Extensions));
        !conflicts && (!is_code || self.loads_cleanly(path, entry.package.as_ref()))
    }

    /// Whether pi would still start after it loads the extensions at `path`.
    fn loads_cleanly(&mut self, path: PathBuf, package: Option<&Package<'cx>>) -> bool {
        let key = (path, package.is_some());
        if let Some(&answer) = self.checked_paths.get(&key) {
            return answer;
        }
        let answer = !self.is_second_copy(&key.0, package.is_some())
            && self.scripts(&key.0, package).is_some_and(|scripts| scripts.iter().all(|file| self.is_loadable(file)));
        self.checked_paths.insert(key, answer);
        answer
    }

    /// The files that pi would import. None if they are not known.
    fn scripts(&self, path: &Path, package: Option<&Package<'cx>>) -> Option<Vec<PathBuf>> {
        let tree = self.cx.job.tree;
        let (Some(package), PathKind::Dir) = (package, tree.kind(path)) else {
            return self.scanner.files_at(Resource::Extensions, path);
        };
        let local = LocalPackage::new(package.clone(), path.into(), tree, &self.cx.manifests);
        if local.has_resources() {
            let files = local.files(&self.scanner, Resource::Extensions)?;
            return files.iter().map(|file| tree::join(path, file)).collect();
        }
        Some(vec![local.index_script()?])
    }

    fn is_loadable(&mut self, file: &Path) -> bool {
        let tree = self.cx.job.tree;
        *self
            .checked_scripts
            .entry(tree.resolve(file).0)
            .or_insert_with(|| DefaultExport::from_file(tree, file) == DefaultExport::Present)
    }

    /// Whether `path` is in a package that is also loaded from somewhere else. pi exits when their tools collide.
    fn is_second_copy(&self, path: &Path, is_package: bool) -> bool {
        let name_in = |dir| self.cx.manifests.name(self.cx.job.tree, dir);
        let Some(name) = path.ancestors().find_map(name_in) else { return false };
        let listed = self.listed_names.get_or_init(|| ListedNames::new(self.cx));
        let unscoped = name.rsplit('/').next().unwrap_or(&name);
        listed.npm.contains(&name) || listed.git.contains(unscoped) || (is_package && listed.local.contains(&name))
    }
}

/// The names of the packages whose extensions pi already loads.
#[derive(Default)]
struct ListedNames {
    npm: FxHashSet<String>,
    /// The last part of each repository's path, which is usually the package's name without its scope.
    git: FxHashSet<String>,
    local: FxHashSet<String>,
}

impl ListedNames {
    fn new(cx: &Context) -> Self {
        let mut names = Self::default();
        let packages = std::iter::once(cx.root).chain(cx.user_root()).flat_map(Package::all);
        for package in packages.filter(Package::may_load_extensions) {
            match package.source {
                PackageSource::Npm { name, .. } => _ = names.npm.insert(name.into()),
                PackageSource::Git { .. } => _ = names.git.insert(package.source.last_name().into()),
                PackageSource::Local(_) => {}
            }
        }
        for local in cx.local_packages().iter().filter(|local| local.package.may_load_extensions()) {
            names.local.extend(local.manifest().and_then(|manifest| manifest.text(&["name"])).map(String::from));
        }
        names
    }
}

/// The patterns of a top-level list, as far as they affect a repaired entry of that list.
struct ListFilters<'a> {
    exclusions: PatternList<'a>,
    excluded_paths: BTreeSet<PathBuf>,
    /// Some glob may treat the repaired entry differently from what its author meant, whichever entry that is.
    has_risky_glob: bool,
}

impl<'a> ListFilters<'a> {
    fn new(patterns: &[(Pattern<'a>, Value<'a>)]) -> Self {
        let patterns = patterns.iter().map(|(pattern, _)| *pattern);
        let exclusions = patterns.clone().filter(|pattern| pattern.is_exclusion());
        Self {
            exclusions: PatternList::new(exclusions.clone()),
            excluded_paths: exclusions.map(|pattern| normalized(pattern.body)).collect(),
            has_risky_glob: patterns.into_iter().any(is_risky_glob),
        }
    }

    /// Whether an exclusion has the same mistake as the entry, so that it would miss the files at the new path.
    fn conflict_with(&self, written: &str, meant: &str) -> bool {
        let written = normalized(written);
        let next_excluded = self.excluded_paths.range(written.clone()..).next();
        let is_on = |path: &str| self.exclusions.enables(path);
        self.has_risky_glob
            || next_excluded.is_some_and(|excluded| excluded.starts_with(&written))
            || (is_on(&tree::to_slash(&written)) != Some(true) && is_on(meant) != Some(false))
    }
}

/// A glob without a sign switches off all listed files that it does not match, even those that pi found by itself.
/// An exclusion such as `!*/old.ts` depends on the directory that paths start at.
fn is_risky_glob(pattern: Pattern) -> bool {
    let starts_with_wildcard_dir = |(dir, _): (&str, &str)| dir != "**" && dir.contains(['*', '?', '[', '{']);
    match pattern.action {
        PatternAction::Include => true,
        PatternAction::Exclude => pattern.body.split_once('/').is_some_and(starts_with_wildcard_dir),
        PatternAction::ForceOn | PatternAction::ForceOff => false,
    }
}

fn normalized(path: &str) -> PathBuf {
    json::trim(path).replace('\\', "/").trim_start_matches("./").trim_end_matches('/').into()
}
