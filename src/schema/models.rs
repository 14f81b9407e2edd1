//! The providers and models that pi bundles, and the form of a full model reference.

use std::fmt;

use super::names::NameIndex;

/// Sorted by name; retired providers too.
pub static PROVIDERS: &[Provider] = include!(concat!(env!("OUT_DIR"), "/providers.rs"));

static NAMES: NameIndex = {
    let (mut names, mut index) = ([""; PROVIDERS.len()], 0);
    while index < names.len() {
        names[index] = PROVIDERS[index].name;
        index += 1;
    }
    NameIndex::new(&names)
};

#[derive(Debug)]
pub struct Provider {
    pub name: &'static str,
    pub is_retired: bool,
    /// It asks a server for its models, so the bundled list proves nothing.
    pub is_open_ended: bool,
    pub renamed_to: Option<&'static str>,
    current: Ids,
    retired: Ids,
    /// `current` as [`super::spelling::letters`] spells it.
    folded: &'static str,
}

impl Provider {
    pub fn named(name: &str) -> Option<&'static Self> {
        NAMES.find(PROVIDERS, name, |provider| provider.name)
    }

    /// Those that list this id today.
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

/// Sorted, and joined in one text.
#[derive(Clone, Copy, Debug)]
struct Ids {
    text: &'static str,
    spans: &'static [(u16, u16)],
}

impl Ids {
    fn iter(self) -> impl Iterator<Item = &'static str> {
        self.spans.iter().map(move |&span| self.at(span))
    }

    fn contains(self, id: &str) -> bool {
        self.spans.iter().any(|&(start, end)| usize::from(end - start) == id.len() && self.at((start, end)) == id)
    }

    fn at(self, (start, end): (u16, u16)) -> &'static str {
        &self.text[start.into()..end.into()]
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
