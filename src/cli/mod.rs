//! The command line: one file for each command.

mod check;
mod concerned;
mod configs;
mod console;
mod fixing;
mod hook;
mod in_force;
mod init;
mod launch;
mod lsp;
mod manual;
mod output;
mod overview;
mod payload;
mod profile;
mod project;
mod review;
mod runner;
mod session;
mod show;
mod staged;
mod target;
mod targets;
mod verdict;

use std::env;
use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser, Subcommand};

use crate::schema::spelling;
use console::Console;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passed = 0,
    Failed = 1,
    CouldNotRun = 2,
}

impl Outcome {
    fn failed_if(condition: bool) -> Self {
        if condition { Self::Failed } else { Self::Passed }
    }
}

const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (knows pi ", env!("KNOWN_PI"), ", pi-stack 0.7 and 0.8)");

/// Checks .pi/settings.json, says what pi and pi-stack will really do with it, and mends it.
#[derive(Parser)]
#[command(name = "pilot-lint", version = VERSION, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 passed, 1 did not pass, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    check: check::Args,

    /// When to colour the output; NO_COLOR is honoured
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: clap::ColorChoice,
}

// Deferred, so that a plain lint does not pay for the arguments of every other command.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Lint settings files; this is also what runs without a command
    Check(check::Args),
    /// Show what is in force: models, gate, budget, retention and monitors, each with its origin
    Show(show::Args),
    /// Say whether an ant_colony call would pass pi-stack's gate, and what to change if not
    Launch(launch::Args),
    /// Compare the settings with a baseline, or adopt it
    #[command(subcommand)]
    Profile(profile::Command),
    /// Install or remove the git hook
    #[command(subcommand)]
    Hook(hook::Action),
    /// Write pilot-lint.toml from what the repository already has
    Init(init::Args),
    /// Explain a rule or a settings key
    Explain(manual::ExplainArgs),
    /// List the rules
    Rules(manual::FormatArgs),
    /// Print a JSON Schema of the settings, for editors
    Schema,
    /// Serve findings, fixes and hover to an editor, over stdin and stdout
    Lsp(lsp::Args),
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page, in roff
    Man,
}

/// What was meant by a path that is not there, if it looks like a command.
fn command_hint(path: &Path) -> Option<String> {
    let (word, cli) = (path.to_str()?, Cli::command());
    let (name, _) = spelling::nearest(word, cli.get_subcommands().map(clap::Command::get_name).chain(["lint", "fix"]))?;
    Some(match name {
        "lint" => "to lint, run `pilot-lint` with no command".into(),
        "fix" => "to fix, run `pilot-lint --fix`".into(),
        _ if name == word => format!("a command comes before the options: `pilot-lint {name} [OPTIONS]`"),
        _ => format!("did you mean `pilot-lint {name}`?"),
    })
}

/// The arguments for clap, and the rest of a long list of paths, over which it would take a tenth of the run.
fn arguments() -> (Vec<OsString>, Vec<OsString>) {
    // Only `check` accepts this many plain words in a row, and takes all but the first two for paths.
    const ENOUGH: usize = 8;
    let mut words: Vec<_> = env::args_os().collect();
    let is_plain = |word: &&OsString| word.as_encoded_bytes().first().is_some_and(|&first| first != b'-');
    let plain = words.iter().rev().take_while(is_plain).count();
    let rest = words.split_off(words.len() - plain.saturating_sub(ENOUGH));
    (words, rest)
}

pub fn run() -> Outcome {
    let (words, more_paths) = arguments();
    let cli = Cli::parse_from(words);
    let console = Console::new(cli.color);
    let outcome = match cli.command.unwrap_or(Command::Check(cli.check)) {
        Command::Check(mut args) => {
            args.paths.extend(more_paths.into_iter().map(Into::into));
            check::run(args, &console)
        }
        Command::Profile(command) => profile::run(command, &console),
        Command::Init(args) => init::run(&args, &console),
        Command::Explain(args) => manual::explain(args, &console),
        Command::Rules(args) => manual::rules(args, &console),
        Command::Schema => manual::schema(&console),
        Command::Lsp(args) => lsp::run(args),
        Command::Completions(args) => manual::completions(args, &console),
        Command::Man => manual::man(&console),
        Command::Hook(action) => hook::run(action, &console),
        Command::Show(args) => show::run(&args, &console),
        Command::Launch(args) => launch::run(&args, &console),
    };
    outcome.unwrap_or_else(|error| {
        console.error(&error);
        Outcome::CouldNotRun
    })
}
