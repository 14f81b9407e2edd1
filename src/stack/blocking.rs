//! The two guards that block a provider whose budget is used up, and the spending that they can see.

use std::path::Path;

use super::{Budget, StackExtensions};
use crate::pi::settings::Setting;

/// The directories in which pi-stack looks for transcripts, which are its only record of spending.
const SCANNED_DIRS: [&str; 2] = ["~/.pi/agent/sessions", ".sandbox/pi-agent/sessions"];

/// The provider budget stage of a colony launch, or the governor of a session's prompts.
pub struct Blocker<'a> {
    pub switch: Setting<'a>,
    pub lookback: Setting<'a>,
    /// None if overrides are not allowed.
    pub override_token: Option<Setting<'a>>,
    /// Whether it checks the models of a colony's roles, and not only the session model.
    pub checks_roles: bool,
}

impl<'a> Blocker<'a> {
    /// Those that are on and whose extension may load, the colony's first. `settings` is a root.
    pub fn all(settings: Setting<'a>, extensions: &StackExtensions) -> Vec<Self> {
        let mut blockers = Vec::new();
        let colony = settings.at("piStack.colonyPilot.budgetPolicy");
        let switch = colony.at("enforceProviderBudgetBlock");
        if switch.flag() && Budget::is_enforced(colony) && extensions.may_load("colonyPilot") {
            let override_token =
                colony.at("allowProviderBudgetOverride").flag().then(|| colony.at("providerBudgetOverrideToken"));
            let lookback = colony.at("providerBudgetLookbackDays");
            blockers.push(Self { switch, lookback, override_token, checks_roles: true });
        }
        let governor = settings.at("piStack.guardrailsCore.providerBudgetGovernor");
        let switch = governor.at("enabled");
        if switch.flag() && extensions.may_load("guardrailsCore") {
            let override_token = governor.at("allowOverride").flag().then(|| governor.at("overrideToken"));
            blockers.push(Self { switch, lookback: governor.at("lookbackDays"), override_token, checks_roles: false });
        }
        blockers
    }
}

/// Whether pi writes its transcripts where pi-stack does not look, given pi's `sessionDir`.
pub fn hides_spending(session_dir: Setting) -> bool {
    let is_scanned = |dir: &str| SCANNED_DIRS.iter().any(|scanned| Path::new(dir).starts_with(scanned));
    session_dir.text().is_some_and(|dir| !dir.is_empty() && !is_scanned(dir.trim_start_matches("./")))
}
