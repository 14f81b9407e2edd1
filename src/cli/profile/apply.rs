//! `pilot-lint profile apply`: write the profile, and say what else that did.

use anyhow::{Context as _, Result, ensure};
use serde_json::json;

use super::{Console, Outcome, OutputFormat, differences, load_profile, print_change};
use crate::pi::settings::compare;
use crate::rules::changes::drift;
use crate::rules::team::allowed_providers::Excluded;
use crate::schema::models::ModelRef;
use crate::stack::ColonyRole;
use crate::stack::profile::{Applied, Choices, Drift, Obstacle, Profile};
use crate::words::either;
use crate::workspace::profile::{ProfileEdit, ProfileEffects};
use crate::workspace::project::{IfMissing, Project};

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
    let model = ModelRef::parse(text).filter(|_| !text.contains(|c: char| c == '*' || c.is_whitespace()));
    model.with_context(|| format!("`{text}` does not name a model in full; write `provider/model`"))
}

pub fn run(args: &ApplyArgs, console: &Console) -> Result<Outcome> {
    let mut choices = args.choices()?;
    let Some(project) = args.profile.project.open(IfMissing::StartEmpty, console)? else {
        return Ok(Outcome::Failed);
    };
    let (before, path) = (project.context(), project.display_path());
    let profile = load_profile(&args.profile, &project, before.settings().generation, console)?;
    if args.keep_stricter {
        choices.kept = drift::stricter_pointers(&profile, &before);
    }
    let ProfileEdit { applied, is_changed, is_written } = project.apply_profile(&profile, &choices, args.dry_run)?;
    let after = project.context_after(&applied)?;
    let effects = ProfileEffects::new(&before, &after);
    let (kept, chosen) = drift::from_profiles([&profile], &after)
        .into_iter()
        .partition(|found| choices.kept.contains(&found.pin.pointer));
    let differences = drift::from_profiles([&profile], &before);
    let report = ApplyReport { profile: &profile, applied: &applied, differences, kept, chosen, effects };
    if args.profile.project.format == OutputFormat::Json {
        console.print_json(report.json(&project, is_written))?;
    } else if applied.obstacle.is_none() {
        if is_changed {
            print_change(&project, &profile, &applied, console)?;
        }
        console.print(report.text(&project))?;
    }
    let name = profile.name();
    console.eprintln(match &applied.obstacle {
        Some(obstacle @ Obstacle::NotAnObject { .. }) => {
            format!("Nothing was written: {obstacle}.\nMake it an object or remove it, then apply the profile again.")
        }
        Some(obstacle @ Obstacle::KeptValuesConflict(_)) => {
            format!("Nothing was written. Under `{name}` {obstacle}.\nChange them, or leave out --keep-stricter.")
        }
        Some(obstacle) => {
            let models = profile.recommended_models();
            let example = models.get("worker").and_then(|model| model.as_str());
            let flags = |model| format!(", as in `--session-model {model}` or `--role worker={model}`");
            let example = example.map(flags).unwrap_or_default();
            format!("Nothing was written. Under `{name}` {obstacle}.\nChoose models that the profile permits{example}.")
        }
        None if is_written => format!("Applied the profile `{name}` to {path}"),
        None if is_changed => format!("Nothing was written; without --dry-run this applies `{name}` to {path}"),
        None if !report.kept.is_empty() => format!("{path} is already at least as strict as the profile `{name}`"),
        None => format!("{path} already matches the profile `{name}`"),
    });
    Ok(Outcome::failed_if(applied.obstacle.is_some()))
}

struct ApplyReport<'a> {
    profile: &'a Profile,
    applied: &'a Applied,
    /// The drift before the edit.
    differences: Vec<Drift<'a>>,
    /// The drift that is left because it is stricter, and because the user chose a model.
    kept: Vec<Drift<'a>>,
    chosen: Vec<Drift<'a>>,
    effects: ProfileEffects,
}

impl ApplyReport<'_> {
    fn text(&self, project: &Project) -> String {
        let removed = self.applied.removed.iter().map(|removed| format!("{}: {}", removed.name(), removed.value));
        let loosened =
            self.effects.loosened.iter().map(|found| format!("{}: {}", found.name(), found.values.join(" -> ")));
        let excluded = self.effects.excluded.iter().map(|Excluded { location, text, .. }| {
            let path = project.workspace.display_path(&location.source.absolute_path());
            let key = if location.pointer.is_empty() { "model".into() } else { compare::name(&location.pointer) };
            format!("{path}:{}: {key}: {text}", location.source.line_of(location.span.start).number)
        });
        let line = |drift: &Drift| format!("{}: {}, not {}", drift.pin.name(), drift.values[1], drift.values[0]);
        [
            section("Removed, since the profile contradicts them", removed),
            section("Kept, since they are stricter than the profile", self.kept.iter().map(line)),
            section("Guards that got looser", loosened),
            section("Still naming a provider that the policy excludes", excluded),
            section("Different from the profile, as you chose", self.chosen.iter().map(line)),
        ]
        .concat()
    }

    fn json(&self, project: &Project, is_written: bool) -> serde_json::Value {
        let loosened = self
            .effects
            .loosened
            .iter()
            .map(|found| json!({"pointer": found.pointer, "before": found.before, "after": found.after}));
        let excluded = self.effects.excluded.iter().map(|Excluded { location, text, provider }| {
            let path = project.workspace.display_path(&location.source.absolute_path());
            json!({"path": path, "pointer": location.pointer, "value": text, "provider": provider})
        });
        json!({
            "version": 1,
            "profile": self.profile.name(),
            "path": project.display_path(),
            "written": is_written,
            "refused": self.applied.obstacle.as_ref().map(Obstacle::to_string),
            "differences": differences(&self.differences),
            "kept": differences(&self.kept),
            "removed": self.applied.removed,
            "loosened": Vec::from_iter(loosened),
            "excluded": Vec::from_iter(excluded),
        })
    }
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("  {}\n", crate::escape::line(&line))).collect();
    if lines.is_empty() { lines } else { format!("\n{title}:\n{lines}") }
}
