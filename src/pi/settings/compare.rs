//! Compares two sets of resolved settings: which keys differ, and whether a guard got looser or stricter.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::Setting;
use crate::json::{self, Kind};
use crate::schema::{Generation, Key, Matching, Stricter};

/// How the second value compares with the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Looser,
    Stricter,
    /// The key is not a guard, or it became looser and stricter at once.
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
        let (loosens, tightens) = (permits_more(after, before), permits_more(before, after));
        (!is_same).then(|| Self { pointer: pointer.into(), before, after, loosens, tightens })
    }

    pub fn direction(&self) -> Direction {
        match (self.loosens, self.tightens) {
            (true, false) => Direction::Looser,
            (false, true) => Direction::Stricter,
            _ => Direction::Different,
        }
    }

    pub fn name(&self) -> String {
        name(&self.pointer)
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

/// Each guard that allows more in `after` than in `before`. Both must be root settings.
///
/// Turning a policy off is one difference. Its other keys are not compared if it is off on either side.
/// Unless `is_version_known`, a renamed key is compared under the name that is written.
pub fn loosened<'a>(before: Setting<'a>, after: Setting<'a>, is_version_known: bool) -> Vec<Difference<'a>> {
    let mut comparison = Comparison { is_version_known, found: Vec::new() };
    comparison.visit("", before, after);
    comparison.found.retain(|difference| !is_covered_by_allowed_providers(difference, after));
    comparison.found
}

/// A role's provider must be in its own list and in `allowedProviders`, so a looser role list may change nothing.
fn is_covered_by_allowed_providers(Difference { before, after, .. }: &Difference, root: Setting) -> bool {
    if !after.key.path.contains(".allowedProvidersByRole.") {
        return false;
    }
    let (all, own, old) = (set(root.at("piStack.colonyPilot.modelPolicy.allowedProviders")), set(*after), set(*before));
    !all.is_empty() && all.iter().filter(|name| own.is_empty() || own.contains(*name)).all(|name| old.contains(name))
}

/// A key as people name it: `colonyPilot.budgetPolicy.hardCapUsd`.
pub fn name(pointer: &str) -> String {
    let steps = pointer.strip_prefix("/piStack/").or(pointer.strip_prefix('/')).unwrap_or(pointer).split('/');
    steps.map(json::pointer_name).collect::<Vec<_>>().join(".")
}

/// The entries of a map, by their names as the runtime reads them.
pub fn entries_by_name(map: Setting<'_>) -> BTreeMap<String, (&str, Setting<'_>)> {
    let read =
        |name: &str| if map.key.matching == Matching::Fold { json::trim(name).to_lowercase() } else { name.into() };
    map.entries().into_iter().map(|entry| (read(entry.0), entry)).collect()
}

struct Comparison<'a> {
    is_version_known: bool,
    found: Vec<Difference<'a>>,
}

impl<'a> Comparison<'a> {
    fn visit(&mut self, pointer: &str, before: Setting<'a>, after: Setting<'a>) {
        let shape = after.key.shape();
        if shape.entries.is_some() {
            self.visit_map(pointer, before, after);
        } else if !shape.children.is_empty() {
            self.visit_block(pointer, before, after);
        } else if shape.stricter.is_some() {
            self.found.extend(Difference::new(pointer, before, after).filter(|difference| difference.loosens));
        }
    }

