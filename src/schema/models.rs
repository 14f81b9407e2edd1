//! The providers and models that pi bundles, and the form of a full model reference.

use std::fmt;
use std::str::SplitWhitespace;

use memchr::memmem::Finder;

use super::thinking::ThinkingLevels;

include!(concat!(env!("OUT_DIR"), "/providers.rs"));

#[derive(Debug)]
pub struct Provider {
    pub name: &'static str,
    pub is_retired: bool,
    /// It asks a server for its models, so the bundled list is not complete.
    pub is_open_ended: bool,
    pub renamed_to: Option<&'static str>,
    /// The id that pi starts when it falls back to this provider.
    default_id: Option<&'static str>,
    /// A user can sign in with `/login`, which stores a token in `auth.json`.
    pub takes_oauth: bool,
    pub takes_api_key: bool,
    credentials: &'static [TextRange],
    /// The current models, in pi's order.
    models: &'static [BundledModel],
    /// The positions in `models`, in order of id.
    by_id: &'static [u16],
    /// The image models and classifiers, each as its type, a space and its id.
    other_models: &'static [TextRange],
    /// Its models have no address of their own, since each customer has a different one.
    pub needs_base_url: bool,
    /// The ids that it once had, sorted.
    retired: &'static [TextRange],
    /// Its own name, and the current ids and display names, in the form that [`super::spelling::letters`] gives.
    folded: &'static str,
}

impl Provider {
    pub fn named(name: &str) -> Option<&'static Self> {
        Some(&PROVIDERS[position_of(name)?])
    }

    /// The provider with this name, unless it is retired.
    pub fn current(name: &str) -> Option<&'static Self> {
        Self::named(name).filter(|provider| !provider.is_retired)
    }

    /// The current providers, in the order in which pi lists their models.
    pub fn in_catalog_order() -> impl Iterator<Item = &'static Self> {
        CATALOG_ORDER.iter().map(|&index| &PROVIDERS[index])
    }

    /// The order in which pi tries the providers when the settings give it no model.
    pub fn in_fallback_order() -> impl Iterator<Item = &'static Self> {
        FALLBACK_ORDER.iter().map(|&index| &PROVIDERS[index])
    }

    /// The providers that offer this id today.
    pub fn offering(id: &str) -> impl Iterator<Item = &'static Self> {
        PROVIDERS.iter().filter(move |provider| provider.has(id))
    }

    /// Whether any provider has this id, or once had.
    pub fn any_knows(id: &str) -> bool {
        PROVIDERS.iter().any(|provider| provider.knows(id))
    }

    /// The current ids, in pi's order.
    pub fn models(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.models.iter().map(BundledModel::id)
    }

    pub fn default_model(&self) -> Option<ModelRef<'static>> {
        self.default_id.map(|id| ModelRef { provider: self.name, id })
    }

    /// The current models, in pi's order.
    pub fn bundled_models(&self) -> &'static [BundledModel] {
        self.models
    }

    pub fn bundled_model(&self, id: &str) -> Option<&'static BundledModel> {
        let model = |&position: &u16| &self.models[usize::from(position)];
        let index = self.by_id.binary_search_by_key(&id, |position| model(position).id()).ok()?;
        Some(model(&self.by_id[index]))
    }

    /// The ways to give this provider a credential from the environment. Each needs all of its names.
    /// A name is a variable, or `file:PATH` for a file that must exist.
    pub fn credential_sets(&self) -> impl Iterator<Item = SplitWhitespace<'static>> + use<> {
        self.credentials.iter().map(|set| set.get().split_whitespace())
    }

    pub fn retired_models(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.retired.iter().map(TextRange::get)
    }

    pub fn has(&self, id: &str) -> bool {
        self.bundled_model(id).is_some()
    }

    /// Whether it has an image model or a classifier with this id.
    pub fn has_other(&self, type_name: &str, id: &str) -> bool {
        self.other_models.iter().any(|model| model.get().split_once(' ') == Some((type_name, id)))
    }

    pub fn has_other_models(&self) -> bool {
        !self.other_models.is_empty()
    }

    pub fn had(&self, id: &str) -> bool {
        self.retired.binary_search_by(|retired| retired.get().cmp(id)).is_ok()
    }

    /// The id that starts most like this one; of several, the highest, which tends to be the newest.
    pub fn closest(&self, id: &str) -> Option<&'static str> {
        let shared = |other: &str| other.bytes().zip(id.bytes()).take_while(|(a, b)| a == b).count();
        self.models().max_by_key(|other| (shared(other), *other))
    }

    pub fn knows(&self, id: &str) -> bool {
        self.has(id) || self.had(id)
    }

    /// Whether its name, an id or a display name holds these [`letters`](super::spelling::letters).
    pub fn mentions(&self, letters: &Finder) -> bool {
        letters.find(self.folded.as_bytes()).is_some()
    }
}

