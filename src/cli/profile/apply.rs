//! `pilot-lint profile apply`: write the profile, and say what else that did.

use anyhow::{Context as _, Result, bail, ensure};

use super::{Console, Outcome, OutputFormat, load_profile, print_change};
use crate::rules::changes::drift;
use crate::schema::models::ModelRef;
use crate::stack::ColonyRole;
use crate::stack::profile::Choices;
use crate::words::either;
use crate::workspace::profile::ApplyResult;
use crate::workspace::project::IfMissing;

#[derive(clap::Args)]
pub struct ApplyArgs {
    /// Print the change, and write nothing
    #[arg(long)]
    dry_run: bool,

    /// Leave the values that are already stricter than the profile
    #[arg(long)]
    keep_stricter: bool,

    /// Also set the session model, as `provider/model`
    #[arg(long, value_name = "REF")]
    session_model: Option<String>,

    /// Also set the model of a role, as in `scout=openai-codex/gpt-6-luna`; may be repeated
    #[arg(long, value_name = "ROLE=REF")]
    role: Vec<String>,

    #[command(flatten)]
    profile: super::ProfileArgs,
}

impl ApplyArgs {
    fn choices(&self) -> Result<Choices<'_>> {
        let mut roles: Vec<(ColonyRole, _)> = Vec::new();
        for text in &self.role {
            let (name, model) = text.split_once('=').with_context(|| format!("--role takes ROLE=REF, not `{text}`"))?;
            let role = ColonyRole::ants().find(|role| role.name() == name).with_context(|| {
                format!("--role takes {}, not `{name}`; the queen runs --session-model", either(ColonyRole::ants()))
            })?;
            ensure!(roles.iter().all(|(earlier, _)| *earlier != role), "--role names the {role} twice");
            roles.push((role, full_model(model)?));
        }
        let session_model = self.session_model.as_deref().map(full_model).transpose()?;
        Ok(Choices { session_model, roles, ..Choices::default() })
    }
}

pub fn full_model(text: &str) -> Result<ModelRef<'_>> {
    // This reference is written into the file, so it is checked more strictly than that of `launch`.
    match ModelRef::parse(text) {
        Some(model) if !text.contains(|c: char| c == '*' || c.is_whitespace()) => Ok(model),
        _ => bail!("`{text}` does not name a model in full; write `provider/model`"),
    }
}

pub fn run(args: &ApplyArgs, console: &mut Console) -> Result<Outcome> {
    let mut choices = args.choices()?;
    let Some(project) = args.profile.project.open(IfMissing::StartEmpty, console)? else {
        return Ok(Outcome::Failed);
    };
    let before = project.context();
    let profile = load_profile(&args.profile, &project, before.settings().generation, console)?;
    if args.keep_stricter {
        choices.kept = drift::stricter_pointers(&profile, &before);
    }
    let edit = project.apply_profile(&profile, &choices, args.dry_run)?;
    let result = ApplyResult::new(&project, &profile, &choices, &edit)?;
    let is_refused = edit.applied.obstacle.is_some();
    if args.profile.project.format == OutputFormat::Json {
        console.print_json(result.json())?;
    } else if !is_refused {
        if edit.is_changed {
            print_change(&project, &profile, &edit.applied, console)?;
        }
        console.print(result.text())?;
    }
    console.eprintln(result.conclusion());
    Ok(Outcome::failed_if(is_refused))
}
