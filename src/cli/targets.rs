//! From the paths on the command line to the files to lint.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::session::Session;
use super::target::{Origin, Target};
use crate::config;
use crate::parallel::{self, Sum};
use crate::pi::settings::{self, Scope};
use crate::source::Disk;
use crate::source::search::{Found, Search};
use crate::tree::{self, PathKind, ReadError, Tree};

pub const STDIN: &str = "-";
pub const PROJECT_FILE: &str = ".pi/settings.json";

/// What a path on the command line stands for; each is absolute.
pub enum Meaning {
    File(PathBuf),
    /// The settings file beside a monitor.
    Project(PathBuf),
    Dir(PathBuf),
}

impl Meaning {
    /// `is_folder` is not asked about the usual names.
    pub fn new(absolute: PathBuf, is_dir: impl FnOnce(&Path) -> bool) -> Self {
        if absolute.ends_with(settings::FILE_NAME) {
            return Self::File(absolute);
        }
        let dir = tree::dir_of(&absolute);
        let is_yaml = absolute.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        if is_yaml && dir.ends_with(".pi/agents") {
            Self::Project(dir.with_file_name(settings::FILE_NAME))
        } else if absolute.ends_with(config::FILE_NAME) {
            Self::Dir(dir.into())
        } else if is_dir(&absolute) {
            Self::Dir(absolute)
        } else {
            Self::File(absolute)
        }
    }
}

/// The files of a run, and why some could not be gathered.
#[derive(Default)]
pub struct Targets {
    pub list: Vec<Target>,
    pub errors: Vec<anyhow::Error>,
    /// What was left out on purpose.
    pub notices: Vec<String>,
    /// The directories that were searched; absolute.
    pub dirs: Vec<PathBuf>,
}

impl Sum for Targets {
    fn absorb(&mut self, later: Self) {
        self.list.absorb(later.list);
        self.errors.absorb(later.errors);
        self.notices.absorb(later.notices);
        self.dirs.absorb(later.dirs);
    }
}

impl Targets {
    pub fn on_disk(session: &Session, paths: &[PathBuf], stdin_name: Option<&Path>) -> Self {
        let add = |some: &mut Self, path: &&PathBuf| {
            let added =
                if path.as_os_str() == STDIN { some.add_stdin(session, stdin_name) } else { some.add(session, path) };
            some.errors.extend(added.with_context(|| format!("cannot read {}", path.display())).err());
        };
        // The usual name needs no look at the disk, and so no threads.
        let (usual, others): (Vec<_>, Vec<_>) = paths.iter().partition(|path| path.ends_with(settings::FILE_NAME));
        let mut all = parallel::fold(&others, add);
        all.list.reserve(usual.len());
        usual.iter().for_each(|path| add(&mut all, path));
        if paths.is_empty() {
            all.search(session, &session.workspace.current(), Path::new(""));
        }
        all
    }

    fn add_stdin(&mut self, session: &Session, name: Option<&Path>) -> Result<()> {
        let absolute = session.workspace.absolute(name.unwrap_or(Path::new(PROJECT_FILE)))?;
        let Meaning::File(file) = Meaning::new(absolute, |_| false) else {
            bail!("stdin cannot stand for a monitor or a config; save the file and name it instead");
        };
        self.list.push(Target::on_disk(file, Origin::Stdin));
        Ok(())
    }

    fn add(&mut self, session: &Session, path: &Path) -> Result<()> {
        let absolute = session.workspace.absolute(path).map_err(ReadError::from)?;
        match Meaning::new(absolute, Path::is_dir) {
            Meaning::File(file) => self.list.push(Target::on_disk(file, Origin::Named)),
            _ if !path.exists() => bail!(ReadError::Missing),
            Meaning::Project(file) => self.list.push(Target::on_disk(file, Origin::Expected)),
            Meaning::Dir(dir) => {
                let (tree, inside) = session.workspace.locate(&dir, true);
                let settings = dir.join(settings::FILE_NAME);
                if (&*tree as &dyn Tree).resolve(&inside) == (inside.clone(), PathKind::Dir) {
                    self.search(session, &tree, &inside);
                } else if Scope::from_found_path(&settings).is_some() && settings.exists() {
                    // The link's name is what makes this a settings file.
                    self.list.push(Target::on_disk(settings, Origin::Named));
                } else {
                    let (tree, inside) = session.workspace.locate(&dir.canonicalize()?, true);
                    self.search(session, &tree, &inside);
                }
            }
        }
        Ok(())
    }

