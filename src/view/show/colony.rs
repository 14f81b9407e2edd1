//! The tables of pi-stack's colony policy.

use serde_json::{Value as Json, json};

use crate::pi::settings::Origin;
use crate::schema::OutOfRange;
use crate::stack::ColonyRole;
use crate::view::Tables;
use crate::workspace::overview::{Classifier, Colony, MonitorRow, RoleRow, Section};

pub(super) const RETIRED: &str = "retired: pi no longer has this model";

impl Colony {
    pub(super) fn add_json(&self, all: &mut Json) {
        all["pi_stack_version"] = json!(self.is_version_known.then_some(&self.stack_version));
        all["session_model"] = json!({"value": self.roles[0].model, "origin": self.roles[0].origin});
        all["roles"] = self.roles.iter().map(|row| (row.role.name(), json!(row))).collect();
        for section in &self.sections {
            all[section.name] = section.keys.iter().map(|(key, shown)| (key.name, json!(shown))).collect();
        }
        all["monitors"] = json!({"expected": self.classifier, "files": self.monitors});
        all["policy_not_loaded"] = json!(self.unloaded);
        all["goal_only_launch"] = json!({"allowed": self.reasons.is_empty(), "reasons": self.reasons});
    }

    pub(super) fn paragraphs(&self, tables: Tables) -> Vec<String> {
        let assumed = if self.is_version_known { "" } else { " (assumed)" };
        let title = format!("Colonies under pi-stack {}{assumed}\n", self.stack_version);
        let heading = ["role", "model", "origin", ""].map(String::from);
        let roles =
            tables.render([heading].into_iter().chain(self.roles.iter().filter(|row| row.active).map(RoleRow::cells)));

        let mut rows: Vec<_> = self.sections.iter().flat_map(Section::rows).collect();
        let Classifier { value, origin, is_retired } = &self.classifier;
        let remark = if *is_retired { RETIRED } else { "" };
        rows.push(
            ["monitors", "expected model", value.as_deref().unwrap_or("not set"), origin.name(), remark]
                .map(String::from),
        );
        rows.extend(self.monitors.iter().map(MonitorRow::cells));

        let launch = match self.reasons.as_slice() {
            _ if let Some(reason) = &self.unloaded => format!("No launch is checked, because {reason}.\n"),
            _ if self.roles[0].model.is_none() => {
                "The session model is not known. To try one, use `pilot-lint launch --session-model`.\n".into()
            }
            [] => "A launch with only a goal passes the policy.\n".into(),
            reasons => {
                format!("A launch with only a goal is blocked: {}. `pilot-lint launch` says why.\n", reasons.join(", "))
            }
        };
        vec![title, roles, tables.render(rows), launch]
    }
}

impl RoleRow {
    fn cells(&self) -> [String; 4] {
        let remarks = [
            match self.from {
                _ if self.role == ColonyRole::Queen => Some("the session model".into()),
                _ if self.must_be_named && self.from != Some("roleModels") => Some("each call must name one".into()),
                Some("session") => Some("as the queen".into()),
                _ => None,
            },
            self.retired.then(|| RETIRED.into()),
            self.gated.then(|| "gated".into()),
            (!self.providers.is_empty()).then(|| format!("only {}", self.providers.join(", "))),
        ];
        let model = self.model.clone().unwrap_or_else(|| "not set".into());
        [
            self.role.name().into(),
            model,
            self.origin.name().into(),
            remarks.into_iter().flatten().collect::<Vec<_>>().join("; "),
        ]
    }
}

impl Section {
    /// Of a section that is off, only the switch and what is written.
    fn rows(&self) -> impl Iterator<Item = [String; 5]> {
        let keys = self
            .keys
            .iter()
            .enumerate()
            .filter(|(index, (_, shown))| self.is_on || *index == 0 || shown.line.is_some());
        keys.map(|(index, (key, shown))| {
            let range = key.constraints.minimum.zip(key.constraints.maximum).filter(|_| key.above == OutOfRange::Clamp);
            let is_clamped = shown.written.is_some() && shown.origin != Origin::Default;
            let remarks = [
                shown.remark(),
                range
                    .map(|(low, high)| format!("{} {low}..{high}", if is_clamped { "clamped to" } else { "limits" }))
                    .unwrap_or_default(),
                if !self.is_on && (index > 0 || shown.value == true) { "not in effect".into() } else { String::new() },
            ];
            let remark = remarks.into_iter().filter(|remark| !remark.is_empty()).collect::<Vec<_>>().join("; ");
            let title = if index == 0 { self.name } else { "" };
            [title.into(), key.name.into(), shown.value_text(), shown.origin.name().into(), remark]
        })
    }
}

impl MonitorRow {
    fn cells(&self) -> [String; 5] {
        let remark = match &self.error {
            Some(error) => error,
            None if self.retired => RETIRED,
            None if self.drift => "drifts",
            None => "",
        };
        ["", self.name, self.model.as_deref().unwrap_or("not set"), "file", remark].map(String::from)
    }
}
