//! Finds the key that the author of an unknown key probably meant.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::rules::prelude::*;
use crate::rules::values::repair;
use crate::schema::spelling::{self, Misspelling, letters};
use crate::schema::{ROOT, Stack, Validation, ViolationKind};

pub enum Suggestion<'a> {
    /// The name is a misspelling of another key of the same block.
    Misspelled(&'static Key, Misspelling),
    /// People often use the name for this key. The value is the member itself, or a member inside it.
    Synonym(&'static Key, Value<'a>),
    /// The name is right, but it belongs in another block. These are the keys that it could be.
    Misplaced(Vec<&'static Key>),
    /// It is not a setting. The text says where it belongs.
    NotASetting(&'static str),
}

/// Other extensions keep their config at the top level and under `piStack`, so unknown keys are normal there.
pub fn allows_other_keys(block: &Key) -> bool {
    matches!(block.path, "" | "piStack")
}

/// JSON has no comments, so people write keys such as `_note` and `//`.
pub fn is_comment(name: &str) -> bool {
    name.starts_with(['_', '/', '#', '$']) || ["comment", "description", "note", "notes"].contains(&name)
}

/// `member` is an unknown member of an object whose key is `block`.
pub fn for_member<'a>(block: &'static Key, member: Value<'a>) -> Option<Suggestion<'a>> {
    let name = member.key()?;
    // Where other keys are normal, a value of the wrong type shows that the key belongs to another extension.
    let accepts_value = |key: &'static Key| !allows_other_keys(block) || is_plausible(key, member);

    if let Some((nearest, misspelling)) = spelling::nearest(name, current_keys(block).map(|key| key.name))
        && let Some(key) = block.member(nearest)
        && (misspelling <= Misspelling::Separators || accepts_value(key))
    {
        return Some(Suggestion::Misspelled(key, misspelling));
    }
    if let Some((_, location)) = block.hints.elsewhere.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        return Some(Suggestion::NotASetting(location));
    }
    if name.contains('.')
        && let Some(key) = name.split('.').try_fold(block, Key::member)
    {
        return has_fixed_path(key).then(|| Suggestion::Misplaced(vec![key]));
    }

    let candidates = KEYS_BY_NAME.get(name).into_iter().flatten().copied();
    // A name of several words is clear enough even if its text is not one of the key's choices.
    let is_other_choice =
        |key: &Key| has_several_words(name) && !key.constraints.choices.is_empty() && member.as_str().is_some();
    let mut synonyms = candidates.clone().filter(|key| is_synonym(name, key, block));
    if let Some(key) = synonyms.find(|key| accepts_value(key) || is_other_choice(key)) {
        return Some(Suggestion::Synonym(key, member));
    }
    let places = closest_places(block, member, candidates.filter(|key| accepts_value(key)).collect());
    if !places.is_empty() {
        return Some(Suggestion::Misplaced(places));
    }
    if block.path.is_empty() { split_name(name, member) } else { None }
}

/// A synonym counts in the key's own block. For pi's keys, a name of several words also counts at the top level.
fn is_synonym(name: &str, key: &Key, block: &Key) -> bool {
    let counts_at_top_level = block.path.is_empty() && has_several_words(name) && !key.is_stack();
    key.name != name && (parent_path(key.path) == block.path || counts_at_top_level)
}

/// Keeps the candidates that have the member's name and share the longest path with `block`.
fn closest_places(block: &Key, member: Value, mut candidates: Vec<&'static Key>) -> Vec<&'static Key> {
    let name = member.key().unwrap_or_default();
    candidates.retain(|key| {
        // A single word such as `mode` is too common to be matched with a key in a distant block.
        let is_specific = has_several_words(name) || (member.is_object() && key.is_stack());
        key.name == name && has_fixed_path(key) && (is_specific || is_one_level_away(key, block))
    });
    let shared_depth = |key: &Key| key.path.split('.').zip(block.path.split('.')).take_while(|(a, b)| a == b).count();
    let deepest = candidates.iter().map(|key| shared_depth(key)).max();
    candidates.retain(|key| Some(shared_depth(key)) == deepest);
    candidates
}

/// Finds a top-level key that was written as two levels, such as `"startup": {"quiet": true}` for `quietStartup`.
fn split_name<'a>(outer: &str, member: Value<'a>) -> Option<Suggestion<'a>> {
    if !member.is_object() {
        return None;
    }
    let outer = letters(outer);
    for key in current_keys(&ROOT).filter(|key| key.name.len() >= outer.len()) {
        let (start, after) = key.name.split_at(outer.len());
        let (before, end) = key.name.split_at(after.len());
        for (_, rest) in [(start, after), (end, before)].into_iter().filter(|(it, _)| it.eq_ignore_ascii_case(&outer)) {
            let mut members = member.members();
            let found = members.find(|(inner, value)| inner.eq_ignore_ascii_case(rest) && is_plausible(key, *value));
            if let Some((_, value)) = found {
                return Some(Suggestion::Synonym(key, value));
            }
        }
    }
    None
}

/// Every current key, under its own name and under each of its synonyms.
static KEYS_BY_NAME: LazyLock<HashMap<&str, Vec<&Key>>> = LazyLock::new(|| {
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for key in ROOT.descendants().into_iter().filter(|key| is_current(key)) {
        for name in key.hints.mistaken_as.iter().chain([&key.name]) {
            index.entry(*name).or_default().push(key);
        }
    }
    index
});

pub fn current_keys(block: &Key) -> impl Iterator<Item = &'static Key> + use<> {
    block.children.iter().filter(|key| is_current(key))
}

fn is_current(key: &Key) -> bool {
    key.lifecycle.removed.is_none() && key.stack != Stack::Between && key.relations.alias_of.is_none()
}

fn has_several_words(name: &str) -> bool {
    name.contains(char::is_uppercase)
}

/// A key inside a map or a list has no single place that a value could be moved to.
fn has_fixed_path(key: &Key) -> bool {
    !key.path.contains(['*', '['])
}

fn parent_path(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// Whether `block` is one level too deep or too shallow for `key`. Blocks that other extensions share do not count.
fn is_one_level_away(key: &Key, block: &Key) -> bool {
    let is_too_deep = parent_path(key.path) == parent_path(block.path) && block.path != "piStack";
    let is_too_shallow = parent_path(parent_path(key.path)) == block.path && !allows_other_keys(block);
    is_too_deep || is_too_shallow
}

/// Whether `value` looks as if it was written for `key`.
pub fn is_plausible(key: &'static Key, value: Value) -> bool {
    let validation = Validation::as_if(key, value);
    let has_known_member = value.members().any(|(name, _)| key.member(name).is_some());
    if !key.children.is_empty() && !allows_other_keys(key) && !has_known_member && !validation.unknown.is_empty() {
        return false;
    }
    let has_wrong_type = validation.violations.iter().any(|violation| {
        violation.written == value && matches!(violation.kind, ViolationKind::Type | ViolationKind::Choice)
    });
    let is_string_for_list = key.takes(Kind::List) && value.kind() == Kind::String;
    !has_wrong_type || is_string_for_list || repair::intended_value(key, value).is_some()
}
