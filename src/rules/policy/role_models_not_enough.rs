use super::reporting::report;
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::stack::{ColonyRole, Refusal};

pub const RULE: Rule = Rule {
    id: "role-models-not-enough",
    severity: Severity::Warning,
    summary: "`requireExplicitRoleModels` refuses launches that rely on `roleModels`",
    why: "In pi-stack 0.8, only a model in the call counts as explicit, so the `roleModels` entries of required \
          roles are never used. In 0.7 the entries count, but every required role needs one. A file that requires \
          explicit models and has no such entries is not reported.",
    evidence: "pi-stack: the model stage of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true, "roleModels": {"scout": "openai-codex/gpt-6-luna"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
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
    if missing.is_empty() {
        return;
    }
    let mut settings = vec![models.block.at("requireExplicitRoleModels"), models.block.at("roleModels")];
    let required = models.block.at("requiredRoles");
    if required.written().is_some() {
        settings.push(required);
    }
    let (cause, help) = match policy.settings.generation {
        Generation::ModelGate => (
            "pi-stack 0.8 does not count `roleModels` as explicit".into(),
            "turn this off to use `roleModels`, or remove those entries if every call must name its models",
        ),
        _ if !models.injects => {
            settings.push(models.block.at("autoInjectRoleModels"));
            ("`roleModels` is not added to the call".into(), "turn `autoInjectRoleModels` on, or remove `roleModels`")
        }
        _ if cx.job.is_example() => return,
        _ => (format!("`roleModels` has no model for the {}", either(&missing)), "add an entry for each required role"),
    };
    let message = "a launch with only a goal is refused, although `roleModels` is set";
    report(cx, out, &settings, message, format!("{cause}; {help}"));
}
