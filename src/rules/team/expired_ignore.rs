use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "expired-ignore",
    severity: Severity::Warning,
    summary: "an ignore in the config is past its `until` date",
    why: "An ignore applies until the end of its `until` day, in UTC. After that, the findings that it hid are \
          reported again. This warning explains why they are back.",
    evidence: "pilot-lint.toml: [[ignore]]",
    bad: "[[ignore]]\nrule = \"monitor-drift\"\nreason = \"cheaper model on trial\"\nuntil = 2020-06-30\n",
    good: "[[ignore]]\nrule = \"monitor-drift\"\nreason = \"cheaper model on trial\"\nuntil = 2099-06-30\n",
    files: &[],
    kinds: &[FileKind::Config],
    check: Check::Config(check),
};

fn check(&ConfigContext { config, today, .. }: &ConfigContext, out: &mut Findings) {
    for ignore in config.ignores() {
        if !ignore.has_expired(today) {
            continue;
        }
        let Some(until) = ignore.until else { continue };
        let scope = ignore.scope();
        out.at_location(ignore.location.clone(), quoted(&scope), format!("the ignore of {scope} expired on {until}"))
            .short_message(format!("this ignore expired on {until}"))
            .help(format!("remove it, or set a later `until` if its reason is still true: {}", quoted(&ignore.reason)));
    }
}
