use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "wrong-scope",
    severity: Severity::Error,
    summary: "a key of the user file is in the project file, or the reverse",
    why: "pi reads a few keys only from the user file, so that a repository cannot set them. Most of pi-stack reads \
          only the project file, so a colony's budget in the user file limits nothing.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's settings reader",
    bad: r#"{"defaultProjectTrust": "always"}"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let mut last_reported = None;
    for &(key, written) in cx.validation().notable.iter().filter(|(key, _)| !cx.reads(key) && !key.state) {
        let is_partly_read = key.children.iter().any(|child| cx.reads(child));
        let is_inside_reported = written.ancestry().any(|ancestor| Some(ancestor) == last_reported);
        if is_partly_read || written.is_null() || is_inside_reported {
            continue;
        }
        last_reported = Some(written);
        let (reader, name) = (key.reader(), key.name);
        let (message, help) = match cx.job.scope {
            Scope::Project if key.lifecycle.removed.is_some() => {
                (format!("pi never reads `{name}` from a project"), "remove it, and log in with pi's `/login`")
            }
            Scope::Project => (
                format!("{reader} ignores `{name}` here: it reads it only from the user file"),
                "move it to ~/.pi/agent/settings.json",
            ),
            Scope::User => (
                format!("{reader} ignores `{name}` here: it reads it only from a project"),
                "move it to .pi/settings.json in each project",
            ),
        };
        out.at_key(written, message).help(help);
    }
}
