//! What pi makes of a `models.json`: the providers that it adds or changes, and their models.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::{Document, Value};
use crate::schema::models::Provider;
use crate::schema::{MODELS_ROOT, Validation};

const OVERRIDE_MAPS: [&str; 3] = ["modelOverrides", "imageModelOverrides", "classifierModelOverrides"];

/// A file that pi accepts.
#[derive(Debug)]
pub struct ModelsFile<'a> {
    pub providers: Vec<ProviderEntry<'a>>,
}

impl<'a> ModelsFile<'a> {
    /// None if pi drops the whole file, as it does for any one invalid field.
    pub fn new(document: &'a Document) -> Option<Self> {
        let root = document.object()?;
        Validation::as_if(&MODELS_ROOT, root).is_valid().then(|| Self { providers: ProviderEntry::all(root) })
    }
}

/// One member of `providers`.
#[derive(Debug)]
pub struct ProviderEntry<'a> {
    pub name: &'a str,
    pub written: Value<'a>,
    /// Why pi drops this entry, if it does. A built-in provider then stays as it was.
    pub fault: Option<EntryFault<'a>>,
    /// [`super::config_value`] says how pi reads it.
    pub api_key: Option<Value<'a>>,
    /// The items of `models` as they are written: of every type, and with repeated ids.
    pub definitions: Vec<ModelEntry<'a>>,
    /// The members of `modelOverrides`. Each changes a chat model, whether built in or defined here.
    pub overrides: Vec<ModelEntry<'a>>,
}

