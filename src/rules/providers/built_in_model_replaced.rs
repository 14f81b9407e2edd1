use crate::pi::models_file::{ModelEntry, ProviderEntry};
use crate::rules::prelude::*;
use crate::schema::thinking::ThinkingLevel;

pub const RULE: Rule = Rule {
    id: "built-in-model-replaced",
    severity: Severity::Warning,
    summary: "a custom model replaces a built-in one, and loses its price or thinking",
    why: "A definition with the id of a built-in model replaces that model completely. Each field that it leaves out \
          gets a plain default: a price of 0, no thinking and no images. With a price of 0, pi reports no cost, and \
          no budget counts the model. An entry in `modelOverrides` changes only the fields that it names.",
    evidence: "pi: composeModelProvider",
    bad: r#"{"providers": {"openai": {"models": [{"id": "gpt-4o", "maxTokens": 4096}]}}}"#,
    good: r#"{"providers": {"openai": {"modelOverrides": {"gpt-4o": {"maxTokens": 4096}}}}}"#,
    files: &[],
    kinds: &[FileKind::Models],
    check: Check::Fields(check),
};

fn check(_: &Job, root: Value, out: &mut Findings) {
    for provider in ProviderEntry::all(root) {
        if provider.fault.is_some() {
            continue;
        }
        let Some(built_in) = provider.built_in() else { continue };
        let overrides = provider.written.get("modelOverrides");
        for model in provider.models() {
            let Some(replaced) = built_in.bundled_model(model.id) else { continue };
            let own_override = overrides.and_then(|overrides| overrides.get(model.id));
            let lacks = |field| model.written.get(field).or_else(|| own_override?.get(field)).is_none();
            let loses_price = lacks("cost") && replaced.facts.price.output > 0.0;
            let loses_thinking =
                lacks("reasoning") && replaced.facts.thinking.iter().any(|level| level != ThinkingLevel::Off);
            let loss = match (loses_price, loses_thinking) {
                (true, true) => "costs 0 and cannot think",
                (true, false) => "costs 0",
                (false, true) => "cannot think",
                (false, false) => continue,
            };
            out.at(model.written, format!("this replaces pi's model with one that {loss}"))
                .help("move it to `modelOverrides`, which keeps the other fields, or write `cost` and `reasoning` too")
                .fix(move_to_overrides(&provider, &model));
        }
    }
}

/// An override cannot set `api` or `baseUrl`, so a model with either must stay.
fn move_to_overrides(provider: &ProviderEntry, model: &ModelEntry) -> Option<Fix> {
    let fields = model.written.members().filter(|(name, _)| !matches!(*name, "id" | "type"));
    let fields: Vec<_> = fields.map(|(name, value)| (name.to_owned(), NewValue::copy(value))).collect();
    if fields.iter().any(|(name, _)| name == "api" || name == "baseUrl") {
        return None;
    }
    let addition = Patch::add(provider.written, &["modelOverrides", model.id], NewValue::Object(fields))?;
    Some(Fix::new_unsafe("move it to `modelOverrides`", [addition, Patch::remove(model.written)]))
}
