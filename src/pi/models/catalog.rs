//! The models that pi has: those that it bundles, joined with a user's files. A file is read when a lookup needs it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use memchr::memmem::Finder;

use super::custom::{CustomModel, CustomProviders};
use super::patterns::{Candidate, ModelPattern, Selection};
use crate::json::{Document, Value};
use crate::pi::dirs::find_file;
use crate::schema::models::{BundledModel, ModelFacts, ModelRef, Provider};
use crate::tree::Tree;

#[derive(Clone, Copy, Debug)]
pub struct Model<'a> {
    pub reference: ModelRef<'a>,
    /// The display name, such as "GPT-6 Sol".
    pub name: &'a str,
    pub facts: ModelFacts,
    pub defined_in: DefinedIn<'a>,
    /// The member of `modelOverrides` that has changed the name or the facts.
    pub overridden_by: Option<Value<'a>>,
}

/// Where a model is defined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefinedIn<'a> {
    Bundle,
    /// In the newer catalog that pi has saved in `models-store.json`.
    Download,
    /// In this item of `models.json`. It may replace a bundled model.
    ModelsFile(Value<'a>),
}

/// Where the files of a catalog are. By default there are none.
#[derive(Default)]
pub struct CatalogFiles<'a> {
    /// An agent directory of a repository. Its `models.json` is preferred to `models`.
    pub agent_dir: Option<AgentDir<'a>>,
    /// This machine's `models.json`.
    pub models: Option<&'a Document>,
    /// This machine's `models-store.json`.
    pub downloaded: Option<&'a Document>,
}

#[derive(Default)]
pub struct Catalog<'a> {
    files: CatalogFiles<'a>,
    from_tree: OnceCell<Option<Document>>,
    custom: OnceCell<CustomProviders>,
}

impl<'a> Catalog<'a> {
    pub fn new(files: CatalogFiles<'a>) -> Self {
        Self { files, ..Self::default() }
    }

    /// The `models.json`, even if pi drops it.
    pub fn file(&self) -> Option<&Document> {
        let read = || self.files.agent_dir.as_ref().and_then(AgentDir::read_models_file);
        self.from_tree.get_or_init(read).as_ref().or(self.files.models)
    }

    /// Whether there is a `models.json` that pi ignores completely, because it is invalid.
    pub fn is_file_dropped(&self) -> bool {
        self.custom().is_file_dropped
    }

    fn custom(&self) -> &CustomProviders {
        self.custom.get_or_init(|| CustomProviders::new(self.file(), self.files.downloaded))
    }

