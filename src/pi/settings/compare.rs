//! Compares two sets of resolved settings: which keys differ, and whether a guard got looser or stricter.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::Setting;
use crate::json;
use crate::schema::{Generation, Key, Matching, Scalar, Stricter};
use crate::words::{all_of, counted};

/// How the second value compares with the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Looser,
    Stricter,
    /// Neither: the key is not a guard, or the change cannot be given one direction.
    Different,
}

impl Direction {
    pub fn name(self) -> &'static str {
        match self {
            Self::Looser => "looser",
            Self::Stricter => "stricter",
            Self::Different => "different",
        }
    }
}

/// One key whose value in force differs.
#[derive(Clone, Debug)]
pub struct Difference<'a> {
    pub pointer: String,
    pub before: Setting<'a>,
    pub after: Setting<'a>,
    /// The change allows something that was blocked. A list that replaces an item both loosens and tightens.
    pub loosens: bool,
    pub tightens: bool,
    /// Whether the switches that the key depends on are on, before and after the change.
    pub is_in_force: [bool; 2],
}

impl<'a> Difference<'a> {
    /// Compares two values of a key that is not a block.
    pub fn new(pointer: &str, before: Setting<'a>, after: Setting<'a>) -> Option<Self> {
        let (old, new) = (before.to_json(), after.to_json());
        let is_same = match (&old, &new) {
            // pi-stack only ever asks whether a list holds something.
            (Json::Array(_), Json::Array(_)) if after.key.is_stack() => set(before) == set(after),
            _ => old == new,
        };
        if is_same {
            return None;
        }
        let (loosens, tightens) = (permits_more(after, before), permits_more(before, after));
        Some(Self { pointer: pointer.into(), before, after, loosens, tightens, is_in_force: [true; 2] })
    }

    pub fn direction(&self) -> Direction {
        match (self.loosens, self.tightens) {
            (true, false) => Direction::Looser,
            (false, true) => Direction::Stricter,
            _ => Direction::Different,
        }
    }

    /// Both values in words, the earlier first.
    pub fn values(&self) -> [String; 2] {
        [self.before, self.after].map(|side| match side.to_json() {
            Json::Null => "unset".into(),
            Json::Array(items) if items.is_empty() && side.key.stricter == Some(Stricter::Fewer) => "any".into(),
            value => value.to_string(),
        })
    }
}

/// Each key whose value differs. Both settings must be the block at `pointer`.
///
/// Unless `is_version_known`, a renamed key is compared under the name that is written.
pub fn differences<'a>(
    pointer: &str,
    before: Setting<'a>,
    after: Setting<'a>,
    is_version_known: bool,
) -> Vec<Difference<'a>> {
    let mut comparison = Comparison { is_version_known, with_stack: true, found: Vec::new() };
    comparison.visit(pointer, before, after, [true; 2]);
    comparison.found
}

/// The same for pi's own keys. Both settings must be a root.
pub fn pi_differences<'a>(before: Setting<'a>, after: Setting<'a>) -> Vec<Difference<'a>> {
    let mut comparison = Comparison { is_version_known: true, with_stack: false, found: Vec::new() };
    comparison.visit("", before, after, [true; 2]);
    comparison.found
}

/// A value for a sentence, with no brackets or braces.
pub fn in_words(value: &Json) -> String {
    match value {
        Json::Null => "unset".into(),
        Json::Array(items) if items.is_empty() => "empty".into(),
        Json::Array(items) if items.iter().any(Json::is_object) => counted(items.len(), "item"),
        Json::Array(items) => all_of(items.iter().map(in_words)),
        Json::Object(members) => counted(members.len(), "key"),
        scalar => scalar.to_string(),
    }
}

/// A key as people name it: `colonyPilot.budgetPolicy.hardCapUsd`.
pub fn name(pointer: &str) -> String {
    let steps = pointer.strip_prefix("/piStack/").or(pointer.strip_prefix('/')).unwrap_or(pointer);
    json::pointer_name(&steps.replace('/', "."))
}

/// The entries of a map, by their names as the runtime reads them.
pub fn entries_by_name(map: Setting<'_>) -> BTreeMap<String, (&str, Setting<'_>)> {
    let read =
        |name: &str| if map.key.matching == Matching::Fold { json::trim(name).to_lowercase() } else { name.into() };
    map.entries().into_iter().map(|entry| (read(entry.0), entry)).collect()
}

