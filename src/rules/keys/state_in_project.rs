use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "state-in-project",
    severity: Severity::Note,
    summary: "pi's own record of one installation is in a project file",
    why: "pi writes these keys to the user file, and never updates a project's copy. A project's `lastChangelogVersion` \
          makes the changelog appear again and again. An id that identifies one person's installation is a warning.",
    evidence: "pi: SettingsManager's setters",
    bad: r#"{"lastChangelogVersion": "1.5.0", "theme": "dark"}"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.job.scope == Scope::User || cx.job.role == Role::Example {
        return;
    }
    for &(key, written) in cx.validation().notable.iter().filter(|(key, _)| key.state) {
        // A value that does not fit has a worse effect, and its own finding.
        if key.read(written).violation.is_some() && cx.reads(key) {
            continue;
        }
        let name = key.name;
        let (severity, effect) = match key.personal {
            true => (Severity::Warning, "identifies one person's installation, and is shared with everyone here"),
            false => (Severity::Note, "is pi's own record, and here it hides the one that pi keeps up to date"),
        };
        out.at_key(written, format!("`{name}` {effect}"))
            .severity(severity)
            .help("remove it; if this whole file is a user's settings, it belongs at ~/.pi/agent/settings.json")
            .fix(Fix::new_unsafe(format!("remove `{name}`"), [Patch::remove(written)]));
    }
}
