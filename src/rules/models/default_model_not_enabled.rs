use super::{enabled, mentions};
use crate::pi::models::{Candidate, Reason, UnusedDefault};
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
fn displaced<'c>(cx: &'c Context) -> Option<(ModelRef<'c>, Value<'c>)> {
    let list = cx.pi_settings().at("enabledModels").written().filter(|list| list.is_list())?;
    let model = cx.session_model()?;
    // This is the usual case, and needs no search of the catalog.
    if enabled::entries(list.parent()?).any(|(pattern, _)| pattern.exact() == Some(model)) {
        return None;
    }
    let Reason::FirstEnabled { entry, default: UnusedDefault::LeftOut(_) } = cx.startup().reason else { return None };
    // Of the models that a part of a name matches, pi takes the newest. In an older pi, that may be the default.
    let alone = [Candidate::new(model, model.id)];
    let is_partly_named = enabled::entries(list.parent()?).any(|(pattern, _)| {
        let is_other_model = pattern.exact().is_some_and(|other| cx.catalog().contains(other));
        !is_other_model && !pattern.select(&alone).models.is_empty()
    });
    if is_partly_named && mentions::is_older_pi(cx) { None } else { Some((model, entry)) }
}

fn check(cx: &Context, out: &mut Findings) {
    let Some((model, first)) = displaced(cx) else { return };
    // With `--with-user`, either key may be in the user file, which is checked separately.
    let Some(written) = cx.root.get("defaultModel").or(cx.root.get("enabledModels")) else { return };
    let finding = out.at(written, "pi skips the default model, as it is not in `enabledModels`");
    finding.related(first, "pi starts with this instead").help(format!("add \"{model}\" to `enabledModels`"));
    if let Some(list) = first.parent().filter(|list| cx.holds(*list)) {
        let patch = Patch::push(list, NewValue::json(model.to_string()));
        finding.fix(Fix::new_unsafe("add it to `enabledModels`", [patch]));
    }
}