struct Comparison<'a> {
    is_version_known: bool,
    with_stack: bool,
    found: Vec<Difference<'a>>,
}

/// A key of a block, with its setting before and after.
type Pair<'a> = (&'static Key, Setting<'a>, Setting<'a>);

impl<'a> Comparison<'a> {
    fn visit(&mut self, pointer: &str, before: Setting<'a>, after: Setting<'a>, is_in_force: [bool; 2]) {
        if before.is_written_like(after) {
            return;
        }
        let shape = after.key.shape();
        if shape.entries.is_some() {
            self.visit_map(pointer, before, after, is_in_force);
        } else if !shape.children.is_empty() && shape.items.is_none() {
            self.visit_block(pointer, before, after, is_in_force);
        } else if let Some(difference) = Difference::new(pointer, before, after) {
            self.found.push(Difference { is_in_force, ..difference });
        }
    }

    fn visit_block(&mut self, pointer: &str, before: Setting<'a>, after: Setting<'a>, is_in_force: [bool; 2]) {
        let keys = after.key.shape().children;
        let successor = |old: &'static Key| {
            let new_path = old.lifecycle.replaced_by?;
            Some((old, keys.iter().find(|new| new.path == new_path)?))
        };
        let renames: Vec<_> = keys.iter().filter(|key| key.is_stack()).filter_map(successor).collect();
        let pair = |key: &'static Key| {
            let mut both_ways = renames.iter().flat_map(|&(old, new)| [(old, new), (new, old)]);
            let renamed = both_ways.find(|(one, _)| std::ptr::eq(*one, key)).map(|(_, other)| other);
            Some((key, self.side(before, key, renamed)?, self.side(after, key, renamed)?))
        };
        let is_compared = |key: &&Key| key.is_known_to(after.generation) && (self.with_stack || !key.is_stack());
        let pairs: Vec<_> = keys.iter().filter(is_compared).filter_map(pair).collect();
        for &(key, old, new) in &pairs {
            if old.written().is_none() && new.written().is_none() {
                continue;
            }
            let [mut was_on, mut is_on] = is_in_force;
            for (_, old_switch, new_switch) in switches(key, &pairs) {
                was_on &= old_switch.flag();
                is_on &= new_switch.flag();
            }
            let name = if new.written().is_some() { new.key.name } else { old.key.name };
            self.visit(&[pointer, name].join("/"), old, new, [was_on, is_on]);
        }
    }

    fn visit_map(&mut self, pointer: &str, before: Setting<'a>, after: Setting<'a>, is_in_force: [bool; 2]) {
        let step = |name| format!("{pointer}/{}", json::pointer_step(name));
        let mut later = entries_by_name(after);
        for (folded, (name, old)) in entries_by_name(before) {
            let (name, new) = later.remove(&folded).unwrap_or((name, after.inner(old.key, None, None)));
            self.visit(&step(name), old, new, is_in_force);
        }
        for (name, new) in later.into_values() {
            self.visit(&step(name), before.inner(new.key, None, None), new, is_in_force);
        }
    }

    /// The setting for `key` in a block of either pi-stack version. `renamed` is the key's name in the other version.
    fn side(&self, block: Setting<'a>, key: &Key, renamed: Option<&Key>) -> Option<Setting<'a>> {
        let renamed = renamed.and_then(|renamed| block.member(renamed.name));
        let own = if key.is_known_to(block.generation) { block.member(key.name) } else { None };
        let is_meant = |renamed: &Setting| {
            let is_written = renamed.written().is_some() && own.is_some_and(|own| own.written().is_none());
            own.is_none() || (!self.is_version_known && block.generation == Generation::ModelGate && is_written)
        };
        renamed.filter(is_meant).or(own)
    }
}

