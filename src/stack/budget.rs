//! The third stage: what a launch may cost.

use super::Refusal;
use crate::pi::settings::Setting;
use crate::schema::MIN_COST;

/// The figures are those in force, after pi-stack has rounded them.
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
            is_on: block.at("enabled").flag() && block.at("enforceOnAntColonyTool").flag(),
            requires_cost: block.at("requireMaxCost").flag(),
            injects: block.at("autoInjectMaxCost").flag(),
            default: block.at("defaultMaxCostUsd").rounded_number(),
            min: block.at("minMaxCostUsd").rounded_number(),
            cap: block.at("hardCapUsd").rounded_number(),
        }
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

    /// The cost that the launch would run with, and why it may not.
    pub fn check(&self, given: Option<f64>) -> (Option<f64>, Vec<Refusal<'static>>) {
        if !self.is_on {
            return (None, Vec::new());
        }
        let is_real = |cost: &f64| *cost > 0.0;
        let cost = given.filter(is_real).or(self.default.filter(|_| self.injects)).or(given);
        let refusals = [
            (self.requires_cost && cost.filter(is_real).is_none()).then_some(Refusal::MaxCostRequired),
            cost.zip(self.min)
                .filter(|(cost, min)| cost < min)
                .map(|(cost, min)| Refusal::MaxCostBelowMin { cost, min }),
            cost.zip(self.cap)
                .filter(|(cost, cap)| cost > cap)
                .map(|(cost, cap)| Refusal::MaxCostAboveCap { cost, cap }),
        ];
        (cost, refusals.into_iter().flatten().collect())
    }
}

/// "$2", "$0.50", "$0.0313".
pub fn dollars(amount: f64) -> String {
    let has_cents = amount.fract() != 0.0 && (amount * 100.0).round() / 100.0 == amount;
    if has_cents { format!("${amount:.2}") } else { format!("${}", crate::json::number(amount)) }
}
