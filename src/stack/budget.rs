//! The third stage: what a launch may cost.

use super::Refusal;
use crate::pi::settings::Setting;
use crate::schema::MIN_COST;

/// The budget policy. Its amounts are the effective ones, after pi-stack has rounded them.
pub struct Budget<'a> {
    pub block: Setting<'a>,
    pub is_on: bool,
    pub requires_cost: bool,
    pub injects: bool,
    pub default: Option<f64>,
    pub min: Option<f64>,
    pub cap: Option<f64>,
}

impl<'a> Budget<'a> {
    pub(super) fn new(block: Setting<'a>) -> Self {
        Self {
            block,
            is_on: Self::is_enforced(block),
            requires_cost: block.at("requireMaxCost").flag(),
            injects: block.at("autoInjectMaxCost").flag(),
            default: block.at("defaultMaxCostUsd").rounded_number(),
            min: block.at("minMaxCostUsd").rounded_number(),
            cap: block.at("hardCapUsd").rounded_number(),
        }
    }

    pub(super) fn is_enforced(block: Setting) -> bool {
        block.at("enabled").flag() && block.at("enforceOnAntColonyTool").flag()
    }

    /// The lowest `maxCost` that both the tool and the minimum accept.
    pub fn min_cost(&self) -> f64 {
        self.min.unwrap_or(0.0).max(MIN_COST)
    }

    /// Whether any `maxCost` passes.
    pub fn accepts_some_cost(&self) -> bool {
        self.check(Some(self.min_cost())).1.is_empty()
    }

    pub fn refuses_all(&self) -> bool {
        !self.accepts_some_cost() && !self.check(None).1.is_empty()
    }

    /// Returns the cost limit that the launch would have, and the reasons to refuse it.
    pub fn check(&self, given: Option<f64>) -> (Option<f64>, Vec<Refusal<'static>>) {
        let mut refusals = Vec::new();
        if !self.is_on {
            return (None, refusals);
        }
        // pi-stack treats a cost of 0 or less like a missing one.
        let is_missing = |cost: Option<f64>| !cost.is_some_and(|cost| cost > 0.0);
        let cost = if self.injects && is_missing(given) { self.default.or(given) } else { given };
        if self.requires_cost && is_missing(cost) {
            refusals.push(Refusal::MaxCostRequired);
        }
        if let (Some(cost), Some(min)) = (cost, self.min)
            && cost < min
        {
            refusals.push(Refusal::MaxCostBelowMin { cost, min });
        }
        if let (Some(cost), Some(cap)) = (cost, self.cap)
            && cost > cap
        {
            refusals.push(Refusal::MaxCostAboveCap { cost, cap });
        }
        (cost, refusals)
    }
}

/// Formats an amount as "$2", "$0.50" or "$0.0313".
pub fn dollars(amount: f64) -> String {
    let has_cents = amount.fract() != 0.0 && (amount * 100.0).round() / 100.0 == amount;
    if has_cents { format!("${amount:.2}") } else { format!("${}", crate::json::number(amount)) }
}
