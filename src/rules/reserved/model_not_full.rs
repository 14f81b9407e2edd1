use std::collections::{BTreeMap, BTreeSet};

use crate::rules::models::mentions::{is_placeholder, location_of, respell};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::{Named, TextKind, Validation};

pub const RULE: Rule = Rule {
    id: "model-not-full",
    severity: Severity::Error,
    summary: "a model is not named as `provider/model`",
    why: "In `piStack`, and in pi's maps of settings for each model, a model is compared as one exact string. An id \
          without its provider, or a wildcard, matches nothing. A launch with such a role model is refused, the \
          model gate does not block the model, and an override never applies.",
    evidence: "pi: SettingsManager's per-model lookups; pi-stack: the model policy",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"roleModels": {"scout": "claude-haiku-5.5"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"roleModels": {"scout": "github-copilot/claude-haiku-5.5"}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let mut allow_lists_by_key = BTreeMap::new();
    for named in cx.validation().named.iter().filter(|named| named.holds == TextKind::Model && cx.reads(named.key)) {
        let has_wildcard = named.text.contains(['*', '?']);
        if (!has_wildcard && ModelRef::parse(named.text).is_some()) || is_placeholder(cx, named.text) {
            continue;
        }
        let problem = if has_wildcard { "has a wildcard" } else { "is not `provider/model`" };
        let message = format!("{} {problem}, so {}", quoted(named.text), consequence(named));
        let finding = out
            .at_location(location_of(named), quoted(named.text), message)
            .short_message(format!("this {problem}, so {}", consequence(named)));
        if has_wildcard {
            finding.help("wildcards do not work here; name each model as `provider/model`");
            continue;
        }
        let allow_lists = allow_lists_by_key.entry(named.key.path).or_insert_with(|| allow_lists(cx, named.key));
        let (providers, safety) = candidate_providers(cx, named, allow_lists);
        let safety = safety.max(Safety::safe_if(!is_name_of_invalid_entry(named)));
        let mut full_names: Vec<_> = providers.iter().map(|provider| format!("{provider}/{}", named.text)).collect();
        full_names.retain(|full| ModelRef::parse(full).is_some() && !named.text.contains('/'));
        match &full_names[..] {
            [] => finding.help("write it as `provider/model`"),
            [full] => finding.help(format!("write {}", quoted(full))).fix(respell(named, full, safety)),
            _ => finding.help(format!("write one of {}", either(full_names.iter().map(|full| quoted(full))))),
        };
    }
}

fn consequence(named: &Named) -> &'static str {
    if named.is_map_name() {
        "this entry never applies"
    } else if named.key.path.contains(".roleModels.") {
        "launches with it are refused"
    } else if named.key.gate {
        "the model gate ignores it"
    } else {
        "pi-stack cannot use it"
    }
}

/// pi ignores an invalid entry of a map while its name matches no model. With the full name, pi would fail on it.
fn is_name_of_invalid_entry(named: &Named) -> bool {
    let Some(entry_key) = named.key.entries else { return false };
    !Validation::as_if(entry_key, named.written).violations.is_empty()
}

/// The providers that the author could mean, and the safety of the fix if there is only one.
fn candidate_providers<'a>(
    cx: &Context<'a>,
    named: &Named<'a>,
    allow_lists: &[Vec<&'a str>],
) -> (Vec<&'a str>, Safety) {
    let id = named.text;
    let mut providers: Vec<_> = Provider::offering(id).map(|provider| provider.name).collect();
    if providers.is_empty() {
        providers.extend(PROVIDERS.iter().filter(|provider| provider.had(id)).map(|provider| provider.name));
    }

    // In a map from providers to models, the name of the entry says which provider is meant.
    if named.key.name == "*"
        && let Some(entry_name) = named.written.key()
    {
        match Provider::named(entry_name) {
            Some(provider) if provider.knows(id) => return (vec![entry_name], Safety::Safe),
            Some(_) if !providers.is_empty() => {}
            _ => return (vec![entry_name], Safety::Unsafe),
        }
    }
    for allowed in allow_lists.iter().filter(|allowed| !allowed.is_empty()) {
        let knows_id = |name: &&str| Provider::named(name).is_some_and(|provider| provider.knows(id));
        let allowed_with_id: Vec<_> = allowed.iter().copied().filter(knows_id).collect();
        match (&allowed[..], &allowed_with_id[..]) {
            ([custom], []) if Provider::named(custom).is_none() => return (vec![custom], Safety::Unsafe),
            // The only allowed provider that knows the id is the one meant, even if it has retired the model.
            (_, [only]) if Provider::named(only).is_some_and(|provider| provider.had(id)) => {
                providers = allowed_with_id
            }
            _ => providers.retain(|provider| allowed.contains(provider)),
        }
    }
    // pi's own maps are probably about the session model, and a custom provider may have any id of the catalog.
    if !named.key.is_stack()
        && let Some(session) = cx.session_model()
        && session.id == id
        && (providers.len() != 1 || Provider::named(session.provider).is_none())
    {
        return (vec![session.provider], Safety::Unsafe);
    }
    (providers, Safety::Safe)
}

/// The lists of allowed providers that apply to a key.
fn allow_lists<'a>(cx: &Context<'a>, key: &Key) -> Vec<Vec<&'a str>> {
    const POLICY: &str = "piStack.colonyPilot.modelPolicy";
    let mut lists = vec![cx.job.config.allowed_providers.iter().map(String::as_str).collect()];
    if key.path.starts_with(POLICY) {
        let policy = cx.settings().at(POLICY);
        lists.push(policy.at("allowedProviders").texts());
        lists.extend(policy.at("allowedProvidersByRole").member(key.name).map(|role| role.texts()));
    }
    lists.into_iter().map(shorten).collect()
}

/// Keeps at most two custom providers, so that a long list costs little. Two are enough to tell one from several.
fn shorten(list: Vec<&str>) -> Vec<&str> {
    let (built_in, custom): (Vec<_>, Vec<_>) =
        BTreeSet::from_iter(list).into_iter().partition(|name| Provider::named(name).is_some());
    built_in.into_iter().chain(custom.into_iter().take(2)).collect()
}
