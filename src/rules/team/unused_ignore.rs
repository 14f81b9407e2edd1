use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "unused-ignore",
    severity: Severity::Warning,
    summary: "an ignore in the config hides nothing",
    why: "An unused ignore could hide a future mistake. It is reported only when every file that the config applies \
          to is checked, because another file might need it. In the examples below, only the hedge monitor has a \
          `monitor-drift` finding.",
    evidence: "pilot-lint.toml: [[ignore]]",
    bad: "[[ignore]]\nrule = \"monitor-drift\"\npath = \".pi/agents/fragility-*\"\nreason = \"on trial\"\n",
    good: "[[ignore]]\nrule = \"monitor-drift\"\npath = \".pi/agents/hedge-*\"\nreason = \"on trial\"\n",
    files: &[
        (
            ".pi/settings.json",
            r#"{"piStack": {"monitorProviderPatch": {"classifierModel": "openai-codex/gpt-6-luna"}}}"#,
        ),
        (".pi/agents/hedge-classifier.agent.yaml", "model: github-copilot/claude-haiku-5.5\n"),
    ],
    kinds: &[FileKind::Config],
    check: Check::Config(check),
};

fn check(&ConfigContext { config, today, is_all_checked, .. }: &ConfigContext, out: &mut Findings) {
    if !is_all_checked {
        return;
    }
    for ignore in config.ignores() {
        if !ignore.was_used() && !ignore.has_expired(today) && has_run(ignore.rule) {
            let scope = ignore.scope();
            out.at_location(ignore.location.clone(), quoted(&scope), format!("the ignore of {scope} hides nothing"))
                .short_message("this ignore hides nothing")
                .help("remove it, so that it does not hide a future mistake");
        }
    }
}

/// Whether the rule has already run. Two rules need a base revision, and two run after the ignores are counted.
fn has_run(rule: &Rule) -> bool {
    !matches!(rule.check, Check::Change(_) | Check::Config(_))
}
