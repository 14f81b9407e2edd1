//! The model and the thinking level that a new session starts with, and why.

use std::cell::LazyCell;

use super::available::{Available, ModelSupply};
use super::catalog::Catalog;
use super::credentials::Credentials;
use super::patterns::{Candidate, ModelPattern, Selection};
use super::thinking::Thinking;
use crate::json::Value;
use crate::pi::settings::Setting;
use crate::schema::models::{ModelRef, Provider};
use crate::schema::thinking::ThinkingLevel;

#[derive(Clone, Copy)]
pub struct Startup<'a> {
    /// None if no model is available, or if the files do not tell which one starts.
    pub model: Option<ModelRef<'a>>,
    pub reason: Reason<'a>,
    /// An entry of `enabledModels` that decides the answer, although we cannot tell what it matches.
    pub uncertain_entry: Option<Value<'a>>,
    settings: Setting<'a>,
    catalog: &'a Catalog<'a>,
    /// The level that ends the entry of `enabledModels` which selects the model.
    pattern_level: Option<(ThinkingLevel, Value<'a>)>,
}

#[derive(Clone, Copy, Debug)]
pub enum Reason<'a> {
    /// `defaultProvider` and this `defaultModel` name it.
    DefaultPair(Value<'a>),
    /// It is the first model of this `entry`, which is the first entry of `enabledModels` that matches.
    FirstEnabled { entry: Value<'a>, default: UnusedDefault<'a> },
    /// The settings give no model, so pi takes the default of the first provider that has a credential.
    Fallback(UnusedDefault<'a>),
    /// No provider has both a credential and a model.
    NoModel(UnusedDefault<'a>),
}

/// Why pi does not start the default model. The value is `defaultModel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum UnusedDefault<'a> {
    NotSet,
    /// Only this one of `defaultProvider` and `defaultModel` is set.
    Unpaired(Value<'a>),
    Unknown(Value<'a>),
    Retired(Value<'a>),
    NoCredential(Value<'a>),
    /// `enabledModels` matches other models only.
    LeftOut(Value<'a>),
}

impl<'a> Reason<'a> {
    /// None if the default model starts.
    pub fn unused_default(self) -> Option<UnusedDefault<'a>> {
        match self {
            Self::DefaultPair(_) => None,
            Self::FirstEnabled { default, .. } | Self::Fallback(default) | Self::NoModel(default) => Some(default),
        }
    }
}

impl<'a> UnusedDefault<'a> {
    pub fn written(self) -> Option<Value<'a>> {
        match self {
            Self::NotSet => None,
            Self::Unpaired(it) | Self::Unknown(it) | Self::Retired(it) | Self::NoCredential(it) | Self::LeftOut(it) => {
                Some(it)
            }
        }
    }
}

/// The default model, with the `defaultModel` that names it.
type DefaultModel<'a> = (ModelRef<'a>, Value<'a>);

impl<'a> Startup<'a> {
    /// Decides as pi does for a new session that is started without flags. `settings` is the root.
    pub fn new(settings: Setting<'a>, supply: ModelSupply<'a, '_>) -> Self {
        let start = |model, reason| Self {
            model,
            reason,
            uncertain_entry: None,
            settings,
            catalog: supply.catalog,
            pattern_level: None,
        };
        let default = default_model(settings, supply);
        let patterns = enabled_models(settings);
        if let Ok((model, written)) = default
            && let Some((selection, entry)) = entry_that_selects(model, &patterns, supply)
        {
            return start(Some(model), Reason::DefaultPair(written)).selected_by(entry, &selection);
        }

        let mut named: Vec<_> = patterns.iter().filter_map(|(pattern, _)| pattern.prefix()).collect();
        named.extend(settings.at("defaultProvider").text());
        let available = Available::new(supply, &named, None);
        let unused = default.map_or_else(|unused| unused, |(_, written)| UnusedDefault::LeftOut(written));
        for &(pattern, entry) in &patterns {
            let selection = available.select_or_guess(pattern);
            if selection.is_uncertain || !selection.models.is_empty() {
                let reason = Reason::FirstEnabled { entry, default: unused };
                return start(selection.models.first().copied(), reason).selected_by(entry, &selection);
            }
        }

        // If nothing matches, `enabledModels` does not limit the choice.
        if let Ok((model, written)) = default {
            return start(Some(model), Reason::DefaultPair(written));
        }
        match (available.fallback(), supply.credentials) {
            (None, Credentials::Known(_)) => start(None, Reason::NoModel(unused)),
            (model, _) => start(model, Reason::Fallback(unused)),
        }
    }

    fn selected_by(self, entry: Value<'a>, selection: &Selection) -> Self {
        let pattern_level = selection.thinking.map(|level| (level, entry));
        Self { pattern_level, uncertain_entry: selection.is_uncertain.then_some(entry), ..self }
    }

    /// The model that `defaultProvider` and `defaultModel` name, whether it starts or not.
    pub fn default_pair(&self) -> Option<ModelRef<'a>> {
        self.settings.session_model()
    }

    /// Whether `defaultProvider`, or the entry of `enabledModels` that selects the model, names its provider.
    pub fn is_provider_named(&self) -> bool {
        let Some(model) = self.model else { return false };
        let prefix = match self.reason {
            Reason::FirstEnabled { entry, .. } => entry.as_str().and_then(|text| ModelPattern::new(text).prefix()),
            _ => None,
        };
        [prefix, self.settings.at("defaultProvider").text()].contains(&Some(model.provider))
    }

    /// This reads `models.json`, which can change the levels of any model.
    pub fn thinking(&self) -> Option<Thinking<'a>> {
        Some(Thinking::new(self.settings, Some(self.model?), self.catalog, self.pattern_level))
    }
}

fn default_model<'a>(settings: Setting<'a>, supply: ModelSupply) -> Result<DefaultModel<'a>, UnusedDefault<'a>> {
    let written = |key| settings.at(key).written().filter(|value| value.is_truthy());
    let written = match (written("defaultProvider"), written("defaultModel")) {
        (Some(_), Some(model)) => model,
        (Some(alone), None) | (None, Some(alone)) => return Err(UnusedDefault::Unpaired(alone)),
        (None, None) => return Err(UnusedDefault::NotSet),
    };
    let model = settings.session_model().ok_or(UnusedDefault::Unknown(written))?;
    if !supply.catalog.contains(model) && !(supply.may_exist)(model) {
        let is_retired = Provider::named(model.provider).is_some_and(|provider| provider.had(model.id));
        return Err(if is_retired { UnusedDefault::Retired(written) } else { UnusedDefault::Unknown(written) });
    }
    if !supply.has_credential(model.provider) {
        return Err(UnusedDefault::NoCredential(written));
    }
    Ok((model, written))
}

/// The first entry that selects the default model, or may do so.
fn entry_that_selects<'a>(
    default: ModelRef<'a>,
    patterns: &[(ModelPattern<'a>, Value<'a>)],
    supply: ModelSupply<'a, '_>,
) -> Option<(Selection<'a>, Value<'a>)> {
    // The user may have no other credential, so where we assume them, no other provider takes a match away.
    let available = Available::new(supply, &[default.provider], Some(default));
    let alone =
        LazyCell::new(|| [Candidate::new(default, supply.catalog.get(default).map_or(default.id, |it| it.name))]);
    for &(pattern, entry) in patterns {
        // A pattern that misses the model when it stands alone needs no search among the others.
        let quick = pattern.select(&*alone);
        if quick.is_uncertain {
            return Some((quick, entry));
        }
        if !quick.models.is_empty() {
            let selection = available.select(pattern);
            if selection.models.contains(&default) {
                return Some((selection, entry));
            }
        }
    }
    None
}

/// Each pattern, with the value that holds it. Given a string for the list, pi takes each character for a pattern.
fn enabled_models(settings: Setting<'_>) -> Vec<(ModelPattern<'_>, Value<'_>)> {
    let Some(list) = settings.at("enabledModels").written() else { return Vec::new() };
    match list.as_str() {
        Some(text) => text.split_inclusive(|_| true).map(|character| (ModelPattern::new(character), list)).collect(),
        None => list.strings().map(|(text, entry)| (ModelPattern::new(text), entry)).collect(),
    }
}
