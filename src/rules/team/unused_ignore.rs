use super::expired_ignore;
use crate::config::{Config, Date};
use crate::rules::prelude::*;
use crate::rules::repository::{guard_loosened, new_remote_code};

pub const RULE: Rule = Rule {
    id: "unused-ignore",
    severity: Severity::Warning,
    summary: "an ignore in the config hides nothing",
    why: "Left in place, it would hide the next mistake of its kind. It is reported only when all that the config \
          governs is linted, since a single file or a commit says nothing about the rest. Below, the only drift is in \
          the hedge monitor.",
    evidence: "pilot-lint.toml: [[ignore]]",
    bad: "[[ignore]]\nrule = \"monitor-drift\"\npath = \".pi/agents/fragility-*\"\nreason = \"on trial\"\n",
    good: "[[ignore]]\nrule = \"monitor-drift\"\npath = \".pi/agents/hedge-*\"\nreason = \"on trial\"\n",
    files: &[],
    check: Check::Engine,
};

pub fn check(config: &Config, today: Option<Date>, out: &mut Findings) {
    for ignore in config.ignores() {
        if !ignore.was_used() && !ignore.has_expired(today) && has_run(ignore.rule) {
            let scope = ignore.scope();
            out.at_location(ignore.location.clone(), quoted(&scope), format!("the ignore of {scope} hides nothing"))
                .help("remove it, so that it does not hide the next mistake");
        }
    }
}

/// Two rules report only beside another revision, and two only after the use of the ignores has been counted.
fn has_run(rule: &Rule) -> bool {
    ![guard_loosened::RULE.id, new_remote_code::RULE.id, expired_ignore::RULE.id, RULE.id].contains(&rule.id)
}
