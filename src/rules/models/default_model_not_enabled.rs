use super::enabled::ModelPattern;
use super::mentions::{ModelStatus, status};
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;

pub const RULE: Rule = Rule {
    id: "default-model-not-enabled",
    severity: Severity::Warning,
    summary: "`enabledModels` does not include the default model",
    why: "If `enabledModels` matches some models but not the default one, pi starts with the first model that it \
          matches.",
    evidence: "pi: the choice of the initial model",
    bad: r#"{"defaultProvider": "openai", "defaultModel": "gpt-5.5", "enabledModels": ["anthropic/*"]}"#,
    good: r#"{"defaultProvider": "openai", "defaultModel": "gpt-5.5", "enabledModels": ["anthropic/*", "openai/gpt-5.5"]}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// The default model, and the entry of `enabledModels` that pi starts with instead.
pub fn displaced<'a>(cx: &Context<'a>) -> Option<(ModelRef<'a>, ModelPattern<'a>)> {
    let settings = cx.pi_settings();
    let root = settings.at("enabledModels").written()?.parent()?;
    let model = settings.session_model()?;
    if ModelPattern::all(root).any(|entry| may_enable(entry, model))
        || matches!(status(cx, model), ModelStatus::Unknown | ModelStatus::Retired)
    {
        return None;
    }
    let names_custom_provider = |entry: ModelPattern| entry.provider().is_none() && entry.pattern.contains('/');
    let first = ModelPattern::all(root).find(|entry| entry.selects_any() || names_custom_provider(*entry))?;
    Some((model, first))
}

/// A negated pattern adds nearly every model, and pi keeps a model whose thinking level is invalid.
fn may_enable(entry: ModelPattern, model: ModelRef) -> bool {
    entry.selects(model)
        || entry.is_written_as(model)
        || entry.pattern.starts_with('!')
        || entry.split_suffix().is_some_and(|(without_suffix, _)| without_suffix.selects(model))
}

fn check(cx: &Context, out: &mut Findings) {
    let Some((model, first)) = displaced(cx) else { return };
    // With `--with-user`, either key may be in the user file, which is checked separately.
    let Some(written) = cx.root.get("defaultModel").or(cx.root.get("enabledModels")) else { return };
    let finding = out.at(written, "pi skips the default model, as it is not in `enabledModels`");
    finding.related(first.item, "pi starts with this instead").help(format!("add \"{model}\" to `enabledModels`"));
    if let Some(list) = first.item.parent().filter(|list| cx.holds(*list)) {
        let patch = Patch::push(list, NewValue::json(model.to_string()));
        finding.fix(Fix::new_unsafe("add it to `enabledModels`", [patch]));
    }
}
