//! The providers and models that pi bundles, and the form of a full model reference.

use std::fmt;

/// Sorted by name; retired providers too.
pub static PROVIDERS: &[Provider] = include!(concat!(env!("OUT_DIR"), "/providers.rs"));

#[derive(Debug)]
pub struct Provider {
    pub name: &'static str,
    pub is_retired: bool,
    pub renamed_to: Option<&'static str>,
    /// Ids, each between two line breaks.
    current: &'static str,
    retired: &'static str,
    /// `current` as [`super::spelling::letters`] spells it.
    folded: &'static str,
}

impl Provider {
    pub fn named(name: &str) -> Option<&'static Self> {
        PROVIDERS.binary_search_by_key(&name, |provider| provider.name).ok().map(|index| &PROVIDERS[index])
    }

    pub fn models(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.current.split_terminator('\n').skip(1)
    }

    pub fn retired_models(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.retired.split_terminator('\n').skip(1)
    }

    pub fn has(&self, id: &str) -> bool {
        lists(self.current, id)
    }

    pub fn had(&self, id: &str) -> bool {
        lists(self.retired, id)
    }

    /// Whether an id holds these [`super::spelling::letters`], as a display name such as "GPT 5.5" would.
    pub fn has_part(&self, letters: &str) -> bool {
        self.folded.contains(letters)
    }

    /// Some providers ask a server for their models, so the bundled list proves nothing.
    pub fn is_open_ended(&self) -> bool {
        !self.is_retired && (self.current.len() == 1 || self.name == "radius")
    }
}

fn lists(ids: &str, id: &str) -> bool {
    let is_whole = |at: usize| ids[..at].ends_with('\n') && ids[at + id.len()..].starts_with('\n');
    !id.is_empty() && !id.contains('\n') && memchr::memmem::find_iter(ids.as_bytes(), id).any(is_whole)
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
