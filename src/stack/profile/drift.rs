//! The keys that profiles own, and how the values in force differ from them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value as Json;

use super::Profile;
use crate::finding::Location;
use crate::json::{self, Value};
use crate::pi::settings::compare::{self, Difference, Direction};
use crate::pi::settings::{Origin, Setting};
use crate::schema::{Generation, Key, Matching};
use crate::secrets::mask_at;
use crate::stack::{ENFORCERS, StackExtensions, Unloaded};

/// One key that a profile owns.
#[derive(Clone, Debug)]
pub struct Pin<'a> {
    pub profile: &'a Profile,
    pub path: Vec<&'a str>,
    pub pointer: String,
    /// None where the profile wants the key left out.
    pub written: Option<Value<'a>>,
    /// None for a key of another extension, which is compared as plain JSON.
    setting: Option<Setting<'a>>,
}

#[derive(Clone, Debug)]
pub struct Drift<'a> {
    pub pin: Pin<'a>,
    pub actual: Json,
    pub origin: Origin,
    /// Whether the file is looser or stricter than the profile.
    pub direction: Direction,
    /// What the profile wants and what is in force, as text. A value under a credential's name is masked.
    pub values: [String; 2],
    /// The value as written, or else the block in which it would be.
    pub anchor: Option<Value<'a>>,
    /// Set if the pin is a whole block, whose extension does not load.
    pub unloaded: Option<Unloaded<'a>>,
}

impl Pin<'_> {
    pub fn expected(&self) -> Json {
        self.setting.map_or_else(|| self.written.map(Value::to_json).into(), Setting::to_json)
    }

    /// Where a team's profile sets the key.
    pub fn location(&self) -> Option<Location> {
        self.profile.source().and(self.written).map(Location::from)
    }

    /// The key as people name it.
    pub fn name(&self) -> String {
        compare::name(&self.pointer)
    }

    pub fn is_looser_than(&self, other: &Pin) -> bool {
        let difference = other.setting.zip(self.setting).and_then(|(old, new)| Difference::new("", old, new));
        difference.is_some_and(|difference| difference.loosens)
    }
}

/// Of several profiles, the later wins on each key.
pub fn pins<'a>(profiles: impl IntoIterator<Item = &'a Profile>, generation: Generation) -> Vec<Pin<'a>> {
    let mut pins = Vec::new();
    for profile in profiles {
        let root = profile.settings(generation);
        let setting = Some(Setting::root(Some(root), None, generation));
        gather(Pin { profile, path: Vec::new(), pointer: String::new(), written: Some(root), setting }, &mut pins);
    }
    // A later value also takes the place of an earlier block, and the reverse.
    let mut taken: BTreeSet<Vec<&str>> = BTreeSet::new();
    pins.reverse();
    pins.retain(|pin| {
        let is_around = taken.range(pin.path.clone()..).next().is_some_and(|later| later.starts_with(&pin.path));
        let is_inside = (1..pin.path.len()).any(|depth| taken.contains(&pin.path[..depth]));
        !is_around && !is_inside && taken.insert(pin.path.clone())
    });
    pins.reverse();
    pins
}

fn gather<'a>(pin: Pin<'a>, pins: &mut Vec<Pin<'a>>) {
    let Some(block) = pin.written.filter(|written| written.is_object()) else { return pins.push(pin) };
    let mut members: Vec<_> = block.members().map(|(name, member)| (name, Some(member))).collect();
    // An empty object sets nothing, but this one is how a profile says that no role has a list of its own.
    if let Some(lists) = pin.setting.filter(|block| members.is_empty() && block.key.name == "allowedProvidersByRole") {
        members.extend(lists.key.children.iter().map(|role| (role.name, None)));
    }
    for (name, written) in members.into_iter().filter(|(name, _)| *name != "$schema") {
        let (path, pointer) =
            ([&pin.path[..], &[name]].concat(), format!("{}/{}", pin.pointer, json::pointer_step(name)));
        let setting = pin.setting.and_then(|block| block.member(name));
        gather(Pin { profile: pin.profile, path, pointer, written, setting }, pins);
    }
}

