//! `[[ignore]]`: which findings an entry covers, and which entries have outlived their use.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::Value as Json;

use super::{Date, PathGlob};
use crate::finding::{Finding, Location};
use crate::rules::Rule;
use crate::tree;

pub const HASH_DIGITS: usize = 16;

#[derive(Debug)]
pub struct Ignore {
    pub location: Location,
    pub rule: &'static Rule,
    pub reason: String,
    pub path: Option<PathGlob>,
    /// Empty covers the whole file.
    pub pointer: String,
    /// Of `value`, or as `value-hash` gives it.
    pub hash: Option<String>,
    /// The last day on which it holds.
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

    /// What it covers, in words. Being the same wherever the entry stands, this also identifies it.
    pub fn scope(&self) -> String {
        let parts = [
            self.path.as_ref().map(|path| format!(" in {}", path.as_str())),
            Some(&self.pointer).filter(|pointer| !pointer.is_empty()).map(|pointer| format!(" at {pointer}")),
        ];
        format!("`{}`{}", self.rule.id, parts.into_iter().flatten().collect::<String>())
    }
}

#[derive(Debug, Default)]
pub struct Ignores {
    pub all: Vec<Ignore>,
    /// By plain path and hash, then by pointer, each empty where an entry has none: `init --accept` may write thousands.
    index: HashMap<(String, String), HashMap<String, Vec<usize>>>,
}

impl Ignores {
    pub fn push(&mut self, ignore: Ignore) {
        let path = ignore.path.as_ref().and_then(PathGlob::literal).unwrap_or_default();
        let by_pointer = self.index.entry((path.into(), ignore.hash.clone().unwrap_or_default())).or_default();
        by_pointer.entry(ignore.pointer.clone()).or_default().push(self.all.len());
        self.all.push(ignore);
    }

    /// The entries that reach this pointer and hash, and may cover this path.
    fn near(&self, path: &Path, pointer: &str, hash: &str) -> impl Iterator<Item = &Ignore> {
        let keys = path.ancestors().flat_map(move |part| [hash, ""].map(|hash| (tree::to_slash(part), hash.into())));
        let around = std::iter::successors(Some(pointer), |pointer| Some(pointer.rsplit_once('/')?.0));
        let tables = keys.filter_map(|key| self.index.get(&key));
        let places = tables.flat_map(move |table| around.clone().filter_map(|pointer| table.get(pointer)));
        places.flatten().map(|&index| &self.all[index])
    }

    /// Whether an entry hides the finding. Each that does is marked as used.
    pub fn cover(&self, finding: &Finding, path: &Path, today: Option<Date>) -> bool {
        if self.all.is_empty() {
            return false;
        }
        let covers = |ignore: &&Ignore| {
            ignore.rule.id == finding.rule
                && !ignore.has_expired(today)
                && ignore.path.as_ref().is_none_or(|glob| glob.covers(path))
        };
        let hash = hash(value_of(finding));
        self.near(path, &finding.location.pointer, &hash)
            .filter(covers)
            .inspect(|ignore| ignore.is_used.store(true, Ordering::Relaxed))
            .count()
            > 0
    }

    /// Whether one entry here hides all that `other` does, for as long.
    pub fn have_as_wide_as(&self, other: &Ignore) -> bool {
        let path = Path::new(other.path.as_ref().map_or("", PathGlob::as_str));
        self.near(path, &other.pointer, other.hash.as_deref().unwrap_or_default()).any(|ours| {
            ours.rule.id == other.rule.id
                && ours.until.is_none_or(|ours| other.until.is_some_and(|theirs| theirs <= ours))
                && ours
                    .path
                    .as_ref()
                    .is_none_or(|ours| other.path.as_ref().is_some_and(|path| ours.is_as_wide_as(path)))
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
    let mut hasher = gix::hash::hasher(gix::hash::Kind::Sha256);
    hasher.update(value.to_string().as_bytes());
    hasher.try_finalize().expect("only SHA-1 reports collisions").to_hex_with_len(HASH_DIGITS).to_string()
}
