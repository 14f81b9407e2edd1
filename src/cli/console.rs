//! The one way out: results go to stdout, all else to stderr.

use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::{Context, Result};
use clap::ColorChoice;

pub struct Console {
    /// Whether results may be coloured.
    pub color: bool,
    results_to_stderr: bool,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let is_wanted =
            || std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && io::stdout().is_terminal();
        Self {
            color: choice == ColorChoice::Always || (choice == ColorChoice::Auto && is_wanted()),
            results_to_stderr: false,
        }
    }

    /// While stdout carries a fixed file, the results go to stderr.
    pub fn aside_if(&self, results_to_stderr: bool) -> Self {
        Self { results_to_stderr, ..*self }
    }

    /// A reader that stops early, as `head` does, is no failure.
    pub fn print(&self, text: impl AsRef<[u8]>) -> Result<()> {
        let out: &mut dyn Write = if self.results_to_stderr { &mut io::stderr() } else { &mut io::stdout() };
        match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }

    /// One line that is not a result.
    pub fn say(&self, line: impl AsRef<str>) {
        // With stderr gone, there is nowhere to report that.
        _ = writeln!(io::stderr(), "{}", line.as_ref());
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.say(format!("pilot-lint: {error:#}"));
    }
}
