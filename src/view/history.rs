//! The text and the JSON of `log`.

use serde_json::{Value as Json, json};

use super::Tables;
use crate::escape;
use crate::kind::PROJECT_SETTINGS;
use crate::pi::settings::compare::Direction;
use crate::source::git::Commit;
use crate::tree::to_slash;
use crate::words::counted;
use crate::workspace::{History, LogEntry};

impl History {
    pub fn json(&self) -> Json {
        let changes = self.commits.iter().flat_map(|(commit, entries)| entries.iter().map(|it| to_json(commit, it)));
        json!({"version": 1, "changes": Vec::from_iter(changes)})
    }

    pub fn text(&self, tables: Tables) -> String {
        self.commits.iter().map(|(commit, entries)| to_text(commit, entries, tables)).collect()
    }

    pub fn total(&self) -> String {
        let entries = || self.commits.iter().flat_map(|(_, entries)| entries);
        let looser = entries().filter(|entry| entry.direction == Direction::Looser).count();
        match entries().count() {
            0 => "no changes to show".into(),
            all => format!("{} in {}; {looser} looser", counted(all, "change"), counted(self.commits.len(), "commit")),
        }
    }
}

fn to_json(commit: &Commit, entry: &LogEntry) -> Json {
    json!({
        "commit": commit.id.to_string(),
        "author": commit.author,
        "date": commit.date,
        "subject": commit.subject,
        "path": to_slash(&entry.path),
        "pointer": entry.pointer,
        "before": entry.before,
        "after": entry.after,
        "direction": entry.direction,
        "message": entry.headline,
        "detail": entry.detail,
    })
}

fn to_text(commit: &Commit, entries: &[LogEntry], tables: Tables) -> String {
    let day = commit.date.split('T').next().unwrap_or_default();
    let title = format!("{day}  {}  {} ({})", commit.id.to_hex_with_len(8), commit.subject, commit.author);
    let mut text = format!("{}\n", escape::line(&title));
    for in_file in entries.chunk_by(|a, b| a.path == b.path) {
        let path = to_slash(&in_file[0].path);
        // Most repositories have only this file, and its name would be half of the lines.
        if path != PROJECT_SETTINGS || in_file.len() < entries.len() {
            text += &format!("  {}\n", escape::line(&path));
        }
        text += &tables.render(in_file.iter().map(row));
    }
    text + "\n"
}

fn row(entry: &LogEntry) -> [String; 2] {
    let direction = match entry.direction {
        Direction::Looser => "LOOSER",
        Direction::Stricter => "stricter",
        Direction::Different => "changed",
    };
    let detail = entry.detail.as_ref().map(|detail| format!(" ({detail})")).unwrap_or_default();
    [format!("    {direction:8}"), format!("{}{detail}", entry.headline)]
}
