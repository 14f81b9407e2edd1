use super::enabled::Entry;
use super::mentions::ModelStatus;
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;

pub const RULE: Rule = Rule {
    id: "default-model-not-enabled",
    severity: Severity::Warning,
    summary: "`enabledModels` leaves out the default model",
    why: "Where `enabledModels` matches any model at all, pi starts on the first of those unless the default is among them.",
    evidence: "pi: the choice of the initial model",
    bad: r#"{"defaultProvider": "openai", "defaultModel": "gpt-5.5", "enabledModels": ["anthropic/*"]}"#,
    good: r#"{"defaultProvider": "openai", "defaultModel": "gpt-5.5", "enabledModels": ["anthropic/*", "openai/gpt-5.5"]}"#,
    files: &[],
    check: Check::Settings(check),
};

/// The default model, and the entry that pi starts on in its place.
pub fn displaced<'a>(cx: &Context<'a>) -> Option<(ModelRef<'a>, Entry<'a>)> {
    let settings = cx.pi_settings();
    let (root, model) = (settings.at("enabledModels").written()?.parent()?, settings.session_model()?);
    let is_selected = |entry: Entry| {
        entry.selects(model)
            || entry.spells(model)
            || entry.pattern.starts_with('!')
            || entry.pattern.rsplit_once(':').is_some_and(|(pattern, _)| Entry { pattern, ..entry }.selects(model))
    };
    if Entry::all(root).any(is_selected)
        || matches!(super::mentions::status(cx, model), ModelStatus::Unknown | ModelStatus::Retired)
    {
        return None;
    }
    let is_live = |entry: &Entry| entry.selects_any() || (entry.provider().is_none() && entry.pattern.contains('/'));
    Some((model, Entry::all(root).find(is_live)?))
}

fn check(cx: &Context, out: &mut Findings) {
    let Some((model, first)) = displaced(cx) else { return };
    // With `--with-user` either half may be in the user file, which has its own findings.
    let Some(written) = cx.root.get("defaultModel").or(cx.root.get("enabledModels")) else { return };
    let finding = out.at(written, format!("pi does not start on {model}: it is not among `enabledModels`"));
    finding.related(first.item, "pi starts on this instead").help(format!("add \"{model}\" to `enabledModels`"));
    if let Some(list) = first.item.parent().filter(|list| cx.holds(*list)) {
        finding
            .fix(Fix::new_unsafe("add it to `enabledModels`", [Patch::push(list, NewValue::json(model.to_string()))]));
    }
}
