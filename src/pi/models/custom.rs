//! The providers that a user's files add or change, each with all the models that it then has.

use rustc_hash::FxHashMap;

use crate::json::{Document, NodeId, Value};
use crate::pi::models_file::{ModelsFile, ProviderEntry};
use crate::schema::models::{CATALOG_DATE, ModelFacts, Price, Provider};
use crate::schema::thinking::{ThinkingLevel, ThinkingLevels};

/// What pi takes for the fields that a definition leaves out. This holds even if it replaces a bundled model.
const DEFAULT_FACTS: ModelFacts =
    ModelFacts { context_window: 128_000, price: Price::FREE, thinking: ThinkingLevels::NO_REASONING };

#[derive(Default)]
pub struct CustomProviders {
    pub is_file_dropped: bool,
    providers: Vec<CustomProvider>,
    positions: FxHashMap<String, usize>,
}

pub struct CustomProvider {
    pub name: String,
    /// Its member of `providers` in `models.json`.
    pub entry: Option<NodeId>,
    pub models: Vec<CustomModel>,
    positions: FxHashMap<String, usize>,
}

pub struct CustomModel {
    pub id: String,
    pub name: String,
    pub facts: ModelFacts,
    pub is_downloaded: bool,
    pub definition: Option<NodeId>,
    pub overridden_by: Option<NodeId>,
}

impl CustomProviders {
    /// pi starts from its bundled models, then applies the `downloaded` ones, and then the `models.json`.
    pub fn new(file: Option<&Document>, downloaded: Option<&Document>) -> Self {
        let accepted = file.and_then(ModelsFile::new);
        let mut all = Self { is_file_dropped: file.is_some() && accepted.is_none(), ..Self::default() };
        for (name, stored) in downloaded.and_then(Document::object).into_iter().flat_map(Value::members) {
            if Provider::current(name).is_some() {
                all.add_downloaded(name, stored);
            }
        }
        for entry in accepted.iter().flat_map(|file| &file.providers).filter(|entry| entry.fault.is_none()) {
            all.get_or_insert(entry.name).apply(entry);
        }
        all
    }

    pub fn get(&self, name: &str) -> Option<&CustomProvider> {
        self.positions.get(name).map(|&position| &self.providers[position])
    }

    pub fn iter(&self) -> impl Iterator<Item = &CustomProvider> {
        self.providers.iter()
    }

    /// OpenRouter and Radius list the models of one account, and that list replaces the bundled one.
    fn add_downloaded(&mut self, provider: &str, stored: Value) {
        let written = stored.get("models").into_iter().flat_map(Value::items);
        let models: Vec<_> = written.filter_map(|model| CustomModel::from_download(provider, model)).collect();
        let is_for_account = matches!(provider, "openrouter" | "radius");
        let is_newer = stored.get("lastModified").and_then(Value::as_f64).is_some_and(|date| date > CATALOG_DATE);
        if models.is_empty() || !(is_for_account || is_newer) {
            return;
        }
        let provider = self.get_or_insert(provider);
        if is_for_account {
            provider.models.clear();
            provider.positions.clear();
        }
        for model in models {
            provider.insert(model);
        }
    }

    fn get_or_insert(&mut self, name: &str) -> &mut CustomProvider {
        let position = *self.positions.entry(name.into()).or_insert(self.providers.len());
        if position == self.providers.len() {
            self.providers.push(CustomProvider::new(name));
        }
        &mut self.providers[position]
    }
}

impl CustomProvider {
    fn new(name: &str) -> Self {
        let mut provider = Self { name: name.into(), entry: None, models: Vec::new(), positions: FxHashMap::default() };
        for model in Provider::named(name).into_iter().flat_map(Provider::bundled_models) {
            provider.insert(CustomModel::new(model.id(), model.name(), model.facts));
        }
        provider
    }

    pub fn get(&self, id: &str) -> Option<&CustomModel> {
        self.positions.get(id).map(|&position| &self.models[position])
    }

    /// A model takes the place of an earlier one with its id.
    fn insert(&mut self, model: CustomModel) {
        let position = *self.positions.entry(model.id.clone()).or_insert(self.models.len());
        match self.models.get_mut(position) {
            Some(earlier) => *earlier = model,
            None => self.models.push(model),
        }
    }

    fn apply(&mut self, entry: &ProviderEntry) {
        self.entry = Some(entry.written.id());
        for model in entry.models() {
            let definition = Some(model.written.id());
            self.insert(CustomModel { definition, ..CustomModel::from_definition(model.id, model.written) });
        }
        for change in &entry.overrides {
            if let Some(&position) = self.positions.get(change.id) {
                self.models[position].set_fields(change.written);
                self.models[position].overridden_by = Some(change.written.id());
            }
        }
    }
}

impl CustomModel {
    fn new(id: &str, name: &str, facts: ModelFacts) -> Self {
        Self { id: id.into(), name: name.into(), facts, is_downloaded: false, definition: None, overridden_by: None }
    }

    fn from_definition(id: &str, written: Value) -> Self {
        let mut model = Self::new(id, id, DEFAULT_FACTS);
        model.set_fields(written);
        model
    }

    fn from_download(provider: &str, written: Value) -> Option<Self> {
        let text = |key| written.get(key).and_then(Value::as_str);
        if text("provider") != Some(provider) || text("type").is_some_and(|model_type| model_type != "chat") {
            return None;
        }
        Some(Self { is_downloaded: true, ..Self::from_definition(text("id")?, written) })
    }

    /// A definition, an override and a downloaded model all use the same field names.
    fn set_fields(&mut self, written: Value) {
        let ModelFacts { context_window, price, thinking } = &mut self.facts;
        if let Some(name) = written.get("name").and_then(Value::as_str) {
            self.name = name.into();
        }
        if let Some(tokens) = written.get("contextWindow").and_then(Value::as_f64) {
            *context_window = tokens as u32;
        }
        let prices = [
            ("cost.input", &mut price.input),
            ("cost.output", &mut price.output),
            ("cost.cacheRead", &mut price.cache_read),
            ("cost.cacheWrite", &mut price.cache_write),
        ];
        for (path, price) in prices {
            *price = written.at(path).and_then(Value::as_f64).unwrap_or(*price);
        }
        thinking.reasoning = written.get("reasoning").and_then(Value::as_bool).unwrap_or(thinking.reasoning);
        for (name, mapped) in written.get("thinkingLevelMap").into_iter().flat_map(Value::members) {
            if let Some(level) = ThinkingLevel::from_name(name) {
                thinking.set(level, !mapped.is_null());
            }
        }
    }
}
