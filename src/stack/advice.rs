//! Explains a refusal: what is wrong, which settings cause it, and the smallest change that lets the call pass.

use super::{ColonyRole, Delivery, Launch, Policy, Refusal, dollars};
use crate::pi::settings::Setting;
use crate::words::{code, quoted};

pub struct Advice<'a> {
    pub problem: String,
    /// The settings involved. The one that causes the refusal comes first.
    pub settings: Vec<Setting<'a>>,
    pub change: String,
}

/// A key's name for messages. The block is included if the name alone is unclear, as with `enabled`.
pub fn name_of(setting: Setting) -> String {
    let key = setting.key;
    let is_vague = matches!(key.name, "enabled" | "mode") || ColonyRole::ALL.iter().any(|role| role.name() == key.name);
    let start = key.path.rmatch_indices('.').nth(usize::from(is_vague)).map_or(0, |(at, _)| at + 1);
    code(&key.path[start..])
}

impl<'a> Policy<'a> {
    /// `refusal` must be one that [`Policy::check`] returned for `launch`.
    pub fn advise(&self, refusal: Refusal, launch: &Launch) -> Advice<'a> {
        let (preflight, budget) = (&self.preflight, self.budget.block);
        let cost_settings = |limit: &str| {
            let mut settings = vec![budget.at(limit)];
            if launch.max_cost.is_none() {
                settings.push(budget.at("defaultMaxCostUsd"));
            }
            settings
        };
        let cost_name = if launch.max_cost.is_some() { "`maxCost`" } else { "the default cost" };
        let cost_change = |pass: String, edit: String| {
            if self.budget.accepts_some_cost() {
                format!("pass a `maxCost` of {pass}, or {edit}")
            } else {
                "no cost is allowed now; raise `hardCapUsd` or lower `minMaxCostUsd`".into()
            }
        };
        let (problem, settings, change) = match refusal {
            Refusal::CapabilityMissing(name) => (
                format!("`packages` filters out the extension that provides the capability {}", quoted(name)),
                vec![preflight.capabilities()],
                format!("let its extension load, or remove {} from `requireColonyCapabilities`", quoted(name)),
            ),
            Refusal::ExecutableMissing(name) => (
                format!("{} is not on PATH", code(name)),
                vec![preflight.executables()],
                "install it, or set `requiredExecutables` to a list without it".into(),
            ),
            Refusal::MachinePressure => (
                "the pressure limit \"ok\" blocks every machine".into(),
                preflight.pressure_limit().into_iter().collect(),
                "set `machineMaintenanceBlockOn` to \"warn\"".into(),
            ),
            Refusal::MaxCostRequired => (
                "the call gives no `maxCost`, and no default cost is added".into(),
                vec![
                    budget.at("requireMaxCost"),
                    budget.at(if self.budget.injects { "defaultMaxCostUsd" } else { "autoInjectMaxCost" }),
                ],
                format!("pass a `maxCost`, such as {}", self.budget.min_cost()),
            ),
            Refusal::MaxCostBelowMin { cost, min } => (
                format!("{cost_name} of {} is below the minimum of {}", dollars(cost), dollars(min)),
                cost_settings("minMaxCostUsd"),
                cost_change(
                    format!("{min} or more"),
                    format!("lower `minMaxCostUsd` to {}", self.budget.block.rounded_number_near(cost, f64::floor)),
                ),
            ),
            Refusal::MaxCostAboveCap { cost, cap } => (
                format!("{cost_name} of {} is above the cap of {}", dollars(cost), dollars(cap)),
                cost_settings("hardCapUsd"),
                cost_change(
                    format!("{cap} or less"),
                    format!("raise `hardCapUsd` to {}", self.budget.block.rounded_number_near(cost, f64::ceil)),
                ),
            ),
            Refusal::DeliveryModeConflict(word) => {
                let requested = self.delivery.requested(launch);
                let mode = requested.or(self.delivery.mode().text()).unwrap_or_default();
                (
                    format!("the goal contains {}, but mode {} may not change the branch", quoted(word), quoted(mode)),
                    vec![if requested.is_some() { self.delivery.block.at("enabled") } else { self.delivery.mode() }],
                    format!("reword the goal, or pass \"deliveryMode\": {}", quoted(Delivery::BRANCH_MODE)),
                )
            }
            _ => return self.advise_on_models(refusal, launch),
        };
        Advice { problem, settings, change }
    }
}
