//! Globs, as pi and the config use them: `*` stops at a slash, `**` does not.

mod braces;
mod extended;
mod name;

pub use extended::Glob;

/// Each `{a,b}` group multiplies the work of the matcher, so a few dozen could stall it.
const MAX_ALTERNATIVES: usize = 256;

const SPECIAL: [char; 6] = ['*', '?', '[', '{', '!', '\\'];

/// No path is longer on Linux.
pub const MAX_GLOB_BYTES: usize = 4096;

/// A glob of the config, or one for models. Unlike in a [`Glob`], a wildcard also matches a leading dot.
pub enum GlobMatcher<'a> {
    /// This text and then one `*`, as in `claude-*`. Most globs for models have this form, and each meets hundreds of ids.
    Prefix(&'a str),
    Plain {
        glob: &'a str,
        /// The text before the first special character, with which every match starts.
        prefix: &'a str,
    },
    /// It has groups such as `@(a|b)`, or a bracket that is never closed and so stands for itself.
    Extended(Glob),
}

impl<'a> GlobMatcher<'a> {
    /// None if the glob is too complex to match.
    pub fn new(glob: &'a str) -> Option<Self> {
        if let Some(prefix) = glob.strip_suffix('*').filter(|rest| !rest.contains(SPECIAL) && !rest.contains('(')) {
            return Some(Self::Prefix(prefix));
        }
        let is_left_open = |open, close| glob.rfind(open) > glob.rfind(close);
        if glob.contains('(') || is_left_open('[', ']') || is_left_open('{', '}') {
            return Some(Self::Extended(Glob::new(glob)?.with_hidden_names()));
        }
        let group_sizes = glob.split('{').skip(1).map(|group| group.matches(',').count() + 1);
        let is_simple = glob.len() <= MAX_GLOB_BYTES && group_sizes.fold(1, usize::saturating_mul) <= MAX_ALTERNATIVES;
        let prefix = glob.split(SPECIAL).next().unwrap_or_default();
        // `a/**` may match `a` too.
        is_simple.then(|| Self::Plain { glob, prefix: prefix.trim_end_matches('/') })
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Self::Prefix(prefix) => text.strip_prefix(prefix).is_some_and(|rest| !rest.contains('/')),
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

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_bracket_that_is_never_closed_stands_for_itself() {
        assert!(matches("own/coder[1m?", "own/coder[1m]") && !matches("own/coder[1m?", "own/coder1"));
        assert!(matches("own/{a*", "own/{a}") && !matches("own/{a*", "own/a"));
    }

    #[test]
    fn a_prefix_matches_as_the_same_glob_does() {
        for glob in ["*", "a*", "a/*", "a/b*", "a}*", "a,b]*", "é*"] {
            for text in ["", "a", "ab", "a/", "a/b", "a/bc", "a/b/c", "a/.b", "a}b", "a,b]", "éa", "b"] {
                assert_eq!(matches(glob, text), fast_glob::glob_match(glob, text), "{glob} against {text}");
            }
        }
    }

    #[test]
    fn the_start_of_a_glob_rules_out_only_what_cannot_match() {
        for glob in ["gpt-*", "g?t-5", "[gh]pt-5", "{gpt,o}-5", "!claude-*", r"gpt\-5", "**/gpt-5"] {
            assert!(matches(glob, "gpt-5") && !matches(glob, "claude-5"), "{glob}");
        }
    }
}
