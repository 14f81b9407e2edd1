use crate::rules::prelude::*;
use crate::schema::OnBad;

pub const RULE: Rule = Rule {
    id: "key-too-new",
    severity: Severity::Warning,
    summary: "a key is newer than the version of pi that the project uses",
    why: "An older pi silently ignores a key that it does not know. This rule runs only if you give the version with \
          `--pi-version`, or with `pi-version` in pilot-lint.toml. A version range in package.json does not say \
          which pi is installed.",
    evidence: "pi: its changelog",
    bad: r#"{"notices": {"cacheMisses": true}}"#,
    good: r#"{"showCacheMissNotices": true}"#,
    files: &[("pilot-lint.toml", "pi-version = \"1.5.0\"\n")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(version) = cx.job.stated_pi() else { return };
    let mut last_reported = None;
    for &(key, written) in &cx.validation().notable {
        let Some(since) = key.lifecycle.since else { continue };
        let is_inside_reported = written.ancestry().any(|ancestor| Some(ancestor) == last_reported);
        if version >= since || key.on_bad == OnBad::Unread || is_inside_reported {
            continue;
        }
        last_reported = Some(written);
        out.at_key(written, format!("pi {version} does not read `{}`, which was added in {since}", key.name))
            .help(format!("upgrade to pi {since} or later, or remove the key"));
    }
}
