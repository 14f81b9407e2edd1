//! The extensions, skills and prompts that load, and those that do not.

use crate::view::Tables;
use crate::workspace::overview::{NotRead, ResourceRow, Resources};

/// A longer list would push the rest of the output off the screen.
const MAX_NOT_READ: usize = 100;

impl Resources {
    pub(super) fn paragraphs(&self, tables: Tables) -> Vec<String> {
        let kinds = [("extensions", &self.extensions), ("skills", &self.skills), ("prompts", &self.prompts)];
        let (mut loaded, mut left_out) = (Vec::new(), Vec::new());
        for (kind, rows) in kinds {
            loaded.extend(with_title(kind, loaded_rows(rows)));
            left_out.extend(rows.iter().filter_map(|row| Some([row.path.clone(), row.why_not_loaded()?])));
        }
        let not_read = not_read_rows(&self.not_read);
        let others: Vec<_> = with_title("not loaded", left_out).chain(with_title("not read", not_read)).collect();

        let mut paragraphs = vec![tables.render(loaded)];
        if !others.is_empty() {
            paragraphs.push(tables.render(others));
        }
        if !self.exact {
            let note = "These lists come from the repository alone. `--with-user` adds what else this machine loads.";
            paragraphs.push(tables.render([[note]]));
        }
        paragraphs
    }
}

/// One row for each place from which something loads.
fn loaded_rows(rows: &[ResourceRow]) -> Vec<[String; 3]> {
    let loaded: Vec<_> = rows.iter().filter(|row| row.why_not_loaded().is_none()).collect();
    if loaded.is_empty() {
        return vec![["none".into(), String::new(), String::new()]];
    }
    let cells = |group: &[&ResourceRow]| {
        let names: Vec<_> = group.iter().map(|row| row.name.as_str()).collect();
        [group[0].layer_in_table().into(), group[0].place().into(), names.join(", ")]
    };
    let is_same_place =
        |a: &&ResourceRow, b: &&ResourceRow| (a.layer_in_table(), a.place()) == (b.layer_in_table(), b.place());
    loaded.chunk_by(is_same_place).map(cells).collect()
}

fn not_read_rows(all: &[NotRead]) -> Vec<[String; 2]> {
    let mut rows: Vec<_> = all.iter().take(MAX_NOT_READ).map(|it| [it.source.clone(), it.reason.clone()]).collect();
    if all.len() > MAX_NOT_READ {
        rows.push([format!("and {} more", all.len() - MAX_NOT_READ), "`--format json` lists them all".into()]);
    }
    rows
}

/// Puts a column before the rows, which holds the title in the first row only.
fn with_title<const N: usize>(title: &str, rows: Vec<[String; N]>) -> impl Iterator<Item = Vec<String>> {
    let titles = std::iter::once(title).chain(std::iter::repeat(""));
    titles.zip(rows).map(|(title, row)| std::iter::once(title.into()).chain(row).collect())
}

impl ResourceRow {
    fn layer_in_table(&self) -> &str {
        if self.origin == "built-in" { "pi" } else { self.layer }
    }

    /// Files that the settings name one by one share a row.
    fn place(&self) -> &str {
        if self.origin == "settings" { "settings.json" } else { &self.from }
    }

    fn why_not_loaded(&self) -> Option<String> {
        if let Some(entry) = &self.switched_off_by {
            let is_left_out = entry.value.as_str().is_some_and(|text| !text.starts_with(['!', '-']));
            let how = if is_left_out { "not matched by" } else { "switched off by" };
            return Some(format!("{how} {} ({})", entry.value, entry.location));
        }
        if let Some(winner) = &self.shadowed_by {
            return Some(format!("{winner} has the same name"));
        }
        if self.enabled.is_none() {
            return Some("may be switched off by a pattern that could not be checked".into());
        }
        self.fault.map(String::from)
    }
}
