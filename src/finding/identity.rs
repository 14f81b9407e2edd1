//! When two findings are the same finding.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::Finding;

/// A finding is known by its rule, its pointer and its value, and never by its line or its wording.
#[derive(PartialEq, Eq, Hash)]
struct FindingId {
    rule: &'static str,
    /// Positions in lists are left out, so that an item is known by its value wherever it moves.
    pointer: String,
    value: String,
}

impl FindingId {
    fn new(finding: &Finding) -> Self {
        let steps = finding.location.pointer.split('/');
        let steps: Vec<_> = steps.map(|step| if step.parse::<usize>().is_ok() { "-" } else { step }).collect();
        Self { rule: finding.rule, pointer: steps.join("/"), value: finding.value.clone() }
    }
}

/// Counts how often each finding was seen in each group, so that a second copy of an old mistake is new.
pub struct SeenFindings<Group>(FxHashMap<(Group, FindingId), usize>);

impl<Group: Eq + Hash> SeenFindings<Group> {
    pub fn new() -> Self {
        Self(FxHashMap::default())
    }

    /// Keeps the findings that no earlier call had, and remembers them. `group` tells at least their files apart.
    pub fn retain_new(&mut self, findings: &mut Vec<Finding>, group: impl Fn(&Finding) -> Group) {
        let mut keys = Vec::with_capacity(findings.len());
        findings.retain(|finding| {
            let key = keys.push_mut((group(finding), FindingId::new(finding)));
            match self.0.get_mut(key) {
                Some(unmatched @ 1..) => {
                    *unmatched -= 1;
                    false
                }
                _ => true,
            }
        });
        for key in keys {
            *self.0.entry(key).or_default() += 1;
        }
    }
}
