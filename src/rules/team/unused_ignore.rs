use crate::rules::prelude::*;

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