#[derive(Debug)]
pub struct BundledModel {
    id: TextRange,
    name: TextRange,
    lower_reference: TextRange,
    lower_name: TextRange,
    folded_name: TextRange,
    pub facts: ModelFacts,
}

impl BundledModel {
    pub fn id(&self) -> &'static str {
        self.id.get()
    }

    /// The display name, such as "GPT-6 Sol".
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// `provider/id` and the display name, in lower case, as pi compares them with a pattern.
    pub fn lower_case_names(&self) -> (&'static str, &'static str) {
        (self.lower_reference.get(), self.lower_name.get())
    }

    /// The [`letters`](super::spelling::letters) of the id's last part. They are the same wherever the model is sold.
    pub fn folded_name(&self) -> &'static str {
        self.folded_name.get()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelFacts {
    /// In tokens.
    pub context_window: u32,
    pub price: Price,
    pub thinking: ThinkingLevels,
}

/// In US dollars for a million tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Price {
    pub input: f64,
    pub output: f64,
    pub cache_read: f64,
    pub cache_write: f64,
}

impl Price {
    pub const FREE: Self = Self { input: 0.0, output: 0.0, cache_read: 0.0, cache_write: 0.0 };
}

/// The start and end of a text in `TEXTS`. The loader would have to relocate each `&str` at every start, and the
/// catalog has more than ten thousand.
#[derive(Debug)]
struct TextRange(u32, u32);

impl TextRange {
    fn get(&self) -> &'static str {
        &TEXTS[self.0 as usize..self.1 as usize]
    }
}

/// `provider/id`. The first slash divides them; the id may hold more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelRef<'a> {
    pub provider: &'a str,
    pub id: &'a str,
}

impl<'a> ModelRef<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let (provider, id) = text.split_once('/')?;
        (!provider.is_empty() && !id.is_empty()).then_some(Self { provider, id })
    }
}

impl fmt::Display for ModelRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.provider, self.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::spelling::letters;

    #[test]
    fn each_model_has_a_name_and_facts_and_each_default_exists() {
        for provider in PROVIDERS {
            for model in provider.bundled_models() {
                assert!(model.facts.context_window > 0, "{}", model.id());
                assert!(letters(model.id()).ends_with(model.folded_name()), "{}", model.id());
                for name in [provider.name, model.id(), model.name()] {
                    assert!(provider.mentions(&Finder::new(&letters(name))), "{name}");
                }
            }
        }
        for provider in Provider::in_fallback_order() {
            assert!(provider.default_model().is_some_and(|model| provider.has(model.id)), "{}", provider.name);
        }
    }

    #[test]
    fn a_provider_has_exactly_the_ids_that_it_lists() {
        for provider in PROVIDERS {
            assert_eq!(Provider::named(provider.name).map(|found| found.name), Some(provider.name));
            let ids: Vec<_> = provider.models().collect();
            assert!(ids.iter().all(|id| provider.has(id)), "{}", provider.name);
            assert!(ids.iter().all(|id| !provider.has(&id[1..])) && !provider.has(""), "{}", provider.name);
            assert!(provider.retired_models().all(|id| provider.had(id)), "{}", provider.name);
        }
    }
}
