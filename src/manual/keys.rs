//! A key's page, for `explain` and for an editor's hover.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::json::number;
use crate::schema::{
    Converts, Key, KeyFile, KeyScope, MCP_ROOT, MODELS_ROOT, OnBad, OutOfRange, ROOT, ReviewedAs, Scalar, Stack,
    Stricter, TextKind, Type, spelling,
};
use crate::table::table;
use crate::words::{all_of, code};

/// The keys that a dotted path, a pointer or the end of a path may mean. The settings come before the other files.
pub fn find(name: &str) -> Vec<&'static Key> {
    let in_settings = find_below(&ROOT, name);
    if !in_settings.is_empty() {
        return in_settings;
    }
    let mut keys = [find_below(&MODELS_ROOT, name), find_below(&MCP_ROOT, name)].concat();
    // A model and its override have the same fields, and one page serves both.
    let mut seen = HashSet::new();
    keys.retain(|key| seen.insert(key.description));
    keys
}

fn find_below(root: &'static Key, name: &str) -> Vec<&'static Key> {
    let steps: Vec<String> = match name.strip_prefix('/') {
        Some(pointer) => pointer.split('/').map(String::from).collect(),
        None => name.replace('[', ".[").split('.').map(String::from).collect(),
    };
    if let Some(key) = steps.iter().try_fold(root, |key, step| step_into(key, step)) {
        return vec![key];
    }
    let ending = format!(".{}", steps.join(".").replace(".[", "["));
    root.descendants().into_iter().filter(|key| key.path.ends_with(&ending) || key.path == &ending[1..]).collect()
}

fn step_into(key: &'static Key, step: &str) -> Option<&'static Key> {
    let is_index = step.trim_matches(['[', ']']).bytes().all(|byte| byte.is_ascii_digit());
    match key.items.or(key.shape().items) {
        Some(item) if is_index => Some(item),
        _ => key.member(step),
    }
}

/// The path of the key whose path or last name is most like `name`.
pub fn nearest(name: &str) -> Option<&'static str> {
    let (keys, dotted) = (ROOT.descendants(), name.trim_start_matches('/').replace('/', "."));
    let last = dotted.rsplit('.').next()?;
    let name = spelling::closest(last, keys.iter().map(|key| key.name))?;
    spelling::closest(&dotted, keys.iter().filter(|key| key.name == name).map(|key| key.path))
}

/// The labelled facts about a key. Facts that do not apply are left out.
pub fn facts(key: &'static Key) -> Vec<(&'static str, String)> {
    let replacement =
        |new| format!("{}{}", code(new), if key.lifecycle.migrated { "; pi still reads the old key" } else { "" });
    let facts = [
        ("takes", Some(key.expectation() + holds(key) + conversions(key))),
        ("default", default(key)),
        ("read from", Some(scope(key).into())),
        ("versions", Some(versions(key))),
        ("replaced by", key.lifecycle.replaced_by.map(replacement)),
        ("same as", key.relations.alias_of.map(code)),
        ("a bad value", Some(bad_value(key))),
        ("out of range", out_of_range(key)),
        ("guard", key.stricter.map(|direction| stricter(direction).into())),
        ("review", key.review.and_then(review).map(String::from)),
        ("note", key.runs_code.map(|_| "it decides what code runs on this machine".into())),
        ("note", key.state.then(|| "pi writes it for its own use".into())),
    ];
    facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))).collect()
}

fn default(key: &Key) -> Option<String> {
    let old = key.defaults.value_in_0_7.map(|old| format!("{old} in pi-stack 0.7"));
    let under = key.defaults.by_provider.iter().map(|(provider, default)| format!("{default} with {provider}"));
    let old_under =
        key.defaults.by_provider_in_0_7.iter().map(|(provider, old)| format!("{old} with {provider} in pi-stack 0.7"));
    let others: Vec<_> = old.into_iter().chain(under).chain(old_under).collect();
    let usual = key.defaults.value.map(|default| default.to_string());
    if others.is_empty() {
        usual
    } else {
        Some(format!("{} ({})", usual.as_deref().unwrap_or("none"), others.join("; ")))
    }
}

pub fn page(key: &'static Key) -> String {
    let facts = table(facts(key).into_iter().map(|(label, fact)| [format!("  {label}"), fact]), Some(super::WIDTH));
    let inside = textwrap::fill(&inner_names(key).join(", "), super::WIDTH);
    let inside = if inside.is_empty() { inside } else { format!("\nKeys inside:\n{inside}\n") };
    format!("{}\n\n{}\n\n{facts}{inside}", key.path, textwrap::fill(key.description, super::WIDTH))
}

pub fn to_json(key: &'static Key) -> Value {
    json!({
        "path": key.path,
        "description": key.description,
        "type": Value::from_iter(key.types.iter().map(|&it| type_name(it))),
        "choices": Value::from_iter(key.constraints.choices.iter().copied().map(Scalar::to_json)),
        "default": key.defaults.value.map(Scalar::to_json),
        "minimum": key.constraints.minimum.map(number),
        "minimum_excluded": key.constraints.minimum_excluded,
        "maximum": key.constraints.maximum.map(number),
        "scope": scope(key),
        "versions": versions(key),
        "replaced_by": key.lifecycle.replaced_by,
        "bad_value": bad_value(key),
        "out_of_range": out_of_range(key),
        "keys": inner_names(key),
    })
}

