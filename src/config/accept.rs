//! Findings written as `[[ignore]]` entries, for `init --accept`.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;
use toml::Value as Toml;

use super::{Config, PathGlob, ignore};
use crate::finding::Finding;
use crate::{secrets, tree};

/// A longer value is easier to read as a hash.
const MAX_VALUE_LENGTH: usize = 100;

/// An ignore for each finding, bound to its value so that the next mistake in the same place is reported.
pub fn ignores_for(config: &Config, findings: &[Finding], reason: &str) -> String {
    let mut masks = HashMap::new();
    let mut written = HashSet::new();
    let mut entry = |finding: &Finding| {
        let source = &finding.location.source;
        let (mask, has_secret) = masks.entry(source.id).or_insert_with(|| {
            let mut mask = secrets::Mask::default();
            mask.learn(source);
            (mask, !secrets::find(source.bytes()).is_empty())
        });
        let is_public = |text: &&str| mask.text(text) == *text;
        let path = Some(tree::to_slash(config.relative_path(&source.root, &source.path)))
            .filter(|path| is_public(&path.as_str()) && PathGlob::new(path).is_ok());
        // An item is known by its value, wherever it moves in its list.
        let steps =
            finding.location.pointer.split('/').take_while(|step| step.parse::<usize>().is_err() && is_public(step));
        let pointer = Some(steps.collect::<Vec<_>>().join("/")).filter(|pointer| !pointer.is_empty());
        let value = ignore::value_of(finding);
        let is_plain = matches!(value, Json::Bool(_) | Json::Number(_) | Json::String(_))
            && !*has_secret
            && finding.value.len() <= MAX_VALUE_LENGTH
            && !finding.value.contains(['\\', '\u{7f}']);
        let bound = match Toml::try_from(&value) {
            Ok(value) if is_plain => ("value", Some(value)),
            _ => ("value-hash", Some(ignore::hash(value).into())),
        };
        let keys = [
            ("rule", Some(finding.rule.into())),
            ("path", path.map(Toml::from)),
            ("pointer", pointer.map(Toml::from)),
            bound,
            ("reason", Some(reason.into())),
        ];
        let lines = keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?)));
        format!("\n[[ignore]]\n{}", lines.collect::<String>())
    };
    findings.iter().map(&mut entry).filter(|entry| written.insert(entry.clone())).collect()
}
