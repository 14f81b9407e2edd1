use std::collections::HashSet;

use crate::rules::assignments::{self, AssignedThinking};
use crate::rules::models::enabled;
use crate::rules::prelude::*;
use crate::schema::thinking::ThinkingLevel;

pub const RULE: Rule = Rule {
    id: "max-thinking",
    severity: Severity::Error,
    summary: "a thinking level is above the highest that the config allows",
    why: "A higher thinking level uses more tokens for each answer. `max-thinking` in `pilot-lint.toml` applies to \
          `defaultThinkingLevel`, `modelThinkingLevels`, a `:level` in `enabledModels`, and the monitors and their \
          files. It also applies to a level that nobody wrote: pi's default is `medium`, and pi takes a higher level if \
          the model does not support the one that is asked for.",
    evidence: "pilot-lint.toml: max-thinking",
    bad: r#"{"defaultThinkingLevel": "xhigh"}"#,
    good: r#"{"defaultThinkingLevel": "low"}"#,
    files: &[("pilot-lint.toml", "max-thinking = \"medium\"\n")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let Some(max) = cx.job.config.max_thinking else { return };
    let mut reported = HashSet::new();
    let mut report = |location: Location, level: ThinkingLevel, message: String, help: String| {
        if level > max && reported.insert((location.source.id, location.span.start)) {
            let finding = out.at_location(location, quoted(level.name()), message).help(help);
            if let Some(location) = cx.job.config.location_of(RULE.id) {
                finding.related(location, "the highest level that is allowed");
            }
        }
    };
    let above_max = |level| format!("the thinking level `{level}` is above `max-thinking`, which is `{max}`");
    let advice = if max == ThinkingLevel::Off { "write \"off\"".into() } else { format!("write \"{max}\" or lower") };
    for (level, written) in written_levels(cx) {
        report(written.into(), level, above_max(level), advice.clone());
    }
    // An example shows only a part of the settings, so it does not tell what starts.
    if cx.job.is_example() {
        return;
    }
    for assignment in assignments::all(cx) {
        let Some(AssignedThinking { level, wanted, location, is_written }) = assignment.thinking else { continue };
        let (message, help) = match assignment.model {
            _ if wanted > max && is_written => (above_max(level), advice.clone()),
            _ if wanted > max => (
                format!("pi's default thinking level `{wanted}` is above `max-thinking`, which is `{max}`"),
                format!("set `defaultThinkingLevel`: {advice}"),
            ),
            model => (
                format!("{} will think at `{level}`, above `max-thinking`", assignment.consumer),
                format!(
                    "{} does not support `{wanted}`, so pi takes the next higher level; choose a lower level that it \
                     supports, or another model",
                    model.unwrap_or_default()
                ),
            ),
        };
        report(location, level, message, help);
    }
}

/// The levels in the file, even those that apply only after a switch to another model.
fn written_levels<'a>(cx: &Context<'a>) -> Vec<(ThinkingLevel, Value<'a>)> {
    let single = ["defaultThinkingLevel", "piStack.monitorProviderPatch.classifierThinking"].map(|it| cx.root.at(it));
    let per_model = cx.root.get("modelThinkingLevels").into_iter().flat_map(Value::members).map(|(_, level)| level);
    let values = single.into_iter().flatten().chain(per_model);
    let named = values.filter_map(|value| Some((ThinkingLevel::from_name(value.as_str()?)?, value)));
    let in_patterns = enabled::entries(cx.root).filter_map(|(pattern, item)| Some((pattern.split_level().1?, item)));
    named.chain(in_patterns).collect()
}
