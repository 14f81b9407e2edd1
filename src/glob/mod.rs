//! Globs, as pi and the config use them: `*` stops at a slash, `**` does not.

mod braces;
mod extended;
mod name;

pub use extended::Glob;

/// Each `{a,b}` group multiplies the work of the matcher, so a few dozen could stall it.
const MAX_ALTERNATIVES: usize = 256;

/// No path is longer on Linux.
pub const MAX_GLOB_BYTES: usize = 4096;

/// Matches a glob of the config, or one for models. Unlike in a [`Glob`], a wildcard also matches a leading dot.
pub fn matches(glob: &str, text: &str) -> bool {
    if glob.contains('(') {
        Glob::new(glob).and_then(|glob| glob.with_hidden_names().matches(text)) == Some(true)
    } else {
        is_supported(glob) && fast_glob::glob_match(glob, text)
    }
}

/// Whether [`matches()`] can answer for this glob.
pub fn is_supported(glob: &str) -> bool {
    if glob.contains('(') {
        return Glob::new(glob).is_some();
    }
    let group_sizes = glob.split('{').skip(1).map(|group| group.matches(',').count() + 1);
    glob.len() <= MAX_GLOB_BYTES && group_sizes.fold(1, usize::saturating_mul) <= MAX_ALTERNATIVES
}