/// `settings` is a root.
pub fn drift<'a>(profiles: impl IntoIterator<Item = &'a Profile>, settings: Setting<'a>) -> Vec<Drift<'a>> {
    let mut folded = FoldedNames::default();
    let differing = |mut pin: Pin<'a>| {
        let (actual, depth) = folded.follow(settings, &mut pin.path);
        let Some(expected) = pin.setting else { return foreign(pin, actual, depth) };
        let difference = Difference::new(&pin.pointer, expected, actual)?;
        let (direction, values) = (difference.direction(), difference.values());
        Some(Drift {
            pin,
            actual: actual.to_json(),
            origin: actual.origin(),
            direction,
            values,
            anchor: actual.written_or_parent(),
            unloaded: None,
        })
    };
    pins(profiles, settings.generation).into_iter().filter_map(differing).collect()
}

/// The blocks in which the profiles pin a guard, and whose extension does not load. No value there is in force.
pub fn unenforced<'a>(
    profiles: impl IntoIterator<Item = &'a Profile>,
    generation: Generation,
    extensions: &StackExtensions<'a>,
) -> Vec<Drift<'a>> {
    let unloaded =
        Vec::from_iter(ENFORCERS.iter().filter_map(|(block, _)| Some((*block, extensions.unloaded(block)?))));
    if unloaded.is_empty() {
        return Vec::new();
    }
    let mut guards = pins(profiles, generation);
    guards.retain(|pin| pin.setting.is_some_and(|setting| setting.key.stricter.is_some()));
    let drift = |(block, unloaded): (&'a str, Unloaded<'a>)| {
        let path = vec!["piStack", block];
        let profile = guards.iter().find(|pin| pin.path.starts_with(&path))?.profile;
        let written = profile.settings(generation).at(&path.join("."));
        Some(Drift {
            pin: Pin { profile, path, pointer: format!("/piStack/{block}"), written, setting: None },
            actual: Json::Null,
            origin: Origin::Written,
            direction: Direction::Looser,
            values: ["enforced".into(), "not loaded".into()],
            anchor: Some(unloaded.written),
            unloaded: Some(unloaded),
        })
    };
    unloaded.into_iter().filter_map(drift).collect()
}

/// `block` is the last key that the schemas know, and the pin lies `depth` steps below the root.
fn foreign<'a>(pin: Pin<'a>, block: Setting<'a>, depth: usize) -> Option<Drift<'a>> {
    let (mut written, mut anchor) = (block.written(), block.written_or_parent());
    for name in &pin.path[depth..] {
        written = written.and_then(|block| block.get(name));
        anchor = written.or(anchor);
    }
    if written.zip(pin.written).is_some_and(|(ours, theirs)| ours.same_as(theirs)) {
        return None;
    }
    let actual: Json = written.map(Value::to_json).into();
    let shown = |value: Json| mask_at(&pin.pointer, value).to_string();
    let values = [shown(pin.expected()), written.map_or("unset".into(), |_| shown(actual.clone()))];
    let origin = if written.is_some() { Origin::Written } else { Origin::Default };
    Some(Drift { pin, actual, origin, direction: Direction::Different, values, anchor, unloaded: None })
}

/// The entries of each map whose names pi-stack reads in lower case.
#[derive(Default)]
struct FoldedNames<'a>(HashMap<*const Key, BTreeMap<String, (&'a str, Setting<'a>)>>);

impl<'a> FoldedNames<'a> {
    /// Goes as far along `path` as the schemas do, and says how far that is. `path` takes the file's own spelling.
    fn follow(&mut self, mut setting: Setting<'a>, path: &mut [&'a str]) -> (Setting<'a>, usize) {
        for (depth, name) in path.iter_mut().enumerate() {
            let entries = (setting.key.matching == Matching::Fold)
                .then(|| self.0.entry(setting.key).or_insert_with(|| compare::entries_by_name(setting)));
            let entry = entries.and_then(|entries| entries.get(&name.to_lowercase()).copied());
            let Some(inner) = entry.or_else(|| Some((*name, setting.member(name)?))) else { return (setting, depth) };
            (*name, setting) = inner;
        }
        (setting, path.len())
    }
}