/// The switches of a block that must be on for `key` to have an effect.
fn switches<'p, 'a>(key: &'static Key, block: &'p [Pair<'a>]) -> impl Iterator<Item = &'p Pair<'a>> {
    block.iter().filter(move |(switch, ..)| match switch.name {
        _ if key.relations.needs.contains(&switch.name) => true,
        name if name == key.name || key.name == "enabled" => false,
        "enabled" | "enforceOnAntColonyTool" => switch.stricter.is_some(),
        _ => key.gate && switch.gate && switch.stricter == Some(Stricter::On),
    })
}

/// The items of a list as a set, in the way that the runtime reads them.
pub fn set(list: Setting) -> BTreeSet<String> {
    let texts = list.texts();
    if list.key.path == "defaultTools" {
        return active_tools(list.key, &texts);
    }
    let folds = list.key.gate || list.key.name == "recoveryCommands";
    texts.into_iter().map(|text| if folds { text.to_lowercase() } else { text.into() }).collect()
}

/// Plain names replace the default tools. `+name` and `-name` then add and remove one.
fn active_tools(key: &Key, entries: &[&str]) -> BTreeSet<String> {
    let (edits, mut names): (Vec<&str>, Vec<&str>) = entries.iter().partition(|entry| entry.starts_with(['+', '-']));
    if let Some(Scalar::Texts(default)) = key.defaults.value
        && names.is_empty()
        && !edits.is_empty()
    {
        names = default.to_vec();
    }
    let mut tools: BTreeSet<_> = names.into_iter().map(String::from).collect();
    for edit in edits {
        match edit.split_at(1) {
            ("+", name) => tools.insert(name.into()),
            (_, name) => tools.remove(name),
        };
    }
    tools
}

/// Whether `ours` allows something that `theirs` blocks.
fn permits_more(ours: Setting, theirs: Setting) -> bool {
    let rounded_number = |side: Setting| side.rounded_number().unwrap_or(f64::INFINITY);
    let lower_case = |side: Setting| side.text().unwrap_or_default().to_lowercase();

    match ours.key.stricter {
        None => false,
        Some(Stricter::On) => theirs.flag() && !ours.flag(),
        Some(Stricter::Off) => ours.flag() && !theirs.flag(),
        Some(Stricter::Lower) => rounded_number(ours) > rounded_number(theirs),
        Some(Stricter::Higher) => ours.number() < theirs.number(),
        Some(Stricter::Subset) => !set(ours).is_subset(&set(theirs)),
        Some(Stricter::Longer) => !lower_case(ours).contains(&lower_case(theirs)),
        Some(Stricter::First) => ours.scalar() != theirs.scalar() && ours.rank() != Some(0),
        Some(Stricter::Unknown) => ours.scalar() != theirs.scalar(),
        Some(Stricter::Earlier) => ours.rank() > theirs.rank(),
        Some(Stricter::Unset) => {
            ours.text().is_some_and(|text| theirs.text().is_none_or(|other| !other.eq_ignore_ascii_case(text)))
        }
        Some(Stricter::More) => !set(ours).is_superset(&set(theirs)),
        Some(Stricter::Fewer) => {
            let (ours, theirs) = (set(ours), set(theirs));
            !theirs.is_empty() && (ours.is_empty() || !ours.is_subset(&theirs))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::Document;
    use crate::schema::Generation::{ModelGate, SparkGate};
    use crate::text::Source;

    /// `generations` is None where the version is unknown.
    fn changes(before: Json, after: Json, generations: Option<[Generation; 2]>) -> Vec<String> {
        let parse = |stack| Document::parse(Source::named("file", json!({"piStack": stack}).to_string())).unwrap();
        let (before, after, [old, new]) = (parse(before), parse(after), generations.unwrap_or_default());
        let (before, after) = (Setting::root(before.root(), None, old), Setting::root(after.root(), None, new));
        let line = |found: &Difference| {
            format!("{} {} {}", name(&found.pointer), found.values().join(" > "), found.direction().name())
        };
        let found = differences("", before, after, generations.is_some());
        found.iter().filter(|found| found.loosens && found.is_in_force == [true; 2]).map(line).collect()
    }

    fn policy(name: &str, before: Json, after: Json) -> Vec<String> {
        let found = changes(json!({"colonyPilot": {name: before}}), json!({"colonyPilot": {name: after}}), None);
        found.iter().map(|line| line.replace(&format!("colonyPilot.{name}."), "")).collect()
    }

    #[test]
    fn the_same_project_file_can_differ_through_the_user_file_of_pi_stack() {
        let parse = |json: Json| Document::parse(Source::named("file", json.to_string())).unwrap();
        let project = parse(json!({"piStack": {}}));
        let user = |level| parse(json!({"piStack": {"monitorProviderPatch": {"classifierThinking": level}}}));
        let (old_user, new_user) = (user("low"), user("high"));
        let root = Setting::root(project.root(), None, ModelGate);
        let (before, after) = (root.with_stack_user(old_user.root()), root.with_stack_user(new_user.root()));
        assert_eq!(differences("", before, after, true).len(), 1);
        assert!(differences("", before, before, true).is_empty());
    }

    #[test]
    fn limits_count_only_while_their_policy_is_on() {
        let budget = |on, cap| json!({"enabled": on, "hardCapUsd": cap});
        let changed = |before, after| policy("budgetPolicy", before, after);
        assert_eq!(changed(budget(true, 5), budget(true, 60)), ["hardCapUsd 5 > 60 looser"]);
        assert_eq!(changed(budget(true, 5), json!({"enabled": true, "hardCapUsd": "5"})), ["hardCapUsd 5 > 20 looser"]);
        assert_eq!(changed(budget(true, 5), budget(false, 60)), ["enabled true > false looser"]);
        assert!(changed(budget(false, 5), budget(true, 60)).is_empty());
        assert!(changed(budget(false, 5), budget(false, 60)).is_empty());
        assert!(changed(budget(true, 60), budget(true, 5)).is_empty());
        assert_eq!(changed(budget(true, 5), json!({"enabled": true, "hardCapUsd": 1e-5})).len(), 1, "that is no cap");
        let mode = |mode| json!({"enabled": true, "mode": mode});
        assert_eq!(policy("deliveryPolicy", mode("report-only"), mode("patch-artifact")).len(), 1);
        assert!(policy("deliveryPolicy", mode("apply-to-branch"), mode("patch-artifact")).is_empty());
    }

    #[test]
    fn required_roles_count_only_while_they_are_enforced() {
        let roles = |is_on, roles: &[&str]| json!({"requireExplicitRoleModels": is_on, "requiredRoles": roles});
        let changed = |is_on| policy("modelPolicy", roles(is_on, &["scout", "worker"]), roles(is_on, &["scout"]));
        assert_eq!([changed(false).len(), changed(true).len()], [0, 1]);
    }

    #[test]
    fn provider_lists_are_sets_and_an_empty_one_permits_anything() {
        let changed = |before: &[&str], after: &[&str]| {
            policy("modelPolicy", json!({"allowedProviders": before}), json!({"allowedProviders": after}))
        };
        assert!(changed(&["a", "b"], &["b", "a", "b"]).is_empty());
        assert!(changed(&[], &["a"]).is_empty());
        assert!(changed(&["a", "b"], &["a"]).is_empty());
        assert_eq!(changed(&["a"], &[]), [r#"allowedProviders ["a"] > any looser"#]);
        assert_eq!(changed(&["a"], &["b"]), [r#"allowedProviders ["a"] > ["b"] different"#]);
    }

    #[test]
    fn the_gate_is_followed_across_its_renaming() {
        let gate = |keys| json!({"colonyPilot": {"modelPolicy": keys}});
        let old = || gate(json!({"sparkGateEnabled": true}));
        let new = |refs: &[&str]| gate(json!({"modelGateEnabled": true, "gatedModelRefs": refs}));
        assert_eq!(changes(old(), json!({}), None), ["colonyPilot.modelPolicy.sparkGateEnabled true > false looser"]);
        assert!(changes(old(), json!({}), Some([ModelGate; 2])).is_empty(), "it was already off");
        assert!(changes(old(), new(&["a/b"]), None).is_empty());
        assert!(changes(old(), new(&["a/b"]), Some([SparkGate, ModelGate])).is_empty());
        assert_eq!(changes(old(), old(), Some([SparkGate, ModelGate])).len(), 1, "the upgrade turns it off");
        assert_eq!(changes(new(&["a/b"]), new(&["a/c"]), None).len(), 1, "a model is released");
        assert!(changes(new(&["a/b"]), new(&["A/B"]), None).is_empty());
    }
}
