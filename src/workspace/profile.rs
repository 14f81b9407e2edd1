//! Applies a profile to a project, and works out what else that changes.

use std::collections::HashSet;

use anyhow::{Context as _, Result, ensure};

use super::project::Project;
use crate::pi::settings::Scope;
use crate::rules::Context;
use crate::rules::changes::{self, SettingChange, drift};
use crate::rules::models::mentions::ModelStatus;
use crate::rules::models::{retired_model, uses};
use crate::rules::team::allowed_providers::{self, Excluded};
use crate::schema::Generation;
use crate::schema::models::{ModelRef, Provider};
use crate::source::write_back;
use crate::stack::Policy;
use crate::stack::profile::{self, Applied, Choices, Drift, Obstacle, Profile};

/// What `profile apply` did to the file.
pub struct ProfileEdit {
    pub applied: Applied,
    pub is_changed: bool,
    pub is_written: bool,
}

/// The edit, with the effects that a reader of the diff could miss.
pub struct ApplyResult<'a> {
    pub project: &'a Project,
    pub profile: &'a Profile,
    pub edit: &'a ProfileEdit,
    /// The drift before the edit.
    pub differences: Vec<Drift<'a>>,
    /// The drift that is left because it is stricter than the profile.
    pub kept: Vec<Drift<'a>>,
    /// The drift that is left because the user chose a model.
    pub chosen: Vec<Drift<'a>>,
    pub loosened: Vec<SettingChange>,
    /// The places that name a provider which the new policy does not allow.
    pub excluded: Vec<Excluded>,
    /// The models that the edit brings in although the pi in use has retired them, each with what to do about it.
    pub retired: Vec<(String, String)>,
}

impl Project {
    pub fn profile(&self, name: &str, generation: Generation) -> Result<Profile> {
        let profile = self.workspace.profile(name)?;
        ensure!(
            profile.is_in(generation),
            "pi-stack {generation} has no profile `{name}`; see `pilot-lint profile list`"
        );
        Ok(profile)
    }

    /// Applies the profile in memory, and checks that launches can still pass.
    pub fn try_profile(&self, profile: &Profile, choices: &Choices) -> Result<Applied> {
        let mut applied = profile::apply(profile, choices, &self.document, self.context().settings())?;
        if applied.obstacle.is_none() {
            applied.obstacle = self.launch_obstacle(profile, choices, &applied)?;
        }
        Ok(applied)
    }

    fn launch_obstacle(&self, profile: &Profile, choices: &Choices, applied: &Applied) -> Result<Option<Obstacle>> {
        let policy = self.context_after(applied)?.certain_policy();
        if let Some(reason) = profile::refusal_of_models(profile, choices, &policy) {
            return Ok(Some(Obstacle::LaunchesRefused(reason)));
        }
        if choices.kept.is_empty() {
            return Ok(None);
        }
        let (before, keep_nothing) = (self.context(), Choices { kept: HashSet::new(), ..choices.clone() });
        let complete = profile::apply(profile, &keep_nothing, &self.document, before.settings())?;
        let profile_policy = self.context_after(&complete)?.certain_policy();
        let problem = profile::refusal_of_mixture(&policy, &before.certain_policy(), &profile_policy);
        Ok(problem.map(Obstacle::KeptValuesConflict))
    }

    fn context_after<'a>(&'a self, applied: &'a Applied) -> Result<Context<'a>> {
        let context = applied.document.object().and_then(|_| Context::new(self.job(), &applied.document));
        context.context("the edit would break the file; please report this bug")
    }

    /// Nothing is written in a dry run, or if the result would block every launch.
    pub fn apply_profile(&self, profile: &Profile, choices: &Choices, is_dry_run: bool) -> Result<ProfileEdit> {
        let (context, path) = (self.context(), self.display_path());
        ensure!(
            context.job.scope == Scope::Project,
            "{path} is a user file, and pi-stack reads its policy only from a project's file"
        );
        let applied = self.try_profile(profile, choices)?;
        let new = applied.document.source().bytes();
        let is_changed = !self.exists || new != self.document.source().bytes();
        let is_written = is_changed && !is_dry_run && applied.obstacle.is_none();
        if is_written {
            write_back(&self.source.absolute_path(), self.exists.then(|| self.source.bytes()), new)
                .with_context(|| format!("cannot write {path}"))?;
        }
        Ok(ProfileEdit { applied, is_changed, is_written })
    }
}

impl<'a> ApplyResult<'a> {
    pub fn new(project: &'a Project, profile: &'a Profile, choices: &Choices, edit: &'a ProfileEdit) -> Result<Self> {
        let (before, after) = (project.context(), project.context_after(&edit.applied)?);
        let mut loosened = changes::between(&before, &after);
        loosened.retain(|change| change.is_looser() && !change.is_minor);
        let models = Policy::new(after.settings()).models;
        let allowed = models.providers(None);
        let excluded = if allowed.is_empty() { Vec::new() } else { allowed_providers::outside(&after, allowed) };
        let differences = drift::from_profiles([profile], &before);
        let left = drift::from_profiles([profile], &after);
        let (kept, chosen) = left.into_iter().partition(|drift| choices.kept.contains(&drift.pin.pointer));
        let retired = newly_retired(&before, &after);
        Ok(Self { project, profile, edit, differences, kept, chosen, loosened, excluded, retired })
    }
}

fn newly_retired(before: &Context, after: &Context) -> Vec<(String, String)> {
    let (old, new) = (uses::by_model(before, ModelStatus::Retired), uses::by_model(after, ModelStatus::Retired));
    let models = new.keys().filter(|name| !old.contains_key(*name)).filter_map(|name| ModelRef::parse(name));
    let with_advice =
        |model: ModelRef| Some((model.to_string(), retired_model::advice(Provider::current(model.provider)?, model)));
    models.filter_map(with_advice).collect()
}
