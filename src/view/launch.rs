//! The text and the JSON of `launch`.

use serde_json::{Value as Json, json};

use super::Tables;
use crate::pi::settings::Setting;
use crate::stack::{Advice, ColonyRole, Refusal, RoleModels, dollars, name_of};
use crate::words::all_of;
use crate::workspace::in_force::InForce;
use crate::workspace::launch::LaunchResult;
use crate::{escape, json};

/// Only a long list of executables gives more, and each explanation repeats the list.
const MAX_EXPLAINED: usize = 20;

impl LaunchResult<'_> {
    pub fn json(&self) -> Json {
        let explained = |refusal: &Refusal| {
            let Advice { problem, settings, change } = self.policy.advise(*refusal, &self.launch);
            let settings: Vec<_> = settings.into_iter().map(|setting| InForce::new(setting, self.workspace)).collect();
            json!({"reason": refusal.to_string(), "message": problem, "settings": settings, "change": change})
        };
        let models = |role_models: RoleModels| {
            role_models.iter().map(|(role, assigned)| (role.name(), assigned.model)).collect::<Json>()
        };
        json!({
            "version": 1,
            "allowed": self.verdict.is_allowed(),
            "reasons": self.verdict.refusals.iter().map(Refusal::to_string).collect::<Json>(),
            "effective_models": self.verdict.role_models.map(models),
            "effective_max_cost": self.verdict.max_cost.map(json::number),
            "policy_not_loaded": self.unloaded,
            "warnings": self.warnings,
            "not_checked": self.not_checked,
            "refusals": self.verdict.refusals.iter().take(MAX_EXPLAINED).map(explained).collect::<Json>(),
            "later_refusals": self.verdict.later.iter().map(explained).collect::<Json>(),
        })
    }

    pub fn text(&self, tables: Tables) -> String {
        if let Some(reason) = &self.unloaded {
            return format!(
                "allowed, because the launch policy does not run\n\n{reason}, so no stage checks this call.\n"
            );
        }
        let outcome = if self.verdict.is_allowed() { "allowed" } else { "blocked" };
        let mut parts = vec![
            format!("{outcome} by pi-stack {}\n", self.policy.settings.generation),
            self.roles(tables),
            self.cost(),
        ];
        parts.extend(self.verdict.refusals.iter().take(MAX_EXPLAINED).map(|refusal| self.explain(*refusal)));
        if !self.verdict.later.is_empty() {
            parts.push("Once that passes, a later stage refuses too:\n".into());
        }
        parts.extend(self.verdict.later.iter().map(|refusal| self.explain(*refusal)));
        parts.push(format!("not checked offline: {}\n", all_of(&self.not_checked)));
        parts.join("\n")
    }

    fn roles(&self, tables: Tables) -> String {
        let Some(role_models) = self.verdict.role_models else {
            return "models: not checked, since the model policy is off\n".into();
        };
        let is_shown =
            |role: &ColonyRole| self.policy.models.is_active(*role) || self.launch.models[*role as usize].is_some();
        let row = |role: ColonyRole| match role_models.get(role) {
            Some(assigned) => [role.name(), assigned.model, assigned.source.name()],
            None => [role.name(), "none", ""],
        };
        tables.render(
            [["role", "model", "from"]].into_iter().chain(ColonyRole::ALL.into_iter().filter(is_shown).map(row)),
        )
    }

    fn cost(&self) -> String {
        let budget = &self.policy.budget;
        let cost = match (budget.check(self.launch.max_cost).0, self.launch.max_cost) {
            (_, Some(given)) => format!("{}, from the payload", dollars(given)),
            (Some(injected), None) => format!("{}, from defaultMaxCostUsd", dollars(injected)),
            (None, None) => "none".into(),
        };
        let limit = match budget.cap {
            _ if !budget.is_on => "the budget policy is off".into(),
            Some(cap) => format!("the cap is {}", dollars(cap)),
            None => "there is no cap".into(),
        };
        format!("max cost: {cost}; {limit}\n")
    }

    fn explain(&self, refusal: Refusal) -> String {
        let advice = self.policy.advise(refusal, &self.launch);
        let mut lines = vec![format!("{refusal}: {}", advice.problem)];
        lines.extend(advice.settings.iter().map(|setting| self.describe_setting(*setting)));
        lines.push(format!("  help: {}", advice.change));
        lines.iter().map(|line| format!("{}\n", escape::line(line))).collect()
    }

    fn describe_setting(&self, setting: Setting) -> String {
        let shown = InForce::new(setting, self.workspace);
        let location = match shown.path.as_ref().zip(shown.line) {
            Some((path, line)) if shown.written.is_some() => format!("{path}:{line}; {}", shown.remark()),
            Some((path, line)) => format!("{path}:{line}"),
            None => "default".into(),
        };
        let value = if shown.value.is_null() { shown.value_text() } else { shown.value.to_string() };
        format!("  setting: {} is {value} ({location})", name_of(setting))
    }
}
