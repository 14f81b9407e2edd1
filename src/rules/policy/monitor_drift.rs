use std::path::Path;

use crate::rules::models::mentions::{ModelStatus, status};
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;
use crate::stack::monitors::{Expected, MonitorModel};
use crate::text::Edit;
use crate::tree::{self, ReadError};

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
    let monitors = cx.monitors();
    if monitors.models.is_empty() && monitors.unreadable.is_empty() {
        return;
    }
    let Some((expected, setting)) = expected_model(cx) else { return };
    for (path, error) in &monitors.unreadable {
        report_unreadable(path, error, setting, out);
    }
    for monitor in monitors.models.iter().filter(|monitor| monitor.text() != expected.model) {
        report_drift(cx, monitor, &expected, setting, out);
    }
}

/// The model that the settings ask for, and the value that does so. Another rule reports one that has no provider.
fn expected_model<'a>(cx: &Context<'a>) -> Option<(Expected<'a>, Value<'a>)> {
    let expected = Expected::new(cx.settings()).filter(|it| ModelRef::parse(it.model).is_some())?;
    let setting = expected.setting.written()?;
    Some((expected, setting))
}

/// Whether this rule asks for another model in the monitor's file, so that nothing else need be said about its model.
pub fn will_replace(cx: &Context, monitor: &MonitorModel) -> bool {
    expected_model(cx).is_some_and(|(it, _)| monitor.unquoted() != it.model && !is_retired(cx, it.model))
}

fn is_retired(cx: &Context, model: &str) -> bool {
    ModelRef::parse(model).is_some_and(|model| status(cx, model) == ModelStatus::Retired)
}

fn report_unreadable(path: &Path, error: &ReadError, setting: Value, out: &mut Findings) {
    let path = tree::to_slash(path);
    out.at_location(setting.into(), quoted(&path), format!("cannot check {path}: {error}"))
        .short_message("the file of a monitor cannot be checked")
        .help("keep the monitors' files in the repository, as regular files");
}

fn report_drift(cx: &Context, monitor: &MonitorModel, expected: &Expected, setting: Value, out: &mut Findings) {
    let (name, model, wanted) = (monitor.name, monitor.text(), expected.model);
    let is_wanted_retired = is_retired(cx, wanted);
    let differs = format!("the {name} monitor does not use the expected model");
    let (message, help) = if monitor.unquoted() == wanted {
        (format!("pi-stack reads the quotes as part of the {name} monitor's model"), "remove the quotes".into())
    } else if is_wanted_retired {
        let key = "piStack.monitorProviderPatch.classifierModel";
        (differs, format!("{wanted} is retired; set `{key}` to a current model, and use that one here"))
    } else {
        (differs, format!("write {wanted} instead of {model}, or add an ignore to pilot-lint.toml"))
    };
    let label = if expected.is_built_in {
        format!("pi-stack 0.7 expects {wanted} with this provider")
    } else {
        "the expected model".into()
    };
    // After an empty `model:`, the token may be the next key.
    let is_replaceable = !model.ends_with(':') && is_plain_yaml(wanted) && !is_wanted_retired;
    let fix = is_replaceable
        .then(|| Fix::new_unsafe(format!("set `model:` to {wanted}"), [Patch::Bytes(Edit::new(monitor.span, wanted))]));
    out.at_location(Location::in_text(&monitor.source, monitor.span), quoted(&model), message)
        .related(setting, label)
        .help(help)
        .fix(fix);
}

fn is_plain_yaml(model: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "/.-_:@+~".contains(c);
    model.starts_with(char::is_alphanumeric) && !model.ends_with(':') && model.chars().all(is_plain)
}
