//! The text of `model replace`.

use super::Tables;
use crate::schema::models::ModelRef;
use crate::words::counted;
use crate::workspace::Workspace;
use crate::workspace::replace::{Action, Replaced};

/// Each row has the file and line, the key, and what happens there.
#[derive(Default)]
pub struct ReplacedView {
    changed: Vec<[String; 3]>,
    left: Vec<[String; 3]>,
    changed_files: usize,
    has_errors: bool,
    is_dry_run: bool,
}

impl ReplacedView {
    pub fn new(replaced: &Replaced, workspace: &Workspace, is_dry_run: bool) -> Self {
        let mut view = Self { has_errors: !replaced.errors.is_empty(), is_dry_run, ..Self::default() };
        for file in &replaced.files {
            let (path, earlier) = (workspace.display_path(&file.source.absolute_path()), view.changed.len());
            for occurrence in &file.occurrences {
                let location = format!("  {path}:{}", file.source.line_of(occurrence.span.start).number);
                let (key, text) = (occurrence.key.clone(), file.source.text(occurrence.span));
                match &occurrence.action {
                    Action::Write(new) => view.changed.push([location, key, format!("{text} -> {new}")]),
                    Action::Leave(reason) => view.left.push([location, key, format!("{text}: {reason}")]),
                }
            }
            view.changed_files += usize::from(view.changed.len() > earlier);
        }
        view
    }

    pub fn text(&self, tables: Tables) -> String {
        let verb = if self.is_dry_run { "Would change" } else { "Changed" };
        let mut text = String::new();
        for (title, rows) in [(verb, &self.changed), ("Not changed", &self.left)] {
            if !rows.is_empty() {
                text += &format!("{title}:\n{}\n", tables.render(rows));
            }
        }
        text
    }

    pub fn total(&self, old: ModelRef) -> String {
        let total = format!("{} in {}", counted(self.changed.len(), "place"), counted(self.changed_files, "file"));
        match self.changed.len() {
            0 if self.left.is_empty() && !self.has_errors => {
                format!("Nothing was changed, because no file names {old}")
            }
            0 => "Nothing was changed".into(),
            _ if self.is_dry_run => format!("Nothing was written; without --dry-run this changes {total}"),
            _ => format!("Changed {total}. Run `pilot-lint --since HEAD` to review the result."),
        }
    }
}
