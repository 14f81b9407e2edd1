use super::guard_loosened::HELP;
use crate::finding::CostRow;
use crate::json;
use crate::pi::settings::compare::Direction;
use crate::rules::assignments::Consumer;
use crate::rules::changes::models::{self, Effect, ModelChange, price_in_words};
use crate::rules::prelude::*;
use crate::rules::prices::NoPrice;

pub const RULE: Rule = Rule {
    id: "cost-raised",
    severity: Severity::Warning,
    summary: "a change moves to a model that costs more, or raises the thinking level",
    why: "One word in the settings can make all work cost many times as much. `--staged` and `--since` compare the \
          model and the thinking level that the session, each role and each monitor really get. At least twice the \
          price, or a higher thinking level, is a warning in a project that has a colony policy, a budget or a \
          `pilot-lint.toml`. A smaller rise is a note, and so is any rise in other projects and in user files. In a \
          project with a policy, a note also says when two prices cannot be compared. `--allow-loosened` approves the \
          change. Below, the accepted example is the base revision of the reported one.",
    evidence: "pi: the prices in its catalog of models",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"roleModels": {"worker": "openai-codex/gpt-6-astra"}}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"roleModels": {"worker": "openai-codex/gpt-6-luna"}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings],
    check: Check::Change(check),
};

fn check(change: &Change, out: &mut Findings) {
    let Change::Settings { base, head, loss, is_new } = *change else { return };
    let is_governed = has_policy(base) || has_policy(head);
    for change in models::between(base, head) {
        let [before, after] = change.locations.clone();
        let is_in_settings = |location: &Location| !location.pointer.is_empty();
        // The first settings of a project choose a cost, and do not raise one. Its monitors may have had files before.
        if is_new && is_in_settings(&before) {
            continue;
        }
        let loss = if !is_new && is_in_settings(&after) { loss } else { None };
        let mut help = Vec::from_iter(change.detail());
        let message = match change.effect {
            _ if change.direction() == Direction::Looser => change.headline(),
            // Other rules report a move to a model that pi lacks.
            Effect::UnknownPrice([_, Some(NoPrice::Retired | NoPrice::Unknown)]) => continue,
            // A lost file takes every model with it, so one note is enough.
            Effect::UnknownPrice(_) if loss.is_some() && change.consumers[0] != Consumer::Session => continue,
            Effect::UnknownPrice(_) if is_governed => {
                help.insert(0, change.headline());
                format!("the new price for {} cannot be compared with the old one", change.subject())
            }
            Effect::Repriced(_) if is_governed => change.headline(),
            _ => continue,
        };
        let severity = if is_governed && !change.is_minor() { Severity::Warning } else { Severity::Note };
        help.extend(loss.map(|loss| format!("this is because {loss}")));
        if severity == Severity::Warning {
            help.push(HELP.into());
        }
        let finding = out
            .at_location(if loss.is_some() { before } else { after }, change.identity(), message)
            .short_message(short_message(&change));
        finding.severity(severity).cost = Some(Box::new(row(&change)));
        if !help.is_empty() {
            finding.help(help.join("; "));
        }
    }
}

fn short_message(change: &ModelChange) -> String {
    let verb = if change.direction() == Direction::Looser { "raises" } else { "may affect" };
    format!("this change {verb} the cost of {}", change.subject())
}

/// Whether anything shows that a team controls what this project spends.
fn has_policy(cx: &Context) -> bool {
    let blocks = ["piStack.colonyPilot", "piStack.quotaVisibility.providerBudgets"];
    cx.job.scope == Scope::Project
        && (cx.job.config.source.is_some() || blocks.iter().any(|block| cx.root.at(block).is_some()))
}

fn row(change: &ModelChange) -> CostRow {
    let [old, new] = change.names();
    let (old, new, ratio) = match &change.effect {
        Effect::Price(prices) => (
            format!("{old} ({})", price_in_words(prices.old)),
            format!("{new} ({})", price_in_words(prices.new)),
            format!("{} times", json::number(prices.ratio())),
        ),
        Effect::UnknownPrice(_) => (old.into(), new.into(), "not known".into()),
        Effect::Repriced(model) => (format!("{model} ({old})"), format!("{model} ({new})"), String::new()),
        Effect::Thinking { .. } => (format!("thinking {old}"), format!("thinking {new}"), String::new()),
    };
    CostRow { subject: change.subject(), old, new, ratio }
}