pub(super) fn type_name(accepted: Type) -> String {
    format!("{accepted:?}").to_lowercase()
}

fn inner_names(key: &'static Key) -> Vec<&'static str> {
    let shape = key.shape();
    let holder = shape.entries.or(shape.items).filter(|inner| !inner.children.is_empty()).unwrap_or(shape);
    holder.children.iter().map(|child| child.name).collect()
}

fn holds(key: &Key) -> &'static str {
    match key.holds.or(key.items.and_then(|item| item.holds)) {
        Some(TextKind::Model) => ", as `provider/model`",
        Some(TextKind::BareModel) => ": a model's id, without its provider",
        Some(TextKind::Provider) => ", naming a provider",
        Some(TextKind::Budget | TextKind::Path) | None => "",
    }
}

fn conversions(key: &Key) -> &'static str {
    if key.strings == Converts::Nothing { "" } else { "; it also works in quotes" }
}

fn scope(key: &Key) -> &'static str {
    match key.scope {
        _ if key.file == KeyFile::Models => "models.json in the agent directory",
        _ if key.file == KeyFile::Mcp => "mcp.json in the project and in the agent directory",
        KeyScope::Both => "the project file, and the user file for anything that it does not set",
        KeyScope::User => "the user file only",
        KeyScope::Project => "the project file only",
        KeyScope::PerKey => "the project file; each key that it does not set comes from the user file",
        KeyScope::PerBlock => "the project file; the user file only if the project does not have this block",
        KeyScope::FirstFile => "the project file; the user file only if there is no project file",
    }
}

fn versions(key: &Key) -> String {
    match (key.stack, key.lifecycle.since, key.lifecycle.removed) {
        (Stack::Only07, ..) => "pi-stack 0.7 only".into(),
        (Stack::Only08, ..) => "pi-stack 0.8 and later".into(),
        (Stack::Between, ..) => "only builds of pi-stack between 0.7 and 0.8".into(),
        _ if key.is_stack() => "pi-stack 0.7 and later".into(),
        (_, Some(since), Some(removed)) => format!("pi {since} and later; removed in {removed}"),
        (_, Some(since), None) => format!("pi {since} and later"),
        (_, None, Some(removed)) => format!("removed in pi {removed}"),
        (_, None, None) => "current pi".into(),
    }
}

fn bad_value(key: &Key) -> String {
    match key.on_bad {
        _ if key.file == KeyFile::Models || key.path == "mcpServers" => "makes pi ignore the whole file".into(),
        _ if key.path.starts_with("mcpServers.") => "makes pi drop the server".into(),
        OnBad::Default if key.defaults.value.is_some() => "is ignored, with no warning, and the default is used".into(),
        OnBad::Default => "is ignored, with no warning".into(),
        OnBad::Crash => "keeps pi from starting".into(),
        OnBad::CrashIfTruthy => "keeps pi from starting, unless it is false, 0 or null".into(),
        OnBad::Spread => "makes pi fail when it needs the setting; a string is read as a list of letters".into(),
        OnBad::Throws => "makes pi fail when it needs the setting".into(),
        OnBad::Truthy => r#"counts as true unless it is 0 or "", so "false" in quotes is true"#.into(),
        OnBad::Misread => format!("is not read as you expect: pi {}", key.hints.effect.unwrap_or("uses it as it is")),
        OnBad::Unchecked => "is used without any check".into(),
        OnBad::Unread => "has no effect, because the key is not read".into(),
    }
}

fn out_of_range(key: &Key) -> Option<String> {
    let low = key.constraints.minimum.and_then(|low| match key.below {
        OutOfRange::Reject => None,
        OutOfRange::Clamp => Some(format!("a lower number is raised to {low}")),
        OutOfRange::ClampIfPositive => Some(format!("a lower number above 0 is raised to {low}")),
    });
    let high = match (key.constraints.maximum, key.above) {
        (Some(high), OutOfRange::Clamp) => Some(format!("a higher number is lowered to {high}")),
        _ => None,
    };
    let effects: Vec<_> = low.into_iter().chain(high).collect();
    (!effects.is_empty()).then(|| all_of(effects))
}

fn review(review: ReviewedAs) -> Option<&'static str> {
    match review {
        ReviewedAs::Unrelated => None,
        ReviewedAs::Models => Some("a change counts by the model and the thinking level that it leads to"),
        ReviewedAs::Budgets => Some("a change counts by the limit on spending that it leads to"),
        ReviewedAs::Code => {
            Some("a change counts by the remote code or command that it adds, and the guards that it unloads")
        }
    }
}

fn stricter(direction: Stricter) -> &'static str {
    match direction {
        Stricter::On => "true is stricter",
        Stricter::Off => "false is stricter",
        Stricter::Lower => "lower is stricter",
        Stricter::Higher => "higher is stricter",
        Stricter::Subset => "fewer items are stricter",
        Stricter::Longer => "a text that contains the old one is stricter",
        Stricter::First => "the first choice is the strictest",
        Stricter::Unknown => "any change is reported in a review",
        Stricter::More => "more items are stricter",
        Stricter::Fewer => "fewer items are stricter, but an empty list allows everything",
        Stricter::Unset => "it selects what is guarded, so any other value leaves something unguarded",
        Stricter::Earlier => "an earlier choice is stricter",
    }
}
