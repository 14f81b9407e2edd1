use super::{enabled, starting};
use crate::pi::models::{DefinedIn, Model, ThinkingSource};
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;
use crate::schema::thinking::ThinkingLevel;

pub const RULE: Rule = Rule {
    id: "thinking-level-unsupported",
    severity: Severity::Note,
    summary: "a model does not have the thinking level that is set for it",
    why: "pi silently uses the next higher level that the model has, or else the next lower one. A model of \
          `models.json` does not think at all without `\"reasoning\": true`, and has \"xhigh\" and \"max\" only if its \
          `thinkingLevelMap` names them. `defaultThinkingLevel` is checked against the model that starts.",
    evidence: "pi: clampThinkingLevel",
    bad: r#"{"modelThinkingLevels": {"anthropic/claude-haiku-4-5": "xhigh"}}"#,
    good: r#"{"modelThinkingLevels": {"anthropic/claude-haiku-4-5": "high"}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if let Some(written) = cx.root.get("defaultThinkingLevel")
        && let Some(wanted) = written.as_str().and_then(ThinkingLevel::from_name)
        && let Some((model, startup)) = starting::model_with(cx, |model| !model.facts.thinking.contains(wanted))
        && startup.thinking().is_some_and(|thinking| matches!(thinking.source, ThinkingSource::Setting(_)))
    {
        check_level(written, wanted, &model, out);
    }
    for (name, written) in cx.root.get("modelThinkingLevels").into_iter().flat_map(Value::members) {
        if let Some(wanted) = written.as_str().and_then(ThinkingLevel::from_name)
            && let Some(model) = ModelRef::parse(name).and_then(|model| cx.catalog().get(model))
        {
            check_level(written, wanted, &model, out);
        }
    }
    for (pattern, item) in enabled::entries(cx.root) {
        if let (_, Some(wanted)) = pattern.split_level()
            && let Some(model) = pattern.exact().and_then(|model| cx.catalog().get(model))
        {
            check_level(item, wanted, &model, out);
        }
    }
}

fn check_level(written: Value, wanted: ThinkingLevel, model: &Model, out: &mut Findings) {
    let (name, levels) = (model.reference, model.facts.thinking);
    if levels.contains(wanted) {
        return;
    }
    let finding =
        out.at(written, format!("the model lacks the level \"{wanted}\", so pi uses \"{}\"", levels.fit(wanted)));
    let supported = all_of(levels.iter().map(|level| quoted(level.name())));
    match model.defined_in {
        DefinedIn::ModelsFile(definition) => {
            let field =
                if levels.reasoning { "name the level in its `thinkingLevelMap`" } else { "set `\"reasoning\": true`" };
            finding.help(format!("{name} has only {supported}; if the model can do more, {field} in models.json"));
            finding.related(definition, "the model is defined here");
        }
        DefinedIn::Bundle | DefinedIn::Download => _ = finding.help(format!("{name} has only {supported}")),
    }
}
