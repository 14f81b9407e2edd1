use super::references::{self, ReferenceKind};
use crate::pi::models::ModelPattern;
use crate::rules::models::enabled;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};

pub const RULE: Rule = Rule {
    id: "allowed-providers",
    severity: Severity::Error,
    summary: "a model comes from a provider that the config does not allow",
    why: "pi-stack's `allowedProviders` applies only to the ants of a colony. `allowed-providers` in \
          `pilot-lint.toml` applies to every model in the settings: the session model, `enabledModels`, per-model \
          settings, roles, routes, and the monitors and their files. A model that is only listed in the model gate \
          is not in use, so it is not reported.",
    evidence: "pilot-lint.toml: allowed-providers",
    bad: r#"{"enabledModels": ["anthropic/*"]}"#,
    good: r#"{"enabledModels": ["openai-codex/*"]}"#,
    files: &[("pilot-lint.toml", "allowed-providers = [\"openai-codex\"]\n")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// A value that names a provider that is not allowed, or one of its models.
pub struct Excluded {
    pub location: Location,
    pub text: String,
    pub provider: String,
}

fn check(cx: &Context, out: &mut Findings) {
    let config = cx.job.config;
    if config.allowed_providers.is_empty() {
        return;
    }
    let allowed: Vec<_> = config.allowed_providers.iter().map(String::as_str).collect();
    let help = format!("use a model from {}", either(allowed.iter().map(code)));
    for Excluded { location, text, provider } in outside(cx, &allowed) {
        // In an example, `provider/model` is a placeholder.
        if cx.job.is_example() && Provider::named(&provider).is_none() {
            continue;
        }
        let message = format!("the provider {} is not in `allowed-providers`", code(provider));
        let finding = out
            .at_location(location, quoted(&text), message)
            .short_message("this provider is not in `allowed-providers`")
            .help(&help);
        if let Some(location) = config.location_of(RULE.id) {
            finding.related(location, "the allowed providers");
        }
    }
}

/// Each model in use whose provider is not among `allowed`.
pub fn outside(cx: &Context, allowed: &[&str]) -> Vec<Excluded> {
    let mut found = Vec::new();
    for reference in references::all(cx) {
        let provider = match reference.kind {
            ReferenceKind::Model => provider_of(&reference.text),
            ReferenceKind::DefaultProvider => Some(&*reference.text),
            // Its provider is reported at `defaultProvider`.
            ReferenceKind::DefaultModel { .. } => None,
            // pi-stack ignores letter case in the name of a budget.
            ReferenceKind::Budget { provider } if allowed.iter().any(|it| it.eq_ignore_ascii_case(provider)) => None,
            ReferenceKind::Budget { provider } => Some(provider),
            ReferenceKind::Pattern => provider_of_entry(cx, reference.pattern(), allowed),
        };
        if let Some(provider) = provider.filter(|provider| !provider.is_empty() && !allowed.contains(provider)) {
            let (text, provider) = (reference.text.to_string(), provider.into());
            found.push(Excluded { location: reference.location, text, provider });
        }
    }
    found
}

fn provider_of(model: &str) -> Option<&str> {
    ModelRef::parse(model).map(|model| model.provider)
}

/// The provider to report for an entry. An entry that can match a model of an allowed provider is accepted.
fn provider_of_entry<'a>(cx: &'a Context, entry: ModelPattern<'a>, allowed: &[&str]) -> Option<&'a str> {
    let prefix = provider_of(entry.text).filter(|prefix| !prefix.contains(['*', '?', '[', '{']));
    if prefix.is_some_and(|prefix| allowed.iter().any(|name| name.eq_ignore_ascii_case(prefix))) {
        return None;
    }
    let selects_at = |provider: &str| enabled::is_match(&enabled::select_at(cx, entry, provider));
    if let Some(provider) = entry.provider().filter(|provider| selects_at(provider.name)) {
        return Some(provider.name);
    }
    // The models of a custom provider are unknown, so it may offer any model without a prefix.
    let may_offer = |name: &&str| if Provider::named(name).is_some() { selects_at(name) } else { prefix.is_none() };
    let offering = || cx.catalog().select(entry).models.iter().map(|model| model.provider).min();
    if allowed.iter().any(may_offer) { None } else { prefix.or_else(offering) }
}
