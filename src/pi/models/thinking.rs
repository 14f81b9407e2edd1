//! The thinking level that a session starts with.

use super::catalog::Catalog;
use crate::json::Value;
use crate::pi::settings::Setting;
use crate::schema::models::ModelRef;
use crate::schema::thinking::ThinkingLevel;

#[derive(Clone, Copy, Debug)]
pub struct Thinking<'a> {
    /// The level that pi uses.
    pub level: ThinkingLevel,
    /// The level that was asked for, which the model may not support. None if the value is no level.
    pub wanted: Option<ThinkingLevel>,
    pub source: ThinkingSource<'a>,
}

/// pi takes the first of these that is set.
#[derive(Clone, Copy, Debug)]
pub enum ThinkingSource<'a> {
    /// An entry of `enabledModels` ends in `:level`.
    Pattern(Value<'a>),
    /// A member of `modelThinkingLevels`.
    PerModel(Value<'a>),
    /// `defaultThinkingLevel`.
    Setting(Value<'a>),
    BuiltIn,
}

impl<'a> ThinkingSource<'a> {
    pub fn written(self) -> Option<Value<'a>> {
        match self {
            Self::Pattern(written) | Self::PerModel(written) | Self::Setting(written) => Some(written),
            Self::BuiltIn => None,
        }
    }
}

impl<'a> Thinking<'a> {
    /// The level for a model that no entry of `enabledModels` has chosen. `model` is None if it is not known.
    pub fn without_pattern(settings: Setting<'a>, model: Option<ModelRef>, catalog: &Catalog) -> Self {
        Self::new(settings, model, catalog, None)
    }

    /// A model that the catalog lacks is taken to support the level that is asked for.
    pub(super) fn new(
        settings: Setting<'a>,
        model: Option<ModelRef>,
        catalog: &Catalog,
        from_pattern: Option<(ThinkingLevel, Value<'a>)>,
    ) -> Self {
        let level_in = |written: Value| written.as_str().and_then(ThinkingLevel::from_name);
        let per_model =
            model.and_then(|model| settings.at("modelThinkingLevels").member(&model.to_string())?.written());
        let (wanted, source) = match (from_pattern, per_model, settings.at("defaultThinkingLevel").written()) {
            (Some((level, entry)), _, _) => (Some(level), ThinkingSource::Pattern(entry)),
            (_, Some(written), _) if written.is_truthy() => (level_in(written), ThinkingSource::PerModel(written)),
            (_, _, Some(written)) if !written.is_null() => (level_in(written), ThinkingSource::Setting(written)),
            _ => (Some(ThinkingLevel::Medium), ThinkingSource::BuiltIn),
        };
        // A value that is no level gives the model's lowest.
        let asked = wanted.unwrap_or(ThinkingLevel::Off);
        let supported = model.and_then(|model| catalog.get(model)).map(|model| model.facts.thinking);
        Self { level: supported.map_or(asked, |supported| supported.fit(asked)), wanted, source }
    }
}