/// Why pi drops the entry of a provider.
#[derive(Clone, Copy, Debug)]
pub enum EntryFault<'a> {
    /// It sets nothing that counts as a change.
    Empty,
    /// It has this `oauth`, but no `baseUrl`.
    LoginWithoutUrl(Value<'a>),
    /// The model has no `field`, and cannot inherit one.
    Missing { model: Value<'a>, field: &'static str },
    /// This `api` serves another type of model.
    WrongApi { api: Value<'a>, serves: ModelType, needed: ModelType },
}

impl<'a> ProviderEntry<'a> {
    /// The entries of a file, as pi would read them once its invalid fields are corrected.
    pub fn all(root: Value<'a>) -> Vec<Self> {
        let members = root.get("providers").into_iter().flat_map(Value::members);
        members.filter(|(_, written)| written.is_object()).map(|(name, written)| Self::new(name, written)).collect()
    }

    fn new(name: &'a str, written: Value<'a>) -> Self {
        let definitions = written.get("models").into_iter().flat_map(Value::items);
        let overrides = written.get("modelOverrides").into_iter().flat_map(Value::members);
        let mut entry = Self {
            name,
            written,
            fault: None,
            api_key: written.get("apiKey"),
            definitions: definitions.filter_map(ModelEntry::from_definition).collect(),
            overrides: overrides.map(|(id, written)| ModelEntry { id, model_type: ModelType::Chat, written }).collect(),
        };
        entry.fault = entry.first_fault();
        entry
    }

    /// The overrides of every type of model.
    fn all_overrides(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let written = self.written;
        OVERRIDE_MAPS.into_iter().filter_map(move |name| written.get(name)).flat_map(Value::members).map(|(_, it)| it)
    }

    /// Each `baseUrl` of the provider and of its models.
    pub fn base_urls(&self) -> impl Iterator<Item = Value<'a>> {
        self.with_definitions().filter_map(|holder| holder.get("baseUrl"))
    }

    /// Each `api` that is written, with the type of model that it is for.
    pub fn apis(&self) -> impl Iterator<Item = (Value<'a>, ModelType)> {
        let own = self.definitions.iter().filter_map(|model| Some((model.written.get("api")?, model.model_type)));
        self.written.get("api").map(|api| (api, ModelType::Chat)).into_iter().chain(own)
    }

    /// The key and the headers, which pi reads as [`super::config_value`] says.
    pub fn config_values(&self) -> impl Iterator<Item = Value<'a>> {
        let headers = self.with_definitions().chain(self.all_overrides()).filter_map(|holder| holder.get("headers"));
        self.api_key.into_iter().chain(headers.flat_map(Value::members).map(|(_, header)| header))
    }

    fn with_definitions(&self) -> impl Iterator<Item = Value<'a>> {
        std::iter::once(self.written).chain(self.definitions.iter().map(|model| model.written))
    }

    /// The provider of pi's own that this entry changes.
    pub fn built_in(&self) -> Option<&'static Provider> {
        Provider::current(self.name)
    }

    /// The chat models that it defines. Of a repeated id, the last definition stands in the place of the first.
    pub fn models(&self) -> Vec<ModelEntry<'a>> {
        let chat = || self.definitions.iter().filter(|model| model.model_type == ModelType::Chat);
        let mut last: FxHashMap<_, _> = chat().map(|model| (model.id, *model)).collect();
        chat().filter_map(|model| last.remove(model.id)).collect()
    }

    fn first_fault(&self) -> Option<EntryFault<'a>> {
        if let (Some(oauth), None) = (self.written.get("oauth"), self.written.get("baseUrl")) {
            return Some(EntryFault::LoginWithoutUrl(oauth));
        }
        if !self.changes_something() {
            return Some(EntryFault::Empty);
        }
        let shared = (self.written.get("api"), self.written.get("baseUrl"));
        let mut earlier = FxHashSet::default();
        for model in &self.definitions {
            // A chat model inherits from any earlier one, and the others only from the one that they replace.
            let family = (model.model_type, if model.model_type == ModelType::Chat { "" } else { model.id });
            let is_first = earlier.insert(family);
            if let Some(fault) = self.fault_of(model, shared, is_first) {
                return Some(fault);
            }
        }
        None
    }

    fn changes_something(&self) -> bool {
        self.written.members().any(|(name, value)| match name {
            "baseUrl" | "headers" | "compat" | "apiKey" | "oauth" | "authHeader" => true,
            _ => (name == "models" || OVERRIDE_MAPS.contains(&name)) && value.children().next().is_some(),
        })
    }

    fn fault_of(
        &self,
        model: &ModelEntry<'a>,
        (shared_api, shared_url): (Option<Value<'a>>, Option<Value<'a>>),
        is_first: bool,
    ) -> Option<EntryFault<'a>> {
        let (needed, own) = (model.model_type, model.written);
        let api = if needed == ModelType::Chat { own.get("api").or(shared_api) } else { own.get("api") };
        if let Some(api) = api
            && let Some(serves) = api.as_str().and_then(ModelType::served_by)
            && serves != needed
        {
            return Some(EntryFault::WrongApi { api, serves, needed });
        }
        if !is_first {
            return None;
        }
        let inherited_from = self.built_in().filter(|provider| match needed {
            // A provider with no bundled model of any type gets its chat models from a server.
            ModelType::Chat => provider.models().next().is_some() || !provider.has_other_models(),
            _ => provider.has_other(needed.name(), model.id),
        });
        let has_url =
            own.get("baseUrl").or(shared_url).is_some() || inherited_from.is_some_and(|it| !it.needs_base_url);
        let field = match (api.is_some() || inherited_from.is_some(), has_url) {
            (false, _) => "api",
            (_, false) => "baseUrl",
            _ => return None,
        };
        Some(EntryFault::Missing { model: own, field })
    }
}

/// The definition of a model, or an override of one.
#[derive(Clone, Copy, Debug)]
pub struct ModelEntry<'a> {
    pub id: &'a str,
    pub model_type: ModelType,
    pub written: Value<'a>,
}

impl<'a> ModelEntry<'a> {
    fn from_definition(written: Value<'a>) -> Option<Self> {
        let type_name = written.get("type").and_then(Value::as_str);
        let model_type = ModelType::ALL.into_iter().find(|known| Some(known.name()) == type_name);
        Some(Self { id: written.get("id")?.as_str()?, model_type: model_type.unwrap_or(ModelType::Chat), written })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModelType {
    Chat,
    Image,
    Classifier,
}

impl ModelType {
    pub const ALL: [Self; 3] = [Self::Chat, Self::Image, Self::Classifier];

    /// The value of `type` that selects it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chat => "chat",
            Self::Image => "image",
            Self::Classifier => "classifier",
        }
    }

    /// The values of `api` that pi itself provides for this type. An extension may add others.
    pub fn apis(self) -> &'static [&'static str] {
        let model = MODELS_ROOT.at("providers.*.models[]").expect("the schema describes a model");
        let shape = model.constraints.by_type.iter().find(|shape| shape.name == self.name()).unwrap_or(model);
        shape.member("api").expect("each type of model has an api").hints.examples
    }

    pub fn served_by(api: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|model_type| model_type.apis().contains(&api))
    }
}
