use crate::rules::models::mentions::{self, ModelStatus};
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;
use crate::stack::name_of;
use crate::stack::quotas::{BudgetFault, Coverage, ProviderBudget, ProviderBudgets};

pub const RULE: Rule = Rule {
    id: "budget-never-counts",
    severity: Severity::Warning,
    summary: "a provider budget matches no usage, or another one replaces it",
    why: "The name of a budget is `provider`, `provider/model` or `provider/account`. pi-stack takes the second part \
          for a model only if it starts like one of a few model families, such as `gpt-` or `claude-`. Any other \
          model is taken for an account, so its usage never counts. Nor does a retired or misspelled model match any \
          usage. pi-stack 0.7 knows only the first form. If two names mean the same, such as `openai` and `OpenAI/`, \
          only the later budget is kept. A total directly under `quotaVisibility` is not a budget: alone it blocks \
          nothing, which is a note.",
    evidence: "pi-stack: parseProviderBudgets in quota-visibility",
    bad: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"github-copilot/grok-4.7": {"weeklyQuotaCostUsd": 10}}}}}"#,
    good: r#"{"piStack": {"quotaVisibility": {"providerBudgets": {"github-copilot": {"model": "grok-4.7", "weeklyQuotaCostUsd": 10}}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.root.at("piStack.quotaVisibility").is_none() {
        return;
    }
    let budgets = cx.budgets();
    for budget in &budgets.in_force {
        check_name(cx, budget, out);
    }
    for (budget, later) in &budgets.replaced {
        let Some(written) = budget.rule.written() else { continue };
        let help = format!("both are the budget for {}; put all of its limits in one entry", budget.subject());
        let finding = out
            .at_key(written, format!("this budget is ignored: {} replaces it", code(later)))
            .short_message("this budget is ignored: a later one replaces it")
            .help(help);
        if let Some(later) = written.parent().and_then(|map| map.get(later)) {
            finding.related(later, "this one is kept");
        }
    }
    check_totals(cx, budgets, out);
}

fn check_name(cx: &Context, budget: &ProviderBudget, out: &mut Findings) {
    let Some(written) = budget.rule.written() else { return };
    let (cause, help) = match (budget.fault(), &budget.coverage) {
        (Some(BudgetFault::ModelReadAsAccount), Coverage::Account(id)) => {
            (format!("{} is read as an account", quoted(id)), format!("add `\"model\": {}` to it", quoted(id)))
        }
        // `stack-key-too-new` reports a `model` key under 0.7.
        (Some(BudgetFault::SlashInProvider), _) if written.get("model").is_none() => {
            ("pi-stack 0.7 reads its name as a provider".into(), "name only the provider, or use pi-stack 0.8".into())
        }
        // The rules about models check a `model` key.
        (None, Coverage::Model(id)) if written.get("model").is_none() && !cx.job.is_example() => {
            let state = match mentions::status(cx, ModelRef { provider: &budget.provider, id }) {
                ModelStatus::Retired => "is retired",
                ModelStatus::Unknown => "is not a known model",
                _ => return,
            };
            (format!("{} {state}", quoted(id)), format!("name a model that {} offers now", budget.provider))
        }
        _ => return,
    };
    out.at_key(written, format!("this budget never blocks: {cause}"))
        .short_message("this budget never blocks a launch")
        .help(help);
}

fn check_totals(cx: &Context, budgets: &ProviderBudgets, out: &mut Findings) {
    let block = budgets.block;
    if cx.job.is_example() || block.at("providerBudgets").written().is_some_and(|map| map.children().next().is_some()) {
        return;
    }
    let mut totals = block.key.children.iter().filter(|key| key.stricter.is_some()).map(|key| block.at(key.name));
    if let Some(total) = totals.find(|total| total.number().is_some())
        && let Some(written) = total.written()
    {
        out.at(written, format!("{} alone blocks nothing; it is only shown in reports", name_of(total)))
            .severity(Severity::Note)
            .help("to limit spending, give each provider a quota or a share of this total in `providerBudgets`");
    }
}
