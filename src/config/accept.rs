//! Writes findings as `[[ignore]]` entries, for `init --accept`.

use std::collections::HashSet;
use std::sync::Arc;

use serde_json::Value as Json;
use toml::Value as Toml;

use super::{Config, PathGlob, ignore};
use crate::finding::Finding;
use crate::secrets::{self, Mask};
use crate::text::Source;
use crate::tree;

/// A longer value is easier to read as a hash.
const MAX_VALUE_LENGTH: usize = 100;

/// An ignore for each finding, bound to its value so that the next mistake in the same place is reported.
pub fn ignores_for(config: &Config, findings: &[Finding], reason: &str) -> String {
    let mut seen = HashSet::new();
    let mut text = String::new();
    for in_one_file in findings.chunk_by(|a, b| a.location.source.id == b.location.source.id) {
        let file = FileFacts::new(config, &in_one_file[0].location.source);
        for finding in in_one_file {
            let entry = file.entry(finding, reason);
            if seen.insert(entry.clone()) {
                text += &entry;
            }
        }
    }
    text
}

/// What the entries for one file need to know about it. The config is committed, so no secret may be written to it.
struct FileFacts {
    path: String,
    mask: Mask,
    has_secret: bool,
}

impl FileFacts {
    fn new(config: &Config, source: &Arc<Source>) -> Self {
        let mut mask = Mask::default();
        mask.learn(source);
        let path = tree::to_slash(config.relative_path(&source.root, &source.path));
        Self { path, mask, has_secret: !secrets::find(source.bytes()).is_empty() }
    }

    fn entry(&self, finding: &Finding, reason: &str) -> String {
        let mut keys: Vec<(&str, Toml)> = vec![("rule", finding.rule.into())];
        if self.is_public(&self.path) && PathGlob::new(&self.path).is_ok() {
            keys.push(("path", self.path.as_str().into()));
        }
        let pointer = self.stable_pointer(&finding.location.pointer);
        if !pointer.is_empty() {
            keys.push(("pointer", pointer.into()));
        }
        keys.push(self.value_key(finding));
        keys.push(("reason", reason.into()));
        let lines: String = keys.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        format!("\n[[ignore]]\n{lines}")
    }

    /// The pointer up to its first list index. An item is identified by its value, so it may move within its list.
    fn stable_pointer(&self, pointer: &str) -> String {
        let steps = pointer.split('/').take_while(|step| step.parse::<usize>().is_err() && self.is_public(step));
        steps.collect::<Vec<_>>().join("/")
    }

    /// `value` if the value is short and safe to show, and otherwise `value-hash`.
    fn value_key(&self, finding: &Finding) -> (&'static str, Toml) {
        let value = ignore::value_of(finding);
        let is_readable = matches!(value, Json::Bool(_) | Json::Number(_) | Json::String(_))
            && !self.has_secret
            && finding.value.len() <= MAX_VALUE_LENGTH
            && !finding.value.contains(['\\', '\u{7f}']);
        match Toml::try_from(&value) {
            Ok(value) if is_readable => ("value", value),
            _ => ("value-hash", ignore::hash(value).into()),
        }
    }

    fn is_public(&self, text: &str) -> bool {
        self.mask.text(text) == text
    }
}
