use super::mentions::ModelStatus;
use super::uses;
use crate::rules::prelude::*;
use crate::schema::models::{ModelRef, Provider};

pub const RULE: Rule = Rule {
    id: "retired-model",
    severity: Severity::Warning,
    summary: "a model is no longer in pi's catalog",
    why: "The id worked in an older pi. Now pi silently starts another model, a launch that names the model is \
          refused, and a monitor with it cannot run. Each model is reported once, with a current model of the same \
          class and of a similar price. It is not reported if only the model gate names it, or if the project uses an \
          older pi.",
    evidence: "pi: its bundled model catalogs, old and new",
    bad: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-5.4"}"#,
    good: r#"{"defaultProvider": "openai-codex", "defaultModel": "gpt-6-sol"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown, FileKind::Monitor],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for (name, locations) in uses::by_model(cx, ModelStatus::Retired) {
        let (Some(model), Some((first, others))) = (ModelRef::parse(&name), locations.split_first()) else { continue };
        // `unknown-provider` reports a provider that was removed.
        let Some(provider) = Provider::current(model.provider) else { continue };
        let effect = match first.pointer.as_str() {
            "/defaultModel" => "pi starts another model",
            "" => "this monitor cannot run",
            _ => "pi cannot use it",
        };
        let finding = out
            .at_location(first.clone(), quoted(&name), format!("{name} is retired, so {effect}"))
            .short_message(format!("this model is retired, so {effect}"));
        let advice = advice(provider, model);
        finding.help(format!("{advice}; if you use an older pi, set `pi-version` in pilot-lint.toml"));
        for location in others {
            finding.related(location.clone(), "also named here");
        }
    }
}

/// Says how to move from a retired model of this provider to a current one.
pub fn advice(provider: &Provider, model: ModelRef) -> String {
    match provider.successor(model.id) {
        Some(id) => format!("run `pilot-lint model replace {model} {}/{id}` for a similar model", provider.name),
        None => format!("choose another model, and run `pilot-lint model replace {model} PROVIDER/ID`"),
    }
}
