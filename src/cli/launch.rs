//! `pilot-lint launch`: would this `ant_colony` call pass pi-stack's launch policy?

use std::path::PathBuf;

use anyhow::Result;

use super::project::{OutputFormat, ProjectArgs};
use super::{Console, Outcome, input};
use crate::schema::models::ModelRef;
use crate::schema::spelling;
use crate::text::Source;
use crate::workspace::in_force::caveats;
use crate::workspace::launch::{self, LaunchResult, launch_policy};
use crate::workspace::payload::Payload;
use crate::workspace::project::IfMissing;
use crate::{escape, json};

/// A payload with more is probably some other file, and a few notes show that.
const MAX_UNREAD_FIELDS: usize = 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("call").required(true).multiple(true))]
pub struct LaunchArgs {
    /// A JSON file with the arguments of the call; `-` is stdin
    #[arg(group = "call")]
    payload: Option<PathBuf>,

    /// The goal, in place of a payload or of its `goal`
    #[arg(long, value_name = "TEXT", group = "call")]
    goal: Option<String>,

    /// The call's `maxCost`
    #[arg(long, value_name = "USD", allow_negative_numbers = true)]
    max_cost: Option<String>,

    /// The provider/model that the session runs [default: the one that pi starts]
    #[arg(long, value_name = "REF", value_parser = full_ref)]
    session_model: Option<String>,

    /// Check a session that has no model
    #[arg(long, conflicts_with = "session_model")]
    no_session_model: bool,

    #[command(flatten)]
    project: ProjectArgs,
}

fn full_ref(text: &str) -> Result<String, &'static str> {
    ModelRef::parse(json::trim(text)).map(|model| model.to_string()).ok_or("expected provider/model")
}

pub fn run(args: &LaunchArgs, console: &mut Console) -> Result<Outcome> {
    let Some(project) = args.project.open(IfMissing::Fail, console)? else { return Ok(Outcome::Failed) };
    let payload = read_payload(args, console)?;
    let cx = project.context();
    console.hide_secrets_of(cx.catalog().file().map(|file| file.source()));
    let call = payload.launch(args.session_model.as_deref());
    let policy = launch_policy(&project, &cx, &call);
    let uses_settings = args.session_model.is_none() && !args.no_session_model;
    let result = LaunchResult::new(&project, &cx, &policy, call, uses_settings);
    console.eprint_lines(caveats(&cx, &policy));
    console.eprint_lines(result.warnings.iter().map(|text| format!("warning: {}", escape::line(text))));
    match args.project.format {
        OutputFormat::Json => console.print_json(result.json())?,
        OutputFormat::Human => console.print(result.text(console.tables()))?,
    }
    Ok(Outcome::failed_if(!result.verdict.is_allowed()))
}

fn read_payload(args: &LaunchArgs, console: &mut Console) -> Result<Payload> {
    let mut file = None;
    if let Some(path) = &args.payload {
        let name = if path == input::STDIN { "stdin".into() } else { path.to_string_lossy() };
        file = Some(Source::named(&name, input::read(path)?));
        console.hide_secrets_of(&file);
    }
    let flags = [("goal", &args.goal), ("maxCost", &args.max_cost)];
    let overrides = flags.into_iter().filter_map(|(name, flag)| Some((name.into(), flag.clone()?.into())));
    let payload = launch::read_payload(file, overrides.collect())?;
    for field in payload.unread_fields().take(MAX_UNREAD_FIELDS) {
        let guess = spelling::closest(field, Payload::fields()).map(|name| format!("; did you mean `{name}`?"));
        console.eprintln(format!(
            "note: the payload's `{}` is not read{}",
            escape::line(field),
            guess.unwrap_or_default()
        ));
    }
    Ok(payload)
}
