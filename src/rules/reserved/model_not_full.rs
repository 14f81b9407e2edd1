use std::collections::{BTreeMap, BTreeSet};

use crate::rules::models::mentions::{is_placeholder, location_of, respell};
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, PROVIDERS, Provider};
use crate::schema::{Named, TextKind};

pub const RULE: Rule = Rule {
    id: "model-not-full",
    severity: Severity::Error,
    summary: "a model is not named as `provider/model`",
    why: "In `piStack` and in pi's per-model maps a model is compared as one whole string. A bare id or a wildcard \
          matches nothing: a role's launch is refused, a gate stops nothing, and an override never applies.",
    evidence: "pi: SettingsManager's per-model lookups; pi-stack: the model policy",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"roleModels": {"scout": "claude-haiku-5.5"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"roleModels": {"scout": "github-copilot/claude-haiku-5.5"}}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let mut lists_by_key = BTreeMap::new();
    for named in cx.validation().named.iter().filter(|named| named.holds == TextKind::Model && cx.reads(named.key)) {
        let has_wildcard = named.text.contains(['*', '?']);
        if (!has_wildcard && ModelRef::parse(named.text).is_some()) || is_placeholder(cx, named.text) {
            continue;
        }
        let fault = if has_wildcard {
            "holds a wildcard, which is not expanded here"
        } else {
            "is not a full `provider/model`"
        };
        let message = format!("{} {fault}, so {}", quoted(named.text), consequence(named));
        let finding = out.at_location(location_of(named), quoted(named.text), message);
        if has_wildcard {
            finding.help("name each model in full, as `provider/model`");
            continue;
        }
        let lists = lists_by_key.entry(named.key.path).or_insert_with(|| allowed_lists(cx, named.key));
        let (providers, safety) = candidates(cx, named, lists);
        let mut refs: Vec<_> = providers.iter().map(|provider| format!("{provider}/{}", named.text)).collect();
        refs.retain(|full| ModelRef::parse(full).is_some() && !named.text.contains('/'));
        match &refs[..] {
            [] => finding.help("write it as `provider/model`"),
            [full] => finding.help(format!("write {}", quoted(full))).fix(respell(named, full, safety)),
            _ => finding.help(format!("write one of {}", either(refs.iter().map(|full| quoted(full))))),
        };
    }
}

fn consequence(named: &Named) -> &'static str {
    match named.key.path {
        _ if named.is_map_name() => "this entry never applies",
        path if path.contains(".roleModels.") => "a launch that relies on it is refused",
        _ if named.key.gate => "it gates no model",
        _ => "pi-stack cannot use it",
    }
}

/// The providers that could be meant, and how sure a single one is.
fn candidates<'a>(cx: &Context<'a>, named: &Named<'a>, lists: &[Vec<&'a str>]) -> (Vec<&'a str>, Safety) {
    let offering = |has: fn(&Provider, &str) -> bool| -> Vec<_> {
        PROVIDERS.iter().filter(|provider| has(provider, named.text)).map(|provider| provider.name).collect()
    };
    let mut providers =
        Some(offering(Provider::has)).filter(|now| !now.is_empty()).unwrap_or_else(|| offering(Provider::had));

    if let Some(own) = named.written.key().filter(|_| named.key.name == "*") {
        match Provider::named(own) {
            Some(provider) if provider.knows(named.text) => return (vec![own], Safety::Safe),
            Some(_) if !providers.is_empty() => {}
            _ => return (vec![own], Safety::Unsafe),
        }
    }
    for allowed in lists.iter().filter(|allowed| !allowed.is_empty()) {
        let offers = |name: &&str| Provider::named(name).is_some_and(|it| it.knows(named.text));
        let fitting: Vec<_> = allowed.iter().copied().filter(offers).collect();
        match (&allowed[..], &fitting[..]) {
            ([only], []) if Provider::named(only).is_none() => return (vec![only], Safety::Unsafe),
            (_, [only]) if !providers.contains(only) && Provider::named(only).is_some_and(|it| it.had(named.text)) => {
                providers = fitting
            }
            _ => providers.retain(|provider| allowed.contains(provider)),
        }
    }
    // A provider of the user's own may have any id of the catalog.
    let is_in_doubt = |session: &ModelRef| providers.len() != 1 || Provider::named(session.provider).is_none();
    match cx.session_model().filter(|session| session.id == named.text && is_in_doubt(session)) {
        Some(session) if !named.key.is_stack() => (vec![session.provider], Safety::Unsafe),
        _ => (providers, Safety::Safe),
    }
}

/// The lists of providers that bind a key.
fn allowed_lists<'a>(cx: &Context<'a>, key: &Key) -> Vec<Vec<&'a str>> {
    const POLICY: &str = "piStack.colonyPilot.modelPolicy";
    let mut lists = vec![cx.job.config.allowed_providers.iter().map(String::as_str).collect()];
    if key.path.starts_with(POLICY) {
        let policy = cx.settings().at(POLICY);
        lists.push(policy.at("allowedProviders").texts());
        lists.extend(policy.at("allowedProvidersByRole").member(key.name).map(|role| role.texts()));
    }
    lists.into_iter().map(shortened).collect()
}

/// Of providers that pi does not know, it matters only whether there are none, one or several.
fn shortened(list: Vec<&str>) -> Vec<&str> {
    let (known, own): (Vec<_>, Vec<_>) =
        BTreeSet::from_iter(list).into_iter().partition(|name| Provider::named(name).is_some());
    known.into_iter().chain(own.into_iter().take(2)).collect()
}
