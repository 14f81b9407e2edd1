//! The entries of `enabledModels` in one file, and what pi's matching gives for them.

use crate::pi::models::{ModelPattern, Selection};
use crate::rules::prelude::*;

/// Each pattern, with the item that holds it.
pub fn entries(root: Value<'_>) -> impl Iterator<Item = (ModelPattern<'_>, Value<'_>)> {
    root.get("enabledModels").into_iter().flat_map(Value::strings).map(|(text, item)| (ModelPattern::new(text), item))
}

/// What the pattern selects if only this provider has a credential.
pub fn select_at<'c>(cx: &'c Context, pattern: ModelPattern, provider: &str) -> Selection<'c> {
    pattern.select(&cx.catalog().candidates(provider))
}

/// Whether pi may select a model for the pattern as it is written.
pub fn selects_any(cx: &Context, pattern: ModelPattern) -> bool {
    let may_match = cx.catalog().may_match(pattern);
    // Most patterns match at the provider that they name, which saves a search of the others.
    let named = pattern.prefix().filter(|name| cx.catalog().has_provider(name));
    let others = cx.catalog().providers().filter(|provider| named != Some(provider));
    named.into_iter().chain(others).any(|provider| may_match(provider) && is_match(&select_at(cx, pattern, provider)))
}

/// False if pi has to drop the end of the pattern to find a model.
pub fn is_match(selection: &Selection) -> bool {
    selection.is_uncertain || (!selection.models.is_empty() && !selection.has_invalid_level)
}
