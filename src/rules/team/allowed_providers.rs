use crate::catalog::Holds;
use crate::catalog::models::{ModelRef, PROVIDERS, Provider};
use crate::rules::prelude::*;
use crate::settings::compare::is_gate_key;
use crate::{glob, json};

pub const RULE: Rule = Rule {
    id: "allowed-providers",
    severity: Severity::Error,
    summary: "a model comes from a provider that the config does not allow",
    why: "pi-stack's `allowedProviders` binds only the ants of a colony. `allowed-providers` in `pilot-lint.toml` covers \
          every model that is named: the session, `enabledModels`, the per-model maps, roles, routes, and the monitors \
          with their files. A model that is only gated is not in use, and does not count.",
    evidence: "pilot-lint.toml: allowed-providers",
    bad: r#"{"enabledModels": ["anthropic/*"]}"#,
    good: r#"{"enabledModels": ["openai-codex/*"]}"#,
    files: &[("pilot-lint.toml", "allowed-providers = [\"openai-codex\"]\n")],
    check: Check::Settings(check),
};

/// A place that names a provider, or one of its models.
pub struct Named {
    pub place: Place,
    pub text: String,
    pub provider: String,
}

fn check(cx: &Context, out: &mut Findings) {
    let config = cx.job.config;
    if config.allowed_providers.is_empty() {
        return;
    }
    let allowed: Vec<_> = config.allowed_providers.iter().map(String::as_str).collect();
    let help = format!("use a model of {}", either(allowed.iter().map(code)));
    for Named { place, text, provider } in outside(cx, &allowed) {
        // In an example, `provider/model` is a placeholder.
        if cx.job.role == Role::Example && Provider::named(&provider).is_none() {
            continue;
        }
        let subject = if text == provider { String::new() } else { format!("{} comes from ", code(&text)) };
        let verb = if subject.is_empty() { " is a provider that" } else { ", a provider that" };
        let message = format!("{subject}{}{verb} `allowed-providers` leaves out", code(provider));
        let finding = out.at_place(place, quoted(&text), message).help(&help);
        if let Some(place) = config.place_of(RULE.id) {
            finding.related(place, "the team's providers");
        }
    }
}

/// Each model in use whose provider is not among `allowed`.
pub fn outside(cx: &Context, allowed: &[&str]) -> Vec<Named> {
    let mut found = Vec::new();
    let mut add = |place: &dyn Fn() -> Place, text: &str, provider: Option<&str>| {
        let provider = provider.filter(|provider| !provider.is_empty() && !allowed.contains(provider));
        found.extend(provider.map(|provider| Named { place: place(), text: text.into(), provider: provider.into() }));
    };
    for &(key, value) in cx.survey.known.iter().filter(|(key, _)| !is_gate_key(key)) {
        if key.names == Some(Holds::Model) {
            value.members().for_each(|(name, entry)| add(&|| Place::key_of(entry), name, provider_of(name)));
        }
        if key.path == "enabledModels" {
            value.strings().for_each(|(text, item)| add(&|| item.into(), text, provider_of_pattern(text, allowed)));
        }
        let Some(text) = value.as_str().map(json::trim) else { continue };
        let provider = match (key.path, key.holds) {
            ("defaultProvider", _) => Some(text),
            ("defaultModel", _) if cx.settings().session_model().is_none() => provider_of_pattern(text, allowed),
            (_, Some(Holds::Model)) => provider_of(text),
            (_, Some(Holds::BareModel)) => value.parent().and_then(Value::key).and_then(|name| name.split('/').next()),
            _ => None,
        };
        add(&|| value.into(), text, provider);
    }
    found
}

fn provider_of(model: &str) -> Option<&str> {
    ModelRef::parse(json::trim(model)).map(|model| model.provider)
}

/// A bare id or a glob stands for whichever providers have such a model; one that is allowed is enough.
fn provider_of_pattern<'a>(pattern: &'a str, allowed: &[&'a str]) -> Option<&'a str> {
    let is_glob = |text: &str| text.contains(['*', '?', '[', '{']);
    let prefix = provider_of(pattern).filter(|prefix| !is_glob(prefix));
    if let Some(prefix) = prefix {
        let as_allowed = allowed.iter().copied().find(|name| name.eq_ignore_ascii_case(prefix));
        if as_allowed.is_some() || Provider::named(&prefix.to_lowercase()).is_some() {
            return as_allowed.or(Some(prefix));
        }
    }
    let wanted = pattern.split(':').next().unwrap_or(pattern).to_lowercase();
    let offers = |provider: &Provider| {
        provider.models().map(str::to_lowercase).any(|id| {
            let is_match = |name: &str| glob::matches(&wanted, name);
            if is_glob(&wanted) {
                is_match(&id) || is_match(&format!("{}/{id}", provider.name))
            } else {
                id.contains(&wanted)
            }
        })
    };
    // What a custom provider offers cannot be seen from here.
    let may_offer = |name: &&str| Provider::named(name).map_or(prefix.is_none(), |provider| offers(provider));
    if allowed.iter().any(may_offer) {
        return None;
    }
    prefix.or_else(|| PROVIDERS.iter().find(|provider| offers(provider)).map(|provider| provider.name))
}
