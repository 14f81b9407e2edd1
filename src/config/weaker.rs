//! The ways in which one config is less strict than another, for the review of a change.

use std::collections::{HashMap, HashSet};

use super::{Config, PathGlob, PathGlobs};
use crate::finding::Location;
use crate::pi::settings::compare::in_words;
use crate::rules;
use crate::schema::{Generation, Version};
use crate::stack::profile;
use crate::text::Span;
use crate::words::{all_of, code, quoted};

#[derive(Clone, Debug)]
pub struct Weakening {
    /// In the later config or its team profile; in the earlier one only if the later is no file.
    pub location: Option<Location>,
    /// The top-level key, or the id of the rule.
    pub key: String,
    /// What was weakened, such as `rules.monitor-drift`.
    pub subject: String,
    /// A plain sentence that says what changed.
    pub headline: String,
}

pub fn weakenings(before: &Config, after: &Config) -> Vec<Weakening> {
    let mut comparison = ConfigComparison { before, after, found: Vec::new() };
    comparison.versions();
    // A first config takes nothing away from a policy, because there was none.
    if before.source.is_none() {
        return comparison.found;
    }
    comparison.profiles();
    comparison.allowed_lists();
    comparison.max_thinking();
    comparison.globs();
    comparison.levels();
    comparison.schemas();
    comparison.ignores();
    comparison.found
}

struct ConfigComparison<'a> {
    before: &'a Config,
    after: &'a Config,
    found: Vec<Weakening>,
}

