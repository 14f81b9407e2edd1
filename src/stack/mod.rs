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
mod rewrites;
mod role;

pub use advice::{Advice, name_of};
pub use budget::{Budget, dollars};
pub use delivery::Delivery;
pub use extensions::{ENFORCERS, Loading, STACK_PACKAGE, StackExtensions, UnloadReason, Unloaded};
pub use gate::{Gate, SPARK_MODEL};
pub use launch::{Launch, Refusal, Verdict};
pub use models::{ModelFault, ModelPolicy, ModelSource, RoleModels};
pub use overrides::{Override, overrides};
pub use preflight::{MissingTools, Preflight};
pub use provider_conflict::{NOT_IN_PROVIDER_IDS, ProviderConflict};
pub use renames::RenamedKey;
pub use rewrites::rewritten;
pub use role::ColonyRole;

use crate::pi::models::{Reason, Startup};
use crate::pi::settings::Setting;

/// The stages of the launch policy, in running order. The provider budget stage is missing, as it needs past usage.
pub struct Policy<'a> {
    /// The root of the settings.
    pub settings: Setting<'a>,
    /// The model that pi starts, as `provider/model`.
    pub session_model: Option<String>,
    /// `defaultModel` or `enabledModels`, whichever selects that model. None if it is pi's own choice.
    pub session_origin: Option<Setting<'a>>,
    pub preflight: Preflight<'a>,
    pub models: ModelPolicy<'a>,
    pub budget: Budget<'a>,
    pub delivery: Delivery<'a>,
}

impl<'a> Policy<'a> {
    /// The policy of a session that has no model. [`Policy::set_session`] gives it one.
    pub fn new(settings: Setting<'a>) -> Self {
        let colony = settings.at("piStack.colonyPilot");
        Self {
            settings,
            session_model: None,
            session_origin: None,
            preflight: Preflight::new(colony.at("preflight")),
            models: ModelPolicy::new(colony.at("modelPolicy")),
            budget: Budget::new(colony.at("budgetPolicy")),
            delivery: Delivery::new(colony.at("deliveryPolicy")),
        }
    }

    /// `root` holds the settings from which `startup` was decided.
    pub fn set_session(&mut self, startup: &Startup, root: Setting<'a>) {
        self.session_model = startup.model.map(|model| model.to_string());
        self.session_origin = match startup.reason {
            Reason::DefaultPair(_) => Some(root.at("defaultModel")),
            Reason::FirstEnabled { .. } => Some(root.at("enabledModels")),
            Reason::Fallback(_) | Reason::NoModel(_) => None,
        };
    }

    /// Makes every stage pass, as it does when the extension that runs the stages is not loaded.
    pub fn switch_off(&mut self) {
        self.preflight.is_on = false;
        self.models.is_on = false;
        self.budget.is_on = false;
        self.delivery.is_on = false;
    }

    /// The setting that a role's model came from. None if it came from the payload, or is pi's own choice.
    pub fn origin_of(&self, role: ColonyRole, source: ModelSource) -> Option<Setting<'a>> {
        match source {
            ModelSource::Payload => None,
            ModelSource::RoleModels => self.models.block.at("roleModels").member(role.name()),
            ModelSource::Session => self.session_origin,
        }
    }

    /// The setting that names the provider of the session model.
    pub fn session_provider_origin(&self) -> Setting<'a> {
        self.settings.at(if self.is_session_from_list() { "enabledModels" } else { "defaultProvider" })
    }

    pub fn is_session_from_list(&self) -> bool {
        self.session_origin.is_some_and(|origin| origin.key.name == "enabledModels")
    }

    /// A call with an ordinary goal and nothing else, in a session that runs the model which pi starts.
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
