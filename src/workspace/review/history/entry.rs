//! One change in the log: to a setting, or to the team's policy.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::config::{self, Config, Weakening};
use crate::json;
use crate::pi::settings::compare::Direction;
use crate::rules::changes::SettingChange;
use crate::schema::{Key, ROOT, ReviewedAs};
use crate::stack::profile::Profile;
use crate::{rules, secrets};

pub struct LogEntry {
    /// From the root of the repository, as the commit has it.
    pub path: PathBuf,
    pub pointer: String,
    /// Null stands for no value.
    pub before: Json,
    pub after: Json,
    pub direction: Direction,
    pub headline: String,
    pub detail: Option<String>,
}

impl LogEntry {
    /// None for a key that has no bearing on guards or models.
    pub fn from_setting(path: &Path, change: SettingChange) -> Option<Self> {
        let SettingChange { pointer, before, after, direction, headline, detail, locations, .. } = change;
        // A monitor's file is not JSON, so a change in it has no pointer.
        let monitor_file = match &locations {
            [_, Some(new)] if pointer.is_empty() => Some(new.source.path.as_path()),
            _ => None,
        };
        if direction == Direction::Different && monitor_file.is_none() && !is_guard_or_model(&pointer) {
            return None;
        }
        let path = monitor_file.unwrap_or(path);
        let [before, after] = [before, after].map(|value| secrets::mask_at(&pointer, value));
        Some(Self { path: path.into(), pointer, before, after, direction, headline, detail })
    }

    /// A policy got stricter wherever going back to the earlier one would weaken it.
    pub fn from_configs(before: &Config, after: &Config) -> Vec<Self> {
        let (weaker, mut stricter) = (config::weakenings(before, after), config::weakenings(after, before));
        stricter.retain(|undone| !weaker.iter().any(|weakening| weakening.subject == undone.subject));
        let weaker = weaker.into_iter().map(|weakening| (weakening, Direction::Looser));
        let all = weaker.chain(stricter.into_iter().map(|undone| (undone, Direction::Stricter)));
        all.filter_map(|(weakening, direction)| Self::from_policy([before, after], weakening, direction)).collect()
    }

    fn from_policy(configs: [&Config; 2], weakening: Weakening, direction: Direction) -> Option<Self> {
        let Weakening { location, key, subject, headline } = weakening;
        let location = location?;
        let (path, pointer, values) = if location.pointer.is_empty() {
            let file = configs.iter().rev().find_map(|config| config.source.as_ref())?;
            let pointer = if rules::find(&key).is_some() { format!("/rules/{key}") } else { format!("/{key}") };
            let values = configs.map(|config| value_in_config(config, &pointer));
            (file.path.clone(), pointer, values)
        } else {
            let values = configs.map(|config| value_in_profiles(config, &location.pointer));
            (location.source.path.clone(), location.pointer, values)
        };
        let [before, after] = values.map(|value| secrets::mask_at(&pointer, value.unwrap_or_default()));
        let headline = if direction == Direction::Looser { headline } else { format!("stricter policy for {subject}") };
        Some(Self { path, pointer, before, after, direction, headline, detail: None })
    }

    /// Whether this change on a branch is the cause of `merged`, which appeared when that branch was merged.
    /// The paths are not compared, because the other branch may have moved the file.
    pub fn explains(&self, merged: &Self) -> bool {
        // Both branches may have changed one list, and the merge then has the items of both.
        let is_combined = merged.after.is_array() && self.direction == merged.direction;
        self.pointer == merged.pointer && (self.after == merged.after || is_combined)
    }
}

fn is_guard_or_model(pointer: &str) -> bool {
    let mut key: &Key = &ROOT;
    for step in pointer.split('/').skip(1) {
        let Some(member) = key.member(&json::pointer_name(step)) else { break };
        if member.review == Some(ReviewedAs::Models) {
            return true;
        }
        key = member;
    }
    key.is_stack() && key.stricter.is_some()
}

fn value_in_config(config: &Config, pointer: &str) -> Option<Json> {
    toml::from_slice::<Json>(config.source.as_ref()?.bytes()).ok()?.pointer(pointer).cloned()
}

/// A later profile overrides an earlier one.
fn value_in_profiles(config: &Config, pointer: &str) -> Option<Json> {
    let mut sources = config.profiles.iter().rev().filter_map(Profile::source);
    sources.find_map(|source| serde_json::from_slice::<Json>(source.bytes()).ok()?.pointer(pointer).cloned())
}
