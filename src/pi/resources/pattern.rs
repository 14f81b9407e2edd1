//! The entries that switch files on and off: `glob`, `!glob`, `+path` and `-path`.

/// In rising order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PatternAction {
    /// Keeps what it matches, and so switches off all else.
    Include,
    Exclude,
    ForceOn,
    ForceOff,
}

#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    pub action: PatternAction,
    /// Without the sign.
    pub body: &'a str,
}

impl<'a> Pattern<'a> {
    pub fn parse(entry: &'a str) -> Self {
        let action = match entry.bytes().next() {
            Some(b'!') => PatternAction::Exclude,
            Some(b'+') => PatternAction::ForceOn,
            Some(b'-') => PatternAction::ForceOff,
            _ => return Self { action: PatternAction::Include, body: entry },
        };
        Self { action, body: &entry[1..] }
    }

    /// In the four top-level lists, an entry with no sign and no wildcard is a path to load.
    pub fn is_plain_path(self) -> bool {
        self.action == PatternAction::Include && !self.has_wildcard()
    }

    pub fn has_wildcard(self) -> bool {
        self.body.contains(['*', '?'])
    }

    pub fn is_exact(self) -> bool {
        self.action >= PatternAction::ForceOn
    }

    /// Whether it can match only a path or a name that is spelt the same.
    pub fn is_literal(self) -> bool {
        self.is_exact() || !self.body.contains(['*', '?', '[', '{', '(', '\\', '!'])
    }

    /// The text that is compared; only an exact path may start with `./`.
    pub fn target(self) -> &'a str {
        self.body.strip_prefix("./").filter(|_| self.is_exact()).unwrap_or(self.body)
    }

    /// `file` is relative to the settings directory or the package.
    pub fn matches(self, file: &str) -> bool {
        let is_match =
            |name: &str| if self.is_literal() { name == self.target() } else { crate::glob::matches(self.body, name) };
        self.names_for(file).any(is_match)
    }

    /// A skill also answers to its directory, and globs also try the last name alone.
    pub fn names_for(self, file: &str) -> impl Iterator<Item = &str> + use<'_> {
        let paths = std::iter::once(file).chain(file.strip_suffix("/SKILL.md"));
        let by_name = !self.is_exact();
        paths.flat_map(move |path| std::iter::once(path).chain(path.rsplit('/').next().filter(|_| by_name)))
    }
}

/// Whether a file stays on under a list of patterns.
pub fn is_enabled(file: &str, patterns: &[Pattern]) -> bool {
    match patterns.iter().filter(|pattern| pattern.matches(file)).map(|pattern| pattern.action).max() {
        Some(action) => matches!(action, PatternAction::Include | PatternAction::ForceOn),
        None => patterns.iter().all(|pattern| pattern.action != PatternAction::Include),
    }
}
