//! A list of globs of `provider/model`, as `models` and `allowed-models` have.

use crate::glob;
use crate::schema::models::ModelRef;

#[derive(Debug, Default)]
pub struct ModelGlobs {
    pub all: Vec<String>,
}

impl ModelGlobs {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn matches(&self, model: ModelRef) -> bool {
        self.all.iter().any(|own| matches(own, &model.to_string()))
    }

    /// Whether one of these is sure to match every model that `other` does.
    pub fn covers(&self, other: &str) -> bool {
        // A star in one glob can stand for a star in another. That does not hold for the other wildcards.
        let has_only_stars = |text: &str| !text.contains(['?', '[', '{', '(', '!', '\\']);
        let is_comparable = |own: &str| has_only_stars(other) && (has_only_stars(own) || !other.contains('*'));
        self.all.iter().any(|own| own == other || (is_comparable(own) && matches(own, other)))
    }

    /// Whether one of these may match some model of this provider.
    pub fn may_match_at(&self, provider: &str) -> bool {
        self.all.iter().any(|own| own.split_once('/').is_none_or(|(prefix, _)| glob::matches(prefix, provider)))
    }
}

/// An id may contain a slash, and `gateway/*` must match it too, so the glob sees no slashes.
fn matches(glob: &str, name: &str) -> bool {
    glob::matches(&glob.replace('/', ":"), &name.replace('/', ":"))
}

#[cfg(test)]
mod tests {
    use super::ModelGlobs;

    #[test]
    fn a_glob_covers_only_what_it_is_sure_to_match() {
        let covers = |own: &str, other| ModelGlobs { all: vec![own.into()] }.covers(other);
        assert!(covers("a/*", "a/*-luna") && covers("a/*", "a/b/c") && covers("a/{b,c}", "a/b"));
        assert!(!covers("a/*-luna", "a/*") && !covers("a/?", "a/*") && !covers("a/*b*", "a/{b,c}"));
    }
}
