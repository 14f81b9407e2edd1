//! `pilot-lint profile`: list and show the profiles, compare with one, or adopt it.

mod apply;

use anyhow::Result;

pub use apply::full_model;

use super::project::{OutputFormat, ProjectArgs};
use super::{Console, Outcome};
use crate::pi::settings::Scope;
use crate::pi::settings::compare::Direction;
use crate::rules::changes;
use crate::schema::Generation;
use crate::stack::profile::{self, Applied, Choices, Profile};
use crate::view::profile as view;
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

pub fn run(command: ProfileCommand, console: &mut Console) -> Result<Outcome> {
    match command {
        ProfileCommand::List(args) => list(&args, console),
        ProfileCommand::Show(args) => show(&args, console),
        ProfileCommand::Diff(args) => diff(&args, console),
        ProfileCommand::Apply(args) => apply::run(&args, console),
    }
}

fn list(args: &ProjectArgs, console: &Console) -> Result<Outcome> {
    let generation = args.load(IfMissing::Ignore)?.generation();
    let profiles: Vec<_> = Profile::all_built_in().filter(|profile| profile.is_in(generation)).collect();
    match args.format {
        OutputFormat::Json => console.print_json(view::list_json(&profiles))?,
        OutputFormat::Human => console.print(view::list_text(&profiles, console.tables()))?,
    }
    Ok(Outcome::Passed)
}

fn show(args: &ProfileArgs, console: &mut Console) -> Result<Outcome> {
    let project = args.project.load(IfMissing::Ignore)?;
    let generation = project.generation();
    let profile = load_profile(args, &project, generation, console)?;
    match args.project.format {
        OutputFormat::Json => console.print_json(view::contents_json(&profile, generation))?,
        OutputFormat::Human => console.print(view::contents_text(&profile, generation, console.tables()))?,
    }
    Ok(Outcome::Passed)
}

fn diff(args: &ProfileArgs, console: &mut Console) -> Result<Outcome> {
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
        console.print_json(view::drift_json(&profile, &drift))?;
    } else if drift.is_empty() {
        console.print(format!("{} matches the profile `{name}`\n", project.display_path()))?;
    } else {
        console.print(view::drift_text(&drift, console.tables()))?;
        let is_only_stricter = drift.iter().all(|drift| drift.direction == Direction::Stricter);
        if cx.job.scope == Scope::Project {
            let applied = project.try_profile(&profile, &Choices::default())?;
            console.print("\n")?;
            print_change(&project, &profile, &applied, console)?;
            if let Some(obstacle) = &applied.obstacle {
                console.eprintln(format!("note: under this profile {obstacle}"));
            }
        }
        let remark = if is_only_stricter { "; the file is stricter, so `--profile` lets it pass" } else { "" };
        console.eprintln(format!("{} from the profile `{name}`{remark}", counted(drift.len(), "difference")));
    }
    Ok(Outcome::failed_if(!drift.is_empty()))
}

fn load_profile(
    args: &ProfileArgs,
    project: &Project,
    generation: Generation,
    console: &mut Console,
) -> Result<Profile> {
    let profile = project.profile(&args.name, generation)?;
    console.hide_secrets_of(profile.source());
    Ok(profile)
}

fn print_change(project: &Project, profile: &Profile, applied: &Applied, console: &Console) -> Result<()> {
    console.print_diff(&project.preview(applied.document.source(), profile.source()))
}
