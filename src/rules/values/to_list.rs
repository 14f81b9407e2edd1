//! The fix for a value that should be a list.

use super::repair;
use crate::json;
use crate::rules::prelude::*;
use crate::schema::models::Provider;
use crate::schema::{OnBad, TextKind};

/// Words that describe a list. As an item, each would be taken for a name.
const QUANTITY_WORDS: [&str; 10] =
    ["*", "all", "any", "auto", "default", "defaults", "everything", "none", "nothing", "null"];

/// The characters that people put between items, apart from a space.
const SEPARATORS: [char; 6] = [',', ';', '|', '\t', '\r', '\n'];

/// The punctuation that is normal inside one path, package, model or program.
const NAME_PUNCTUATION: &str = "-_./\\:@#~^+!*?";

pub fn fix(key: &Key, written: Value) -> Option<Fix> {
    let item_key = key.items?;
    if let Some(text) = written.as_str() {
        return fix_string(key, item_key, written, json::trim(text));
    }
    if written.is_object() && written.children().next().is_none() {
        // Elsewhere an empty list may replace a default list that is in force now.
        let safety = Safety::safe_if(key.on_bad == OnBad::Crash);
        return Some(replace_with_list(written, safety, "write an empty list", Vec::new()));
    }
    let lacks_required_key =
        written.is_object() && item_key.constraints.required.iter().any(|name| written.get(name).is_none());
    if lacks_required_key || item_key.read(written).violation.is_some() {
        return None;
    }
    Some(wrap(written, Safety::Safe))
}

fn fix_string(key: &Key, item_key: &Key, written: Value, text: &str) -> Option<Fix> {
    if text.is_empty() {
        return Some(replace_with_list(written, Safety::Unsafe, "write an empty list", Vec::new()));
    }
    if is_quantity(text) {
        return None;
    }
    if let Some(inner) = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        let items = match serde_json::from_str::<Vec<String>>(text) {
            Ok(items) => items.into_iter().map(NewValue::json).collect(),
            Err(_) => split(inner, false),
        };
        return Some(replace_with_list(written, Safety::Unsafe, "take the list out of its quotes", items));
    }
    let splits_at_spaces = !may_contain_spaces(key, item_key, text);
    let has_several_items = text.contains(SEPARATORS) || (splits_at_spaces && text.contains(' '));
    // A comma between braces is part of a glob.
    if has_several_items && !text.contains('{') {
        return Some(replace_with_list(written, Safety::Unsafe, "split it into a list", split(text, splits_at_spaces)));
    }
    let is_valid_item = item_key.read(written).violation.is_none()
        || repair::intended_value(item_key, written).is_some_and(|intended| intended.is_certain);
    is_valid_item.then(|| wrap(written, Safety::safe_if(is_one_item(key, item_key, text))))
}

fn is_quantity(text: &str) -> bool {
    QUANTITY_WORDS.iter().any(|word| word.eq_ignore_ascii_case(text)) || repair::flag_from_word(text).is_some()
}

/// The triggers of the model gate are phrases, so a space is a normal part of one.
fn holds_phrases(key: &Key, item_key: &Key) -> bool {
    key.gate && item_key.holds.is_none()
}

fn may_contain_spaces(key: &Key, item_key: &Key, text: &str) -> bool {
    if item_key.holds == Some(TextKind::Model) || key.path == "enabledModels" {
        // The name of a model may contain a space, but then not every word has a provider.
        return !text.split_whitespace().all(|word| word.contains('/'));
    }
    let holds_paths = key.on_bad == OnBad::Crash;
    holds_paths || holds_phrases(key, item_key)
}

/// Whether the text can only be one item. Otherwise a list of one could match nothing, and block every launch.
fn is_one_item(key: &Key, item_key: &Key, text: &str) -> bool {
    if item_key.holds == Some(TextKind::Provider) {
        return Provider::current(text).is_some();
    }
    let allows_space = holds_phrases(key, item_key);
    text.chars().all(|c| c.is_alphanumeric() || NAME_PUNCTUATION.contains(c) || (c == ' ' && allows_space))
}

fn split(text: &str, at_spaces: bool) -> Vec<NewValue> {
    let parts = text.split(|c| SEPARATORS.contains(&c) || (at_spaces && c == ' '));
    let items = parts.map(|part| json::trim(part).trim_matches(['"', '\'']));
    items.filter(|item| !item.is_empty()).map(NewValue::json).collect()
}

fn wrap(written: Value, safety: Safety) -> Fix {
    replace_with_list(written, safety, "put it in a list", vec![NewValue::copy(written)])
}

fn replace_with_list(written: Value, safety: Safety, title: &str, items: Vec<NewValue>) -> Fix {
    Fix::new(safety, title, [Patch::Replace(written.id(), NewValue::List(items))])
}
