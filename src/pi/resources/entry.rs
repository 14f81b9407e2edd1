//! What pi finds at an entry that it treats as a path, and what the author probably meant if it finds nothing.

use std::path::{Path, PathBuf};

use super::{Package, PackageSource, PathTarget, Pattern, Resource};
use crate::json::{self, Value};
use crate::pi::settings::Scope;
use crate::tree::{self, PathKind, Tree};

pub struct PathEntry<'a> {
    pub written: Value<'a>,
    pub text: &'a str,
    /// The list that the entry is in. It is None for `packages`, and then `package` is set.
    pub resource: Option<Resource>,
    pub package: Option<Package<'a>>,
    pub status: PathStatus,
}

/// Each entry has one, so that one mistake gets one finding.
#[derive(Debug, PartialEq, Eq)]
pub enum PathStatus {
    File(PathBuf),
    Dir(PathBuf),
    /// It cannot be checked: it is ignored by git, in a submodule, or in the home directory.
    Unseen,
    /// It starts with `//`, which people write because JSON has no comments.
    CommentedOut,
    Empty,
    Variable,
    Absolute,
    Backslashes {
        meant: String,
        exists: bool,
    },
    /// Written as if paths started in the project directory.
    FromRoot {
        meant: String,
        target: Option<PathBuf>,
    },
    /// It looks like a remote source. The text is the correct way to write that source.
    Remote(String),
    /// A pattern, a built-in or a URL, where only a path works.
    NotAPath,
    Missing(PathBuf),
    AboveRoot,
    LinkOut,
    LinkLoop,
}

pub struct PathResolver<'a> {
    /// None if the paths do not lead into a repository that can be read.
    tree: Option<&'a dyn Tree>,
    dir: &'a Path,
    scope: Scope,
}

impl<'t> PathResolver<'t> {
    /// `dir` holds the settings file.
    pub fn new(tree: Option<&'t dyn Tree>, dir: &'t Path, scope: Scope) -> Self {
        Self { tree, dir, scope }
    }

