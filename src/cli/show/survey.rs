//! `show PATH...`: one row for each project.

use anyhow::Result;
use serde_json::{Value as Json, json};

use crate::cli::project::OutputFormat;
use crate::cli::{Console, Outcome};
use crate::kind::PROJECT_SETTINGS;
use crate::stack::dollars;
use crate::words::counted;
use crate::workspace::overview::{BudgetRow, DriftSummary, Overview, Survey, SurveyedProject};

pub fn print(survey: &Survey, format: OutputFormat, console: &Console) -> Result<Outcome> {
    let projects = &survey.projects;
    console.hide_secrets_of(projects.iter().flat_map(|project| &project.quoted));
    if format == OutputFormat::Json {
        console.print_json(json!({"version": 1, "projects": Vec::from_iter(projects.iter().map(to_json))}))?;
    } else if !projects.is_empty() {
        let heading = ["project", "session model", "cap", "provider budgets", "drift"].map(String::from);
        console.print(console.table([heading].into_iter().chain(projects.iter().map(row))))?;
        let reason = |it: &SurveyedProject| Some(format!("{}: {:#}", it.path, it.overview.as_ref().err()?));
        let reasons = Vec::from_iter(projects.iter().filter_map(reason).map(|reason| [reason]));
        if !reasons.is_empty() {
            console.print(format!("\n{}", console.table(reasons)))?;
        }
    }
    console.eprint_lines(survey.errors.iter().map(|error| format!("pilot-lint: {error:#}")));
    let broken = projects.iter().filter(|project| project.overview.is_err()).count();
    let remark = if broken > 0 { format!(", {broken} broken") } else { String::new() };
    console.eprintln(format!("pilot-lint: {}{remark}", counted(projects.len(), "project")));
    Ok(if survey.errors.is_empty() { Outcome::failed_if(broken > 0) } else { Outcome::CouldNotRun })
}

fn to_json(project: &SurveyedProject) -> Json {
    match &project.overview {
        Ok(overview) => overview.json(),
        Err(error) => json!({"version": 1, "path": project.path, "error": format!("{error:#}")}),
    }
}

fn row(project: &SurveyedProject) -> [String; 5] {
    let name = match project.path.strip_suffix(PROJECT_SETTINGS) {
        Some("") => ".",
        Some(dir) if dir.ends_with('/') => dir.trim_end_matches('/'),
        _ => &project.path,
    };
    let Ok(Overview { session, spending, drift, .. }) = &project.overview else {
        return [name, "broken: see below", "", "", ""].map(String::from);
    };
    let model = match (&session.model.value, &session.skipped_default) {
        (Some(model), Some(_)) => format!("{model} (default skipped)"),
        (Some(model), None) => model.clone(),
        (None, _) => "not known".into(),
    };
    let cap = spending.cap.map_or_else(|| "none".into(), dollars);
    [name.into(), model, cap, list_or_none(spending.budgets.iter().map(budget).collect()), drift_in_words(drift)]
}

fn budget(budget: &BudgetRow) -> String {
    format!("{} {}{}", budget.name, budget.limits, if budget.enforced { "" } else { " (never blocks)" })
}

fn drift_in_words(drift: &DriftSummary) -> String {
    let counts = [(drift.keys.len(), "profile key"), (drift.monitors.len(), "monitor")];
    let parts = Vec::from_iter(counts.into_iter().filter(|(count, _)| *count > 0).map(|(n, noun)| counted(n, noun)));
    if parts.is_empty() && drift.profiles.is_empty() { "no profile".into() } else { list_or_none(parts) }
}

fn list_or_none(items: Vec<String>) -> String {
    if items.is_empty() { "none".into() } else { items.join(", ") }
}
