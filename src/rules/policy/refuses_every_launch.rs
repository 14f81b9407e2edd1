use super::reporting::{describe, describe_roles, is_placeholder_provider, quoted_list, report};
use crate::pi::resources::Resource;
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::schema::MIN_COST;
use crate::stack::{MissingTools, Policy, ProviderConflict, Refusal, dollars, name_of};

pub const RULE: Rule = Rule {
    id: "refuses-every-launch",
    severity: Severity::Error,
    summary: "no colony launch can pass the launch policy",
    why: "Each of these settings is valid alone, but no call of `ant_colony` can meet all of them. Possible causes \
          are a minimum cost above the cap, provider lists with no provider in common or no provider id, and a \
          preflight check that always fails. pi-stack does not report this until someone launches a colony.",
    evidence: "pi-stack: the preflight, model and budget stages of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "minMaxCostUsd": 5, "hardCapUsd": 3}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "minMaxCostUsd": 1, "hardCapUsd": 3}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// The packages that provide the other capabilities. Other packages might provide them too.
const PROVIDED_BY: [(&str, &str); 3] =
    [("colony", "@ifi/oh-pi-ant-colony"), ("colonyStop", "@ifi/oh-pi-ant-colony"), ("remote", "@ifi/pi-web-remote")];

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy() else { return };
    if policy.preflight.is_on {
        check_pressure(cx, policy, out);
        check_capabilities(cx, policy, out);
    }
    check_providers(cx, policy, out);
    check_cost(cx, policy, out);
}

fn refused(cause: impl std::fmt::Display) -> String {
    format!("every launch is refused: {cause}")
}

fn report_refusal(cx: &Context, out: &mut Findings, settings: &[Setting], cause: &str, help: String) {
    if let Some(finding) = report(cx, out, settings, refused(cause), help) {
        finding.short_message("every launch is refused because of this setting");
    }
}

fn check_pressure(cx: &Context, policy: &Policy, out: &mut Findings) {
    if !policy.preflight.check(&MissingTools::default()).is_empty() {
        let advice = policy.advise(Refusal::MachinePressure, &policy.goal_only());
        report_refusal(cx, out, &advice.settings, &advice.problem, advice.change);
    }
}

fn check_capabilities(cx: &Context, policy: &Policy, out: &mut Findings) {
    let required = policy.preflight.capabilities();
    let Some((name, filter, severity)) = filtered_capability(cx, &required.texts()) else { return };
    let advice = policy.advise(Refusal::CapabilityMissing(name), &policy.goal_only());
    let (message, help) = if severity == Severity::Error {
        (refused(format!("{} is filtered out", quoted(name))), advice.change)
    } else {
        let message = format!("every launch is probably refused: {} is filtered out", quoted(name));
        (message, format!("unless another package provides this capability, {}", advice.change))
    };
    let finding = out.at(filter, message).severity(severity).help(help);
    finding.related(required.location().unwrap_or_else(|| filter.into()), describe(required));
}

/// The first required capability that a package filter removes, with the filter and the severity to report.
fn filtered_capability<'a>(cx: &'a Context, required: &[&str]) -> Option<(&'static str, Value<'a>, Severity)> {
    if let Some((name, unloaded)) = cx.stack_extensions().missing_capability(required) {
        return Some((name, unloaded.written, Severity::Error));
    }
    for (name, package) in PROVIDED_BY {
        if required.contains(&name)
            && let Some(package) = cx.packages().npm(package)
            && let Some(filter) = package.filter(Resource::Extensions)
            && filter.is_list()
            && filter.items().next().is_none()
        {
            return Some((name, filter, Severity::Warning));
        }
    }
    None
}

fn check_providers(cx: &Context, policy: &Policy, out: &mut Findings) {
    let models = &policy.models;
    let Some(provider_conflict) = models.provider_conflict() else { return };
    let mut mixing = None;
    let (lists, cause, help) = match provider_conflict {
        ProviderConflict::NoProviderIn(list) => (
            vec![list],
            format!("{} has no provider", name_of(models.provider_list(list))),
            "list provider ids in lower case, such as \"openai-codex\"; an empty list allows every provider".into(),
        ),
        ProviderConflict::OutsideAllowed(roles) => (
            roles.iter().copied().map(Some).chain([None]).collect(),
            format!("{} cannot use any allowed provider", describe_roles(&roles)),
            format!(
                "add {} to `allowedProviders`, or change the role's list",
                quoted_list(models.providers(Some(roles[0])))
            ),
        ),
        ProviderConflict::NoCommonProvider(lists) => {
            mixing = Some(models.block.at("allowMixedProviders"));
            let help = "set `allowMixedProviders` to true, or add the same provider to every list".to_string();
            (lists, "no single provider is allowed for all roles".into(), help)
        }
    };
    if !lists.iter().flat_map(|list| models.providers(*list)).any(|name| is_placeholder_provider(cx, name)) {
        let settings: Vec<_> =
            mixing.into_iter().chain(lists.into_iter().map(|list| models.provider_list(list))).collect();
        report_refusal(cx, out, &settings, &cause, help);
    }
}

fn check_cost(cx: &Context, policy: &Policy, out: &mut Findings) {
    let budget = &policy.budget;
    if !budget.refuses_all() {
        return;
    }
    let Some(cap) = budget.cap else { return };
    let minimum = dollars(budget.min_cost());
    let cause = format!("the {} cap is below the {minimum} minimum", dollars(cap));
    let settings = [budget.block.at("hardCapUsd"), budget.block.at("minMaxCostUsd")];
    let or_lower = if cap >= MIN_COST { ", or lower `minMaxCostUsd`" } else { "" };
    report_refusal(cx, out, &settings, &cause, format!("raise `hardCapUsd` to {minimum} or more{or_lower}"));
}