    /// The member of `providers` that pi uses for this provider.
    pub fn entry(&self, provider: &str) -> Option<Value<'_>> {
        Some(self.file()?.value(self.custom().get(provider)?.entry?))
    }

    pub fn contains(&self, model: ModelRef) -> bool {
        self.as_bundled(model).is_some() || self.get(model).is_some()
    }

    /// Most lookups end here and read no file, because `models.json` cannot remove a bundled model.
    fn as_bundled(&self, model: ModelRef) -> Option<ModelRef<'static>> {
        if self.files.downloaded.is_some() {
            return None;
        }
        let provider = Provider::named(model.provider)?;
        Some(ModelRef { provider: provider.name, id: provider.bundled_model(model.id)?.id() })
    }

    pub fn has_provider(&self, name: &str) -> bool {
        Provider::current(name).is_some() || self.custom().get(name).is_some()
    }

    pub fn get(&self, model: ModelRef) -> Option<Model<'_>> {
        if let Some(provider) = self.custom().get(model.provider) {
            return Some(self.custom_model(&provider.name, provider.get(model.id)?));
        }
        let provider = Provider::named(model.provider)?;
        Some(bundled_model(provider, provider.bundled_model(model.id)?))
    }

    /// The names of the providers, in pi's order.
    pub fn providers(&self) -> impl Iterator<Item = &str> {
        let added = self.custom().iter().map(|provider| provider.name.as_str());
        let built_in = Provider::in_catalog_order().map(|provider| provider.name);
        built_in.chain(added.filter(|name| Provider::current(name).is_none()))
    }

    /// The models of a provider, in pi's order.
    pub fn models(&self, provider: &str) -> Vec<Model<'_>> {
        match (self.custom().get(provider), Provider::named(provider)) {
            (Some(custom), _) => custom.models.iter().map(|model| self.custom_model(&custom.name, model)).collect(),
            (None, Some(built_in)) => {
                built_in.bundled_models().iter().map(|model| bundled_model(built_in, model)).collect()
            }
            (None, None) => Vec::new(),
        }
    }

    /// The same models, in the form that a pattern selects from.
    pub fn candidates(&self, provider: &str) -> Vec<Candidate<'_>> {
        match (self.custom().get(provider), Provider::named(provider)) {
            (None, Some(built_in)) => {
                built_in.bundled_models().iter().map(|model| Candidate::bundled(built_in, model)).collect()
            }
            _ => self.models(provider).iter().map(|model| Candidate::new(model.reference, model.name)).collect(),
        }
    }

    /// What a pattern selects if every provider has a credential.
    pub fn select(&self, pattern: ModelPattern) -> Selection<'_> {
        if let Some(selection) = self.select_bundled(pattern) {
            return selection;
        }
        let candidates: Vec<_> = self.providers_for(pattern).flat_map(|provider| self.candidates(provider)).collect();
        pattern.select(&candidates)
    }

    /// The usual entry is the full name of a bundled model, and needs no search.
    pub(super) fn select_bundled(&self, pattern: ModelPattern) -> Option<Selection<'static>> {
        let model = self.as_bundled(pattern.exact()?)?;
        Some(Selection::with_model(model, pattern.split_level().1))
    }

    /// The providers, without most of those in which the pattern cannot match.
    pub fn providers_for(&self, pattern: ModelPattern) -> impl Iterator<Item = &str> {
        let may_match = self.may_match(pattern);
        self.providers().filter(move |provider| may_match(provider))
    }

    /// A test that rules out most of the providers in which the pattern cannot match.
    pub fn may_match(&self, pattern: ModelPattern) -> impl Fn(&str) -> bool + use<'_, 'a> {
        let parts: Vec<_> = pattern.required_parts().iter().map(|part| Finder::new(part).into_owned()).collect();
        move |name| match Provider::named(name) {
            Some(bundled) if self.custom().get(name).is_none() => parts.iter().all(|part| bundled.mentions(part)),
            _ => true,
        }
    }

    fn custom_model<'c>(&'c self, provider: &'c str, model: &'c CustomModel) -> Model<'c> {
        let value = |id| self.file().map(|file| file.value(id));
        let defined_in = match model.definition.and_then(value) {
            Some(definition) => DefinedIn::ModelsFile(definition),
            None if model.is_downloaded => DefinedIn::Download,
            None => DefinedIn::Bundle,
        };
        Model {
            reference: ModelRef { provider, id: &model.id },
            name: &model.name,
            facts: model.facts,
            defined_in,
            overridden_by: model.overridden_by.and_then(value),
        }
    }
}

fn bundled_model<'a>(provider: &Provider, model: &BundledModel) -> Model<'a> {
    Model {
        reference: ModelRef { provider: provider.name, id: model.id() },
        name: model.name(),
        facts: model.facts,
        defined_in: DefinedIn::Bundle,
        overridden_by: None,
    }
}

/// The agent directory that belongs to a settings file.
pub struct AgentDir<'a> {
    pub tree: &'a dyn Tree,
    pub path: PathBuf,
    pub settings: &'a Path,
}

impl AgentDir<'_> {
    fn read_models_file(&self) -> Option<Document> {
        let file = find_file(self.tree, &self.path, "models.json")?;
        // A clone that has the settings would lack this file, and a laptop and CI must agree.
        if self.tree.is_private(&file) && !self.tree.is_private(self.settings) {
            return None;
        }
        Document::parse_lenient(self.tree.read(&file).ok()?).ok()
    }
}