    fn visit_block(&mut self, pointer: &str, before: Setting<'a>, after: Setting<'a>) {
        let keys = after.key.shape().children;
        let successor = |old: &'static Key| Some((old, keys.iter().find(|new| Some(new.path) == old.replaced_by)?));
        let renames: Vec<_> = keys.iter().filter(|key| key.replaced_by.is_some()).filter_map(successor).collect();
        let pair = |key: &'static Key| {
            let mut both_ways = renames.iter().flat_map(|&(old, new)| [(old, new), (new, old)]);
            let renamed = both_ways.find(|(one, _)| std::ptr::eq(*one, key)).map(|(_, other)| other);
            Some((key, self.side(before, key, renamed)?, self.side(after, key, renamed)?))
        };
        let may_guard =
            |key: &&Key| (key.stricter.is_some() || key.takes(Kind::Object)) && key.is_known_to(after.generation);
        let pairs: Vec<_> = keys.iter().filter(may_guard).filter_map(pair).collect();
        let switch = |is_it: fn(&Key) -> bool| {
            let switch = pairs.iter().find(|(key, ..)| key.stricter == Some(Stricter::On) && is_it(key));
            switch.filter(|(_, old, new)| !(old.flag() && new.flag())).map(|(key, ..)| key.name)
        };
        let (policy_off, gate_off) = (switch(|key| key.name == "enabled"), switch(|key| key.gate));
        for &(key, old, new) in pairs.iter().filter(|(_, old, new)| old.written().is_some() || new.written().is_some())
        {
            let needed_off =
                key.needs.iter().copied().find(|needed| !(before.at(needed).flag() && after.at(needed).flag()));
            if policy_off.or(gate_off.filter(|_| key.gate)).or(needed_off).is_none_or(|switch| switch == key.name) {
                let name = if new.written().is_some() { new.key.name } else { old.key.name };
                self.visit(&format!("{pointer}/{name}"), old, new);
            }
        }
    }

    /// A new entry can only add a guard. A removed entry is one difference, however many keys it had.
    fn visit_map(&mut self, pointer: &str, before: Setting<'a>, after: Setting<'a>) {
        let kept = entries_by_name(after);
        for (folded, (name, old)) in entries_by_name(before) {
            let step = |name| format!("{pointer}/{}", json::pointer_step(name));
            if let Some(&(name, new)) = kept.get(&folded) {
                self.visit(&step(name), old, new);
                continue;
            }
            let (gone, so_far) = (after.inner(old.key, None, None), self.found.len());
            self.visit(&step(name), old, gone);
            if self.found.drain(so_far..).next().is_some() {
                let pointer = step(name);
                self.found.push(Difference { pointer, before: old, after: gone, loosens: true, tightens: false });
            }
        }
    }

    /// The setting for `key` in a block of either pi-stack version. `renamed` is the key's name in the other version.
    fn side(&self, block: Setting<'a>, key: &Key, renamed: Option<&Key>) -> Option<Setting<'a>> {
        let renamed = renamed.and_then(|renamed| block.member(renamed.name));
        let own = block.member(key.name).filter(|_| key.is_known_to(block.generation));
        let is_meant = |renamed: &Setting| {
            let is_written = renamed.written().is_some() && own.is_some_and(|own| own.written().is_none());
            own.is_none() || (!self.is_version_known && block.generation == Generation::ModelGate && is_written)
        };
        renamed.filter(is_meant).or(own)
    }
}

/// The items of a list as a set. The model gate compares its models and triggers in lower case.
pub fn set(list: Setting) -> BTreeSet<String> {
    let folds = list.key.gate;
    list.texts().into_iter().map(|text| if folds { text.to_lowercase() } else { text.into() }).collect()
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
            format!("{} {} {}", found.name(), found.values().join(" > "), found.direction().name())
        };
        loosened(before, after, generations.is_some()).iter().map(line).collect()
    }

    fn policy(name: &str, before: Json, after: Json) -> Vec<String> {
        let found = changes(json!({"colonyPilot": {name: before}}), json!({"colonyPilot": {name: after}}), None);
        found.iter().map(|line| line.replace(&format!("colonyPilot.{name}."), "")).collect()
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
    fn a_quota_or_a_budget_that_is_dropped_is_looser() {
        let budgets = |map| json!({"quotaVisibility": {"providerBudgets": map}});
        let one = || budgets(json!({"a/b": {"weeklyQuotaTokens": 5, "hardPct": 90}}));
        let changed = |after| changes(one(), budgets(after), None);
        assert_eq!(
            changed(json!({"A/B": {"hardPct": 90}})),
            ["quotaVisibility.providerBudgets.A/B.weeklyQuotaTokens 5 > unset looser"]
        );
        assert_eq!(
            changed(json!({})),
            [r#"quotaVisibility.providerBudgets.a/b {"weeklyQuotaTokens":5,"hardPct":90} > unset looser"#]
        );
        assert!(changes(json!({}), one(), None).is_empty());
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
