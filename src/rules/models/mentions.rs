//! The places that name exactly one model, and what we know about that model.

use super::older_pi;
use crate::rules::prelude::*;
use crate::rules::values::guards;
use crate::schema::models::{ModelRef, Provider};
use crate::schema::{Matching, Named, ROOT, TextKind};

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub model: ModelRef<'a>,
    /// The text that names the model. For the session model and in a budget, it is the id alone.
    pub named: Named<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelStatus {
    /// The model is in the catalog, which includes `models.json`, or in the config's `models`.
    Known,
    Retired,
    /// The newest pi lacks it, but an older pi is in use, which has it or may have it.
    OnlyInOlderPi,
    /// Its provider is built in or has a list in `models.json`, and lacks it.
    Unknown,
    /// pi drops `models.json`, or its entry for this provider. That is reported in the file itself.
    Dropped,
    /// We cannot tell, because the provider is a custom one, or lists its models only at run time.
    Unseen,
}

impl ModelStatus {
    /// Whether the provider has a model with this id, once had one, or is meant to have one.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Known | Self::Retired | Self::OnlyInOlderPi | Self::Dropped)
    }
}

pub fn all<'a>(cx: &Context<'a>) -> impl Iterator<Item = Mention<'a>> {
    let exact = cx.validation().named.iter().filter(|named| cx.reads(named.key) && !named.text.contains(['*', '?']));
    let others = exact.filter_map(|&named| {
        let model = match named.holds {
            TextKind::Model => ModelRef::parse(named.text)?,
            TextKind::BareModel => ModelRef { provider: budget_provider(&named)?, id: named.text },
            _ => return None,
        };
        Some(Mention { model, named })
    });
    session(cx).into_iter().chain(others)
}

/// The session model, if its id is written in this file.
pub fn session<'a>(cx: &Context<'a>) -> Option<Mention<'a>> {
    let written = cx.root.get("defaultModel")?;
    let model = cx.session_model()?;
    Some(Mention {
        model,
        named: Named { holds: TextKind::BareModel, key: ROOT.member("defaultModel")?, text: model.id, written },
    })
}

/// The provider in the name of the budget rule that a `model` belongs to.
pub fn budget_provider<'a>(model: &Named<'a>) -> Option<&'a str> {
    model.written.parent()?.key()?.split('/').next()
}

impl Mention<'_> {
    pub fn status(&self, cx: &Context) -> ModelStatus {
        let as_written = status(cx, self.model);
        if as_written == ModelStatus::Unknown
            && self.ignores_case()
            && let Some(id) = self.id_in_catalog_case(cx)
        {
            return status(cx, ModelRef { id, ..self.model });
        }
        as_written
    }

    fn id_in_catalog_case<'c>(&self, cx: &'c Context) -> Option<&'c str> {
        let current = cx.catalog().models(self.model.provider).into_iter().map(|model| model.reference.id);
        let retired = Provider::named(self.model.provider).into_iter().flat_map(Provider::retired_models);
        current.chain(retired.map(|id| id as &str)).find(|id| id.eq_ignore_ascii_case(self.model.id))
    }

    fn ignores_case(&self) -> bool {
        matches!(self.named.key.matching, Matching::Fold | Matching::Lower)
    }

    pub fn is_session(&self) -> bool {
        self.named.key.path == "defaultModel"
    }

    pub fn is_gated(&self) -> bool {
        self.named.key.gate
    }

    /// The text to write here for another id of the same provider.
    pub fn with_id(&self, id: &str) -> String {
        if self.named.holds == TextKind::Model { format!("{}/{id}", self.model.provider) } else { id.into() }
    }
}

pub fn status(cx: &Context, model: ModelRef) -> ModelStatus {
    match Provider::named(model.provider) {
        _ if cx.catalog().contains(model) || cx.config_declares(model) => ModelStatus::Known,
        _ if is_dropped_provider(cx, model.provider) => ModelStatus::Dropped,
        None if has_own_list(cx, model.provider) => ModelStatus::Unknown,
        Some(provider) if provider.is_open_ended => ModelStatus::Unseen,
        Some(provider) if may_be_in_older_pi(cx, provider, model.id) => ModelStatus::OnlyInOlderPi,
        Some(provider) if provider.had(model.id) => ModelStatus::Retired,
        Some(provider) if !provider.is_retired => ModelStatus::Unknown,
        _ => ModelStatus::Unseen,
    }
}

/// We do not know when each model was retired, so an older pi may have any of them.
fn may_be_in_older_pi(cx: &Context, provider: &Provider, id: &str) -> bool {
    // The version is looked up only if it decides the answer. Once it is known, it saves a search of all the ids.
    let is_newest = cx.pi_version_if_known().is_some_and(|version| !version.is_older());
    !is_newest && older_pi::may_have_had(provider, id) && is_older_pi(cx)
}

/// The providers of the catalog that have this id, sorted by name.
pub fn providers_offering<'c>(cx: &'c Context, id: &str) -> Vec<&'c str> {
    let catalog = cx.catalog();
    let mut providers: Vec<_> =
        catalog.providers().filter(|provider| catalog.contains(ModelRef { provider, id })).collect();
    providers.sort_unstable();
    providers
}

pub fn is_older_pi(cx: &Context) -> bool {
    cx.pi_version().is_older()
}

/// Whether the config's `models` names this provider.
pub fn is_provider_in_config(cx: &Context, name: &str) -> bool {
    cx.job.config.models.all.iter().any(|glob| glob.split('/').next() == Some(name))
}

/// Whether `models.json` lists models for this provider. An entry without any is for a provider of an extension.
pub fn has_own_list(cx: &Context, provider: &str) -> bool {
    cx.catalog().entry(provider).and_then(|entry| entry.get("models")?.items().next()).is_some()
}

/// Whether pi drops an entry of `models.json` for this provider. A file that we cannot read may have any entry.
pub fn is_dropped_provider(cx: &Context, name: &str) -> bool {
    let Some(file) = cx.catalog().file() else { return false };
    let providers = file.root().and_then(|root| root.get("providers")).filter(|providers| providers.is_object());
    cx.catalog().entry(name).is_none() && providers.is_none_or(|providers| providers.get(name).is_some())
}

/// Whether the text is a placeholder such as `<your-model>`, in an example in a document.
pub fn is_placeholder(cx: &Context, text: &str) -> bool {
    cx.job.is_example() && (text.contains(['<', '{', '…']) || text.contains("..."))
}

pub fn location_of(named: &Named) -> Location {
    if named.is_map_name() { Location::key_of(named.written) } else { named.written.into() }
}

/// The fix that replaces a name with `text`. Returns `None` if that would repeat a key of a map.
pub fn respell(named: &Named, text: &str, safety: Safety) -> Option<Fix> {
    if named.is_map_name() && named.written.parent()?.get(text).is_some() {
        return None;
    }
    let patch =
        if named.is_map_name() { Patch::rename(named.written, text) } else { Patch::replace(named.written, text) };
    let fix = Fix::new(safety, format!("write {}", quoted(text)), [patch]);
    Some(if blocks_once_corrected(named) { guards::with_launch_notice(fix, named.key, named.written) } else { fix })
}

/// A corrected role model or provider only allows more. A corrected gate entry or budget begins to block.
pub fn blocks_once_corrected(named: &Named) -> bool {
    named.key.gate || named.holds == TextKind::Budget || (named.holds == TextKind::BareModel && named.key.is_stack())
}
