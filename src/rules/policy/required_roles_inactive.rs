use super::reporting::report;
use crate::rules::prelude::*;
use crate::stack::ColonyRole;

pub const RULE: Rule = Rule {
    id: "required-roles-inactive",
    severity: Severity::Warning,
    summary: "explicit models are required only of roles that are not checked",
    why: "The specialist roles count only with `specializedRolesEnabled`, and the queen never does. If \
          `requiredRoles` names no other, `requireExplicitRoleModels` requires nothing.",
    evidence: "pi-stack: the model policy resolver of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true, "requiredRoles": ["design"]}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true, "requiredRoles": ["design"], "specializedRolesEnabled": true}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(models) = cx.policy().map(|policy| &policy.models).filter(|models| models.is_on) else { return };
    let switch = models.block.at("requireExplicitRoleModels");
    if !switch.flag() || ColonyRole::ants().any(|role| models.must_be_named(role)) {
        return;
    }
    let roles = models.block.at("requiredRoles");
    if roles.texts().iter().all(|role| *role == ColonyRole::Queen.name()) {
        let message = "no call has to name a model: the queen always runs the session model";
        report(cx, out, &[roles, switch], message, "list scout, worker or soldier");
    } else {
        let message = "no call has to name a model: these roles are inactive without `specializedRolesEnabled`";
        let settings = [roles, switch, models.block.at("specializedRolesEnabled")];
        report(cx, out, &settings, message, "set `specializedRolesEnabled` to true, or list scout, worker or soldier");
    }
}
