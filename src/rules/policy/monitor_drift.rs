use std::path::Path;
use std::sync::Arc;

use crate::rules::prelude::*;
use crate::schema::models::ModelRef;
use crate::stack::monitors::{Expected, Monitor};
use crate::text::{Edit, Source, Span};
use crate::tree::{self, PathKind, ReadError, Tree};

pub const RULE: Rule = Rule {
    id: "monitor-drift",
    severity: Severity::Warning,
    summary: "a monitor's classifier file names a different model than the settings",
    why: "A monitor checks the agent's work with a small model, its classifier. That model is set in the monitor's \
          file under `.pi/agents/`. pi-stack creates a missing file when a session starts, but never updates an \
          existing one. So the monitors keep the old model after you change provider. pi-stack compares the exact \
          text after `model:`, including any quotes.",
    evidence: "pi-stack: monitor-provider-patch",
    bad: r#"{"piStack": {"monitorProviderPatch": {"classifierModel": "openai-codex/gpt-6-luna"}}}"#,
    good: r#"{"piStack": {"monitorProviderPatch": {"classifierModel": "github-copilot/claude-haiku-5.5"}}}"#,
    files: &[(
        ".pi/agents/hedge-classifier.agent.yaml",
        "name: hedge-classifier\nmodel: github-copilot/claude-haiku-5.5\n",
    )],
    kinds: &[FileKind::Monitor],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.job.scope != Scope::Project {
        return;
    }
    let Some(tree) = cx.tree() else { return };
    // Another rule reports a model that has no provider.
    let Some(expected) = Expected::new(cx.settings()).filter(|it| ModelRef::parse(it.model).is_some()) else { return };
    let Some(setting) = expected.setting.written() else { return };

    let dir = Monitor::dir(cx.dir());
    match tree.kind(&dir) {
        PathKind::Dir => {}
        PathKind::Outside if !is_skipped(cx, tree, &dir) => {
            return report_unreadable(&dir, ReadError::Outside, setting, out);
        }
        _ => return,
    }
    let monitors = Monitor::all(tree, cx.dir());
    for monitor in &monitors {
        match monitor.read(tree) {
            Ok((source, Some(token)))
                if source.text(token) != expected.model && !is_skipped(cx, tree, &monitor.path) =>
            {
                report_drift(monitor, &source, token, &expected, setting, out);
            }
            Ok(_) | Err(ReadError::Missing) => {}
            Err(_) if is_skipped(cx, tree, &monitor.path) => {}
            Err(error) => report_unreadable(&monitor.path, error, setting, out),
        }
    }
}

/// Files that git ignores differ between machines, so they are skipped unless the settings are ignored too.
fn is_skipped(cx: &Context, tree: &dyn Tree, path: &Path) -> bool {
    cx.job.options.user.is_none() && tree.is_ignored(path) && !tree.is_ignored(&cx.document.source().path)
}

fn report_unreadable(path: &Path, error: ReadError, setting: Value, out: &mut Findings) {
    let path = tree::to_slash(path);
    out.at_location(setting.into(), quoted(&path), format!("cannot check {path}: {error}"))
        .help("keep the monitors' files in the repository, as regular files");
}

fn report_drift(
    monitor: &Monitor,
    source: &Arc<Source>,
    token: Span,
    expected: &Expected,
    setting: Value,
    out: &mut Findings,
) {
    let (name, model, wanted) = (monitor.name, source.text(token), expected.model);
    let (message, help) = if model.trim_matches(['"', '\'']) == wanted {
        (format!("pi-stack reads the quotes as part of the {name} monitor's model"), "remove the quotes".into())
    } else {
        let help = format!("write {wanted} instead of {model}, or add an ignore to pilot-lint.toml");
        (format!("the {name} monitor does not use the expected model"), help)
    };
    let label = if expected.is_built_in {
        format!("pi-stack 0.7 expects {wanted} with this provider")
    } else {
        "the expected model".into()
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
