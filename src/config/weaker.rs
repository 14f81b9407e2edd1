//! The ways in which one config is less strict than another, for the review of a change.

use std::collections::{HashMap, HashSet};

use super::{Config, PathGlob, PathGlobs};
use crate::finding::{Location, Severity};
use crate::rules;
use crate::schema::{Generation, Version};
use crate::stack::profile;
use crate::text::Span;
use crate::words::quoted;

#[derive(Clone, Debug)]
pub struct Weakening {
    /// In the later config or its team profile; in the earlier one only if the later is no file.
    pub location: Option<Location>,
    /// What was weakened, such as `rules.monitor-drift`.
    pub subject: String,
    pub before: String,
    pub after: String,
}

pub fn weakenings(before: &Config, after: &Config) -> Vec<Weakening> {
    let mut comparison = ConfigComparison { before, after, found: Vec::new() };
    comparison.versions();
    // A first config takes nothing away from a policy, because there was none.
    if before.source.is_none() {
        return comparison.found;
    }
    comparison.profiles();
    comparison.providers();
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
    fn add(&mut self, key: &str, subject: &str, before: impl ToString, after: impl ToString) -> &mut Weakening {
        let top = self.after.source.as_ref().map(|source| Location::in_text(source, Span::default()));
        let location = self.after.location_of(key).or(top).or_else(|| self.before.location_of(key));
        let (before, after) = (before.to_string(), after.to_string());
        self.found.push_mut(Weakening { location, subject: subject.into(), before, after })
    }

    /// With an older version, keys and models that were retired since then are no longer reported.
    fn versions(&mut self) {
        let [old, new] = [self.before, self.after].map(|config| config.pi_version);
        if let Some((old, new)) = old.zip(new).filter(|(old, new): &(Version, Version)| new < old) {
            self.add("pi-version", "pi-version", old, new);
        }
        let new = self.after.pi_stack_version;
        if self.before.pi_stack_version == Some(Generation::ModelGate) && new != self.before.pi_stack_version {
            let new = new.map_or("unset".into(), |new| new.to_string());
            self.add("pi-stack-version", "pi-stack-version", Generation::ModelGate, new);
        }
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
                let value = new.map_or("not pinned".into(), |new| new.expected().to_string());
                let weakening = self.add("profiles", &format!("{} in {name}", old.name()), old.expected(), value);
                weakening.location = new.and_then(|new| new.location()).or(weakening.location.take());
            } else if dropped.insert(name) {
                self.add("profiles", &format!("profile {name}"), "pinned", "dropped");
            }
        }
    }

    fn providers(&mut self) {
        let (old, new) = (&self.before.allowed_providers, &self.after.allowed_providers);
        let known: HashSet<_> = old.iter().collect();
        if !old.is_empty() && (new.is_empty() || new.iter().any(|provider| !known.contains(provider))) {
            let shown =
                |list: &[String]| if list.is_empty() { "any".into() } else { serde_json::json!(list).to_string() };
            self.add("allowed-providers", "allowed-providers", shown(old), shown(new));
        }
    }

    fn globs(&mut self) {
        let (before, after) = (self.before, self.after);
        for glob in wider_than(&after.exclude, &before.exclude) {
            self.add("exclude", &format!("exclude {}", quoted(glob.as_str())), "linted", "left out");
        }
        for glob in wider_than(&before.include, &after.include) {
            self.add("include", &format!("include {}", quoted(glob.as_str())), "linted", "left out");
        }
        for glob in wider_than(&before.agent_dirs, &after.agent_dirs) {
            self.add("agent-dirs", &format!("agent-dirs {}", quoted(glob.as_str())), "linted", "left out");
        }
        let known: HashSet<_> = before.models.iter().collect();
        for glob in after.models.iter().filter(|glob| !known.contains(glob)) {
            self.add("models", &format!("models {}", quoted(glob)), "checked", "taken on trust");
        }
    }

    fn levels(&mut self) {
        for rule in rules::ALL {
            let [old, new] = [self.before, self.after].map(|config| config.level(rule));
            if new < old {
                let [old, new] = [old, new].map(|level| level.map_or("off", Severity::name));
                self.add(rule.id, &format!("rules.{}", rule.id), old, new);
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
                None => "dropped",
            };
            self.add("schemas", &format!("schemas.{}", quoted(&old.pointer)), &old.name, change);
        }
    }

    fn ignores(&mut self) {
        let before = self.before;
        for ignore in self.after.ignores.all.iter().filter(|ignore| !before.ignores.any_as_wide_as(ignore)) {
            let ignored = ignore.until.map_or("ignored".into(), |until| format!("ignored until {until}"));
            self.add("ignore", &ignore.scope(), "reported", ignored).location = Some(ignore.location.clone());
        }
    }
}

/// The globs that may cover something which none of `others` does.
fn wider_than<'a>(globs: &'a PathGlobs, others: &'a PathGlobs) -> impl Iterator<Item = &'a PathGlob> {
    globs.all.iter().filter(|glob| !others.any_as_wide_as(glob))
}
