//! Helpers for findings that several settings cause together. Each of those settings becomes a label.

use crate::finding::Finding;
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::schema::models::Provider;
use crate::schema::{Generation, ViolationKind, spelling};
use crate::stack::{ColonyRole, Gate, Policy, name_of};

/// No real block has this many keys. The limit keeps a huge block from being searched again for each finding.
const MAX_SIBLINGS: usize = 100;

/// Reports at the first of `settings` that this file writes.
///
/// Reports nothing if another rule reports the cause, such as a quoted number or a misspelled key, or if an example
/// leaves one of the settings out.
pub fn report<'f>(
    cx: &Context,
    out: &'f mut Findings,
    settings: &[Setting],
    message: impl Into<String>,
    help: impl Into<String>,
) -> Option<&'f mut Finding> {
    for &setting in settings {
        let is_invalid = has_invalid_value(setting) && !asks_for_default(setting);
        let is_left_out = cx.job.is_example() && setting.written().is_none();
        if is_invalid || is_left_out || is_misspelled(setting) {
            return None;
        }
    }
    let primary = settings.iter().find_map(|setting| setting.written().filter(|written| cx.holds(*written)))?;
    let finding = out.at(primary, message).help(help);
    for setting in settings.iter().filter(|setting| setting.written() != Some(primary)) {
        finding.related(setting.location().unwrap_or_else(|| primary.into()), describe(*setting));
    }
    Some(finding)
}

/// Says which value a setting has, for a label.
pub fn describe(setting: Setting) -> String {
    let name = name_of(setting);
    let value = match setting.key.items {
        Some(_) => Some(quoted_list(&setting.texts())),
        None => setting.scalar().map(|value| value.to_string()),
    };
    match value {
        Some(value) if setting.written().is_some() => format!("{name} is {value}"),
        Some(value) => format!("{name} is {value} by default"),
        None if setting.written().is_some() => format!("{name} is set here"),
        None => format!("{name} is not set"),
    }
}

/// Names one role, or counts several so that a headline stays short.
pub fn describe_roles(roles: &[ColonyRole]) -> String {
    match roles {
        [role] => format!("the {role}"),
        _ => format!("{} roles", roles.len()),
    }
}

pub fn quoted_list(texts: &[&str]) -> String {
    if texts.is_empty() { "empty".into() } else { all_of(texts.iter().map(|text| quoted(text))) }
}

pub fn has_invalid_value(setting: Setting) -> bool {
    setting
        .written()
        .is_some_and(|written| setting.key.read(written).violation.is_some_and(|kind| kind != ViolationKind::Tolerated))
}

/// Whether the value is a null that selects the default. Its own finding is only a note, so it must not hide others.
fn asks_for_default(setting: Setting) -> bool {
    let is_null =
        setting.written().is_some_and(|written| setting.key.read(written).violation == Some(ViolationKind::Null));
    is_null && setting.key.is_stack() && setting.key.is_asked_for_default(ViolationKind::Null, setting.generation)
}

/// Whether the setting is missing, and its block has an unknown key with a similar name.
fn is_misspelled(setting: Setting) -> bool {
    if setting.written().is_some() {
        return false;
    }
    let Some(parent) = setting.written_or_parent() else { return false };
    let key = setting.key;
    let Some((block_path, _)) = key.path.rsplit_once('.') else { return false };
    parent.children().take(MAX_SIBLINGS).filter_map(Value::key).any(|name| {
        let is_similar = key.hints.mistaken_as.contains(&name) || spelling::nearest(name, [key.name]).is_some();
        is_similar && Key::find(block_path).is_some_and(|block| block.member(name).is_none())
    })
}

/// In an example, a provider that pi does not know is a placeholder.
pub fn is_placeholder_provider(cx: &Context, provider_or_model: &str) -> bool {
    let provider = provider_or_model.split('/').next().unwrap_or_default();
    cx.job.is_example() && Provider::named(&provider.to_lowercase()).is_none()
}

/// The model gate, if it runs. No 0.7 release on npm has one.
pub fn active_gate<'c, 'a>(cx: &'c Context<'a>) -> Option<(&'c Policy<'a>, &'c Gate<'a>)> {
    let policy = cx.policy().filter(|policy| policy.models.is_on && policy.models.gate.is_on)?;
    pin_without_gate(cx).is_none().then_some((policy, &policy.models.gate))
}

/// The entry of `packages` that pins a release of pi-stack without a model gate.
pub fn pin_without_gate<'a>(cx: &Context<'a>) -> Option<Value<'a>> {
    cx.stack_version().filter(|version| version.generation == Generation::SparkGate)?.npm_pin
}
