//! From the paths on the command line to the files to lint.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::session::Session;
use crate::config;
use crate::parallel::{self, Sum};
use crate::rules::Role;
use crate::settings::{self, Scope};
use crate::source::search::{Found, Search};
use crate::source::{Disk, read_stream};
use crate::text::Source;
use crate::tree::{self, PathKind, ReadError, Tree};

pub const STDIN: &str = "-";
pub const PROJECT_FILE: &str = ".pi/settings.json";

/// A file to lint, not yet read.
pub struct Target {
    pub tree: Arc<dyn Tree + Send>,
    pub path: PathBuf,
    pub origin: Origin,
    pub sharing: Sharing,
}

/// Links can give one file to several projects.
pub enum Sharing {
    /// The run takes the file under this path first, and then under the others here, if any.
    First(Vec<PathBuf>),
    /// The path that came first.
    After(PathBuf),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Stdin,
    /// On the command line, so it must be there, and its links may lead anywhere.
    Named,
    /// This machine's user file, brought in by `--with-user`.
    UserLayer,
    /// A search saw a regular file.
    Seen,
    /// pi would look here. There may be nothing, or a link that must not be followed.
    Expected,
}

/// What a path on the command line stands for; each is absolute.
pub enum Meaning {
    File(PathBuf),
    /// The settings file beside a monitor.
    Project(PathBuf),
    Folder(PathBuf),
}

impl Meaning {
    /// `is_folder` is not asked about the usual names.
    pub fn of(absolute: &Path, is_folder: impl FnOnce(&Path) -> bool) -> Self {
        if tree::is_named(absolute, settings::FILE_NAME) {
            return Self::File(absolute.into());
        }
        let folder = tree::folder_of(absolute);
        let is_yaml = absolute.extension().is_some_and(|ending| ending == "yaml" || ending == "yml");
        if is_yaml && folder.ends_with(".pi/agents") {
            Self::Project(folder.with_file_name(settings::FILE_NAME))
        } else if absolute.ends_with(config::FILE_NAME) {
            Self::Folder(folder.into())
        } else if is_folder(absolute) {
            Self::Folder(absolute.into())
        } else {
            Self::File(absolute.into())
        }
    }
}

impl Target {
    pub fn expected(tree: Arc<dyn Tree + Send>, path: PathBuf) -> Self {
        Self { tree, path, origin: Origin::Expected, sharing: Sharing::First(Vec::new()) }
    }

    fn on_disk(session: &Session, absolute: &Path, origin: Origin) -> Self {
        let (tree, path) = session.workspace.locate(absolute, false);
        Self { tree, path, origin, sharing: Sharing::First(Vec::new()) }
    }

    pub fn was_found(&self) -> bool {
        matches!(self.origin, Origin::Seen | Origin::Expected)
    }

    pub fn absolute_path(&self) -> PathBuf {
        tree::below(self.tree.root(), &self.path)
    }

    /// None where an expected file is not there, or is behind a link that cannot be followed.
    pub fn read(&self) -> Result<Option<Arc<Source>>, ReadError> {
        let tree: &dyn Tree = &*self.tree;
        let bytes = match self.origin {
            Origin::Stdin => read_stream(io::stdin().lock())?,
            Origin::Named | Origin::UserLayer | Origin::Seen => tree.content(&self.path)?,
            Origin::Expected => match tree.resolve(&self.path) {
                (real, PathKind::File) => tree.content(&real)?,
                (_, PathKind::Folder) => return Err(ReadError::Folder),
                (_, PathKind::Special) => return Err(ReadError::Special),
                _ => return Ok(None),
            },
        };
        Ok(Some(Source::new(tree.root(), &self.path, bytes)))
    }

    /// `chosen` is `--scope`.
    pub fn scope_and_role(&self, session: &Session, chosen: Option<Scope>) -> (Scope, Role) {
        let absolute = self.absolute_path();
        if matches!(self.path.as_os_str().as_encoded_bytes(), [.., b'.', b'm' | b'M', b'd' | b'D']) {
            return (chosen.unwrap_or(Scope::Project), Role::Example);
        }
        let is_live = session.user_file.as_ref() == Some(&absolute);
        let chosen = chosen.filter(|_| self.origin != Origin::UserLayer);
        let scope = chosen.unwrap_or(if is_live { Scope::User } else { Scope::of_named(&absolute) });
        (scope, if scope == Scope::User && !is_live { Role::Copy } else { Role::InPlace })
    }

    /// Where the file really is, if links inside the repository lead to it.
    fn behind_links(&self) -> Option<PathBuf> {
        let tree: &dyn Tree = &*self.tree;
        let (real, kind) = (self.origin == Origin::Expected).then(|| tree.resolve(&self.path))?;
        (kind == PathKind::File && real != self.path).then(|| tree.root().join(real))
    }
}

/// The files of a run, and why some could not be gathered.
#[derive(Default)]
pub struct Targets {
    pub list: Vec<Target>,
    pub errors: Vec<anyhow::Error>,
    /// What was left out on purpose.
    pub notices: Vec<String>,
    /// The folders that were searched; absolute.
    pub folders: Vec<PathBuf>,
}

impl Sum for Targets {
    fn absorb(&mut self, later: Self) {
        self.list.absorb(later.list);
        self.errors.absorb(later.errors);
        self.notices.absorb(later.notices);
        self.folders.absorb(later.folders);
    }
}

