//! Every place that names one model exactly, and what is known of that model.

use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};
use crate::schema::{Matching, Named, ROOT, Scalar, TextKind, Version};

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub model: ModelRef<'a>,
    /// Where the id is written: alone for the session model, else after its provider.
    pub named: Named<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelStatus {
    /// In the catalog, the config's `models`, or this machine's `models.json`.
    Known,
    Retired,
    /// A built-in provider does not list it.
    Unknown,
    /// The provider is the user's own, or lists its models only at run time.
    Unseen,
}

pub fn all<'a>(cx: &Context<'a>) -> impl Iterator<Item = Mention<'a>> {
    let full = cx.validation().named.iter().filter(|named| cx.reads(named.key) && !named.text.contains(['*', '?']));
    let full = full.filter_map(|&named| {
        let model = match named.holds {
            TextKind::Model => ModelRef::parse(named.text)?,
            TextKind::BareModel => ModelRef { provider: budget_provider(&named)?, id: named.text },
            _ => return None,
        };
        Some(Mention { model, named })
    });
    session(cx).into_iter().chain(full)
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
        match status(cx, self.model) {
            ModelStatus::Unknown if self.ignores_case() => {
                let provider = Provider::named(self.model.provider);
                let mut ids =
                    provider.into_iter().flat_map(|provider| provider.models().chain(provider.retired_models()));
                ids.find(|id| id.eq_ignore_ascii_case(self.model.id))
                    .map_or(ModelStatus::Unknown, |id| status(cx, ModelRef { id, ..self.model }))
            }
            status => status,
        }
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
        // We do not know when each went, so an older pi may have any of them.
        Some(provider) if provider.had(model.id) && is_older_pi(cx) => ModelStatus::Known,
        Some(provider) if provider.had(model.id) && !provider.is_open_ended => ModelStatus::Retired,
        Some(provider) if !provider.is_open_ended && !provider.is_retired => ModelStatus::Unknown,
        _ => ModelStatus::Unseen,
    }
}

pub fn is_older_pi(cx: &Context) -> bool {
    cx.pi_version() < Version::newest_pi()
}

fn is_declared(cx: &Context, model: ModelRef) -> bool {
    let listed = own_provider(cx, model.provider).and_then(|provider| provider.get("models"));
    let is_it = |entry: Value| entry.get("id").and_then(Value::as_str) == Some(model.id);
    // Ids may hold slashes, and `gateway/*` is meant to cover those too.
    let covers = |glob: &String| crate::glob::matches(&glob.replace('/', ":"), &model.to_string().replace('/', ":"));
    listed.into_iter().flat_map(Value::items).any(is_it) || cx.job.config.models.iter().any(covers)
}

/// Whether the config or this machine's `models.json` says that there is such a provider.
pub fn is_declared_provider(cx: &Context, name: &str) -> bool {
    own_provider(cx, name).is_some() || cx.job.config.models.iter().any(|glob| glob.split('/').next() == Some(name))
}

fn own_provider<'a>(cx: &Context<'a>, name: &str) -> Option<Value<'a>> {
    cx.job.options.user.as_ref()?.models.as_ref()?.root()?.get("providers")?.get(name)
}

/// `<your-model>` and the like, in a document.
pub fn is_placeholder(cx: &Context, text: &str) -> bool {
    cx.job.role == Role::Example && (text.contains(['<', '{', '…']) || text.contains("..."))
}

pub fn is_thinking_level(text: &str) -> bool {
    Key::find("defaultThinkingLevel").is_some_and(|key| key.choices.contains(&Scalar::Text(text)))
}

pub fn location_of(named: &Named) -> Location {
    if named.is_map_name() { Location::key_of(named.written) } else { named.written.into() }
}

/// None where a map has an entry of the new name already.
pub fn respell(named: &Named, text: &str, safety: Safety) -> Option<Fix> {
    let patch = match named.written.parent().filter(|_| named.is_map_name()) {
        Some(map) => map.get(text).is_none().then(|| Patch::rename(named.written, text))?,
        None => Patch::replace(named.written, text),
    };
    Some(Fix::new(safety, format!("write {}", quoted(text)), [patch]))
}
