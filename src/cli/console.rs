//! All printing: results go to stdout, and everything else to stderr. Text is masked and escaped on the way.

use std::cell::RefCell;
use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::ColorChoice;

use crate::secrets::Mask;
use crate::table::table;
use crate::text::Source;
use crate::workspace::Report;
use crate::{escape, report};

#[derive(Default)]
pub struct Console {
    /// Whether results may be coloured.
    pub color: bool,
    /// It is set while stdout carries a fixed file.
    pub results_to_stderr: bool,
    mask: RefCell<Mask>,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let is_wanted = || env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && io::stdout().is_terminal();
        let color = choice == ColorChoice::Always || (choice == ColorChoice::Auto && is_wanted());
        Self { color, ..Self::default() }
    }

    /// Call this with each file whose values are printed, so that its secrets are masked even without their names.
    pub fn hide_secrets_of<'a>(&self, sources: impl IntoIterator<Item = &'a Arc<Source>>) {
        for source in sources {
            self.mask.borrow_mut().learn(source);
        }
    }

    /// Lays out a table that fits the terminal. The cells are masked first, since wrapping could split a secret.
    pub fn table<Row: IntoIterator<Item: AsRef<str>>>(&self, rows: impl IntoIterator<Item = Row>) -> String {
        let mask = self.mask.borrow();
        let masked = |row: Row| row.into_iter().map(|cell| mask.text(cell.as_ref()).into_owned());
        table(rows.into_iter().map(masked), terminal_width())
    }

    pub fn print(&self, text: impl AsRef<str>) -> Result<()> {
        self.print_verbatim(escape::lines(&self.mask.borrow().text(text.as_ref())).as_bytes())
    }

    /// The top-level names are our own, so one such as `session` does not make a secret of what is inside it.
    pub fn print_json(&self, mut value: serde_json::Value) -> Result<()> {
        let mask = self.mask.borrow();
        match &mut value {
            serde_json::Value::Object(fields) => fields.values_mut().for_each(|field| mask.json(field)),
            other => mask.json(other),
        }
        self.print_verbatim(escape::lines(&format!("{value:#}\n")).as_bytes())
    }

    pub fn print_diff(&self, report: &Report) -> Result<()> {
        let diff = report::diff(report, self.color);
        self.print_verbatim(diff.text)?;
        if diff.is_altered {
            self.eprintln("note: secrets or control characters are masked in this diff, so do not apply it as a patch");
        }
        Ok(())
    }

    /// This is only for our own text, for a rendered report, and for a file that is passed through.
    pub fn print_verbatim(&self, text: impl AsRef<[u8]>) -> Result<()> {
        let out: &mut dyn Write = if self.results_to_stderr { &mut io::stderr() } else { &mut io::stdout() };
        match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
            // A reader that stops early, as `head` does, is no failure.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }

    /// Prints a line that is not a result.
    pub fn eprintln(&self, line: impl AsRef<str>) {
        let line = format!("{}\n", escape::lines(&self.mask.borrow().text(line.as_ref())));
        // If stderr is gone, there is nowhere to report that.
        _ = io::stderr().write_all(line.as_bytes());
    }

    pub fn eprint_lines(&self, lines: impl IntoIterator<Item = String>) {
        for line in lines {
            self.eprintln(line);
        }
    }
}

/// None for a pipe or a file, in which each row of a table stays on one line.
fn terminal_width() -> Option<usize> {
    let chosen = env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|&columns| columns > 0);
    chosen.or_else(|| terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into()))
}

/// Prints the log of `--verbose`.
pub struct VerboseLog;

impl log::Log for VerboseLog {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            Console::default().eprintln(format!("verbose: {}", record.args()));
        }
    }

    fn flush(&self) {}
}
