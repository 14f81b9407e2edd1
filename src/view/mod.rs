//! Turns the results of `show`, `launch`, `profile`, `log` and `model replace` into text and JSON.
//!
//! What it returns may still hold secrets and control characters, so it must be printed through `Console`.

pub mod history;
pub mod launch;
pub mod profile;
pub mod replace;
pub mod show;

use crate::secrets::Mask;
use crate::table::table;

/// Lays out tables that fit the terminal.
#[derive(Clone, Copy)]
pub struct Tables<'a> {
    pub mask: &'a Mask,
    pub max_width: Option<usize>,
}

impl Tables<'_> {
    /// The cells are masked first, since wrapping could split a secret.
    pub fn render<Row: IntoIterator<Item: AsRef<str>>>(self, rows: impl IntoIterator<Item = Row>) -> String {
        let masked = |row: Row| row.into_iter().map(|cell| self.mask.text(cell.as_ref()).into_owned());
        table(rows.into_iter().map(masked), self.max_width)
    }
}
