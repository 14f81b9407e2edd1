//! The text and the JSON of `show`. Each section has its own file.

mod colony;
mod keys;
mod resources;
mod session;
mod spending;
mod survey;

use serde_json::{Value as Json, json};

use super::Tables;
use crate::escape;
use crate::workspace::overview::Overview;

impl Overview {
    pub fn json(&self) -> Json {
        let mut all =
            json!({"version": 1, "path": self.path, "session": self.session.json(), "resources": self.resources});
        self.colony.add_json(&mut all);
        self.spending.add_json(&mut all);
        all["drift"] = json!(self.drift);
        if let Some(keys) = &self.all {
            all["settings"] = keys.iter().map(|(_, shown)| json!(shown)).collect();
        }
        all
    }

    pub fn text(&self, tables: Tables) -> String {
        let path = escape::line(&self.path);
        let title =
            if self.exists { format!("{path}\n") } else { format!("Your own settings (there is no {path} here)\n") };
        let mut paragraphs = vec![title];
        paragraphs.extend(self.session.paragraphs(tables));
        paragraphs.extend(self.resources.paragraphs(tables));
        if self.colony.is_in_use {
            paragraphs.extend(self.colony.paragraphs(tables));
        }
        paragraphs.extend(self.spending.paragraphs(tables));
        if let Some(keys) = &self.all {
            paragraphs.push(keys::table(keys, tables));
        }
        paragraphs.join("\n")
    }
}
