use super::reporting::is_placeholder_provider;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};
use crate::stack::{ColonyRole, NOT_IN_PROVIDER_IDS, ProviderConflict, name_of};

pub const RULE: Rule = Rule {
    id: "not-a-provider",
    severity: Severity::Warning,
    summary: "a list of providers holds a model or a pattern, which allows nothing",
    why: "pi-stack compares each item exactly with a model's provider, which is the part of its name before the \
          first slash. The list cannot allow a single model, and it does not support wildcards.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["anthropic", "openai-codex/*"]}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["anthropic", "openai-codex"]}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(models) = cx.policy().map(|policy| &policy.models) else { return };
    for role in std::iter::once(None).chain(ColonyRole::ALL.map(Some)) {
        // If the list has no provider at all, `refuses-every-launch` reports it.
        if !models.providers(role).iter().any(|name| is_model_or_pattern(name))
            || models.provider_conflict() == Some(ProviderConflict::NoProviderIn(role))
        {
            continue;
        }
        let list = models.provider_list(role);
        for (name, item) in list.written_texts() {
            if is_model_or_pattern(name) && !is_placeholder_provider(cx, name) {
                let provider = ModelRef::parse(name).and_then(|model| Provider::named(model.provider));
                let fix = provider.map(|it| {
                    Fix::new_unsafe(format!("allow every model of {}", it.name), [Patch::replace(item, it.name)])
                });
                out.at(item, format!("{} is not a provider id, so it allows nothing", quoted(name)))
                    .short_message("this is not a provider id, so it allows nothing")
                    .help(format!("list only provider ids in {}, such as \"openai-codex\"", name_of(list)))
                    .fix(fix);
            }
        }
    }
}

/// A custom provider could share a name like "auto" with a model, so only model ids with a digit count.
fn is_model_or_pattern(name: &str) -> bool {
    let is_model = || name.contains(char::is_numeric) && Provider::offering(name).next().is_some();
    name.contains(NOT_IN_PROVIDER_IDS) || (Provider::named(name).is_none() && is_model())
}
