use super::reporting::{describe, is_placeholder_provider, quoted_list, report};
use crate::pi::resources::Resource;
use crate::rules::prelude::*;
use crate::schema::MIN_COST;
use crate::stack::{MissingTools, Policy, ProviderConflict, Refusal, dollars, name_of};

pub const RULE: Rule = Rule {
    id: "refuses-every-launch",
    severity: Severity::Error,
    summary: "the colony policy cannot be satisfied, so no launch passes",
    why: "Each of these settings is valid alone, but no call of `ant_colony` meets them all: a minimum cost above \
          the cap, provider lists that share nothing or hold no provider id, or a preflight check that always fails. \
          pi-stack says nothing until someone launches a colony.",
    evidence: "pi-stack: the preflight, model and budget stages of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "minMaxCostUsd": 5, "hardCapUsd": 3}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"budgetPolicy": {"enabled": true, "minMaxCostUsd": 1, "hardCapUsd": 3}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

/// The packages that bring the other capabilities. A second package might bring them too.
const PROVIDED_BY: [(&str, &str); 3] =
    [("colony", "@ifi/oh-pi-ant-colony"), ("colonyStop", "@ifi/oh-pi-ant-colony"), ("remote", "@ifi/pi-web-remote")];

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy() else { return };
    if policy.preflight.is_on {
        pressure(cx, policy, out);
        capabilities(cx, policy, out);
    }
    providers(cx, policy, out);
    cost(cx, policy, out);
}

fn refused(cause: impl std::fmt::Display) -> String {
    format!("every colony launch is refused: {cause}")
}

fn pressure(cx: &Context, policy: &Policy, out: &mut Findings) {
    if !policy.preflight.check(&MissingTools::default()).is_empty() {
        let advice = policy.advise(Refusal::MachinePressure, &policy.goal_only());
        report(cx, out, &advice.settings, refused(advice.problem), advice.change);
    }
}

fn capabilities(cx: &Context, policy: &Policy, out: &mut Findings) {
    if cx.packages().with_filters.is_empty() {
        return;
    }
    let emptied = |wanted: &str| {
        let package = cx.packages().npm(wanted)?;
        package.filter(Resource::Extensions).filter(|filter| filter.is_list() && filter.items().next().is_none())
    };
    let required = policy.preflight.capabilities();
    let names = required.texts();
    let ours = cx
        .stack_filter()
        .and_then(|filter| Some((filter.dropped_capability(&names)?, filter.written, Severity::Error)));
    let theirs = || {
        let mut needed = PROVIDED_BY.into_iter().filter(|(name, _)| names.contains(name));
        needed.find_map(|(name, package)| Some((name, emptied(package)?, Severity::Warning)))
    };
    let Some((name, filter, severity)) = ours.or_else(theirs) else { return };
    let advice = policy.advise(Refusal::CapabilityMissing(name), &policy.goal_only());
    let unless = if severity == Severity::Error { "" } else { ", unless another package brings it" };
    let finding = out.at(filter, refused(advice.problem + unless)).severity(severity).help(advice.change);
    finding.related(required.location().unwrap_or_else(|| filter.into()), describe(required));
}

fn providers(cx: &Context, policy: &Policy, out: &mut Findings) {
    let models = &policy.models;
    let Some(provider_conflict) = models.provider_conflict() else { return };
    let mut mixing = None;
    let (lists, cause, help) = match provider_conflict {
        ProviderConflict::NoProviderIn(list) => (
            vec![list],
            format!("{} holds no provider id", name_of(models.provider_list(list))),
            "list each provider by itself and in lower case, as in \"openai-codex\"; an empty list allows any".into(),
        ),
        ProviderConflict::OutsideAllowed(roles) => (
            roles.iter().copied().map(Some).chain([None]).collect(),
            format!("no provider of the {} is in `allowedProviders`", either(&roles)),
            format!(
                "add {} to `allowedProviders`, or change the role's list",
                quoted_list(models.providers(Some(roles[0])))
            ),
        ),
        ProviderConflict::NoCommonProvider(lists) => {
            mixing = Some(models.block.at("allowMixedProviders"));
            let help = "allow mixing, or give the lists a provider in common".to_string();
            (lists, "mixing is off, and no provider is allowed for every role".into(), help)
        }
    };
    if !lists.iter().flat_map(|list| models.providers(*list)).any(|name| is_placeholder_provider(cx, name)) {
        let settings: Vec<_> =
            mixing.into_iter().chain(lists.into_iter().map(|list| models.provider_list(list))).collect();
        report(cx, out, &settings, refused(cause), help);
    }
}

fn cost(cx: &Context, policy: &Policy, out: &mut Findings) {
    let budget = &policy.budget;
    let Some(cap) = budget.cap.filter(|_| budget.refuses_all()) else { return };
    let least = dollars(budget.min_cost());
    let cause = format!("a launch must be allowed at least {least}, but the cap is {}", dollars(cap));
    let settings = [budget.block.at("hardCapUsd"), budget.block.at("minMaxCostUsd")];
    let or_lower = if cap >= MIN_COST { ", or lower `minMaxCostUsd`" } else { "" };
    report(cx, out, &settings, refused(cause), format!("raise `hardCapUsd` to {least} or more{or_lower}"));
}
