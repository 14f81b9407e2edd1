use std::sync::Arc;

use crate::rules::prelude::*;
use crate::schema::models::ModelRef;
use crate::stack::monitors::{Expected, Monitor};
use crate::text::{Edit, Source, Span};
use crate::tree::{self, PathKind, ReadError};

pub const RULE: Rule = Rule {
    id: "monitor-drift",
    severity: Severity::Warning,
    summary: "a monitor's classifier file names another model than the settings",
    why: "A classifier runs the model in its file under `.pi/agents/`. pi-stack writes a missing file when a session \
          starts, but never corrects one, so the monitors stay on the old model after a change of provider. It \
          compares the text after `model:` as it stands, quotes included.",
    evidence: "pi-stack: monitor-provider-patch",
    bad: r#"{"piStack": {"monitorProviderPatch": {"classifierModel": "openai-codex/gpt-6-luna"}}}"#,
    good: r#"{"piStack": {"monitorProviderPatch": {"classifierModel": "github-copilot/claude-haiku-5.5"}}}"#,
    files: &[(
        ".pi/agents/hedge-classifier.agent.yaml",
        "name: hedge-classifier\nmodel: github-copilot/claude-haiku-5.5\n",
    )],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(tree) = cx.tree().filter(|_| cx.job.scope == Scope::Project) else { return };
    // A model that is not named in full is reported as that.
    let Some(expected) = Expected::new(cx.settings()).filter(|it| ModelRef::parse(it.model).is_some()) else { return };
    let Some(setting) = expected.setting.written() else { return };
    // What git ignores differs between machines, unless the settings themselves are such a file.
    let is_private =
        |path| cx.job.options.user.is_none() && tree.is_ignored(path) && !tree.is_ignored(&cx.document.source().path);
    let unread = |out: &mut Findings, path: &std::path::Path, error: ReadError| {
        let path = tree::to_slash(path);
        out.at_location(setting.into(), quoted(&path), format!("{path} is not checked for drift: {error}"))
            .help("keep the monitors' files in the repository, as plain files");
    };

    let dir = Monitor::dir(cx.dir());
    if tree.is_surely_missing(&dir) {
        return;
    }
    match tree.kind(&dir) {
        PathKind::Dir => {}
        PathKind::Outside if !is_private(&dir) => return unread(out, &dir, ReadError::Outside),
        _ => return,
    }
    let monitors = Monitor::all(tree, cx.dir());
    for monitor in &monitors {
        match monitor.read(tree) {
            Ok((source, Some(token))) if source.text(token) != expected.model && !is_private(&monitor.path) => {
                drift(monitor, &source, token, &expected, setting, out);
            }
            Ok(_) | Err(ReadError::Missing) => {}
            Err(_) if is_private(&monitor.path) => {}
            Err(error) => unread(out, &monitor.path, error),
        }
    }
}

fn drift(
    monitor: &Monitor,
    source: &Arc<Source>,
    token: Span,
    expected: &Expected,
    setting: Value,
    out: &mut Findings,
) {
    let (name, model, wanted) = (monitor.name, source.text(token), expected.model);
    let (message, help) = if model.trim_matches(['"', '\'']) == wanted {
        (format!("pi-stack keeps these quotes, so it reports drift for the {name} monitor"), "remove the quotes".into())
    } else {
        let help = format!("write {wanted} here, or accept the difference with an ignore in pilot-lint.toml");
        (format!("the {name} monitor runs {model}, but the settings expect {wanted}"), help)
    };
    let label = match expected.is_built_in {
        true => format!("pi-stack 0.7 expects {wanted} with this provider"),
        false => "the expected model".into(),
    };
    // After an empty `model:`, the token may be the next key.
    let is_replaceable = !model.ends_with(':') && is_plain_yaml(wanted);
    let fix = is_replaceable
        .then(|| Fix::new_unsafe(format!("set `model:` to {wanted}"), [Patch::Bytes(Edit::new(token, wanted))]));
    out.at_location(Location::in_text(source, token), quoted(&model), message)
        .related(setting, label)
        .help(help)
        .fix(fix);
}

fn is_plain_yaml(model: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "/.-_:@+~".contains(c);
    model.starts_with(char::is_alphanumeric) && !model.ends_with(':') && model.chars().all(is_plain)
}
