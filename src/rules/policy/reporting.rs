//! A finding that several settings bring about together, each of which becomes a label.

use crate::finding::Finding;
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::schema::models::Provider;
use crate::schema::{Generation, ViolationKind, spelling};
use crate::stack::{Gate, Policy, name_of};

/// No block has this many keys, and one that is stuffed with more would be read again for each finding.
const MAX_SIBLINGS: usize = 100;

/// Reports at the first of `settings` that this file writes.
///
/// Stays silent where another rule has the cause, such as a quoted number or a misspelt key, and where an example
/// leaves one of the settings out.
pub fn report<'f>(
    cx: &Context,
    out: &'f mut Findings,
    settings: &[Setting],
    message: impl Into<String>,
    help: impl Into<String>,
) -> Option<&'f mut Finding> {
    let is_left_out = |setting: &Setting| cx.job.role == Role::Example && setting.written().is_none();
    if settings.iter().any(|setting| {
        (has_invalid_value(*setting) && !asks_for_default(*setting)) || is_misspelled(*setting) || is_left_out(setting)
    }) {
        return None;
    }
    let primary = settings.iter().find_map(|setting| setting.written().filter(|written| cx.holds(*written)))?;
    let finding = out.at(primary, message).help(help);
    for setting in settings.iter().filter(|setting| setting.written() != Some(primary)) {
        finding.related(setting.location().unwrap_or_else(|| primary.into()), describe(*setting));
    }
    Some(finding)
}

pub fn describe(setting: Setting) -> String {
    let name = name_of(setting);
    let value = match setting.key.items {
        Some(_) => Some(quoted_list(&setting.texts())),
        None => setting.scalar().map(|plain| plain.to_string()),
    };
    match value {
        Some(value) if setting.written().is_some() => format!("{name} is {value}"),
        Some(value) => format!("{name} is {value} by default"),
        None if setting.written().is_some() => format!("{name} is set here"),
        None => format!("{name} is not set"),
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

/// Such a value draws only a note, and what follows from the default is as its author left it.
fn asks_for_default(setting: Setting) -> bool {
    let is_null =
        setting.written().is_some_and(|written| setting.key.read(written).violation == Some(ViolationKind::Null));
    is_null && setting.key.is_stack() && setting.key.is_asked_for_default(ViolationKind::Null, setting.generation)
}

fn is_misspelled(setting: Setting) -> bool {
    let key = setting.key;
    let block = || Key::find(key.path.rsplit_once('.')?.0);
    let is_slip = |name: &str| {
        (key.mistaken_as.contains(&name) || spelling::nearest(name, [key.name]).is_some())
            && block().is_some_and(|block| block.member(name).is_none())
    };
    setting.written().is_none()
        && setting
            .written_or_parent()
            .is_some_and(|anchor| anchor.children().take(MAX_SIBLINGS).filter_map(Value::key).any(is_slip))
}

/// In an example, a provider that pi does not know stands for the reader's own.
pub fn is_placeholder_provider(cx: &Context, provider_or_model: &str) -> bool {
    let provider = provider_or_model.split('/').next().unwrap_or_default();
    cx.job.role == Role::Example && Provider::named(&provider.to_lowercase()).is_none()
}

/// The gate on reserved models, if it runs. No release of 0.7 on npm has one.
pub fn active_gate<'c, 'a>(cx: &'c Context<'a>) -> Option<(&'c Policy<'a>, &'c Gate<'a>)> {
    let policy = cx.policy().filter(|policy| policy.models.is_on && policy.models.gate.is_on)?;
    pin_without_gate(cx).is_none().then_some((policy, &policy.models.gate))
}

pub fn pin_without_gate<'a>(cx: &Context<'a>) -> Option<Value<'a>> {
    cx.stack_version().filter(|version| version.generation == Generation::SparkGate)?.npm_pin
}
