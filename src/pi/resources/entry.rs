//! What pi finds at an entry that it takes for a path, and if nothing, what the author probably meant.

use std::path::{Path, PathBuf};

use super::{Package, PackageSource, PathTarget, Pattern, Resource};
use crate::json::{self, Value};
use crate::pi::settings::Scope;
use crate::tree::{self, PathKind, Tree};

pub struct PathEntry<'a> {
    pub written: Value<'a>,
    pub text: &'a str,
    /// The list that it is in; for `packages`, none, and the entry is in `package`.
    pub resource: Option<Resource>,
    pub package: Option<Package<'a>>,
    pub status: PathStatus,
}

/// Each entry has one, so that one mistake gets one finding.
#[derive(Debug, PartialEq, Eq)]
pub enum PathStatus {
    File(PathBuf),
    Dir(PathBuf),
    /// Not in the repository's keeping: ignored by git, in a submodule or in the home directory.
    Unseen,
    /// Starts with `//`, which people write for want of comments.
    SwitchedOff,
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
    /// Reads like a remote source, which would be written thus.
    Remote(String),
    /// A pattern, a built-in or a URL, where only a path will do.
    NoPath,
    Missing(PathBuf),
    AboveRoot,
    LinkOut,
    LinkLoop,
}

pub struct PathResolver<'a> {
    /// None where the paths do not lead into a repository that we can see.
    pub tree: Option<&'a dyn Tree>,
    pub dir: &'a Path,
    pub scope: Scope,
}

impl PathResolver<'_> {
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
            PathTarget::Absolute if text.starts_with("//") => return PathStatus::SwitchedOff,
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
            return PathStatus::NoPath;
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
        self.tree.filter(|_| self.scope == Scope::Project)?;
        let mut meant =
            [self.dir.parent()?, Path::new("")].into_iter().filter_map(|base| tree::join(base, text)).peekable();
        let in_project = meant.peek()?.clone();
        let target = meant.find(|path| self.is_committed(path) && !self.is_unseen(missing));
        let repeats_dir = in_project.starts_with(self.dir);
        let relative_string =
            tree::to_slash(&tree::relative(self.dir, target.as_ref().or(repeats_dir.then_some(&in_project))?));
        let meant = if relative_string.starts_with("..") { relative_string } else { format!("./{relative_string}") };
        Some(PathStatus::FromRoot { meant, target })
    }

    fn is_committed(&self, path: &Path) -> bool {
        self.tree
            .is_some_and(|tree| matches!(tree.kind(path), PathKind::File | PathKind::Dir) && !tree.is_ignored(path))
    }

    /// Git keeps no empty directory, so one on the way is a submodule that is not checked out.
    fn is_unseen(&self, path: &Path) -> bool {
        let Some(tree) = self.tree else { return true };
        let is_hollow = |dir: &Path| !self.dir.starts_with(dir) && tree.list(dir).is_empty();
        let is_in_submodule =
            || path.ancestors().skip(1).find(|dir| tree.kind(dir) == PathKind::Dir).is_some_and(is_hollow);
        tree.is_ignored(path) || (tree.entry(Path::new(".gitmodules")) == tree::Entry::File && is_in_submodule())
    }
}

/// `$HOME`, `${HOME}` or `%USERPROFILE%`.
pub fn has_variable(text: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|c: char| c == '{' || c.is_ascii_uppercase());
    text.split('$').skip(1).any(starts_name) || (text.starts_with('%') && text[1..].contains('%'))
}

/// The source that pi would fetch for a text that it now takes for a path. A plain name is as likely a directory, so it
/// counts only where we know that there is none.
fn remote_source(text: &str, plain_names: bool) -> Option<String> {
    if text.starts_with('.') {
        return None;
    }
    let git = |address: &str| {
        let source = format!("git:{address}");
        matches!(PackageSource::parse(&source), PackageSource::Git { is_clonable: true, .. }).then_some(source)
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
        None if has_slash => git(text).filter(|_| first.contains('.')),
        None => {
            let is_file = [".ts", ".js", ".mjs", ".md", ".json"].iter().any(|ending| text.ends_with(ending));
            (plain_names && !is_file && super::is_npm_spec(text)).then(|| format!("npm:{text}"))
        }
    }
}
