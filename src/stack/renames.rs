//! A key that pi-stack renamed, paired with its new name. No version reads both.

use std::collections::BTreeSet;

use super::Gate;
use crate::pi::settings::Setting;
use crate::schema::{Generation, Scalar};

#[derive(Clone, Copy)]
pub struct RenamedKey<'a> {
    pub old: Setting<'a>,
    pub new: Setting<'a>,
}

impl<'a> RenamedKey<'a> {
    /// `settings` is the root, and `old` a key that the schema says was replaced.
    pub fn new(settings: Setting<'a>, old: Setting<'a>) -> Option<Self> {
        Some(Self { old, new: settings.at(old.key.lifecycle.replaced_by?) })
    }

    /// The switch, the triggers and the scout-only trigger. `policy` is the `modelPolicy` block.
    pub fn for_gate(policy: Setting<'a>) -> [Self; 3] {
        let [old, new] = [Generation::SparkGate, Generation::ModelGate].map(|generation| Gate::new(policy, generation));
        [Gate::switch, Gate::triggers, Gate::scout_trigger].map(|key| Self { old: key(&old), new: key(&new) })
    }

    /// The key that this generation does not read.
    pub fn other_than(&self, generation: Generation) -> Setting<'a> {
        if generation == Generation::SparkGate { self.new } else { self.old }
    }

    /// Whether both give the same value, written or not. Triggers are a set, compared in lower case.
    pub fn agrees(&self) -> bool {
        let words = |setting: Setting| -> BTreeSet<_> {
            setting.text().into_iter().chain(setting.texts()).map(str::to_lowercase).collect()
        };
        match self.old.scalar() {
            Some(Scalar::Text(_) | Scalar::Texts(_)) => words(self.old) == words(self.new),
            old => old == self.new.scalar(),
        }
    }

    /// Whether both keys are written and have different values.
    pub fn conflicts(&self) -> bool {
        self.old.written().is_some() && self.new.written().is_some() && !self.agrees()
    }
}
