//! The one way out: results go to stdout, all else to stderr. Whatever passes is masked and made harmless.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{Arc, RwLock, RwLockReadGuard};

use anyhow::{Context, Result};
use clap::ColorChoice;

use crate::engine::Change;
use crate::escape;
use crate::report::Printer;
use crate::secrets::Mask;
use crate::source::Workspace;
use crate::text::Source;
use crate::tree::Tree;

pub struct Console {
    /// Whether results may be coloured.
    color: bool,
    results_to_stderr: bool,
    mask: Arc<RwLock<Mask>>,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let is_wanted =
            || std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()) && io::stdout().is_terminal();
        let color = choice == ColorChoice::Always || (choice == ColorChoice::Auto && is_wanted());
        Self { color, results_to_stderr: false, mask: Arc::default() }
    }

    /// While stdout carries a fixed file, the results go to stderr.
    pub fn aside_if(&self, results_to_stderr: bool) -> Self {
        Self { color: self.color, results_to_stderr, mask: self.mask.clone() }
    }

    /// Call this with each file whose values are printed, so that its secrets are masked even without their names.
    pub fn hide_secrets_of<'a>(&self, sources: impl IntoIterator<Item = &'a Arc<Source>>) {
        let mut mask = self.mask.write().expect("no holder panics");
        sources.into_iter().for_each(|source| mask.learn(source));
    }

    fn mask(&self) -> RwLockReadGuard<'_, Mask> {
        self.mask.read().expect("no holder panics")
    }

    /// Runs `work` with a printer that knows every secret seen so far.
    pub fn with_printer<T>(&self, workspace: &Workspace, work: impl FnOnce(Printer) -> T) -> T {
        let current = workspace.current();
        let repository = current.is_repository().then(|| current.root());
        work(Printer { mask: &self.mask(), cwd: &workspace.cwd, repository, color: self.color })
    }

    /// Plain text, such as a [`crate::table::table`].
    pub fn print(&self, text: impl AsRef<str>) -> Result<()> {
        self.print_verbatim(escape::lines(&self.mask().text(text.as_ref())).as_bytes())
    }

    pub fn print_json(&self, value: impl serde::Serialize) -> Result<()> {
        let mut value = serde_json::to_value(value)?;
        self.mask().json(&mut value);
        self.print_verbatim(escape::lines(&format!("{value:#}\n")).as_bytes())
    }

    pub fn print_diff(&self, changes: &[Change], workspace: &Workspace) -> Result<()> {
        self.hide_secrets_of(changes.iter().flat_map(|change| [&change.before, &change.after]));
        let diff = self.with_printer(workspace, |printer| printer.diff(changes));
        self.print_verbatim(diff.text)?;
        if diff.is_altered {
            self.say("note: secrets or control characters are masked in this diff, so do not apply it as a patch");
        }
        Ok(())
    }

    /// Only for our own text, for what a [`Printer`] made, and for a file that is passed through.
    /// A reader that stops early, as `head` does, is no failure.
    pub fn print_verbatim(&self, text: impl AsRef<[u8]>) -> Result<()> {
        let out: &mut dyn Write = if self.results_to_stderr { &mut io::stderr() } else { &mut io::stdout() };
        match out.write_all(text.as_ref()).and_then(|()| out.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            result => result.context("cannot write the output"),
        }
    }

    /// One line that is not a result.
    pub fn say(&self, line: impl AsRef<str>) {
        // With stderr gone, there is nowhere to report that.
        _ = io::stderr().write_all(format!("{}\n", escape::lines(&self.mask().text(line.as_ref()))).as_bytes());
    }

    pub fn error(&self, error: &anyhow::Error) {
        self.say(format!("pilot-lint: {error:#}"));
    }
}
