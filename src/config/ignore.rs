//! `[[ignore]]`: which findings an entry covers, and which entries have expired or are unused.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value as Json;
use sha2::{Digest, Sha256};

use super::limits::MAX_ITEMS;
use super::{Date, PathGlob};
use crate::finding::{Finding, Location};
use crate::rules::Rule;
use crate::{json, tree};

pub const HASH_DIGITS: usize = 16;

#[derive(Debug)]
pub struct Ignore {
    pub location: Location,
    pub rule: &'static Rule,
    pub reason: String,
    pub path: Option<PathGlob>,
    /// An empty pointer covers the whole file.
    pub pointer: String,
    /// The [`hash`] of `value`, or the text of `value-hash`.
    pub hash: Option<String>,
    /// The last day on which it applies.
    pub until: Option<Date>,
    pub(super) is_used: AtomicBool,
}

impl Ignore {
    pub fn has_expired(&self, today: Option<Date>) -> bool {
        self.until.zip(today).is_some_and(|(until, today)| until < today)
    }

    /// Whether it has hidden a finding in this run.
    pub fn was_used(&self) -> bool {
        self.is_used.load(Ordering::Relaxed)
    }

    /// What it covers, in words. This does not depend on the entry's position, so it also identifies the entry.
    pub fn scope(&self) -> String {
        let path = self.path.as_ref().map(|path| format!(" in {}", path.as_str())).unwrap_or_default();
        let pointer = if self.pointer.is_empty() { String::new() } else { format!(" at {}", self.pointer) };
        format!("`{}`{path}{pointer}", self.rule.id)
    }
}

#[derive(Debug, Default)]
pub struct Ignores {
    pub all: Vec<Ignore>,
    /// The positions in `all`, by rule. `init --accept` may write thousands of entries.
    by_rule: HashMap<&'static str, RuleIndex>,
}

/// Positions by plain path and hash, and then by pointer. Each text is empty if the entry has no such key.
type RuleIndex = HashMap<(String, String), HashMap<String, Vec<usize>>>;

/// More than [`MAX_ITEMS`] entries share a place in the index, so each finding would be compared with all of them.
pub struct TooManyAlike;

impl Ignores {
    pub fn push(&mut self, ignore: Ignore) -> Result<(), TooManyAlike> {
        let path = ignore.path.as_ref().and_then(PathGlob::literal).unwrap_or_default();
        let key = (path.into(), ignore.hash.clone().unwrap_or_default());
        let by_pointer = self.by_rule.entry(ignore.rule.id).or_default().entry(key).or_default();
        let alike = by_pointer.entry(ignore.pointer.clone()).or_default();
        if alike.len() == MAX_ITEMS {
            return Err(TooManyAlike);
        }
        alike.push(self.all.len());
        self.all.push(ignore);
        Ok(())
    }

    /// The entries that cover this rule, pointer and hash, and may cover this path.
    fn candidates(&self, rule: &str, path: &Path, pointer: &str, hash: &str) -> Vec<&Ignore> {
        let Some(index) = self.by_rule.get(rule) else { return Vec::new() };
        let keys = path.ancestors().flat_map(|part| [hash, ""].map(|hash| (tree::to_slash(part), hash.into())));
        let parents = pointer.match_indices('/').take(json::MAX_DEPTH).map(|(slash, _)| &pointer[..slash]);
        let mut positions: Vec<usize> = Vec::new();
        for by_pointer in keys.filter_map(|key| index.get(&key)) {
            positions.extend(parents.clone().chain([pointer]).filter_map(|it| by_pointer.get(it)).flatten());
        }
        positions.into_iter().map(|position| &self.all[position]).collect()
    }

    /// Whether an entry hides the finding. Each one that does is marked as used.
    pub fn cover(&self, finding: &Finding, path: &Path, today: Option<Date>) -> bool {
        if !self.by_rule.contains_key(finding.rule) {
            return false;
        }
        let mut is_covered = false;
        for ignore in self.candidates(finding.rule, path, &finding.location.pointer, &hash(value_of(finding))) {
            if !ignore.has_expired(today) && ignore.path.as_ref().is_none_or(|glob| glob.covers(path)) {
                ignore.is_used.store(true, Ordering::Relaxed);
                is_covered = true;
            }
        }
        is_covered
    }

    /// Whether one entry here hides all that `other` does, for at least as long.
    pub fn any_as_wide_as(&self, other: &Ignore) -> bool {
        let path = Path::new(other.path.as_ref().map_or("", PathGlob::as_str));
        let hash = other.hash.as_deref().unwrap_or_default();
        self.candidates(other.rule.id, path, &other.pointer, hash).into_iter().any(|ours| {
            let lasts_as_long = ours.until.is_none_or(|ours| other.until.is_some_and(|theirs| theirs <= ours));
            let covers = |glob: &PathGlob| other.path.as_ref().is_some_and(|theirs| glob.is_as_wide_as(theirs));
            lasts_as_long && ours.path.as_ref().is_none_or(covers)
        })
    }
}

/// What a finding is about, as an ignore's `value` would say it.
pub fn value_of(finding: &Finding) -> Json {
    serde_json::from_str(&finding.value).unwrap_or_else(|_| finding.value.as_str().into())
}

/// The start of the SHA-256 of a value as compact JSON with sorted keys.
pub fn hash(mut value: Json) -> String {
    value.sort_all_objects();
    let digest = Sha256::digest(value.to_string());
    digest[..HASH_DIGITS / 2].iter().map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hash_is_the_sha_256_of_sorted_compact_json() {
        assert_eq!(super::hash(serde_json::json!({"b": 2, "a": 1})), "43258cff783fe703");
    }
}
