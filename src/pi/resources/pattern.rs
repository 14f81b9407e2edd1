//! The entries that switch files on and off: `glob`, `!glob`, `+path` and `-path`.

use rustc_hash::FxHashMap;

use crate::glob::Glob;

/// Each glob is tried on each file, so no more than this many are matched.
pub const MAX_GLOBS: usize = 500;

/// In rising order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PatternAction {
    /// Keeps what it matches, and so switches off all else.
    Include,
    Exclude,
    ForceOn,
    ForceOff,
}

impl PatternAction {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Include => "",
            Self::Exclude => "!",
            Self::ForceOn => "+",
            Self::ForceOff => "-",
        }
    }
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

    pub fn is_exclusion(self) -> bool {
        matches!(self.action, PatternAction::Exclude | PatternAction::ForceOff)
    }

    /// Whether it has no special characters, so that it can match only the same text.
    pub fn is_literal(self) -> bool {
        let body = self.body.as_bytes();
        let climb_length = body.len() - self.body.trim_start_matches("../").len();
        // The matcher simplifies `a//b` and `a/../b`, but keeps each `../` at the start.
        let is_simplified = |slash| match body[slash..] {
            [_, b'/', ..] => true,
            [_, b'.', b'.', ..] => slash >= climb_length,
            _ => false,
        };
        let is_special = |byte| matches!(byte, b'*' | b'?' | b'[' | b'{' | b'(' | b'\\' | b'!' | b'#');
        self.is_exact() || !(self.body.bytes().any(is_special) || memchr::memchr_iter(b'/', body).any(is_simplified))
    }

    /// The text that is compared; only an exact path may start with `./`.
    pub fn target(self) -> &'a str {
        if self.is_exact() { self.body.strip_prefix("./").unwrap_or(self.body) } else { self.body }
    }

    /// `file` is relative to the settings directory or the package. None if the glob is too complex to match.
    pub fn matches(self, file: &str) -> Option<bool> {
        if self.is_exact() {
            Some(exact_names(file).any(|name| name == self.target()))
        } else if self.is_literal() {
            Some(all_names(file).any(|name| name == self.body))
        } else {
            Glob::new(self.body)?.matches_any(all_names(file))
        }
    }
}

/// What `+path` and `-path` are compared with: the file's path, and for a skill also its directory.
pub fn exact_names(file: &str) -> impl Iterator<Item = &str> {
    std::iter::once(file).chain(file.strip_suffix("/SKILL.md"))
}

/// What the other patterns are compared with: the [`exact_names`], and the last part of each.
pub fn all_names(file: &str) -> impl Iterator<Item = &str> {
    exact_names(file).flat_map(|path| std::iter::once(path).chain(path.rsplit('/').next()))
}

/// The patterns of one list, indexed so that only the globs are tried one by one.
#[derive(Default)]
pub struct PatternList<'a> {
    /// The strongest pattern for each `+path` and `-path`.
    exact: FxHashMap<&'a str, Rank>,
    /// The strongest for each other literal pattern.
    literal: FxHashMap<&'a str, Rank>,
    /// The other patterns. A glob is None if it is too complex to match.
    globs: Vec<(Rank, Option<Glob>)>,
    first_include: Option<usize>,
}

/// A pattern's action and its position in the list. Of the patterns that match a file, the greatest decides.
type Rank = (PatternAction, usize);

pub struct Decision {
    pub is_on: bool,
    /// Whether any pattern matches the file.
    pub is_matched: bool,
    /// The position of the pattern that decides, if one does.
    pub position: Option<usize>,
}

impl<'a> PatternList<'a> {
    pub fn new(patterns: impl IntoIterator<Item = Pattern<'a>>) -> Self {
        let (mut list, patterns) = (Self::default(), patterns.into_iter());
        list.literal.reserve(patterns.size_hint().0);
        for (position, pattern) in patterns.enumerate() {
            let rank = (pattern.action, position);
            if pattern.action == PatternAction::Include {
                list.first_include.get_or_insert(position);
            }
            if pattern.is_literal() {
                let index = if pattern.is_exact() { &mut list.exact } else { &mut list.literal };
                let strongest = index.entry(pattern.target()).or_insert(rank);
                *strongest = rank.max(*strongest);
            } else {
                list.globs.push((rank, Glob::new(pattern.body)));
            }
        }
        list
    }

    pub(super) fn glob_count(&self) -> usize {
        self.globs.len()
    }

    /// Whether the file stays on. None if the list has more than [`MAX_GLOBS`] globs, or one that is too complex.
    pub fn enables(&self, file: &str) -> Option<bool> {
        if self.globs.len() > MAX_GLOBS { None } else { Some(self.decide(&[file])?.is_on) }
    }

    /// `paths` are the ways to write the path of one file. None if a glob is too complex.
    pub(super) fn decide(&self, paths: &[&str]) -> Option<Decision> {
        let names = || paths.iter().flat_map(|path| all_names(path));
        let exact = paths.iter().flat_map(|path| exact_names(path)).filter_map(|name| self.exact.get(name));
        let mut strongest = exact.chain(names().filter_map(|name| self.literal.get(name))).max();
        for (rank, glob) in self.globs.iter().rev() {
            if Some(rank) > strongest && glob.as_ref()?.matches_any(names())? {
                strongest = Some(rank);
            }
        }
        Some(match strongest {
            Some(&(action, position)) => Decision {
                is_on: matches!(action, PatternAction::Include | PatternAction::ForceOn),
                is_matched: true,
                position: Some(position),
            },
            None => Decision { is_on: self.first_include.is_none(), is_matched: false, position: self.first_include },
        })
    }
}
