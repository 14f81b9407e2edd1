//! The model and the thinking level that start.

use serde_json::{Value as Json, json};

use crate::view::Tables;
use crate::workspace::overview::{Explained, Session};

impl Session {
    pub(super) fn json(&self) -> Json {
        let skipped = self.skipped_default.as_ref();
        json!({
            "model": self.model.value,
            "thinking": self.thinking.value,
            "reason": self.model.reason,
            "thinking_reason": self.thinking.value.as_ref().map(|_| &self.thinking.reason),
            "skipped_default": skipped.map(|skipped| json!({"model": skipped.value, "reason": skipped.reason})),
            "credential_source": if self.assumes_credential { Some("assumed") } else { self.credential_source },
            "trusted": self.is_trusted,
            "notes": self.notes,
        })
    }

    pub(super) fn paragraphs(&self, tables: Tables) -> Vec<String> {
        let no_model = if self.assumes_credential { "not known" } else { "none" };
        let model = self.model.value.as_deref().unwrap_or(no_model);
        let mut rows = vec![["model".into(), model.into(), self.model.reason_with_location()]];
        if let Some(level) = &self.thinking.value {
            rows.push(["thinking".into(), level.clone(), self.thinking.reason_with_location()]);
        }
        if let Some(source) = self.credential_source {
            rows.push(["credential".into(), source.into(), String::new()]);
        }
        let mut paragraphs = vec![tables.render(rows)];

        let skipped = self.skipped_default.iter().map(|skipped| skipped.reason_with_location() + ".");
        let notes: Vec<_> = skipped.chain(self.notes.iter().cloned()).map(|note| [note]).collect();
        if !notes.is_empty() {
            paragraphs.push(tables.render(notes));
        }
        paragraphs
    }
}

impl Explained {
    fn reason_with_location(&self) -> String {
        match &self.location {
            Some(location) => format!("{} ({location})", self.reason),
            None => self.reason.clone(),
        }
    }
}
