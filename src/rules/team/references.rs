//! Each place that names a model or a provider for use. `allowed-providers` and `allowed-models` check these.

use std::borrow::Cow;

use crate::json;
use crate::pi::models::ModelPattern;
use crate::rules::models::{enabled, mentions};
use crate::rules::prelude::*;
use crate::schema::TextKind;
use crate::stack::monitors;

pub struct Reference<'a> {
    pub location: Location,
    pub text: Cow<'a, str>,
    pub kind: ReferenceKind<'a>,
}

#[derive(Clone, Copy)]
pub enum ReferenceKind<'a> {
    /// The text is meant to be `provider/model`.
    Model,
    DefaultProvider,
    /// The text is the id in `defaultModel`.
    DefaultModel {
        provider: &'a str,
    },
    /// The text is the id that a budget of this provider counts.
    Budget {
        provider: &'a str,
    },
    /// The text is a pattern, without its thinking level.
    Pattern,
}

impl Reference<'_> {
    pub fn pattern(&self) -> ModelPattern<'_> {
        ModelPattern::new(&self.text)
    }
}

/// A model that is only listed in the model gate is not in use, so it is left out.
pub fn all<'a>(cx: &'a Context) -> Vec<Reference<'a>> {
    let mut all = Vec::new();
    let mut add = |location, text: &'a str, kind| all.push(Reference { location, text: text.into(), kind });
    for named in cx.validation().named.iter().filter(|named| !named.key.gate) {
        let kind = match named.holds {
            TextKind::Model => ReferenceKind::Model,
            TextKind::BareModel if let Some(provider) = mentions::budget_provider(named) => {
                ReferenceKind::Budget { provider }
            }
            _ if named.key.path == "defaultProvider" => ReferenceKind::DefaultProvider,
            _ => continue,
        };
        add(mentions::location_of(named), named.text, kind);
    }
    for (pattern, item) in enabled::entries(cx.root) {
        add(item.into(), json::trim(pattern.split_level().0), ReferenceKind::Pattern);
    }
    if let Some(written) = cx.root.get("defaultModel")
        && let Some(text) = written.as_str()
    {
        let paired = cx.session_model().map(|model| ReferenceKind::DefaultModel { provider: model.provider });
        add(written.into(), text, paired.unwrap_or(ReferenceKind::Pattern));
    }
    for monitor in &cx.monitors().models {
        let location = Location::in_text(&monitor.source, monitor.span);
        all.push(Reference { location, text: monitor.unquoted().into(), kind: ReferenceKind::Model });
    }
    // pi-stack does not see a model that has a comment after it, but the monitor still runs it.
    for (name, source) in &cx.monitors().sources {
        if !cx.monitors().models.iter().any(|monitor| monitor.name == *name)
            && let Some(span) = monitors::yaml_value(source, "model")
        {
            let location = Location::in_text(source, span);
            all.push(Reference { location, text: source.text(span), kind: ReferenceKind::Model });
        }
    }
    all
}
