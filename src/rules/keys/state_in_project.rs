use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "state-in-project",
    severity: Severity::Note,
    summary: "a project file has a key that pi writes for its own use",
    why: "pi writes these keys to the user file, and never updates a copy in a project. With `lastChangelogVersion` \
          in a project, pi shows the changelog at every start. If the key identifies one person's installation, this \
          is a warning.",
    evidence: "pi: SettingsManager's setters",
    bad: r#"{"lastChangelogVersion": "1.5.0", "theme": "dark"}"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.job.is_agent_dir {
        return;
    }
    for &(key, written) in cx.validation().notable.iter().filter(|(key, _)| key.state) {
        // An invalid value has a worse effect, which another rule reports.
        if key.read(written).violation.is_some() && cx.reads(key) {
            continue;
        }
        let name = key.name;
        let (severity, effect) = if key.personal {
            (Severity::Warning, "identifies one person's installation, but everyone gets it")
        } else {
            (Severity::Note, "overrides the copy that pi keeps up to date")
        };
        out.at_key(written, format!("`{name}` {effect}"))
            .severity(severity)
            .help("remove it; if this file holds a user's settings, it belongs at ~/.pi/agent/settings.json")
            .fix(Fix::new_unsafe(format!("remove `{name}`"), [Patch::remove(written)]));
    }
}
