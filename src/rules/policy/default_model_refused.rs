use super::reporting::{is_placeholder_provider, report};
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::stack::{ColonyRole, ModelSource, Policy, Refusal, RoleModels, name_of};

pub const RULE: Rule = Rule {
    id: "default-model-refused",
    severity: Severity::Warning,
    summary: "a role's default model comes from a provider that the model policy refuses",
    why: "If the call names no model for a role, the role uses its entry in `roleModels`, or else the session model. \
          pi-stack checks these like a model in the call, so it refuses a launch that gives only a goal.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["github-copilot"], "roleModels": {"scout": "openai-codex/gpt-6-luna"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"allowedProviders": ["openai-codex"], "roleModels": {"scout": "openai-codex/gpt-6-luna"}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// The roles that are refused for one provider from one source, with the lists that refuse them.
struct RefusedProvider<'a> {
    source: ModelSource,
    provider: &'a str,
    roles: Vec<ColonyRole>,
    lists: Vec<Option<ColonyRole>>,
}

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy() else { return };
    let (Some(role_models), refusals) = policy.models.check(&policy.goal_only()) else { return };
    let groups = group_refusals(&refusals, &role_models);
    let is_mixed = refusals.contains(&Refusal::MixedProviders);
    if (groups.is_empty() && !is_mixed) || policy.models.provider_conflict().is_some() {
        return;
    }
    if groups.is_empty() {
        report_mixed(cx, policy, &role_models, out);
    }
    for group in &groups {
        report_provider(cx, policy, group, out);
    }
}

fn group_refusals<'a>(refusals: &[Refusal], role_models: &RoleModels<'a>) -> Vec<RefusedProvider<'a>> {
    let mut groups: Vec<RefusedProvider> = Vec::new();
    for refusal in refusals {
        let (role, list) = match *refusal {
            Refusal::ProviderNotAllowed(role) => (role, None),
            Refusal::RoleProviderNotAllowed(role) => (role, Some(role)),
            _ => continue,
        };
        let Some(assigned) = role_models.get(role) else { continue };
        let Some(provider) = assigned.provider() else { continue };
        let source = assigned.source;
        let group = match groups.iter().position(|group| (group.source, group.provider) == (source, provider)) {
            Some(known) => &mut groups[known],
            None => groups.push_mut(RefusedProvider { source, provider, roles: Vec::new(), lists: Vec::new() }),
        };
        if !group.roles.contains(&role) {
            group.roles.push(role);
        }
        if !group.lists.contains(&list) {
            group.lists.push(list);
        }
    }
    groups
}

fn origins<'a>(policy: &Policy<'a>, source: ModelSource, roles: &[ColonyRole]) -> Vec<Setting<'a>> {
    match source {
        ModelSource::Session => vec![policy.session_provider_origin()],
        _ => roles.iter().filter_map(|role| policy.origin_of(*role, source)).collect(),
    }
}

fn report_provider(cx: &Context, policy: &Policy, group: &RefusedProvider, out: &mut Findings) {
    let RefusedProvider { source, provider, roles, lists } = group;
    let mut names = lists.iter().flat_map(|list| policy.models.providers(*list));
    // Another rule reports a provider that differs only in letter case.
    if is_placeholder_provider(cx, provider)
        || names.any(|name| name.eq_ignore_ascii_case(provider) || is_placeholder_provider(cx, name))
    {
        return;
    }
    let lists: Vec<_> = lists.iter().map(|list| policy.models.provider_list(*list)).collect();
    let (launch, change) = match (source, roles[0]) {
        (_, ColonyRole::Queen) => ("every launch", "choose another session model"),
        (ModelSource::Session, _) => ("a launch with only a goal", "set `roleModels` to replace the session model"),
        _ => ("a launch with only a goal", "choose a model from an allowed provider"),
    };
    let provider = quoted(provider);
    let message = format!("{launch} is refused for using {provider}");
    let list_names = all_of(lists.iter().copied().map(name_of));
    let help = format!(
        "the {} would use this provider, which is not allowed; {change}, or add {provider} to {list_names}",
        all_of(roles)
    );
    if let Some(finding) = report(cx, out, &[origins(policy, *source, roles), lists].concat(), message, help) {
        finding.short_message(format!("{launch} is refused because of a provider"));
    }
}

fn report_mixed(cx: &Context, policy: &Policy, role_models: &RoleModels, out: &mut Findings) {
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
    if policy.session_model.is_some() {
        settings.push(policy.session_provider_origin());
    }
    settings.extend(origins(policy, ModelSource::RoleModels, &injected));
    let message = "a launch with only a goal is refused, because it mixes providers";
    let help = format!(
        "the session model and `roleModels` use {}; use one provider, or set `allowMixedProviders` to true",
        all_of(providers)
    );
    report(cx, out, &settings, message, help);
}
