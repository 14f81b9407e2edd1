//! Which key an unknown one was meant to be.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::rules::prelude::*;
use crate::schema::spelling::{self, Misspelling, letters};
use crate::schema::{ROOT, Stack, Validation, ViolationKind};

pub enum Suggestion<'a> {
    /// A sibling's name with a slip in it.
    Respell(&'static Key, Misspelling),
    /// A name that people use for this key. The value is the member itself, or one inside it.
    Other(&'static Key, Value<'a>),
    /// The name of a key that lives at one of these places.
    Move(Vec<&'static Key>),
    /// No setting at all.
    Elsewhere(&'static str),
}

/// Other extensions keep their config at the top level and under `piStack`, so unknown keys are normal there.
pub fn is_open(block: &Key) -> bool {
    matches!(block.path, "" | "piStack")
}

/// JSON has no comments, so people write keys such as `_note` and `//`.
pub fn is_comment(name: &str) -> bool {
    name.starts_with(['_', '/', '#', '$']) || ["comment", "description", "note", "notes"].contains(&name)
}

pub fn for_member<'a>(block: &'static Key, member: Value<'a>) -> Option<Suggestion<'a>> {
    let name = member.key()?;
    // Where other names are normal, a value of another type shows that the key is someone else's.
    let suits = |key: &'static Key| !is_open(block) || is_plausible(key, member);

    if let Some((near, slip)) = spelling::nearest(name, keys_of(block).map(|key| key.name))
        && let Some(key) = block.member(near).filter(|key| slip <= Misspelling::Separators || suits(key))
    {
        return Some(Suggestion::Respell(key, slip));
    }
    if let Some((_, location)) = block.elsewhere.iter().find(|(known, _)| *known == name) {
        return Some(Suggestion::Elsewhere(location));
    }
    if let Some(key) = name.contains('.').then(|| name.split('.').try_fold(block, Key::member)).flatten() {
        return Some(Suggestion::Move(vec![key])).filter(|_| has_one_place(key));
    }

    let known = KEYS_BY_NAME.get(name).map_or(&[][..], Vec::as_slice).iter().copied().filter(|key| suits(key));
    let is_within_reach = |key: &Key| {
        key.path.rsplit_once('.').map_or("", |(parent, _)| parent) == block.path
            || (block.path.is_empty() && name.contains(char::is_uppercase) && !key.is_stack())
    };
    if let Some(key) = known.clone().find(|key| key.name != name && is_within_reach(key)) {
        return Some(Suggestion::Other(key, member));
    }
    // A single word, such as `mode`, says too little to be placed from afar.
    let is_telling = |key: &Key| {
        name.contains(char::is_uppercase) || (member.is_object() && key.is_stack()) || is_next_door(key, block)
    };
    let mut places: Vec<_> = known.filter(|key| key.name == name && has_one_place(key) && is_telling(key)).collect();
    let kinship = |key: &Key| key.path.split('.').zip(block.path.split('.')).take_while(|(a, b)| a == b).count();
    let closest = places.iter().map(|key| kinship(key)).max();
    places.retain(|key| Some(kinship(key)) == closest);
    if !places.is_empty() {
        return Some(Suggestion::Move(places));
    }
    block.path.is_empty().then(|| split_name(name, member))?
}

/// `"startup": {"quiet": true}` for `quietStartup`.
fn split_name<'a>(outer: &str, member: Value<'a>) -> Option<Suggestion<'a>> {
    let outer = letters(outer);
    let holds_outer = |key: &&Key| {
        key.name.as_bytes().windows(outer.len().max(1)).any(|part| part.eq_ignore_ascii_case(outer.as_bytes()))
    };
    keys_of(&ROOT).filter(holds_outer).find_map(|key| {
        let joins = |inner: &str| {
            [format!("{outer}{inner}"), format!("{inner}{outer}")]
                .iter()
                .any(|name| name.eq_ignore_ascii_case(key.name))
        };
        let (_, inner) = member.members().find(|(inner, value)| joins(inner) && is_plausible(key, *value))?;
        Some(Suggestion::Other(key, inner))
    })
}

/// Every current key under its own name and under those that it is mistaken as.
static KEYS_BY_NAME: LazyLock<HashMap<&str, Vec<&Key>, rustc_hash::FxBuildHasher>> = LazyLock::new(|| {
    let mut index: HashMap<_, Vec<_>, _> = HashMap::default();
    for key in ROOT.descendants().into_iter().filter(|key| is_current(key)) {
        key.mistaken_as.iter().chain([&key.name]).for_each(|name| index.entry(*name).or_default().push(key));
    }
    index
});

pub fn keys_of(block: &Key) -> impl Iterator<Item = &'static Key> + use<> {
    block.children.iter().filter(|key| is_current(key))
}

fn is_current(key: &Key) -> bool {
    key.removed.is_none() && key.stack != Stack::Between && key.alias_of.is_none()
}

fn has_one_place(key: &Key) -> bool {
    !key.path.contains(['*', '['])
}

/// One level too deep, or too shallow, among keys that are ours.
fn is_next_door(key: &Key, block: &Key) -> bool {
    let parent = |path: &'static str| path.rsplit_once('.').map_or("", |(parent, _)| parent);
    let is_too_deep = parent(key.path) == parent(block.path) && block.path != "piStack";
    let is_too_shallow = parent(parent(key.path)) == block.path && !is_open(block);
    is_too_deep || is_too_shallow
}

fn is_plausible(key: &'static Key, value: Value) -> bool {
    let validation = Validation::as_if(key, value);
    let has_known = value.members().any(|(name, _)| key.member(name).is_some());
    let is_foreign_block = !key.children.is_empty() && !has_known && !validation.unknown.is_empty() && !is_open(key);
    let is_other_type = validation.violations.iter().any(|violation| {
        violation.written == value && matches!(violation.kind, ViolationKind::Type | ViolationKind::Choice)
    }) && crate::rules::values::repair::meaning(key, value).is_none()
        && !(key.takes(Kind::List) && value.kind() == Kind::String);
    !is_foreign_block && !is_other_type
}
