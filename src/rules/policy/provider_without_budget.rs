use std::collections::HashSet;

use super::reporting::report;
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;
use crate::stack::blocking::Blocker;
use crate::stack::{ModelSource, Policy};

pub const RULE: Rule = Rule {
    id: "provider-without-budget",
    severity: Severity::Warning,
    summary: "blocking of providers is on, but a provider in use has no budget",
    why: "pi-stack blocks a provider only when a budget for it is used up. A provider that has no entry in \
          `quotaVisibility.providerBudgets` can be used without limit, so moving the session or a role to it gets \
          around the budgets of the others.",
    evidence: "pi-stack: the provider budget stage of colony-pilot, and guardrails-core",
    bad: r#"{"defaultProvider": "github-copilot", "defaultModel": "gpt-6-luna", "piStack": {"guardrailsCore": {"providerBudgetGovernor": {"enabled": true}}, "quotaVisibility": {"providerBudgets": {"openai-codex": {"weeklyQuotaCostUsd": 25}}}}}"#,
    good: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-6-luna", "piStack": {"guardrailsCore": {"providerBudgetGovernor": {"enabled": true}}, "quotaVisibility": {"providerBudgets": {"openai-codex": {"weeklyQuotaCostUsd": 25}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(budgets) = cx.root.at("piStack.quotaVisibility.providerBudgets") else { return };
    // Other rules report a budget that cannot block, and a file with no budget at all.
    let provider_of = |name: &str| name.split('/').next().unwrap_or_default().trim().to_lowercase();
    let mut covered: HashSet<_> = budgets.members().map(|(name, _)| provider_of(name)).collect();
    if covered.is_empty() {
        return;
    }
    let Some(blocker) = cx.blockers().first() else { return };
    for (provider, setting) in providers_in_use(cx.any_policy(), blocker) {
        if covered.insert(provider_of(provider)) {
            let message = format!("{provider} has no budget, so it is never blocked");
            let help = format!("add a quota for {} to `piStack.quotaVisibility.providerBudgets`", quoted(provider));
            if let Some(finding) = report(cx, out, &[setting, blocker.switch], message, help) {
                finding.short_message("this provider has no budget, so it is never blocked");
            }
        }
    }
}

/// The provider of the session and those in `roleModels`, each with the setting that names it.
fn providers_in_use<'c>(policy: &'c Policy, blocker: &Blocker) -> Vec<(&'c str, Setting<'c>)> {
    let mut providers = Vec::new();
    if let Some(session) = policy.session_model.as_deref().and_then(ModelRef::parse) {
        providers.push((session.provider, policy.session_provider_origin()));
    }
    if blocker.checks_roles
        && let (Some(role_models), _) = policy.models.check(&policy.goal_only())
    {
        for (role, assigned) in role_models.iter().filter(|(_, assigned)| assigned.source == ModelSource::RoleModels) {
            providers.extend(assigned.provider().zip(policy.origin_of(role, assigned.source)));
        }
    }
    providers
}
