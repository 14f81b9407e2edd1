use crate::rules::prelude::*;
use crate::schema::OnBad;

pub const RULE: Rule = Rule {
    id: "key-too-new",
    severity: Severity::Warning,
    summary: "a key came after the pi that the project is pinned to",
    why: "An older pi passes over a key that it does not know. This is checked only against `--pi-version` or the \
          config's `pi-version`, since a dependency range does not say which pi is installed.",
    evidence: "pi: its changelog",
    bad: r#"{"notices": {"cacheMisses": true}}"#,
    good: r#"{"showCacheMissNotices": true}"#,
    files: &[("pilot-lint.toml", "pi-version = \"1.5.0\"\n")],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(version) = cx.job.stated_pi() else { return };
    let mut reported: Option<Value> = None;
    for &(key, written) in &cx.validation().notable {
        let Some(since) = key.since.filter(|since| version < *since && key.on_bad != OnBad::Unread) else {
            continue;
        };
        if !written.ancestry().any(|around| Some(around) == reported) {
            reported = Some(written);
            out.at_key(written, format!("pi {version} does not read `{}`, which came in {since}", key.name))
                .help(format!("move to pi {since} or later, or remove the key"));
        }
    }
}
