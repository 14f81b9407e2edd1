//! `pilot-lint profile`: list and show the baselines, compare with one, or adopt it.

mod apply;

use anyhow::Result;
use serde_json::{Value as Json, json};

pub use apply::full_model;

use super::project::{OutputFormat, ProjectArgs};
use super::{Console, Outcome};
use crate::pi::settings::Scope;
use crate::pi::settings::compare::Direction;
use crate::rules::changes;
use crate::schema::Generation;
use crate::secrets::mask_at;
use crate::stack::profile::{self, Applied, Choices, Drift, Profile};
use crate::words::counted;
use crate::workspace::project::{IfMissing, Project};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum ProfileCommand {
    /// List the built-in profiles
    List(ProjectArgs),
    /// Print what a profile sets, and the model recommended for each role
    Show(ProfileArgs),
    /// Compare the values in force with a profile; exit 1 if they differ
    Diff(ProfileArgs),
    /// Write a profile into the settings, keeping the model gate
    Apply(apply::ApplyArgs),
}

#[derive(clap::Args)]
pub struct ProfileArgs {
    /// A built-in profile, or the path of a team's own .json file
    name: String,

    #[command(flatten)]
    project: ProjectArgs,
}

pub fn run(command: ProfileCommand, console: &Console) -> Result<Outcome> {
    match command {
        ProfileCommand::List(args) => list(&args, console).map(|()| Outcome::Passed),
        ProfileCommand::Show(args) => show(&args, console).map(|()| Outcome::Passed),
        ProfileCommand::Diff(args) => diff(&args, console),
        ProfileCommand::Apply(args) => apply::run(&args, console),
    }
}

fn list(args: &ProjectArgs, console: &Console) -> Result<()> {
    let generation = args.load(IfMissing::Ignore)?.generation();
    let profiles: Vec<_> = Profile::all_built_in().filter(|profile| profile.is_in(generation)).collect();
    if args.format == OutputFormat::Json {
        let entry = |profile: &Profile| json!({"name": profile.name(), "summary": profile.summary()});
        return console.print_json(json!({"version": 1, "profiles": Vec::from_iter(profiles.iter().map(entry))}));
    }
    console.print(console.table(profiles.iter().map(|profile| [profile.name(), profile.summary()])))
}

fn show(args: &ProfileArgs, console: &Console) -> Result<()> {
    let project = args.project.load(IfMissing::Ignore)?;
    let generation = project.generation();
    let profile = load_profile(args, &project, generation, console)?;
    let models = profile.recommended_models();
    if args.project.format == OutputFormat::Json {
        return console.print_json(json!({
            "version": 1,
            "profile": profile.name(),
            "pi_stack_version": generation.to_string(),
            "settings": profile.settings(generation).to_json(),
            "recommended_models": models,
        }));
    }
    let pins = profile::pins([&profile], generation);
    let rows = pins.iter().map(|pin| {
        [pin.name(), pin.written.map_or("unset".into(), |value| mask_at(&pin.pointer, value.to_json()).to_string())]
    });
    let mut text = console.table([[format!("{}: {} (pi-stack {generation})", profile.name(), profile.summary())]])
        + "\n"
        + &console.table(rows);
    if !models.is_empty() {
        let rows = models.iter().map(|(role, model)| [role.as_str(), model.as_str().unwrap_or_default()]);
        text += &format!("\n{}", console.table([["role", "recommended model"]].into_iter().chain(rows)));
        if generation == Generation::ModelGate {
            text += "\nThe profile does not set these; `profile apply --role ROLE=MODEL` does.\n";
        }
    }
    console.print(text)
}

fn diff(args: &ProfileArgs, console: &Console) -> Result<Outcome> {
    let Some(project) = args.project.open(IfMissing::Fail, console)? else { return Ok(Outcome::Failed) };
    let cx = project.context();
    let profile = load_profile(args, &project, cx.settings().generation, console)?;
    let name = profile.name();
    let mut drift = profile::unenforced([&profile], cx.settings().generation, cx.stack_extensions());
    for unloaded in drift.iter().filter_map(|drift| drift.unloaded) {
        console.eprintln(format!("warning: {unloaded}, so nothing enforces that part of the profile"));
    }
    drift.extend(changes::drift::from_profiles([&profile], &cx));
    if args.project.format == OutputFormat::Json {
        console.print_json(json!({"version": 1, "profile": name, "differences": differences(&drift)}))?;
    } else if drift.is_empty() {
        console.print(format!("{} matches the profile `{name}`\n", project.display_path()))?;
    } else {
        let row = |drift: &Drift| {
            let [expected, actual] = drift.values.clone();
            [drift.pin.name(), expected, actual, drift.origin.name().into(), drift.direction.name().into()]
        };
        let heading = ["key", "profile", "in force", "origin", "direction"].map(String::from);
        console.print(console.table([heading].into_iter().chain(drift.iter().map(row))))?;
        let is_only_stricter = drift.iter().all(|drift| drift.direction == Direction::Stricter);
        if cx.job.scope == Scope::Project {
            let applied = project.try_profile(&profile, &Choices::default())?;
            console.print("\n")?;
            print_change(&project, &profile, &applied, console)?;
            applied
                .obstacle
                .iter()
                .for_each(|obstacle| console.eprintln(format!("note: under this profile {obstacle}")));
        }
        let remark = if is_only_stricter { "; the file is stricter, so `--profile` lets it pass" } else { "" };
        console.eprintln(format!("{} from the profile `{name}`{remark}", counted(drift.len(), "difference")));
    }
    Ok(Outcome::failed_if(!drift.is_empty()))
}

fn load_profile(args: &ProfileArgs, project: &Project, generation: Generation, console: &Console) -> Result<Profile> {
    let profile = project.profile(&args.name, generation)?;
    console.hide_secrets_of(profile.source());
    Ok(profile)
}

fn differences(drift: &[Drift]) -> Json {
    let entry = |drift: &Drift| {
        json!({
            "pointer": drift.pin.pointer,
            "expected": mask_at(&drift.pin.pointer, drift.pin.expected()),
            "actual": mask_at(&drift.pin.pointer, drift.actual.clone()),
            "origin": drift.origin,
            "direction": drift.direction,
        })
    };
    drift.iter().map(entry).collect()
}

fn print_change(project: &Project, profile: &Profile, applied: &Applied, console: &Console) -> Result<()> {
    console.print_diff(&project.preview(applied.document.source(), profile.source()))
}
