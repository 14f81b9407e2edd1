//! The globs of `include`, `exclude` and an ignore's `path`.

use std::path::Path;

use crate::{glob, tree};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PathGlob(String);

impl PathGlob {
    pub fn new(written: &str) -> Result<Self, &'static str> {
        let glob = Self(written.trim_start_matches("./").trim_matches('/').into());
        if written.starts_with('!') {
            Err("a glob here cannot be negated with `!`")
        } else if glob.0.is_empty() || glob.0.split('/').any(|step| step == "..") {
            Err("a glob here names something below the config's directory, such as `tests/**`")
        } else if glob.0.contains("\\*") {
            Err("a glob has `/` between its directories, also on Windows")
        } else if glob.0.contains(['*', '{']) && !glob::is_supported(&glob.0) {
            Err("this glob has brackets `(`, or too many alternatives; write several plain ones")
        } else {
            Ok(glob)
        }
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

    /// Whether it matches the path or a directory around it.
    pub fn covers(&self, path: &Path) -> bool {
        let dir = self.0.strip_suffix("/**").filter(|dir| glob::matches(dir, &tree::to_slash(path)));
        dir.is_some() || path.ancestors().any(|part| part != "" && self.matches(part))
    }

    /// True only where that is plain from the two texts.
    pub fn is_as_wide_as(&self, other: &Self) -> bool {
        let dir = Path::new(self.0.trim_end_matches("/**"));
        self == other
            || other.literal().is_some_and(|path| self.covers(Path::new(path)))
            || Path::new(&other.0).parent().is_some_and(|inside| inside.starts_with(dir))
    }
}
