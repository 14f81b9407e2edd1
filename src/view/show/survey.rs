//! `show PATH...`: one row for each project.

use serde_json::{Value as Json, json};

use crate::kind::PROJECT_SETTINGS;
use crate::stack::dollars;
use crate::view::Tables;
use crate::words::counted;
use crate::workspace::overview::{BudgetRow, DriftSummary, Overview, Survey, SurveyedProject};

impl Survey {
    pub fn json(&self) -> Json {
        json!({"version": 1, "projects": Vec::from_iter(self.projects.iter().map(to_json))})
    }

    pub fn text(&self, tables: Tables) -> String {
        if self.projects.is_empty() {
            return String::new();
        }
        let heading = ["project", "session model", "cap", "provider budgets", "drift"].map(String::from);
        let table = tables.render([heading].into_iter().chain(self.projects.iter().map(row)));
        let mut reasons = Vec::new();
        for project in &self.projects {
            if let Err(error) = &project.overview {
                reasons.push([format!("{}: {error:#}", project.path)]);
            }
        }
        if reasons.is_empty() { table } else { format!("{table}\n{}", tables.render(reasons)) }
    }

    pub fn total(&self) -> String {
        let projects = counted(self.projects.len(), "project");
        match self.broken() {
            0 => projects,
            broken => format!("{projects}, {broken} broken"),
        }
    }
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
