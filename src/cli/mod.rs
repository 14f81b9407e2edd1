//! The command line: one file for each command, and a few for the flags and the printing that they share.
//!
//! A command turns its flags into options, calls `workspace`, and prints the result.

mod check;
mod console;
mod history;
mod hook;
mod init;
mod input;
mod launch;
mod lsp;
mod manual;
mod model;
mod output;
mod profile;
mod project;
mod runtime;
mod show;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::schema::spelling;
use console::{Console, VerboseLog};

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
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

/// Checks pi's configuration, says what pi and pi-stack will really do with it, and fixes it.
#[derive(Parser)]
#[command(name = "pilot-lint", version = VERSION, args_conflicts_with_subcommands = true)]
#[command(after_help = "Exit status: 0 passed, 1 did not pass, 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    check: check::CheckArgs,

    /// When to colour the output; NO_COLOR is respected
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    color: clap::ColorChoice,

    /// Say on stderr which files, config, versions and base are used, and why
    #[arg(long, short, global = true, help_heading = "Output")]
    verbose: bool,
}

// Each command's arguments are built only when it is used, so that a plain lint starts sooner.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Check settings, models.json and mcp.json; this is also what runs without a command
    Check(check::CheckArgs),
    /// Show what pi will do here: the model that starts, what loads, and the values in force
    Show(show::ShowArgs),
    /// Say whether pi-stack would allow a colony launch, and what to change if not
    Launch(launch::LaunchArgs),
    /// Compare the settings with a profile (a set of recommended values), or apply one
    #[command(subcommand)]
    Profile(profile::ProfileCommand),
    /// List the changes to guards and models in git history
    Log(history::LogArgs),
    /// Replace a model wherever it is named
    #[command(subcommand)]
    Model(model::ModelCommand),
    /// Install or remove the git hook
    #[command(subcommand)]
    Hook(hook::HookCommand),
    /// Write pilot-lint.toml from what the repository already has
    Init(init::InitArgs),
    /// Explain a rule or a settings key
    Explain(manual::ExplainArgs),
    /// List the rules
    Rules(manual::FormatArgs),
    /// Print a JSON Schema of the settings, for editors
    Schema,
    /// Run a language server for an editor, over stdin and stdout
    Lsp(lsp::LspArgs),
    /// Print a completion script for a shell
    Completions(manual::CompletionsArgs),
    /// Print the manual page, in roff
    Man,
}

/// Guesses which command was meant by a path that does not exist.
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

/// Runs the `pilot-lint` program with the arguments of this process.
pub fn run() -> ExitCode {
    let cli = Cli::parse();
    if cli.verbose && log::set_logger(&VerboseLog).is_ok() {
        log::set_max_level(log::LevelFilter::Debug);
    }
    let console = &mut Console::new(cli.color);
    let result = match cli.command.unwrap_or(Command::Check(cli.check)) {
        Command::Check(args) => check::run(&args, console),
        Command::Show(args) => show::run(&args, console),
        Command::Launch(args) => launch::run(&args, console),
        Command::Profile(command) => profile::run(command, console),
        Command::Log(args) => history::run(&args, console),
        Command::Model(command) => model::run(&command, console),
        Command::Hook(action) => hook::run(action, console),
        Command::Init(args) => init::run(&args, console),
        Command::Explain(args) => manual::explain(args, console),
        Command::Rules(args) => manual::rules(args, console),
        Command::Schema => manual::schema(console),
        Command::Lsp(args) => lsp::run(&args),
        Command::Completions(args) => manual::completions(args, console),
        Command::Man => manual::man(console),
    };
    let outcome = result.unwrap_or_else(|error| {
        console.eprintln(format!("pilot-lint: {error:#}"));
        Outcome::CouldNotRun
    });
    ExitCode::from(outcome as u8)
}
