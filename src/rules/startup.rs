//! The models that pi has for one settings file, and the one that it starts.

use super::Context;
use super::models::mentions::{ModelStatus, status};
use crate::pi::models::{AgentDir, Catalog, CatalogFiles, Credentials, ModelSupply, Startup};
use crate::pi::settings::{Scope, Setting};
use crate::schema::models::{ModelRef, Provider};
use crate::stack::Policy;

impl<'a> Context<'a> {
    /// pi's bundled models, joined with the `models.json` that belongs to this file.
    pub fn catalog(&self) -> &Catalog<'a> {
        self.catalog.get_or_init(|| Catalog::new(self.catalog_files()))
    }

    fn catalog_files(&self) -> CatalogFiles<'a> {
        let user = self.job.options.user.as_ref();
        let is_live_user_file = self.job.scope == Scope::User && self.job.is_in_place;
        let agent_dir = match self.job.is_agent_dir {
            _ if self.job.is_example() => None,
            true if !(is_live_user_file && user.is_some()) => Some(self.dir().into()),
            false if user.is_none() => Some(self.dir().join("agent")),
            _ => None,
        };
        let (tree, settings) = (self.job.tree, &self.document.source().path);
        CatalogFiles {
            agent_dir: agent_dir.map(|path| AgentDir { tree, path, settings }),
            models: user.and_then(|user| user.models.as_ref()),
            downloaded: user.and_then(|user| user.downloaded_models.as_ref()),
        }
    }

    /// What pi starts once it trusts the project.
    ///
    /// Under `--with-user` this machine's credentials count. Without the flag, or on a machine that has no credential
    /// at all, a credential is assumed.
    pub fn startup(&self) -> Startup<'_> {
        self.startup_with(self.pi_settings(), self.credentials())
    }

    /// The credentials that [`Context::startup`] counts on.
    pub fn credentials(&self) -> Credentials<'a> {
        let store = self.job.options.user.as_ref().map(|user| &user.credentials);
        let store =
            store.filter(|store| self.catalog().providers().any(|it| store.source(it, self.catalog()).is_some()));
        store.map_or(Credentials::Assumed, Credentials::Known)
    }

    /// None where the model depends on credentials that we cannot see.
    pub fn certain_startup(&self) -> Option<Startup<'_>> {
        let credentials = self.credentials();
        let startup = self.startup_with(self.pi_settings(), credentials);
        (startup.is_provider_named() || matches!(credentials, Credentials::Known(_))).then_some(startup)
    }

    /// The launch policy for the rules. It has a session model only if that is certain.
    pub fn certain_policy(&self) -> Policy<'a> {
        let mut policy = Policy::new(self.settings());
        if let Some(startup) = self.certain_startup() {
            policy.set_session(&startup, self.pi_settings());
        }
        policy
    }

    pub fn startup_with<'c>(&'c self, settings: Setting<'c>, credentials: Credentials<'c>) -> Startup<'c> {
        let may_exist = |model: ModelRef| self.may_have_unlisted(model, credentials);
        Startup::new(settings, ModelSupply { catalog: self.catalog(), credentials, may_exist: &may_exist })
    }

    /// Whether the config's `models` says that there is such a model.
    pub fn config_declares(&self, model: ModelRef) -> bool {
        self.job.config.models.matches(model)
    }

    /// Whether pi may have this model although the catalog lacks it.
    fn may_have_unlisted(&self, model: ModelRef, credentials: Credentials) -> bool {
        if self.config_declares(model) {
            return true;
        }
        if let Some(provider) = Provider::named(model.provider) {
            return provider.is_open_ended || status(self, model) == ModelStatus::OnlyInOlderPi;
        }
        // Any other provider may come from a user's own files, unless we see those files or its definition.
        let entry = self.catalog().file().and_then(|file| file.root()?.get("providers")?.get(model.provider));
        matches!(credentials, Credentials::Assumed)
            && entry.is_none_or(|entry| entry.get("models").is_none())
            && Provider::named(&model.provider.to_lowercase()).is_none()
    }
}
