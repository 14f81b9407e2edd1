//! All printing: results go to stdout, and everything else to stderr. Text is masked and escaped on the way.

use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::Arc;

use anstream::AutoStream;
use anstream::stream::{AsLockedWrite, RawStream};
use anyhow::{Context, Result};
use clap::ColorChoice;

use crate::secrets::Mask;
use crate::text::Source;
use crate::view::Tables;
use crate::workspace::Report;
use crate::{escape, report};

#[derive(Default)]
pub struct Console {
    /// Whether results may be coloured.
    pub color: bool,
    /// It is set while stdout carries a fixed file.
    pub results_to_stderr: bool,
    mask: Mask,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let is_wanted = || env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && io::stdout().is_terminal();
        let color = choice == ColorChoice::Always || (choice == ColorChoice::Auto && is_wanted());
        Self { color, ..Self::default() }
    }

    /// Call this with each file whose values are printed, so that its secrets are masked even without their names.
    pub fn hide_secrets_of<'a>(&mut self, sources: impl IntoIterator<Item = &'a Arc<Source>>) {
        for source in sources {
            self.mask.learn(source);
        }
    }

    pub fn tables(&self) -> Tables<'_> {
        Tables { mask: &self.mask, max_width: terminal_width() }
    }

    pub fn print(&self, text: impl AsRef<str>) -> Result<()> {
        self.print_verbatim(escape::lines(&self.mask.text(text.as_ref())).as_bytes())
    }

    /// The top-level names are our own, so one such as `session` does not make a secret of what is inside it.
    pub fn print_json(&self, mut value: serde_json::Value) -> Result<()> {
        match &mut value {
            serde_json::Value::Object(fields) => fields.values_mut().for_each(|field| self.mask.json(field)),
            other => self.mask.json(other),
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
        let text = text.as_ref();
        match if self.results_to_stderr { self.write(io::stderr(), text) } else { self.write(io::stdout(), text) } {
            // A reader that stops early, as `head` does, is no failure.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }

    /// A Windows console shows colour codes as text, unless anstream switches them on or translates them.
    /// Its `never` is not used, because that would remove such codes from a file that is passed through.
    fn write(&self, mut stream: impl RawStream + AsLockedWrite, text: &[u8]) -> io::Result<()> {
        let out: &mut dyn Write = if self.color { &mut AutoStream::always(stream) } else { &mut stream };
        out.write_all(text)?;
        out.flush()
    }

    /// Prints a line that is not a result.
    pub fn eprintln(&self, line: impl AsRef<str>) {
        let line = format!("{}\n", escape::lines(&self.mask.text(line.as_ref())));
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
