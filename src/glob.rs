//! Globs, as pi and the config use them: `*` stops at a slash, `**` does not.

/// Each group multiplies the matcher's work, so a file could stall it with a few dozen.
const MAX_ALTERNATIVES: usize = 256;

pub fn matches(glob: &str, text: &str) -> bool {
    is_supported(glob) && fast_glob::glob_match(glob, text)
}

/// No conclusion may be drawn from the other globs, such as pi's extended `@(a|b)`.
pub fn is_supported(glob: &str) -> bool {
    let groups = || glob.split('{').skip(1).map(|group| group.matches(',').count() + 1);
    !glob.contains(['(', '{']) || (!glob.contains('(') && groups().fold(1, usize::saturating_mul) <= MAX_ALTERNATIVES)
}
