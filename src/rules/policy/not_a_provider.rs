use super::reporting::is_placeholder_provider;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};
use crate::stack::{ColonyRole, NOT_IN_PROVIDER_IDS, ProviderConflict, name_of};

pub const RULE: Rule = Rule {
    id: "not-a-provider",
    severity: Severity::Warning,
    summary: "a list of providers holds a model or a pattern, which allows nothing",
    why: "pi-stack compares each item, as it stands, with the part of a model's name before the first slash. It cannot \
          allow single models, and knows no wildcards.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["anthropic", "openai-codex/*"]}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["anthropic", "openai-codex"]}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(models) = cx.policy().map(|policy| &policy.models) else { return };
    for role in std::iter::once(None).chain(ColonyRole::ALL.map(Some)) {
        // A list with nothing else in it refuses every launch, and is reported as that.
        if !models.providers(role).iter().any(|name| is_something_else(name))
            || models.provider_conflict() == Some(ProviderConflict::NoProviderIn(role))
        {
            continue;
        }
        let list = models.provider_list(role);
        for (name, item) in list.written_texts() {
            if is_something_else(name) && !is_placeholder_provider(cx, name) {
                let provider = ModelRef::parse(name).and_then(|model| Provider::named(model.provider));
                let fix = provider
                    .map(|it| Fix::new_unsafe(format!("allow all of {}", it.name), [Patch::replace(item, it.name)]));
                out.at(item, format!("{} is no provider id, so it allows nothing in {}", quoted(name), name_of(list)))
                    .help("list each provider by itself, as in \"openai-codex\"")
                    .fix(fix);
            }
        }
    }
}

/// Some models are called "auto" or "sonar", as a custom provider might be. One with a version number is hardly that.
fn is_something_else(name: &str) -> bool {
    let is_model = || name.contains(char::is_numeric) && Provider::offering(name).next().is_some();
    name.contains(NOT_IN_PROVIDER_IDS) || (Provider::named(name).is_none() && is_model())
}
