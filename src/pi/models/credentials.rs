//! Which providers have a credential. Only its presence counts: no value is used, and no command is run.

use rustc_hash::FxHashSet;

use super::catalog::Catalog;
use crate::json::{Document, Value};
use crate::pi::config_value;
use crate::schema::models::{ModelRef, Provider};

#[derive(Clone, Copy)]
pub enum Credentials<'a> {
    /// Each provider that the settings name is taken to have one.
    Assumed,
    Known(&'a CredentialStore),
}

/// What one machine has.
#[derive(Debug, Default)]
pub struct CredentialStore {
    /// `auth.json`.
    pub stored: Option<Document>,
    /// The names of the variables that are set, and `file:PATH` for each file of [`Provider::credential_sets`] that
    /// exists.
    pub environment: FxHashSet<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CredentialSource {
    AuthFile,
    ModelsFile,
    Environment,
}

impl CredentialStore {
    /// pi has no model at all while it cannot parse `auth.json`.
    pub fn is_broken(&self) -> bool {
        self.stored.as_ref().is_some_and(|file| !file.source().bytes().is_empty() && !file.errors().is_empty())
    }

    /// Where pi finds a credential for this provider, if it does.
    pub fn source(&self, provider: &str, catalog: &Catalog) -> Option<CredentialSource> {
        if self.is_broken() {
            return None;
        }
        let built_in = Provider::current(provider);
        let entry = catalog.entry(provider);
        let stored = self.entry(provider);
        if stored.is_some_and(is_oauth) {
            let takes_oauth = built_in.is_some_and(|it| it.takes_oauth) || entry?.get("oauth").is_some();
            return takes_oauth.then_some(CredentialSource::AuthFile);
        }
        let configured = entry.and_then(|entry| entry.get("apiKey")?.as_str());
        if configured.is_none() && built_in.is_some_and(|built_in| !built_in.takes_api_key) {
            return None;
        }
        let stored = stored.filter(|stored| stored.get("type").and_then(Value::as_str) == Some("api_key"));
        let key = stored.and_then(|stored| stored.get("key")?.as_str());
        let has_key = key.is_some_and(|key| !key.is_empty() && self.resolves(key, stored));
        match (stored, configured) {
            (Some(_), _) if has_key && (entry.is_some() || self.completes_key(built_in, stored)) => {
                Some(CredentialSource::AuthFile)
            }
            // An `apiKey` hides the provider's usual variables, even if it names one that is not set.
            (None, Some(key)) => self.resolves(key, None).then_some(CredentialSource::ModelsFile),
            _ => {
                let is_complete = built_in?.credential_sets().any(|mut set| set.all(|name| self.has(name, stored)));
                is_complete.then_some(CredentialSource::Environment)
            }
        }
    }

    /// A sign-in to GitHub Copilot records the models that the account may use.
    pub fn allows(&self, model: ModelRef) -> bool {
        let sign_in = self.entry(model.provider).filter(|it| model.provider == "github-copilot" && is_oauth(*it));
        match sign_in.and_then(|sign_in| sign_in.get("availableModelIds")) {
            Some(ids) if ids.is_list() => ids.strings().any(|(id, _)| id == model.id),
            _ => true,
        }
    }

    fn entry(&self, provider: &str) -> Option<Value<'_>> {
        self.stored.as_ref()?.object()?.get(provider)
    }

    /// A stored key stands for the first name of a set. Cloudflare, for one, needs an account id beside it.
    fn completes_key(&self, provider: Option<&Provider>, stored: Option<Value>) -> bool {
        let first_set = provider.and_then(|provider| provider.credential_sets().next());
        first_set.is_none_or(|set| set.skip(1).all(|name| self.has(name, stored)))
    }

    fn resolves(&self, key: &str, stored: Option<Value>) -> bool {
        config_value::variables(key).iter().all(|name| self.has(name, stored))
    }

    /// An entry of `auth.json` may bring variables of its own.
    fn has(&self, name: &str, stored: Option<Value>) -> bool {
        // Windows ignores the letter case of a variable's name.
        let is_set = self.environment.contains(name)
            || (cfg!(windows) && self.environment.iter().any(|set| set.eq_ignore_ascii_case(name)));
        is_set || stored.and_then(|it| it.get("env")?.get(name)).is_some_and(Value::is_truthy)
    }
}

fn is_oauth(stored: Value) -> bool {
    stored.get("type").and_then(Value::as_str) == Some("oauth")
}
