//! pi-stack's launch policy: the checks that run before each `ant_colony` call, as a pure function. The rules, `launch`
//! and `profile` all use it.

mod advice;
pub mod blocking;
mod budget;
mod delivery;
mod extensions;
mod gate;
mod launch;
mod model_advice;
mod models;
pub mod monitors;
mod overrides;
mod preflight;
pub mod profile;
mod provider_conflict;
pub mod quotas;
mod renames;
mod role;

pub use advice::{Advice, name_of};
pub use budget::{Budget, dollars};
pub use delivery::Delivery;
pub use extensions::{ENFORCERS, Loading, STACK_PACKAGE, StackExtensions, UnloadReason, Unloaded};
pub use gate::{Gate, SPARK_MODEL};
pub use launch::{Launch, Refusal, Verdict};
pub use models::{ModelPolicy, ModelSource, RoleModels};
pub use overrides::{Override, overrides};
pub use preflight::{MissingTools, Preflight};
pub use provider_conflict::{NOT_IN_PROVIDER_IDS, ProviderConflict};
pub use renames::RenamedKey;
pub use role::ColonyRole;

use crate::pi::settings::Setting;

/// The stages of the launch policy, in running order. The provider budget stage is missing, as it needs past usage.
pub struct Policy<'a> {
    /// The root of the settings.
    pub settings: Setting<'a>,
    /// The session model as `provider/model`, if the settings name one.
    pub session_model: Option<String>,
    pub preflight: Preflight<'a>,
    pub models: ModelPolicy<'a>,
    pub budget: Budget<'a>,
    pub delivery: Delivery<'a>,
}

impl<'a> Policy<'a> {
    pub fn new(settings: Setting<'a>) -> Self {
        let colony = settings.at("piStack.colonyPilot");
        Self {
            settings,
            session_model: settings.session_model().map(|model| model.to_string()),
            preflight: Preflight::new(colony.at("preflight")),
            models: ModelPolicy::new(colony.at("modelPolicy")),
            budget: Budget::new(colony.at("budgetPolicy")),
            delivery: Delivery::new(colony.at("deliveryPolicy")),
        }
    }

    /// A call with an ordinary goal and nothing else, in a session that runs the model of the settings.
    pub fn goal_only(&self) -> Launch<'_> {
        Launch::default().with_model(ColonyRole::Queen, self.session_model.as_deref())
    }

    /// Runs every stage on a launch.
    pub fn check<'l>(&'l self, launch: &Launch<'l>, missing: &MissingTools<'l>) -> Verdict<'l> {
        let preflight = self.preflight.check(missing);
        let (role_models, models) = self.models.check(launch);
        let (cost, budget) = self.budget.check(launch.max_cost);
        let reaches_budget = preflight.is_empty() && models.is_empty();
        let stages = [preflight, models, budget, self.delivery.check(launch)];
        let mut failing = stages.into_iter().filter(|refusals| !refusals.is_empty());
        Verdict {
            refusals: failing.next().unwrap_or_default(),
            later: failing.flatten().collect(),
            role_models,
            max_cost: if reaches_budget { cost } else { None },
        }
    }
}