impl ConfigComparison<'_> {
    /// `key` is where it is written in the config.
    fn add(&mut self, key: &str, subject: &str, headline: String) -> &mut Weakening {
        let top = self.after.source.as_ref().map(|source| Location::in_text(source, Span::default()));
        let location = self.after.location_of(key).or(top).or_else(|| self.before.location_of(key));
        self.found.push_mut(Weakening { location, key: key.into(), subject: subject.into(), headline })
    }

    /// With an older version, keys and models that were retired since then are no longer reported.
    fn versions(&mut self) {
        let old = self.before.pi_version;
        if let Some(new) = self.after.pi_version.filter(|new| *new < old.unwrap_or_else(Version::newest_pi)) {
            let headline = match old {
                Some(old) => format!("`pi-version` was lowered from {old} to {new}"),
                None => format!("`pi-version` was set to the older release {new}"),
            };
            self.add("pi-version", "pi-version", headline);
        }
        let change = match (self.before.pi_stack_version, self.after.pi_stack_version) {
            (Some(Generation::ModelGate), Some(Generation::SparkGate)) => "was lowered from 0.8 to 0.7",
            (Some(Generation::ModelGate), None) => "was removed; it was 0.8",
            (None, Some(Generation::SparkGate)) => "was set to the older release 0.7",
            _ => return,
        };
        self.add("pi-stack-version", "pi-stack-version", format!("`pi-stack-version` {change}"));
    }

    fn profiles(&mut self) {
        let generation = self.before.pi_stack_version.unwrap_or_default();
        let pinned = profile::pins(&self.after.profiles, generation);
        let pinned: HashMap<_, _> = pinned.iter().map(|pin| (&pin.pointer, pin)).collect();
        let mut dropped = HashSet::new();
        for old in profile::pins(&self.before.profiles, generation) {
            let new = pinned.get(&old.pointer);
            if new.is_some_and(|new| !new.is_looser_than(&old)) {
                continue;
            }
            let name = old.profile.name();
            if self.after.profiles.iter().any(|profile| profile.name() == name) {
                let (key, was) = (code(old.path.last().unwrap_or(&"")), in_words(&old.expected()));
                let headline = match new {
                    Some(new) => format!("{key} in {name} changed from {was} to {}", in_words(&new.expected())),
                    None => format!("{name} no longer pins {key} to {was}"),
                };
                let weakening = self.add("profiles", &format!("{} in {name}", old.name()), headline);
                weakening.location = new.and_then(|new| new.location()).or(weakening.location.take());
            } else if dropped.insert(name) {
                self.add(
                    "profiles",
                    &format!("profile {name}"),
                    format!("the profile {} is no longer pinned", code(name)),
                );
            }
        }
    }

    fn allowed_lists(&mut self) {
        let (before, after) = (self.before, self.after);
        let (old, new) = (&before.allowed_providers, &after.allowed_providers);
        self.allowed_list("allowed-providers", old, new, |provider| old.contains(provider));
        let (old, new) = (&before.allowed_models, &after.allowed_models);
        self.allowed_list("allowed-models", &old.all, &new.all, |glob| old.covers(glob));
    }

    /// An empty list allows everything.
    fn allowed_list(&mut self, key: &str, old: &[String], new: &[String], was_allowed: impl Fn(&String) -> bool) {
        let added: Vec<_> = new.iter().filter(|item| !was_allowed(item)).map(|item| quoted(item)).collect();
        if old.is_empty() || (added.is_empty() && !new.is_empty()) {
            return;
        }
        let change = if new.is_empty() {
            "no longer limits anything".into()
        } else {
            format!("now also allows {}", all_of(added))
        };
        self.add(key, key, format!("`{key}` {change}"));
    }

    fn max_thinking(&mut self) {
        let change = match (self.before.max_thinking, self.after.max_thinking) {
            (Some(old), Some(new)) if new > old => format!("was raised from {old} to {new}"),
            (Some(old), None) => format!("was removed; it was {old}"),
            _ => return,
        };
        self.add("max-thinking", "max-thinking", format!("`max-thinking` {change}"));
    }

    fn globs(&mut self) {
        let (before, after) = (self.before, self.after);
        for glob in wider_than(&after.exclude, &before.exclude) {
            let glob = quoted(glob.as_str());
            self.add("exclude", &format!("exclude {glob}"), format!("`exclude` now leaves out {glob}"));
        }
        let lists =
            [("include", &before.include, &after.include), ("agent-dirs", &before.agent_dirs, &after.agent_dirs)];
        for (key, old, new) in lists {
            for glob in wider_than(old, new).map(|glob| quoted(glob.as_str())) {
                self.add(key, &format!("{key} {glob}"), format!("`{key}` no longer covers {glob}"));
            }
        }
        for glob in after.models.all.iter().filter(|glob| !before.models.covers(glob)) {
            let glob = quoted(glob);
            self.add("models", &format!("models {glob}"), format!("models that match {glob} are no longer checked"));
        }
    }

    fn levels(&mut self) {
        for rule in rules::ALL {
            let [old, new] = [self.before, self.after].map(|config| config.level(rule));
            if new < old {
                let headline = match old.zip(new) {
                    Some((old, new)) => format!("`{}` was lowered from {} to {}", rule.id, old.name(), new.name()),
                    None => format!("the rule `{}` was turned off", rule.id),
                };
                self.add(rule.id, &format!("rules.{}", rule.id), headline);
            }
        }
    }

    /// It is not possible to tell whether one schema accepts more than another, so every change is reported.
    fn schemas(&mut self) {
        let kept: HashMap<_, _> = self.after.schemas.iter().map(|schema| (&schema.pointer, &schema.json)).collect();
        for old in &self.before.schemas {
            let change = match kept.get(&old.pointer) {
                Some(new) if **new == old.json => continue,
                Some(_) => "changed",
                None => "removed",
            };
            let pointer = quoted(&old.pointer);
            self.add("schemas", &format!("schemas.{pointer}"), format!("the schema for {pointer} was {change}"));
        }
    }

    fn ignores(&mut self) {
        let before = self.before;
        for ignore in self.after.ignores.all.iter().filter(|ignore| !before.ignores.any_as_wide_as(ignore)) {
            let ignored = ignore.until.map_or("ignored".into(), |until| format!("ignored until {until}"));
            let scope = ignore.scope();
            self.add("ignore", &scope, format!("{scope} is now {ignored}")).location = Some(ignore.location.clone());
        }
    }
}

/// The globs that may cover something which none of `others` does.
fn wider_than<'a>(globs: &'a PathGlobs, others: &'a PathGlobs) -> impl Iterator<Item = &'a PathGlob> {
    globs.all.iter().filter(|glob| !others.any_as_wide_as(glob))
}
