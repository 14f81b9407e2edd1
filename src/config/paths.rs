//! The globs of `include`, `exclude` and an ignore's `path`.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::{glob, tree};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathGlob(String);

impl PathGlob {
    pub fn new(written: &str) -> Result<Self, &'static str> {
        let glob = Self(written.trim_start_matches("./").trim_matches('/').into());
        if written.starts_with('!') {
            Err("a glob here cannot be negated with `!`")
        } else if glob.0.is_empty() || glob.0.split('/').any(|step| step == "..") {
            Err("a glob here must name something below the config's directory, such as `tests/**`")
        } else if glob.0.len() > glob::MAX_GLOB_BYTES {
            Err("this glob is longer than any path")
        } else if glob.0.contains("\\*") {
            Err("write `/` between the directories of a glob, also on Windows")
        } else if glob.0.contains(['*', '{']) && !glob::is_supported(&glob.0) {
            Err("this glob is too complex; write several simple ones")
        } else {
            Ok(glob)
        }
    }

    /// Matches only the directory of the config itself.
    pub fn own_dir() -> Self {
        Self(String::new())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The one path that it names, unless it has a wildcard.
    pub fn literal(&self) -> Option<&str> {
        (!self.0.contains(['*', '?', '[', '{', '\\'])).then_some(&self.0)
    }

    /// A path also matches itself, so that a directory such as `[id]` needs no escapes.
    pub fn matches(&self, path: &Path) -> bool {
        let path = tree::to_slash(path);
        self.0 == path || glob::matches(&self.0, &path)
    }

    /// Whether it matches the path or a directory above it.
    pub fn covers(&self, path: &Path) -> bool {
        let is_its_dir = self.0.strip_suffix("/**").is_some_and(|dir| glob::matches(dir, &tree::to_slash(path)));
        is_its_dir || path.ancestors().any(|part| part != "" && self.matches(part))
    }

    /// Whether it covers all that `other` does. It is false if the two texts alone do not show that.
    pub fn is_as_wide_as(&self, other: &Self) -> bool {
        let dir = Path::new(self.0.trim_end_matches("/**"));
        self == other
            || other.literal().is_some_and(|path| self.covers(Path::new(path)))
            || Path::new(&other.0).parent().is_some_and(|inside| inside.starts_with(dir))
    }
}

/// The items of `include` or `exclude`. Plain paths are looked up, so only those with wildcards are tried in turn.
#[derive(Debug, Default)]
pub struct PathGlobs {
    pub all: Vec<PathGlob>,
    literals: FxHashSet<String>,
    wildcards: Vec<PathGlob>,
}

impl PathGlobs {
    pub fn new(all: Vec<PathGlob>) -> Self {
        let literals = all.iter().filter_map(PathGlob::literal).map(String::from).collect();
        let wildcards = all.iter().filter(|glob| glob.literal().is_none()).cloned().collect();
        Self { all, literals, wildcards }
    }

    pub fn wildcard_count(&self) -> usize {
        self.wildcards.len()
    }

    pub fn any_matches(&self, path: &Path) -> bool {
        self.literals.contains(&tree::to_slash(path)) || self.wildcards.iter().any(|glob| glob.matches(path))
    }

    pub fn any_covers(&self, path: &Path) -> bool {
        self.literal_covers(path) || self.wildcards.iter().any(|glob| glob.covers(path))
    }

    pub fn any_as_wide_as(&self, other: &PathGlob) -> bool {
        self.literal_covers(Path::new(other.as_str())) || self.wildcards.iter().any(|glob| glob.is_as_wide_as(other))
    }

    fn literal_covers(&self, path: &Path) -> bool {
        !self.literals.is_empty() && path.ancestors().any(|part| self.literals.contains(&tree::to_slash(part)))
    }
}
