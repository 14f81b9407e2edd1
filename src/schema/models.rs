//! The providers and models that pi bundles, and the form of a full model reference.

use std::fmt;
use std::str::SplitWhitespace;

use super::spelling::letters;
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
    credentials: Lines,
    /// `ids`, `names` and `facts` have one entry for each current model, in pi's order.
    ids: Lines,
    names: Lines,
    facts: &'static [ModelFacts],
    /// The image models and classifiers, each as its type, a space and its id.
    other_models: Lines,
    /// Its models have no address of their own, since each customer has a different one.
    pub needs_base_url: bool,
    retired: Lines,
    /// The current ids and display names, in the form that [`super::spelling::letters`] gives.
    folded: &'static str,
}

impl Provider {
    pub fn named(name: &str) -> Option<&'static Self> {
        let index = PROVIDERS.binary_search_by_key(&name, |provider| provider.name).ok()?;
        Some(&PROVIDERS[index])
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
        self.ids.iter()
    }

    pub fn default_model(&self) -> Option<ModelRef<'static>> {
        self.default_id.map(|id| ModelRef { provider: self.name, id })
    }

    /// The current models, in pi's order.
    pub fn bundled_models(&self) -> impl Iterator<Item = BundledModel> + use<> {
        let rows = self.ids.iter().zip(self.names.iter()).zip(self.facts);
        rows.map(|((id, name), facts)| BundledModel { id, name, facts })
    }

    pub fn bundled_model(&self, id: &str) -> Option<BundledModel> {
        self.bundled_models().find(|model| model.id == id)
    }

    /// The ways to give this provider a credential from the environment. Each needs all of its names.
    /// A name is a variable, or `file:PATH` for a file that must exist.
    pub fn credential_sets(&self) -> impl Iterator<Item = SplitWhitespace<'static>> + use<> {
        self.credentials.iter().map(str::split_whitespace)
    }

    pub fn retired_models(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.retired.iter()
    }

    pub fn has(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    /// Whether it has an image model or a classifier with this id.
    pub fn has_other(&self, type_name: &str, id: &str) -> bool {
        self.other_models.contains(&format!("{type_name} {id}"))
    }

    pub fn has_other_models(&self) -> bool {
        self.other_models.iter().next().is_some()
    }

    pub fn had(&self, id: &str) -> bool {
        self.retired.contains(id)
    }

    /// The id that starts most like this one; of several, the highest, which tends to be the newest.
    pub fn closest(&self, id: &str) -> Option<&'static str> {
        let shared = |other: &str| other.bytes().zip(id.bytes()).take_while(|(a, b)| a == b).count();
        self.models().max_by_key(|other| (shared(other), *other))
    }

    pub fn knows(&self, id: &str) -> bool {
        self.has(id) || self.had(id)
    }

    /// Whether an id or a display name holds these [`letters`].
    pub fn has_part(&self, letters: &str) -> bool {
        self.folded.contains(letters)
    }

    /// As [`Provider::has_part`], but the provider's own name counts too.
    pub fn mentions(&self, part: &str) -> bool {
        self.has_part(part) || letters(self.name).contains(part)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct BundledModel {
    pub id: &'static str,
    /// The display name, such as "GPT-6 Sol".
    pub name: &'static str,
    pub facts: &'static ModelFacts,
}

/// It holds no pointer, so a table of thousands costs nothing at start-up.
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

/// Texts with a line break before and after each. One string needs one relocation at start-up, where a list would
/// need one for each of thousands of texts.
#[derive(Clone, Copy, Debug)]
struct Lines(&'static str);

impl Lines {
    fn iter(self) -> impl Iterator<Item = &'static str> {
        self.0.lines().skip(1)
    }

    fn contains(self, id: &str) -> bool {
        id.len() < self.0.len() && !id.contains('\n') && self.0.contains(&["\n", id, "\n"].concat())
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

    #[test]
    fn each_model_has_a_name_and_facts_and_each_default_exists() {
        for provider in PROVIDERS {
            assert_eq!(provider.bundled_models().count(), provider.models().count(), "{}", provider.name);
            assert!(provider.bundled_models().all(|model| model.facts.context_window > 0), "{}", provider.name);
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
            assert!(!provider.has(""));
            if let [first, second, ..] = ids[..] {
                assert!(!provider.has(&first[1..]) && !provider.has(&format!("{first}\n{second}")));
            }
        }
    }
}
