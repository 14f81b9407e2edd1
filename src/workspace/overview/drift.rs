//! How far a project is from its pinned profiles, and its monitors from its settings.

use super::Colony;
use crate::pi::settings::Scope;
use crate::pi::settings::compare::Direction;
use crate::rules::{Context, changes};
use crate::stack::profile;

#[derive(serde::Serialize)]
pub struct DriftSummary {
    /// The names of the pinned profiles.
    pub profiles: Vec<String>,
    /// The pointers at which they are not met. A value that is stricter than its profile meets it.
    pub keys: Vec<String>,
    /// The monitors whose file names another model than the settings do.
    pub monitors: Vec<&'static str>,
}

impl DriftSummary {
    pub fn new(cx: &Context, colony: &Colony) -> Self {
        let profiles = if cx.job.scope == Scope::Project { cx.job.config.profiles.as_slice() } else { &[] };
        let mut drift = profile::unenforced(profiles, cx.settings().generation, cx.stack_extensions());
        drift.extend(
            changes::drift::from_profiles(profiles, cx).into_iter().filter(|it| it.direction != Direction::Stricter),
        );
        Self {
            profiles: profiles.iter().map(|profile| profile.name().into()).collect(),
            keys: drift.into_iter().map(|drift| drift.pin.pointer).collect(),
            monitors: colony.monitors.iter().filter(|monitor| monitor.drift).map(|monitor| monitor.name).collect(),
        }
    }
}
