//! `explain`, `rules`, `schema`, `completions` and `man`: what pilot-lint knows without looking at a file.

use anyhow::{Result, bail};
use clap::CommandFactory;
use serde_json::{Value, json};

use super::project::OutputFormat;
use super::{Cli, Console, Outcome};
use crate::manual::{self, keys};
use crate::schema::spelling;
use crate::{config, rules};

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// A rule's id, or a key: `retry.enabled`, `/retry/enabled`, or just `hardCapUsd`
    #[arg(value_name = "RULE-OR-KEY")]
    name: String,

    #[command(flatten)]
    output: FormatArgs,
}

#[derive(clap::Args)]
pub struct FormatArgs {
    /// How to print the result
    #[arg(long, default_value = "human", help_heading = "Output")]
    format: OutputFormat,
}

#[derive(clap::Args)]
pub struct CompletionsArgs {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

pub fn explain(ExplainArgs { name, output }: ExplainArgs, console: &Console) -> Result<Outcome> {
    let (page, json) = match (rules::find(&name), &keys::find(&name)[..]) {
        (Some(rule), _) => (manual::rules::page(rule), json!({"version": 1, "rule": manual::rules::to_json(rule)})),
        (None, [key]) => (keys::page(key), json!({"version": 1, "key": keys::to_json(key)})),
        (None, []) if config::KEYS.contains(&name.as_str()) => {
            bail!(
                "`{name}` is a key of pilot-lint.toml, which docs/configuration.md describes; `explain` knows pi's keys"
            )
        }
        (None, []) => bail!("there is no rule or key `{name}`; did you mean `{}`?", nearest(&name)),
        (None, several) => {
            let paths: String = several.iter().map(|key| format!("\n  {}", key.path)).collect();
            bail!("several keys are called `{name}`; name one of them:{paths}")
        }
    };
    print(console, if output.format == OutputFormat::Json { format!("{json:#}\n") } else { page })
}

fn nearest(name: &str) -> &'static str {
    let key = keys::nearest(name).unwrap_or_default();
    let last_name = key.rsplit('.').next().unwrap_or(key);
    let ids = rules::ALL.iter().map(|rule| rule.id);
    let rule = spelling::closest(name, ids.chain([key, last_name])).and_then(rules::find);
    rule.map_or(key, |rule| rule.id)
}

pub fn rules(args: FormatArgs, console: &Console) -> Result<Outcome> {
    if args.format == OutputFormat::Json {
        let rules = Value::from_iter(rules::ALL.iter().map(|rule| manual::rules::to_json(rule)));
        return print(console, format!("{:#}\n", json!({"version": 1, "rules": rules})));
    }
    print(
        console,
        console.tables().render(rules::ALL.iter().map(|rule| [rule.id, manual::rules::level(rule), rule.summary])),
    )
}

pub fn schema(console: &Console) -> Result<Outcome> {
    print(console, format!("{:#}\n", manual::schema::for_editors()))
}

pub fn completions(args: CompletionsArgs, console: &Console) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "pilot-lint", &mut script);
    print(console, script)
}

/// One page for all commands, so that there is one file to install.
pub fn man(console: &Console) -> Result<Outcome> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let (manual, mut page) = (clap_mangen::Man::new(command.clone()).source("pilot-lint"), Vec::new());
    manual.render_title(&mut page)?;
    manual.render_name_section(&mut page)?;
    manual.render_synopsis_section(&mut page)?;
    manual.render_options_section(&mut page)?;
    page.extend(b".SH COMMANDS\n");
    describe_commands(&command, &mut page)?;
    page.extend(format!(".SH \"EXIT STATUS\"\n{}\n", command.get_after_help().cloned().unwrap_or_default()).bytes());
    manual.render_version_section(&mut page)?;
    print(console, page)
}

fn describe_commands(parent: &clap::Command, page: &mut Vec<u8>) -> Result<()> {
    for command in parent.get_subcommands() {
        let is_everywhere = |arg: &clap::Arg| arg.is_global_set() || arg.get_id() == "help";
        let own = command.clone().mut_args(|arg| if is_everywhere(&arg) { arg.hide(true) } else { arg });
        let (manual, mut part) = (clap_mangen::Man::new(own), Vec::new());
        manual.render_description_section(&mut part)?;
        // The options of `check` are those of the program.
        if command.get_name() != "check" && !command.has_subcommands() {
            manual.render_options_section(&mut part)?;
        }
        page.extend(format!(".SS \"{}\"\n", command.get_bin_name().unwrap_or_default()).bytes());
        page.extend(part.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.starts_with(b".SH")).flatten());
        describe_commands(command, page)?;
    }
    Ok(())
}

fn print(console: &Console, text: impl AsRef<[u8]>) -> Result<Outcome> {
    console.print_verbatim(text).map(|()| Outcome::Passed)
}
