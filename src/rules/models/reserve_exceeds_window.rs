use super::starting;
use crate::finding::Finding;
use crate::pi::models::{DefinedIn, Model};
use crate::pi::settings::Setting;
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;

pub const RULE: Rule = Rule {
    id: "reserve-exceeds-window",
    severity: Severity::Warning,
    summary: "`reserveTokens` leaves no room in a model's context window",
    why: "pi compacts the conversation when fewer than `reserveTokens` tokens of the context window are free. If the \
          reserve is as large as the window, that is always so, and pi tries to compact after every reply. The rule \
          checks the model that starts, and each model in `modelOverrides`. It is a note if only pi's default reserve \
          is too large for a model of `models.json`.",
    evidence: "pi: shouldCompact",
    bad: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5", "compaction": {"reserveTokens": 300000}}"#,
    good: r#"{"defaultProvider": "anthropic", "defaultModel": "claude-haiku-4-5", "compaction": {"reserveTokens": 30000}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let compaction = cx.pi_settings().at("compaction");
    if compaction.at("enabled").written().is_some_and(|enabled| !enabled.is_null() && !enabled.is_truthy()) {
        return;
    }
    for (name, block) in cx.root.at("compaction.modelOverrides").into_iter().flat_map(Value::members) {
        if let Some(reserve) = block.get("reserveTokens")
            && let Some(tokens) = reserve.as_f64()
            && let Some(model) = ModelRef::parse(name).and_then(|model| cx.catalog().get(model))
            && leaves_no_room(tokens, &model)
        {
            report(reserve, tokens, &model, out);
        }
    }
    check_starting_model(cx, compaction, out);
}

fn check_starting_model(cx: &Context, compaction: Setting, out: &mut Findings) {
    let reserve = compaction.at("reserveTokens");
    // A project's user file may set another reserve, and the default one is a fault only with a very small model.
    if reserve.written().is_none() && !(cx.job.is_agent_dir && cx.catalog().file().is_some()) {
        return;
    }
    let Some(tokens) = reserve.number() else { return };
    let Some((model, _)) = starting::model_with(cx, |model| leaves_no_room(tokens, model)) else { return };
    let own_block = compaction.at("modelOverrides").member(&model.reference.to_string());
    if own_block.is_some_and(|block| block.at("reserveTokens").written().is_some()) {
        return;
    }
    // With `--with-user`, the reserve may be in the user file and the model in the project.
    let own_reserve = reserve.written().filter(|written| cx.holds(*written));
    let Some(written) = own_reserve.or(cx.root.get("defaultModel")) else { return };
    let finding = report(written, tokens, &model, out);
    if reserve.written().is_none() {
        finding.severity(Severity::Note);
    }
}

fn leaves_no_room(reserve: f64, model: &Model) -> bool {
    reserve >= f64::from(model.facts.context_window)
}

fn report<'f>(written: Value, tokens: f64, model: &Model, out: &'f mut Findings) -> &'f mut Finding {
    let (name, window) = (model.reference, model.facts.context_window);
    let finding = out.at(written, "`reserveTokens` fills the window, so pi compacts after every reply");
    finding.help(format!(
        "{name} has a window of {window} tokens, and {tokens} are reserved; set a much smaller `reserveTokens`, for \
         all models in `compaction` or for this one in `compaction.modelOverrides`"
    ));
    let definition = if let DefinedIn::ModelsFile(definition) = model.defined_in { Some(definition) } else { None };
    if let Some(size) = model.overridden_by.into_iter().chain(definition).find_map(|it| it.get("contextWindow")) {
        finding.related(size, "the window is set here");
    }
    finding
}
