use crate::config::{Config, Date};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "expired-ignore",
    severity: Severity::Warning,
    summary: "an ignore in the config is past its `until` date",
    why: "An ignore holds up to and including its `until` day, in UTC. After that the findings that it hid are \
          reported again, and this warning says why they are back.",
    evidence: "pilot-lint.toml: [[ignore]]",
    bad: "[[ignore]]\nrule = \"monitor-drift\"\nreason = \"cheaper model on trial\"\nuntil = 2020-06-30\n",
    good: "[[ignore]]\nrule = \"monitor-drift\"\nreason = \"cheaper model on trial\"\nuntil = 2099-06-30\n",
    files: &[],
    check: Check::Engine,
};

pub fn check(config: &Config, today: Option<Date>, out: &mut Findings) {
    for ignore in config.ignores() {
        let Some(until) = ignore.until.filter(|_| ignore.has_expired(today)) else { continue };
        let scope = ignore.scope();
        out.at_location(ignore.location.clone(), quoted(&scope), format!("the ignore of {scope} ended on {until}"))
            .help(format!("remove it, or move `until` if its reason still holds: {}", quoted(&ignore.reason)));
    }
}
