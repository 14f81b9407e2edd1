//! Globs, as pi and the config use them: `*` stops at a slash, `**` does not.

mod braces;
mod extended;
mod name;

pub use extended::Glob;

/// Each `{a,b}` group multiplies the work of the matcher, so a few dozen could stall it.
const MAX_ALTERNATIVES: usize = 256;

/// No path is longer on Linux.
pub const MAX_GLOB_BYTES: usize = 4096;

/// A glob of the config, or one for models. Unlike in a [`Glob`], a wildcard also matches a leading dot.
pub enum GlobMatcher<'a> {
    Plain {
        glob: &'a str,
        /// The text before the first special character, with which every match starts.
        prefix: &'a str,
    },
    /// It has groups such as `@(a|b)`.
    Extended(Glob),
}

impl<'a> GlobMatcher<'a> {
    /// None if the glob is too complex to match.
    pub fn new(glob: &'a str) -> Option<Self> {
        if glob.contains('(') {
            return Some(Self::Extended(Glob::new(glob)?.with_hidden_names()));
        }
        let group_sizes = glob.split('{').skip(1).map(|group| group.matches(',').count() + 1);
        let is_simple = glob.len() <= MAX_GLOB_BYTES && group_sizes.fold(1, usize::saturating_mul) <= MAX_ALTERNATIVES;
        let prefix = glob.split(['*', '?', '[', '{', '!', '\\']).next().unwrap_or_default();
        // `a/**` may match `a` too.
        is_simple.then(|| Self::Plain { glob, prefix: prefix.trim_end_matches('/') })
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Plain { glob, prefix } => text.starts_with(prefix) && fast_glob::glob_match(glob, text),
            Self::Extended(glob) => glob.matches(text) == Some(true),
        }
    }
}

/// Uses a [`GlobMatcher`] once. A glob that is too complex matches nothing.
pub fn matches(glob: &str, text: &str) -> bool {
    GlobMatcher::new(glob).is_some_and(|matcher| matcher.matches(text))
}

/// Whether [`matches()`] can answer for this glob.
pub fn is_supported(glob: &str) -> bool {
    GlobMatcher::new(glob).is_some()
}
