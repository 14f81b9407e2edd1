//! Whether pi still starts after a fix makes it read a file that it ignores today.

use crate::rules::prelude::*;
use crate::rules::reserved::list_expected;
use crate::rules::values::repair;
use crate::schema::{ROOT, SchemaViolation, Validation};

/// A repair is unsafe if the settings in `root` stop pi from starting, and no safe fix would correct that.
pub fn safety_of_repair(root: Value, job: &Job) -> Safety {
    if !job.kind.holds_settings() {
        return Safety::Safe;
    }
    let validation = Validation::new(&ROOT, root, job.unread_keys());
    let lacks_required_key = validation.incomplete.iter().any(|(key, _)| !key.is_stack());
    let stays_fatal = |violation: &SchemaViolation| {
        violation.stops_pi() && Some(violation.key.scope) != job.unread_keys() && !is_safe_to_read(root, violation)
    };
    Safety::safe_if(!lacks_required_key && !validation.violations.iter().any(stays_fatal))
}

fn is_safe_to_read(root: Value, violation: &SchemaViolation) -> bool {
    // pi converts this old form itself.
    if violation.key.path == "skills" && violation.written.is_object() {
        return true;
    }
    let fix = if list_expected::applies_to(violation) {
        list_expected::help_and_fix(root, violation).1
    } else {
        repair::for_violation(violation)
    };
    fix.is_some_and(|fix| fix.safety == Safety::Safe)
}
