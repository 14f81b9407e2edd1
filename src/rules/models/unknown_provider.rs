use super::mentions::{self, location_of, respell};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::spelling;
use crate::schema::{Matching, Named, TextKind};
use crate::stack::NOT_IN_PROVIDER_IDS;

pub const RULE: Rule = Rule {
    id: "unknown-provider",
    severity: Severity::Warning,
    summary: "a provider's name is close to a known one, or the provider was removed",
    why: "Provider names must match exactly, including letter case, and the old name of a renamed provider does not \
          work. Any other name may be a custom provider, and is not reported. The fix is unsafe, because \
          `models.json` may define a provider with exactly this name.",
    evidence: "pi: its bundled model catalog",
    bad: r#"{"defaultProvider": "Anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// A shorter name is close to too many others for a guess to be useful.
const MIN_GUESSED_LENGTH: usize = 6;
/// The same limit, for the last part of a name, such as `codex`.
const MIN_ENDING_LENGTH: usize = 5;

fn check(cx: &Context, out: &mut Findings) {
    for named in cx.validation().named.iter().filter(|named| cx.reads(named.key)) {
        let (name, id) = match named.holds {
            TextKind::Provider if named.key.path == "defaultProvider" => {
                (named.text, cx.root.get("defaultModel").and_then(Value::as_str))
            }
            // The rules on the launch policy report a model, a pattern or a list in its lists of providers.
            TextKind::Provider if named.key.path.ends_with("[]") && named.text.contains(NOT_IN_PROVIDER_IDS) => {
                continue;
            }
            TextKind::Provider => (named.text, None),
            TextKind::Budget => (named.text.split('/').next().unwrap_or_default(), None),
            TextKind::Model if let Some(model) = ModelRef::parse(named.text) => (model.provider, Some(model.id)),
            _ => continue,
        };
        check_name(cx, named, name, id, out);
    }
}

fn check_name(cx: &Context, named: &Named, name: &str, id: Option<&str>, out: &mut Findings) {
    let provider = Provider::named(name);
    let is_current = provider.is_some_and(|provider| !provider.is_retired || mentions::is_older_pi(cx));
    if is_current || is_declared(cx, name) || mentions::is_placeholder(cx, name) {
        return;
    }
    let (problem, intended) = if let Some(retired) = provider {
        (format!("{} was removed from pi", quoted(name)), retired.renamed_to)
    } else {
        let Some(intended) = intended_provider(cx, name, id) else { return };
        if is_read_as(named.key, name, intended) {
            return;
        }
        let kind = if Provider::named(intended).is_some() { "built-in provider" } else { "provider" };
        (format!("pi has no {kind} {}", quoted(name)), Some(intended))
    };
    let effect = if named.key.path == "defaultProvider" { "it starts another model" } else { "this matches no model" };
    let finding = out
        .at_location(location_of(named), quoted(named.text), format!("{problem}, so {effect}"))
        .short_message(format!("pi does not have this provider, so {effect}"));
    match intended {
        Some(intended) => {
            let fix = respell(named, &named.text.replacen(name, intended, 1), Safety::Unsafe);
            finding.help(format!("did you mean {}?", quoted(intended))).fix(fix)
        }
        None => finding.help("choose a current provider; if you use an older pi, set `pi-version` in pilot-lint.toml"),
    };
}

/// Whether the config or `models.json` says that there is such a provider.
pub fn is_declared(cx: &Context, name: &str) -> bool {
    cx.catalog().entry(name).is_some()
        || mentions::is_provider_in_config(cx, name)
        || mentions::is_dropped_provider(cx, name)
}

/// Whether the difference does not matter at this key, or is one that `name-not-lower-case` reports.
fn is_read_as(key: &Key, name: &str, provider: &str) -> bool {
    match key.matching {
        Matching::Fold => name.trim().eq_ignore_ascii_case(provider),
        Matching::Lower => name.eq_ignore_ascii_case(provider),
        _ => false,
    }
}

/// The provider that `name` is probably a mistake for. `id` is the model that is named with it.
pub fn intended_provider<'c>(cx: &'c Context, name: &str, id: Option<&str>) -> Option<&'c str> {
    intended_built_in(name, id).or_else(|| intended_custom(cx, name, id?))
}

/// A provider of `models.json` counts only if it has the model, and if no number tells the two names apart.
fn intended_custom<'c>(cx: &'c Context, name: &str, id: &str) -> Option<&'c str> {
    let catalog = cx.catalog();
    catalog.file()?;
    let custom = catalog.providers().filter(|provider| Provider::named(provider).is_none());
    spelling::nearest_with_same_digits(name, custom).filter(|provider| catalog.contains(ModelRef { provider, id }))
}

/// Wrong letter case and stray punctuation are always mistakes. People name their own providers freely, so a name that
/// is only similar counts if it is long and the provider has the model.
fn intended_built_in(name: &str, id: Option<&str>) -> Option<&'static str> {
    let is_stray = |c: char| !c.is_alphanumeric() && !matches!(c, '*' | '?');
    let cleaned = name.trim_matches(is_stray);
    if let Some(provider) = current_providers().find(|provider| provider.name.eq_ignore_ascii_case(cleaned)) {
        return Some(provider.name);
    }
    if is_second_account(name) {
        return None;
    }
    let provider = match spelling::nearest(name, current_providers().map(|provider| provider.name)) {
        Some((nearest, _)) => Provider::named(nearest)?,
        None => provider_ending_with(name)?,
    };
    let has_model = id.is_none_or(|id| provider.knows(id));
    (provider.name.len() >= MIN_GUESSED_LENGTH && !provider.is_open_ended && has_model).then_some(provider.name)
}

/// Extensions offer a second account at a provider under its name and a number, such as `openai-codex-2`.
fn is_second_account(name: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    stem != name && Provider::named(stem.trim_end_matches(['-', '_'])).is_some()
}

/// Finds `github-copilot` for `copilot`.
fn provider_ending_with(name: &str) -> Option<&'static Provider> {
    if name.len() < MIN_ENDING_LENGTH {
        return None;
    }
    let is_first_word = |start: &str| start.strip_suffix('-').is_some_and(|word| !word.contains('-'));
    current_providers().find(|provider| provider.name.strip_suffix(name).is_some_and(is_first_word))
}

fn current_providers() -> impl Iterator<Item = &'static Provider> {
    PROVIDERS.iter().filter(|provider| !provider.is_retired)
}
