use super::default_model_prefixed::is_id_with_slash;
use super::mentions::providers_offering;
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;

pub const RULE: Rule = Rule {
    id: "default-model-unpaired",
    severity: Severity::Warning,
    summary: "only one of `defaultProvider` and `defaultModel` is set",
    why: "pi needs both keys. With only one, it chooses a model itself. In a project file this is a note, because \
          each user's own file may set the other key. Use `--with-user` to check your own.",
    evidence: "pi: findInitialModel",
    bad: r#"{"defaultModel": "claude-haiku-4-5"}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5"}"#,
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

const PROVIDER: &str = "defaultProvider";
const MODEL: &str = "defaultModel";

fn check(cx: &Context, out: &mut Findings) {
    let Some((written, name, missing)) = key_that_is_set(cx.root) else { return };
    if cx.session_model().is_some() {
        return;
    }
    let id = if name == MODEL { written.as_str() } else { None };
    // `default-model-prefixed` reports a model that has its provider in front.
    if id.and_then(ModelRef::parse).is_some_and(|split| !is_id_with_slash(split)) {
        return;
    }

    let (is_user_file, is_with_user) = (cx.job.scope == Scope::User, cx.job.options.user.is_some());
    let (severity, other_file) = if is_user_file && is_with_user && name == PROVIDER {
        // Each project is checked together with this file, and gets its own finding if it needs one.
        (Severity::Note, Some("a project"))
    } else if is_user_file || is_with_user || cx.root.get(missing).is_some() {
        (Severity::Warning, None)
    } else {
        (Severity::Note, Some("the user file"))
    };
    let message = match other_file {
        Some(file) => format!("pi ignores `{name}` unless {file} sets `{missing}`"),
        None => format!("pi ignores `{name}`, because `{missing}` is not set"),
    };
    let providers: Vec<_> = id.into_iter().flat_map(|id| providers_offering(cx, id)).map(quoted).collect();
    let help = if providers.is_empty() {
        format!("set `{missing}` too, or pi chooses a model itself")
    } else {
        format!("set `{missing}` to {}", either(providers))
    };
    out.at(written, message).severity(severity).help(help);
}

/// The value and the name of a key of the pair that is set, and the name of the other key.
/// Returns `None` if either has the wrong type, which `wrong-type` reports.
fn key_that_is_set(root: Value<'_>) -> Option<(Value<'_>, &'static str, &'static str)> {
    let mut written = [PROVIDER, MODEL].into_iter().filter_map(|name| root.get(name));
    if written.any(|value| !value.is_null() && value.as_str().is_none()) {
        return None;
    }
    [(MODEL, PROVIDER), (PROVIDER, MODEL)].into_iter().find_map(|(name, other)| {
        let value = root.get(name)?;
        (!value.as_str()?.is_empty()).then_some((value, name, other))
    })
}
