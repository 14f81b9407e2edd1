//! Applies a profile to a project, and works out what else that changes.

use anyhow::{Context as _, Result, ensure};

use super::project::Project;
use crate::pi::settings::Scope;
use crate::rules::Context;
use crate::rules::changes::{self, SettingChange};
use crate::rules::team::allowed_providers::{self, Excluded};
use crate::schema::Generation;
use crate::source::write_back;
use crate::stack::Policy;
use crate::stack::profile::{self, Applied, Choices, Profile};

/// The result of `profile apply`.
pub struct ProfileEdit {
    pub applied: Applied,
    pub is_changed: bool,
    pub is_written: bool,
}

/// What a reader of the diff could miss.
pub struct ProfileEffects {
    pub loosened: Vec<SettingChange>,
    /// The places that name a provider which the new policy does not allow.
    pub excluded: Vec<Excluded>,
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

    /// Nothing is written in a dry run, or if the result would block every launch.
    pub fn apply_profile(&self, profile: &Profile, choices: &Choices, is_dry_run: bool) -> Result<ProfileEdit> {
        let (context, path) = (self.context(), self.display_path());
        ensure!(
            context.job.scope == Scope::Project,
            "{path} is a user file, and pi-stack reads its policy only from a project's file"
        );
        let applied = profile::apply(profile, choices, &self.document, context.settings())?;
        ensure!(applied.document.object().is_some(), "the edit would break the file; please report this bug");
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

impl ProfileEffects {
    pub fn new(before: &Context, after: &Context) -> Self {
        let mut loosened = changes::between(before, after);
        loosened.retain(|change| change.is_looser() && !change.is_minor);
        let models = Policy::new(after.settings()).models;
        let allowed = models.providers(None);
        let excluded = if allowed.is_empty() { Vec::new() } else { allowed_providers::outside(after, allowed) };
        Self { loosened, excluded }
    }
}
