//! The models that pi can choose from: those whose provider has a credential, or is assumed to have one.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::catalog::Catalog;
use super::credentials::Credentials;
use super::patterns::{Candidate, ModelPattern, Selection};
use crate::schema::models::{ModelRef, Provider};

/// Many gateways sell these makers' models. A pattern that names no provider most likely means the maker.
const LIKELY_PROVIDERS: [&str; 3] = ["anthropic", "openai", "google"];

/// What pi has to choose from.
#[derive(Clone, Copy)]
pub struct ModelSupply<'a, 'f> {
    pub catalog: &'a Catalog<'a>,
    pub credentials: Credentials<'a>,
    /// Whether pi may have a model that the catalog lacks, such as one that an extension registers.
    pub may_exist: &'f dyn Fn(ModelRef) -> bool,
}

impl ModelSupply<'_, '_> {
    /// A provider that the catalog lacks comes from an extension, whose credential we cannot see.
    pub(super) fn has_credential(&self, provider: &str) -> bool {
        match self.credentials {
            Credentials::Assumed => true,
            Credentials::Known(store) => {
                !self.catalog.has_provider(provider) || store.source(provider, self.catalog).is_some()
            }
        }
    }
}

pub(super) struct Available<'a, 'f> {
    supply: ModelSupply<'a, 'f>,
    /// In lower case. Where credentials are assumed, only these providers have one.
    named: FxHashSet<String>,
    /// The default model, if the catalog lacks it but pi may have it.
    unseen: Option<ModelRef<'a>>,
    /// The providers that have a credential, in pi's order.
    providers: OnceCell<Vec<&'a str>>,
}

impl<'a, 'f> Available<'a, 'f> {
    /// `named` are the providers that the settings name. `default` is the default model, if pi can start it.
    pub fn new(supply: ModelSupply<'a, 'f>, named: &[&str], default: Option<ModelRef<'a>>) -> Self {
        let named = named.iter().map(|name| name.to_lowercase()).collect();
        let unseen = default.filter(|model| !supply.catalog.contains(*model));
        Self { supply, named, unseen, providers: OnceCell::new() }
    }

    fn has_provider(&self, provider: &str) -> bool {
        match self.supply.credentials {
            Credentials::Assumed => self.named.contains(&*lower_case(provider)),
            Credentials::Known(store) => store.source(provider, self.supply.catalog).is_some(),
        }
    }

    fn is_allowed(&self, model: ModelRef) -> bool {
        match self.supply.credentials {
            Credentials::Assumed => true,
            Credentials::Known(store) => store.allows(model),
        }
    }

    /// The models of the providers that `is_wanted` takes, in pi's order.
    fn models(&self, is_wanted: impl Fn(&str) -> bool) -> impl Iterator<Item = Candidate<'a>> {
        let catalog = self.supply.catalog;
        let providers = self.providers.get_or_init(|| catalog.providers().filter(|it| self.has_provider(it)).collect());
        let listed = providers.iter().filter(move |it| is_wanted(it)).flat_map(|provider| catalog.candidates(provider));
        let allowed = listed.filter(|candidate| self.is_allowed(candidate.model));
        allowed.chain(self.unseen.map(|model| Candidate::new(model, model.id)))
    }

    /// What a pattern selects among these models.
    pub fn select(&self, pattern: ModelPattern) -> Selection<'a> {
        if let Some(selection) = self.supply.catalog.select_bundled(pattern)
            && selection.models.iter().all(|model| self.has_provider(model.provider) && self.is_allowed(*model))
        {
            return selection;
        }
        pattern.select(&self.models(self.supply.catalog.may_match(pattern)).collect::<Vec<_>>())
    }

    /// As [`Available::select`], and if that finds nothing, among the models that the user may have.
    pub fn select_or_guess(&self, pattern: ModelPattern<'a>) -> Selection<'a> {
        let selection = self.select(pattern);
        if !selection.models.is_empty() {
            return selection;
        }
        let elsewhere = match self.supply.credentials {
            Credentials::Assumed => self.select_at_likely_provider(pattern),
            Credentials::Known(_) => None,
        };
        elsewhere.or_else(|| self.select_unseen(pattern)).unwrap_or(selection)
    }

    /// Whoever wrote the pattern has a credential for some provider at which it matches.
    fn select_at_likely_provider(&self, pattern: ModelPattern) -> Option<Selection<'a>> {
        let catalog = self.supply.catalog;
        let mut providers: Vec<_> = catalog.providers_for(pattern).collect();
        // The user's own providers come first, then the makers, and then the gateways.
        providers.sort_by_key(|name| (Provider::current(name).is_some(), !LIKELY_PROVIDERS.contains(name)));
        let mut selections = providers.into_iter().map(|provider| pattern.select(&catalog.candidates(provider)));
        selections.find(|selection| !selection.models.is_empty())
    }

    fn select_unseen(&self, pattern: ModelPattern<'a>) -> Option<Selection<'a>> {
        let ModelSupply { catalog, may_exist, .. } = self.supply;
        let is_unseen = |model| !catalog.contains(model) && may_exist(model);
        let written = ModelRef::parse(pattern.split_level().0)?;
        if !is_unseen(written) || !self.supply.has_credential(written.provider) {
            return None;
        }
        let thinking = pattern.split_level().1;
        match pattern.exact() {
            Some(model) => Some(Selection::with_model(model, thinking)),
            None if written.provider.contains(['*', '?', '[', '!', '{']) => None,
            None => Some(Selection { is_uncertain: true, ..Selection::default() }),
        }
    }

    /// The default model of the first provider in pi's fixed list that has one available, or else the first model.
    pub fn fallback(&self) -> Option<ModelRef<'a>> {
        let is_available = |&model: &ModelRef| {
            self.has_provider(model.provider) && self.supply.catalog.contains(model) && self.is_allowed(model)
        };
        let mut defaults = Provider::in_fallback_order().filter_map(Provider::default_model);
        defaults.find(is_available).or_else(|| Some(self.models(|_| true).next()?.model))
    }
}

/// Nearly every name is in lower case already.
fn lower_case(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        name.into()
    } else {
        name.to_lowercase().into()
    }
}