impl Targets {
    pub fn on_disk(session: &Session, paths: &[PathBuf], stdin_name: Option<&Path>) -> Self {
        let mut all = parallel::fold(paths, |some: &mut Self, path| {
            let added =
                if path.as_os_str() == STDIN { some.add_stdin(session, stdin_name) } else { some.add(session, path) };
            some.errors.extend(added.with_context(|| format!("cannot read {}", path.display())).err());
        });
        if paths.is_empty() {
            all.search(session, &session.workspace.current(), Path::new(""));
        }
        all
    }

    fn add_stdin(&mut self, session: &Session, name: Option<&Path>) -> Result<()> {
        let absolute = session.workspace.absolute(name.unwrap_or(Path::new(PROJECT_FILE)))?;
        let Meaning::File(file) = Meaning::of(&absolute, |_| false) else {
            bail!("stdin cannot stand for a monitor or a config; save the file and name it instead");
        };
        self.list.push(Target::on_disk(session, &file, Origin::Stdin));
        Ok(())
    }

    fn add(&mut self, session: &Session, path: &Path) -> Result<()> {
        let absolute = session.workspace.absolute(path).map_err(ReadError::from)?;
        match Meaning::of(&absolute, Path::is_dir) {
            Meaning::File(file) => self.list.push(Target::on_disk(session, &file, Origin::Named)),
            _ if !absolute.exists() => bail!(ReadError::Missing),
            Meaning::Project(file) => self.list.push(Target::on_disk(session, &file, Origin::Expected)),
            Meaning::Folder(folder) => {
                let (tree, inside) = session.workspace.locate(&folder, true);
                let settings = folder.join(settings::FILE_NAME);
                if (&*tree as &dyn Tree).resolve(&inside) == (inside.clone(), PathKind::Folder) {
                    self.search(session, &tree, &inside);
                } else if Scope::of_found(&settings).is_some() && settings.exists() {
                    // The link's name is what makes this a settings file.
                    self.list.push(Target::on_disk(session, &settings, Origin::Named));
                } else {
                    let (tree, inside) = session.workspace.locate(&folder.canonicalize()?, true);
                    self.search(session, &tree, &inside);
                }
            }
        }
        Ok(())
    }

    fn search(&mut self, session: &Session, tree: &Arc<Disk>, folder: &Path) {
        let configs = &session.configs;
        // A config is checked even where it governs no file yet.
        self.errors.extend(session.config(&**tree, &folder.join(PROJECT_FILE)).err());
        let mut search =
            Search::below(&session.workspace, tree, folder, &|tree, folder| configs.have_includes(tree, folder));
        search.found.extend(search.others.extract_if(.., |other| configs.include(&*other.tree, &other.path)));
        let is_excluded = |absolute: &Path| configs.exclude(&**tree, tree::inside(tree.root(), absolute));
        let mut left_out = parallel::map(&search.found, |found| {
            configs.exclude(&*found.tree, &found.path)
                || (found.tree.root() != tree.root() && is_excluded(found.tree.root()))
        })
        .into_iter();
        search.found.retain(|_| left_out.next() == Some(false));
        search.unreadable.retain(|(folder, _)| !is_excluded(folder));
        let target = |Found { tree, path, is_plain }| Target {
            tree,
            path,
            origin: if is_plain { Origin::Seen } else { Origin::Expected },
            sharing: Sharing::First(Vec::new()),
        };
        let error = |(folder, error): (PathBuf, _)| anyhow!("cannot search {}/: {error}", session.shown(&folder));
        self.list.extend(search.found.into_iter().map(target));
        self.errors.extend(search.unreadable.into_iter().map(error));
        self.folders.push(tree.root().join(folder));
    }

    /// Only naming the user file makes it one to fix, so this takes its place among what a search found.
    pub fn add_user_layer(&mut self, session: &Session) {
        if let Some(settings) = session.options.user.as_ref().and_then(|user| user.settings.as_ref()) {
            self.list.push(Target::on_disk(session, &settings.source().absolute_path(), Origin::UserLayer));
        }
    }

    /// Keeps each path once, under the origin that says most. A file counts under its own name rather than a link's.
    pub fn remove_repeats(&mut self) {
        let mut all: Vec<_> = self.list.drain(..).map(|target| (target.behind_links(), target)).collect();
        fn rank((real, target): &(Option<PathBuf>, Target)) -> impl Ord {
            (real.is_some(), target.origin as u8, target.path.as_os_str())
        }
        all.sort_unstable_by(|a, b| rank(a).cmp(&rank(b)));
        // For each absolute path, the target in the list that leads to it.
        let mut seen = FxHashMap::with_capacity_and_hasher(all.len(), FxBuildHasher);
        for (real, mut target) in all {
            let place = self.list.len();
            if *seen.entry(target.absolute_path().into_os_string()).or_insert(place) != place {
                continue;
            }
            let first = real.map(|real| *seen.entry(real.into_os_string()).or_insert(place));
            if let Some(Target { path, sharing: Sharing::First(others), .. }) =
                first.and_then(|first| self.list.get_mut(first))
            {
                others.push(target.path.clone());
                target.sharing = Sharing::After(path.clone());
            }
            self.list.push(target);
        }
    }
}
