//! The model gate: a launch may use a reserved model only if its goal contains a trigger phrase.

use super::{ColonyRole, Refusal, RoleModels};
use crate::json;
use crate::pi::settings::Setting;
use crate::schema::Generation;

/// The model that 0.8 must list in order to gate what 0.7 gated.
pub const SPARK_MODEL: &str = "openai-codex/gpt-5.3-codex-spark";

/// The model gate, as one version of pi-stack reads it.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub is_on: bool,
    pub generation: Generation,
    policy: Setting<'a>,
}

impl<'a> Gate<'a> {
    /// 0.7 gates every model whose name contains this text.
    const SPARK_MARK: &'static str = "codex-spark";
    /// This trigger is hard-coded in pi-stack. If it matches, the scout-only trigger has no effect.
    pub const RECOVERY_TRIGGER: &'static str = "planning recovery";

    /// `policy` is the `modelPolicy` block.
    pub fn new(policy: Setting<'a>, generation: Generation) -> Self {
        let gate = Self { is_on: false, generation, policy };
        Self { is_on: gate.switch().flag(), ..gate }
    }

    /// The 0.7 key with this name, or the key that replaced it in 0.8.
    fn key(&self, name: &str) -> Setting<'a> {
        let old = self.policy.at(name);
        match (self.generation, old.key.lifecycle.replaced_by.and_then(|path| path.rsplit_once('.'))) {
            (Generation::ModelGate, Some((_, new_name))) => self.policy.at(new_name),
            _ => old,
        }
    }

    pub fn switch(&self) -> Setting<'a> {
        self.key("sparkGateEnabled")
    }

    pub fn triggers(&self) -> Setting<'a> {
        self.key("sparkAllowedGoalTriggers")
    }

    pub fn scout_trigger(&self) -> Setting<'a> {
        self.key("sparkScoutOnlyTrigger")
    }

    /// The list of gated models. 0.7 has no such list.
    pub fn models(&self) -> Option<Setting<'a>> {
        (self.generation == Generation::ModelGate).then(|| self.policy.at("gatedModelRefs"))
    }

    /// The triggers in lower case, which is how pi-stack compares them.
    pub fn trigger_words(&self) -> Vec<String> {
        self.triggers().texts().into_iter().map(str::to_lowercase).collect()
    }

    pub fn scout_words(&self) -> String {
        self.scout_trigger().text().unwrap_or_default().to_lowercase()
    }

    pub fn is_spark(model: &str) -> bool {
        model.to_lowercase().contains(Self::SPARK_MARK)
    }

    /// The roles whose model is reserved.
    pub fn gated_roles(&self, role_models: &RoleModels) -> Vec<ColonyRole> {
        if !self.is_on {
            return Vec::new();
        }
        let listed: Option<Vec<_>> =
            self.models().map(|list| list.texts().into_iter().map(str::to_lowercase).collect());
        let is_gated = |model: &str| match &listed {
            Some(listed) => listed.contains(&model.to_lowercase()),
            None => Self::is_spark(model),
        };
        role_models.iter().filter(|(_, assigned)| is_gated(assigned.model)).map(|(role, _)| role).collect()
    }

    pub fn check<'l>(&self, goal: &str, role_models: &RoleModels) -> Option<Refusal<'l>> {
        let gated = self.gated_roles(role_models);
        if gated.is_empty() {
            return None;
        }
        let goal = json::trim(goal).to_lowercase();
        let mut matched = self.trigger_words();
        matched.retain(|trigger| goal.contains(trigger));
        if matched.is_empty() {
            return Some(Refusal::GateTriggerMissing);
        }
        let is_scout_only =
            matched.contains(&self.scout_words()) && !matched.iter().any(|trigger| trigger == Self::RECOVERY_TRIGGER);
        (is_scout_only && gated != [ColonyRole::Scout]).then_some(Refusal::GateScoutOnly)
    }
}
