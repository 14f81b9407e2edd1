use super::reporting::{is_placeholder_provider, report};
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::stack::{ColonyRole, ModelSource, Policy, Refusal, RoleModels, name_of};

pub const RULE: Rule = Rule {
    id: "default-model-refused",
    severity: Severity::Warning,
    summary: "a role's default model is of a provider that the policy refuses",
    why: "A role that the call does not name gets its entry in `roleModels`, or else the session model. Both are \
          checked like a model in the call, so a launch with only a goal is refused.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["github-copilot"], "roleModels": {"scout": "openai-codex/gpt-6-luna"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["openai-codex"], "roleModels": {"scout": "openai-codex/gpt-6-luna"}}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

/// The roles that are refused for one provider from one source, with the lists that refuse them.
struct Cause<'a> {
    source: ModelSource,
    provider: &'a str,
    roles: Vec<ColonyRole>,
    lists: Vec<Option<ColonyRole>>,
}

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy() else { return };
    let (Some(role_models), refusals) = policy.models.check(&policy.goal_only()) else { return };
    let causes = causes(&refusals, &role_models);
    let is_mixed = refusals.contains(&Refusal::MixedProviders);
    if (causes.is_empty() && !is_mixed) || policy.models.provider_conflict().is_some() {
        return;
    }
    if causes.is_empty() {
        mixed(cx, policy, &role_models, out);
    }
    causes.iter().for_each(|cause| forbidden(cx, policy, cause, out));
}

fn causes<'a>(refusals: &[Refusal], role_models: &RoleModels<'a>) -> Vec<Cause<'a>> {
    let mut causes: Vec<Cause> = Vec::new();
    for refusal in refusals {
        let (role, list) = match *refusal {
            Refusal::ProviderNotAllowed(role) => (role, None),
            Refusal::RoleProviderNotAllowed(role) => (role, Some(role)),
            _ => continue,
        };
        let Some((source, provider)) = role_models.get(role).and_then(|it| Some((it.source, it.provider()?))) else {
            continue;
        };
        let cause = match causes.iter().position(|cause| (cause.source, cause.provider) == (source, provider)) {
            Some(known) => &mut causes[known],
            None => causes.push_mut(Cause { source, provider, roles: Vec::new(), lists: Vec::new() }),
        };
        cause.roles.extend(Some(role).filter(|role| !cause.roles.contains(role)));
        cause.lists.extend(Some(list).filter(|list| !cause.lists.contains(list)));
    }
    causes
}

fn origins<'a>(policy: &Policy<'a>, source: ModelSource, roles: &[ColonyRole]) -> Vec<Setting<'a>> {
    match source {
        ModelSource::Session => vec![policy.settings.at("defaultProvider")],
        _ => roles.iter().filter_map(|role| policy.models.origin_of(*role, source, policy.settings)).collect(),
    }
}

fn forbidden(cx: &Context, policy: &Policy, cause: &Cause, out: &mut Findings) {
    let Cause { source, provider, roles, lists } = cause;
    let mut names = lists.iter().flat_map(|list| policy.models.providers(*list));
    // A slip of case is reported where it is.
    if is_placeholder_provider(cx, provider)
        || names.any(|name| name.eq_ignore_ascii_case(provider) || is_placeholder_provider(cx, name))
    {
        return;
    }
    let lists: Vec<_> = lists.iter().map(|list| policy.models.provider_list(*list)).collect();
    let (outcome, model, change) = match (source, roles[0]) {
        (_, ColonyRole::Queen) => ("every launch from this session model", "it", "choose another session model"),
        (ModelSource::Session, _) => ("a launch with only a goal", "the session model", "fill in `roleModels`"),
        _ => ("a launch with only a goal", "a model from `roleModels`", "choose a model of an allowed provider"),
    };
    let message = format!(
        "{outcome} is refused: the {} would run {model}, and {} is not allowed",
        all_of(roles),
        quoted(provider)
    );
    let help = format!("{change}, or add {} to {}", quoted(provider), all_of(lists.iter().copied().map(name_of)));
    report(cx, out, &[origins(policy, *source, roles), lists].concat(), message, help);
}

fn mixed(cx: &Context, policy: &Policy, role_models: &RoleModels, out: &mut Findings) {
    let in_use: Vec<_> = policy.models.providers_in_use(role_models).collect();
    let mut providers: Vec<_> = in_use.iter().map(|(_, provider)| provider.to_lowercase()).collect();
    providers.sort();
    providers.dedup();
    if providers.len() < 2 || providers.iter().any(|provider| is_placeholder_provider(cx, provider)) {
        return;
    }
    let is_injected = |role: &ColonyRole| role_models.get(*role).is_some_and(|it| it.source == ModelSource::RoleModels);
    let injected: Vec<_> = in_use.iter().map(|(role, _)| *role).filter(is_injected).collect();
    let mut settings = vec![policy.models.block.at("allowMixedProviders")];
    settings.extend(policy.session_model.iter().flat_map(|_| origins(policy, ModelSource::Session, &[])));
    settings.extend(origins(policy, ModelSource::RoleModels, &injected));
    let message =
        format!("a launch with only a goal is refused: mixing is off, and it would use {}", all_of(providers));
    report(cx, out, &settings, message, "keep the session model and `roleModels` to one provider, or allow mixing");
}
