use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "wrong-scope",
    severity: Severity::Error,
    summary: "a key is in the project file but read only from the user's, or the reverse",
    why: "pi takes a few keys from the user file alone, so that no repository can set them. Most of pi-stack reads the \
          project file alone, so a colony's budget in the user file caps nothing.",
    evidence: "pi: SettingsManager's getters; pi-stack: each extension's settings reader",
    bad: r#"{"defaultProjectTrust": "always"}"#,
    good: r#"{"theme": "dark"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    // A fragment in a document does not say which file it is for.
    if cx.job.role == Role::Example {
        return;
    }
    let mut reported: Option<Value> = None;
    for &(key, written) in cx.validation().notable.iter().filter(|(key, _)| !cx.reads(key) && !key.state) {
        let has_live_part = key.children.iter().any(|child| cx.reads(child));
        if has_live_part || written.is_null() || written.ancestry().any(|around| Some(around) == reported) {
            continue;
        }
        reported = Some(written);
        let (reader, name) = (key.reader(), key.name);
        match cx.job.scope {
            Scope::Project if key.removed.is_some() => out
                .at_key(written, format!("pi never reads `{name}` from a project"))
                .help("remove it, and log in with pi's `/login`"),
            Scope::Project => out
                .at_key(written, format!("{reader} reads `{name}` from the user file only, so it has no effect here"))
                .help("move it to ~/.pi/agent/settings.json"),
            Scope::User => out
                .at_key(
                    written,
                    format!("{reader} reads `{name}` from the project file only, so none of this is in force"),
                )
                .help("move it to .pi/settings.json in each project"),
        };
    }
}
