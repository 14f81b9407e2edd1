//! What a fix does to the guards when it puts a value in force that was ignored before.

use crate::rules::prelude::*;
use crate::schema::{MIN_COST, Scalar, Stricter};

/// The end of the title of a fix that can block a launch which is allowed today.
pub const LAUNCH_NOTICE: &str = "; pi-stack may then refuse some launches";

/// The blocks of `piStack` that can refuse a launch.
const LAUNCH_POLICY: [&str; 5] = [
    "piStack.colonyPilot.preflight",
    "piStack.colonyPilot.modelPolicy",
    "piStack.colonyPilot.budgetPolicy",
    "piStack.colonyPilot.deliveryPolicy",
    "piStack.quotaVisibility.providerBudgets",
];

/// Whether `value`, in place of the default, turns a guard off, raises a limit, or picks the loosest choice.
pub fn is_weakened_by_scalar(key: &Key, value: Scalar) -> bool {
    if Some(value) == key.defaults.value {
        return false;
    }
    match (key.stricter, value, key.defaults.value) {
        (Some(Stricter::On), Scalar::Flag(is_on), _) => !is_on,
        (Some(Stricter::Off), Scalar::Flag(is_on), _) => is_on,
        // pi-stack may round less than a cent to zero, which removes the limit.
        (Some(Stricter::Lower), Scalar::Number(limit), Some(Scalar::Number(default))) => {
            limit > default || (key.rounded && limit < MIN_COST)
        }
        (Some(Stricter::Higher), Scalar::Number(limit), Some(Scalar::Number(default))) => limit < default,
        (Some(Stricter::Earlier), choice, _) => key.constraints.choices.last() == Some(&choice),
        (Some(Stricter::Unset), _, None) => true,
        _ => key.path == "defaultProjectTrust" && value == Scalar::Text("always"),
    }
}

/// Like [`is_weakened_by_scalar`], for a value that may be a block.
pub fn is_weakened_by_value(key: &'static Key, written: Value) -> bool {
    if let Some(scalar) = key.read(written).value {
        return is_weakened_by_scalar(key, scalar);
    }
    // A policy that is off by default guards nothing yet, so nothing in it can become weaker.
    if key.children.iter().any(|child| child.name == "enabled" && child.defaults.value == Some(Scalar::Flag(false))) {
        return false;
    }
    key.children.iter().any(|child| written.get(child.name).is_some_and(|value| is_weakened_by_value(child, value)))
}

/// Adds [`LAUNCH_NOTICE`] to a fix that puts `written` in force at `key`, if that is part of the launch policy.
pub fn with_launch_notice(mut fix: Fix, key: &'static Key, written: Value) -> Fix {
    if affects_launches(key, written) && !fix.title.ends_with(LAUNCH_NOTICE) {
        fix.title.push_str(LAUNCH_NOTICE);
    }
    fix
}

fn affects_launches(key: &'static Key, written: Value) -> bool {
    LAUNCH_POLICY.iter().any(|block| key.path.starts_with(block))
        || key.children.iter().any(|child| written.get(child.name).is_some_and(|value| affects_launches(child, value)))
}
