use super::reporting::report;
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::{ColonyRole, Refusal};

pub const RULE: Rule = Rule {
    id: "role-models-not-enough",
    severity: Severity::Warning,
    summary: "`requireExplicitRoleModels` refuses the launches that `roleModels` is there for",
    why: "In pi-stack 0.8 only a model in the call counts as explicit, so the entries of `roleModels` for required \
          roles are never used. In 0.7 they count, but every required role needs one. A file that asks for explicit \
          models and offers no defaults is not reported.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true, "roleModels": {"scout": "openai-codex/gpt-6-luna"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(policy) = cx.policy() else { return };
    let models = &policy.models;
    if !ColonyRole::ants().any(|role| models.must_be_named(role) && models.role_model(role).is_some()) {
        return;
    }
    let refusals = models.check(&policy.goal_only()).1;
    let missing: Vec<_> =
        ColonyRole::ants().filter(|role| refusals.contains(&Refusal::ExplicitModelMissing(*role))).collect();
    let mut settings = vec![models.block.at("requireExplicitRoleModels"), models.block.at("roleModels")];
    settings.extend(Some(models.block.at("requiredRoles")).filter(|roles| roles.written().is_some()));
    let (cause, help) = match policy.settings.generation {
        _ if missing.is_empty() => return,
        Generation::ModelGate => (
            "pi-stack 0.8 does not count `roleModels` as explicit".into(),
            "turn this off to use `roleModels`; or remove those entries, if each call is to name its models",
        ),
        _ if !models.injects => {
            settings.push(models.block.at("autoInjectRoleModels"));
            ("`roleModels` is not put into the call".into(), "turn `autoInjectRoleModels` on, or remove `roleModels`")
        }
        _ if cx.job.role == Role::Example => return,
        _ => (format!("`roleModels` has no model for the {}", either(&missing)), "give each required role an entry"),
    };
    report(cx, out, &settings, format!("a launch with only a goal is refused: {cause}"), help);
}
