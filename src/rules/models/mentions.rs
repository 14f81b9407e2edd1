//! The places that name exactly one model, and what we know about that model.

use super::older_pi;
use crate::rules::prelude::*;
use crate::rules::values::guards;
use crate::schema::models::{ModelRef, Provider};
use crate::schema::{Matching, Named, ROOT, Scalar, TextKind};

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub model: ModelRef<'a>,
    /// The text that names the model. For the session model and in a budget, it is the id alone.
    pub named: Named<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelStatus {
    /// The model is in the catalog, the config's `models`, or this machine's `models.json`.
    Known,
    Retired,
    /// The newest pi lacks it, but an older pi is in use, which has it or may have it.
    OnlyInOlderPi,
    /// A built-in provider does not list it.
    Unknown,
    /// We cannot tell, because the provider is a custom one, or lists its models only at run time.
    Unseen,
}

impl ModelStatus {
    /// Whether the provider has a model with this id, or once had one.
    pub fn is_listed(self) -> bool {
        matches!(self, Self::Known | Self::Retired | Self::OnlyInOlderPi)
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
            && let Some(id) = self.id_in_catalog_case()
        {
            return status(cx, ModelRef { id, ..self.model });
        }
        as_written
    }

    fn id_in_catalog_case(&self) -> Option<&'static str> {
        let provider = Provider::named(self.model.provider)?;
        provider.models().chain(provider.retired_models()).find(|id| id.eq_ignore_ascii_case(self.model.id))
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
        Some(provider) if provider.has(model.id) => ModelStatus::Known,
        _ if is_declared(cx, model) => ModelStatus::Known,
        Some(provider) if provider.is_open_ended => ModelStatus::Unseen,
        // We do not know when each model was retired, so an older pi may have any of them.
        Some(provider) if older_pi::may_have_had(provider, model.id) && is_older_pi(cx) => ModelStatus::OnlyInOlderPi,
        Some(provider) if provider.had(model.id) => ModelStatus::Retired,
        Some(provider) if !provider.is_retired => ModelStatus::Unknown,
        _ => ModelStatus::Unseen,
    }
}

pub fn is_older_pi(cx: &Context) -> bool {
    cx.pi_version().is_older()
}

fn is_declared(cx: &Context, model: ModelRef) -> bool {
    let listed = custom_provider(cx, model.provider).and_then(|provider| provider.get("models"));
    let has_id = |entry: Value| entry.get("id").and_then(Value::as_str) == Some(model.id);
    // An id may contain a slash, and `gateway/*` must match it too, so the glob sees no slashes.
    let covers = |glob: &String| crate::glob::matches(&glob.replace('/', ":"), &model.to_string().replace('/', ":"));
    listed.into_iter().flat_map(Value::items).any(has_id) || cx.job.config.models.iter().any(covers)
}

/// Whether the config or this machine's `models.json` says that there is such a provider.
pub fn is_declared_provider(cx: &Context, name: &str) -> bool {
    custom_provider(cx, name).is_some() || cx.job.config.models.iter().any(|glob| glob.split('/').next() == Some(name))
}

fn custom_provider<'a>(cx: &Context<'a>, name: &str) -> Option<Value<'a>> {
    cx.job.options.user.as_ref()?.models.as_ref()?.root()?.get("providers")?.get(name)
}

/// Whether the text is a placeholder such as `<your-model>`, in an example in a document.
pub fn is_placeholder(cx: &Context, text: &str) -> bool {
    cx.job.is_example() && (text.contains(['<', '{', '…']) || text.contains("..."))
}

pub fn is_thinking_level(text: &str) -> bool {
    Key::find("defaultThinkingLevel").is_some_and(|key| key.choices.contains(&Scalar::Text(text)))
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
