//! The providers and models that pi bundles, and the form of a full model reference.

use std::fmt;

/// All providers, including retired ones, sorted by name.
pub static PROVIDERS: &[Provider] = include!(concat!(env!("OUT_DIR"), "/providers.rs"));

#[derive(Debug)]
pub struct Provider {
    pub name: &'static str,
    pub is_retired: bool,
    /// It asks a server for its models, so the bundled list is not complete.
    pub is_open_ended: bool,
    pub renamed_to: Option<&'static str>,
    current: Ids,
    retired: Ids,
    /// The current ids in the form that [`super::spelling::letters`] gives.
    folded: &'static str,
}

impl Provider {
    pub fn named(name: &str) -> Option<&'static Self> {
        let index = PROVIDERS.binary_search_by_key(&name, |provider| provider.name).ok()?;
        Some(&PROVIDERS[index])
    }

    /// The providers that offer this id today.
    pub fn offering(id: &str) -> impl Iterator<Item = &'static Self> {
        PROVIDERS.iter().filter(move |provider| provider.has(id))
    }

    /// Whether any provider has this id, or once had.
    pub fn any_knows(id: &str) -> bool {
        PROVIDERS.iter().any(|provider| provider.knows(id))
    }

    pub fn models(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.current.iter()
    }

    pub fn retired_models(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.retired.iter()
    }

    pub fn has(&self, id: &str) -> bool {
        self.current.contains(id)
    }

    pub fn had(&self, id: &str) -> bool {
        self.retired.contains(id)
    }

    /// The id that starts most like this one; of several, the last, which tends to be the newest.
    pub fn closest(&self, id: &str) -> Option<&'static str> {
        self.models().max_by_key(|other| other.bytes().zip(id.bytes()).take_while(|(a, b)| a == b).count())
    }

    pub fn knows(&self, id: &str) -> bool {
        self.has(id) || self.had(id)
    }

    /// Whether an id holds these [`super::spelling::letters`], as a display name such as "GPT 5.5" would.
    pub fn has_part(&self, letters: &str) -> bool {
        self.folded.contains(letters)
    }
}

/// Sorted model ids, with a line break before and after each. One string needs one relocation at start-up, where a
/// list would need one for each of thousands of ids.
#[derive(Clone, Copy, Debug)]
struct Ids(&'static str);

impl Ids {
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