    fn search(&mut self, session: &Session, tree: &Arc<Disk>, dir: &Path) {
        let configs = &session.configs;
        // A config is checked even where it governs no file yet.
        self.errors.extend(session.config(&**tree, &dir.join(PROJECT_FILE)).err());
        let mut search = Search::below(&session.workspace, tree, dir, &|tree, dir| configs.have_includes(tree, dir));
        search.found.extend(search.others.extract_if(.., |other| configs.include(&*other.tree, &other.path)));
        let is_excluded = |absolute: &Path| configs.exclude(&**tree, tree::path_in(tree.root(), &absolute));
        let mut left_out = parallel::map(&search.found, |found| {
            configs.exclude(&*found.tree, &found.path)
                || (found.tree.root() != tree.root() && is_excluded(found.tree.root()))
        })
        .into_iter();
        search.found.retain(|_| left_out.next() == Some(false));
        search.unreadable.retain(|(dir, _)| !is_excluded(dir));
        let target = |Found { tree, path, is_plain }| {
            Target::within(tree, &path, if is_plain { Origin::Seen } else { Origin::Expected })
        };
        let error = |(dir, error): (PathBuf, _)| anyhow!("cannot search {}/: {error}", session.shown(&dir));
        // The system lists a directory in any order.
        search.found.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        self.list.extend(search.found.into_iter().map(target));
        self.errors.extend(search.unreadable.into_iter().map(error));
        self.dirs.push(tree.root().join(dir));
    }

    /// Only naming the user file makes it one to fix, so this takes its place among what a search found.
    pub fn add_user_layer(&mut self, session: &Session) {
        if let Some(settings) = session.options.user.as_ref().and_then(|user| user.settings.as_ref()) {
            self.list.push(Target::on_disk(settings.source().absolute_path(), Origin::UserLayer));
        }
    }

    /// Keeps each path once, under the origin that says most.
    pub fn remove_repeats(&mut self) {
        let mut best = FxHashMap::with_capacity_and_hasher(self.list.len(), FxBuildHasher);
        let mut is_kept = vec![true; self.list.len()];
        for (index, target) in self.list.iter().enumerate() {
            let kept = best.entry(target.absolute.as_os_str()).or_insert(index);
            if *kept != index {
                let repeat = if target.origin < self.list[*kept].origin { mem::replace(kept, index) } else { index };
                is_kept[repeat] = false;
            }
        }
        drop(best);
        let mut is_kept = is_kept.into_iter();
        self.list.retain(|_| is_kept.next() == Some(true));
    }

    /// Gathers the targets that are one file under its own name, or else under the first link to it.
    /// To look at the links in a named path costs more than to lint it, so that is done only for a fix.
    pub fn join_linked(&mut self, session: &Session, is_fixing: bool) {
        let may_be_linked = |origin| match origin {
            Origin::Expected | Origin::NamedInIndex => true,
            origin => is_fixing && origin == Origin::Named,
        };
        let mut reals = Vec::new();
        let is_linked = |target: &mut Target| {
            may_be_linked(target.origin) && target.behind_links(session).map(|real| reals.push(real)).is_some()
        };
        let linked: Vec<_> = self.list.extract_if(.., is_linked).collect();
        if linked.is_empty() {
            return;
        }
        let mut linked: Vec<_> = reals.into_iter().zip(linked).collect();
        linked.sort_by(|a, b| a.1.absolute.cmp(&b.1.absolute));
        let mut firsts: FxHashMap<_, _> = self.list.iter().map(|target| target.absolute.clone()).zip(0..).collect();
        for (real, target) in linked {
            let first = *firsts.entry(real).or_insert(self.list.len());
            match self.list.get_mut(first) {
                Some(first) => first.sharers.push(target),
                None => self.list.push(target),
            }
        }
    }
}
