//! Globs, as pi and the config use them: `*` stops at a slash, `**` does not.

/// Each `{a,b}` group multiplies the work of the matcher, so a few dozen could stall it.
const MAX_ALTERNATIVES: usize = 256;

/// No path is longer on Linux.
pub const MAX_GLOB_BYTES: usize = 4096;

pub fn matches(glob: &str, text: &str) -> bool {
    is_supported(glob) && fast_glob::glob_match(glob, text)
}

/// Whether [`matches`] can answer for this glob. It cannot for pi's extended globs, such as `@(a|b)`.
pub fn is_supported(glob: &str) -> bool {
    if glob.len() > MAX_GLOB_BYTES || glob.contains('(') {
        return false;
    }
    let group_sizes = glob.split('{').skip(1).map(|group| group.matches(',').count() + 1);
    group_sizes.fold(1, usize::saturating_mul) <= MAX_ALTERNATIVES
}
