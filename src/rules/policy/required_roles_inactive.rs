use super::reporting::report;
use crate::rules::prelude::*;
use crate::stack::ColonyRole;

pub const RULE: Rule = Rule {
    id: "required-roles-inactive",
    severity: Severity::Warning,
    summary: "`requiredRoles` lists only roles that pi-stack does not check",
    why: "pi-stack checks the specialist roles only if `specializedRolesEnabled` is true, and it never requires a \
          model for the queen. If `requiredRoles` lists no other role, `requireExplicitRoleModels` has no effect.",
    evidence: "pi-stack: the model policy resolver of colony-pilot",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true, "requiredRoles": ["design"]}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"requireExplicitRoleModels": true, "requiredRoles": ["design"], "specializedRolesEnabled": true}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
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
        let message = "this requires nothing: the queen always uses the session model";
        report(cx, out, &[roles, switch], message, "list scout, worker or soldier");
    } else {
        let message = "this requires nothing, because the specialist roles are off";
        let settings = [roles, switch, models.block.at("specializedRolesEnabled")];
        report(cx, out, &settings, message, "set `specializedRolesEnabled` to true, or list scout, worker or soldier");
    }
}