    pub fn entries<'a>(&self, root: Value<'a>, packages: &[Package<'a>]) -> Vec<PathEntry<'a>> {
        let mut entries = Vec::new();
        for resource in Resource::ALL {
            for (text, written) in root.get(resource.name()).into_iter().flat_map(Value::strings) {
                if Pattern::parse(text).is_plain_path() {
                    let status = self.status(json::trim(text), false);
                    entries.push(PathEntry { written, text, resource: Some(resource), package: None, status });
                }
            }
        }
        entries.reserve_exact(packages.len());
        for package in packages {
            if let PackageSource::Local(text) = package.source {
                let (written, status) = (package.written, self.status(text, true));
                entries.push(PathEntry { written, text, resource: None, package: Some(package.clone()), status });
            }
        }
        entries
    }

    fn status(&self, text: &str, is_package: bool) -> PathStatus {
        if text.is_empty() {
            return PathStatus::Empty;
        }
        let path = match PathTarget::new(text, self.dir) {
            PathTarget::Inside(path) => path,
            PathTarget::Absolute if text.starts_with("//") => return PathStatus::CommentedOut,
            PathTarget::Home | PathTarget::Absolute if has_variable(text) => return PathStatus::Variable,
            PathTarget::Absolute if self.scope == Scope::Project => return PathStatus::Absolute,
            PathTarget::Outside if self.scope == Scope::Project && self.tree.is_some() => return PathStatus::AboveRoot,
            _ => return PathStatus::Unseen,
        };
        match self.tree.map(|tree| tree.kind(&path)) {
            Some(PathKind::File) => PathStatus::File(path),
            Some(PathKind::Dir) => PathStatus::Dir(path),
            Some(PathKind::Missing) | None => self.not_found(text, &path, is_package),
            Some(PathKind::Outside) if !self.is_unseen(&path) && self.scope == Scope::Project => PathStatus::LinkOut,
            Some(PathKind::Loop) if !self.is_unseen(&path) => PathStatus::LinkLoop,
            Some(_) => PathStatus::Unseen,
        }
    }

    fn not_found(&self, text: &str, path: &Path, is_package: bool) -> PathStatus {
        if has_variable(text) {
            return PathStatus::Variable;
        }
        if let Some(status) = self.as_from_root(text, path) {
            return status;
        }
        if let Some(source) = remote_source(text, is_package && self.tree.is_some()) {
            return PathStatus::Remote(source);
        }
        if text.contains([':', '*', '?']) || text.starts_with('!') {
            return PathStatus::NotAPath;
        }
        if text.contains('\\') && self.scope == Scope::Project {
            let meant = text.replace('\\', "/");
            let exists = tree::join(self.dir, &meant).is_some_and(|path| self.is_committed(&path));
            return PathStatus::Backslashes { meant, exists };
        }
        if text.contains('\\') || self.is_unseen(path) { PathStatus::Unseen } else { PathStatus::Missing(path.into()) }
    }

    /// The directory in which pi runs is tried first, then the root of the repository.
    fn as_from_root(&self, text: &str, missing: &Path) -> Option<PathStatus> {
        if self.tree.is_none() || self.scope != Scope::Project {
            return None;
        }
        let bases = [self.dir.parent()?, Path::new("")];
        let candidates: Vec<_> = bases.into_iter().filter_map(|base| tree::join(base, text)).collect();
        let target = candidates.iter().find(|path| self.is_committed(path) && !self.is_unseen(missing));
        // An entry that starts with `.pi/` has this mistake even if its target is missing too.
        let repeats_dir = candidates.first().filter(|path| path.starts_with(self.dir));
        let relative = tree::relative_string(self.dir, target.or(repeats_dir)?);
        let meant = if relative.starts_with("..") { relative } else { format!("./{relative}") };
        Some(PathStatus::FromRoot { meant, target: target.cloned() })
    }

    fn is_committed(&self, path: &Path) -> bool {
        self.tree
            .is_some_and(|tree| matches!(tree.kind(path), PathKind::File | PathKind::Dir) && !tree.is_ignored(path))
    }

    fn is_unseen(&self, path: &Path) -> bool {
        self.tree.is_none_or(|tree| tree.is_ignored(path) || self.is_in_absent_submodule(tree, path))
    }

    /// Git stores no empty directory, so an empty one above the path is a submodule that is not checked out.
    fn is_in_absent_submodule(&self, tree: &dyn Tree, path: &Path) -> bool {
        if tree.entry(Path::new(".gitmodules")) != tree::Entry::File {
            return false;
        }
        // Resolving stops at the first part of the path that is missing.
        let (missing, PathKind::Missing) = tree.resolve(path) else { return false };
        let dir = tree::dir_of(&missing);
        !self.dir.starts_with(dir) && tree.kind(&missing) == PathKind::Missing && tree.list_unsorted(dir).is_empty()
    }
}

/// `$HOME`, `${HOME}` or `%USERPROFILE%`.
pub fn has_variable(text: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|c: char| c == '{' || c.is_ascii_uppercase());
    text.split('$').skip(1).any(starts_name) || (text.starts_with('%') && text[1..].contains('%'))
}

/// The source that pi would fetch if the text were written correctly. A plain name could also be a directory, so it
/// counts only with `plain_names`, when it is known that no such directory exists.
fn remote_source(text: &str, plain_names: bool) -> Option<String> {
    if text.starts_with('.') {
        return None;
    }
    let git = |address: &str| {
        let source = format!("git:{address}");
        matches!(PackageSource::parse(&source), PackageSource::Git { fault: None, .. }).then_some(source)
    };
    let (first, has_slash) = text.split_once('/').map_or((text, false), |(first, _)| (first, true));
    match text.split_once(':') {
        _ if PackageSource::parse(text).is_remote() => Some(text.into()),
        Some((prefix, name)) if prefix.eq_ignore_ascii_case("npm") => Some(format!("npm:{name}")),
        Some((prefix, _)) if prefix.starts_with("git+") => git(&text["git+".len()..]),
        Some(("git", rest)) if rest.starts_with("//") => git(text),
        Some((prefix, address)) if prefix.eq_ignore_ascii_case("git") => git(address),
        Some((prefix, _)) if prefix.starts_with("git@") => git(text),
        Some(("github" | "gitlab" | "bitbucket", _)) => match PackageSource::git(text)? {
            PackageSource::Git { host, .. } => git(&format!("{host}/{}", text.split_once(':')?.1)),
            _ => None,
        },
        Some(_) => None,
        None if text.starts_with('@') => super::is_npm_spec(text).then(|| format!("npm:{text}")),
        None if has_slash && first.contains('.') => git(text),
        None if has_slash => None,
        None => {
            let is_file = [".ts", ".js", ".mjs", ".md", ".json"].iter().any(|ending| text.ends_with(ending));
            (plain_names && !is_file && super::is_npm_spec(text)).then(|| format!("npm:{text}"))
        }
    }
}
