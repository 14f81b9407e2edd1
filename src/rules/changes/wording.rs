//! Says in plain words how one key changed.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::pi::settings::Setting;
use crate::pi::settings::compare::{self, Difference};
use crate::schema::{Scalar, Stricter};
use crate::words::{code, quoted};

pub fn headline(difference: &Difference) -> String {
    let Difference { before, after, .. } = *difference;
    // The place of a change is shown beside it, so the block and the name are enough.
    let start = difference.pointer.rmatch_indices('/').nth(1).map_or(0, |(slash, _)| slash);
    let name = code(compare::name(&difference.pointer[start..]));
    if after.key.shape().items.is_some() {
        return format!("{name} {}", list_change(difference));
    }
    let [old, new] = [before, after].map(value);
    match (before.scalar(), after.scalar()) {
        (Some(Scalar::Flag(_)), Some(Scalar::Flag(true))) => format!("{name} was turned on"),
        (Some(Scalar::Flag(_)), Some(Scalar::Flag(false))) => format!("{name} was turned off"),
        (None, None) => format!("{name} was changed"),
        (None, _) => format!("{name} was set to {new}"),
        (_, None) => format!("{name} was removed; it was {old}"),
        (_, Some(Scalar::Number(_))) if after.rounded_number().is_none() => {
            format!("{name} is no longer a limit; it was {old}")
        }
        (Some(Scalar::Number(earlier)), Some(Scalar::Number(later))) => {
            format!("{name} was {} from {old} to {new}", if later > earlier { "raised" } else { "lowered" })
        }
        _ => format!("{name} changed from {old} to {new}"),
    }
}

fn list_change(&Difference { before, after, .. }: &Difference) -> String {
    let permits = matches!(after.key.stricter, Some(Stricter::Fewer | Stricter::Subset));
    let is_open = |list: Setting| list.key.stricter == Some(Stricter::Fewer) && list.texts().is_empty();
    let [old, new] = [before, after].map(compare::set);
    match (only_in(&new, &old), only_in(&old, &new)) {
        _ if is_open(after) => "no longer limits anything".into(),
        (Some(added), _) if is_open(before) => format!("now allows only {added}"),
        (Some(added), _) if permits => format!("now also allows {added}"),
        (_, Some(removed)) => format!("no longer lists {removed}"),
        (Some(added), None) => format!("now also lists {added}"),
        (None, None) => "was changed".into(),
    }
}

/// Names the first item of `list` that `other` does not have, and counts the rest.
fn only_in(list: &BTreeSet<String>, other: &BTreeSet<String>) -> Option<String> {
    let mut extra = list.difference(other);
    let first = quoted(extra.next()?);
    Some(match extra.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    })
}

pub fn value(setting: Setting) -> String {
    match setting.to_json() {
        Json::Array(items) if items.is_empty() && setting.key.stricter == Some(Stricter::Fewer) => "any".into(),
        json => compare::in_words(&json),
    }
}
