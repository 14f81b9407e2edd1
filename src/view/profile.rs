//! The text and the JSON of `profile list`, `show`, `diff` and `apply`.

use serde_json::{Value as Json, json};

use super::Tables;
use crate::escape;
use crate::pi::settings::compare;
use crate::rules::team::allowed_providers::Excluded;
use crate::schema::models::ModelRef;
use crate::schema::{Generation, KNOWN_PI};
use crate::secrets::mask_at;
use crate::stack::profile::{self, Drift, Obstacle, Profile};
use crate::workspace::profile::ApplyResult;

pub fn list_json(profiles: &[Profile]) -> Json {
    let entry = |profile: &Profile| json!({"name": profile.name(), "summary": profile.summary()});
    json!({"version": 1, "profiles": Vec::from_iter(profiles.iter().map(entry))})
}

pub fn list_text(profiles: &[Profile], tables: Tables) -> String {
    tables.render(profiles.iter().map(|profile| [profile.name(), profile.summary()]))
}

pub fn contents_json(profile: &Profile, generation: Generation) -> Json {
    json!({
        "version": 1,
        "profile": profile.name(),
        "pi_stack_version": generation.to_string(),
        "settings": profile.settings(generation).to_json(),
        "recommended_models": profile.recommended_models(),
    })
}

pub fn contents_text(profile: &Profile, generation: Generation, tables: Tables) -> String {
    let title = format!("{}: {} (pi-stack {generation})", profile.name(), profile.summary());
    let pins = profile::pins([profile], generation);
    let rows = pins.iter().map(|pin| {
        [pin.name(), pin.written.map_or("unset".into(), |value| mask_at(&pin.pointer, value.to_json()).to_string())]
    });
    let mut paragraphs = vec![tables.render([[title]]), tables.render(rows)];
    let models = profile.recommended_models();
    if !models.is_empty() {
        let rows = models.iter().map(|(role, model)| {
            let model = model.as_str().unwrap_or_default();
            let note = successor_of(model).map(|new| format!("retired in pi {KNOWN_PI}; {new} is similar"));
            [role.clone(), model.into(), note.unwrap_or_default()]
        });
        paragraphs.push(tables.render([["role", "recommended model", ""].map(String::from)].into_iter().chain(rows)));
        if generation == Generation::ModelGate {
            paragraphs.push("The profile does not set these; `profile apply --role ROLE=MODEL` does.\n".into());
        }
    }
    paragraphs.join("\n")
}

/// A similar model, if the newest pi has retired this one. pi-stack's advice is older than that pi.
fn successor_of(name: &str) -> Option<String> {
    Some(ModelRef::parse(name)?.successor()?.to_string())
}

pub fn drift_json(profile: &Profile, drift: &[Drift]) -> Json {
    json!({"version": 1, "profile": profile.name(), "differences": differences(drift)})
}

pub fn drift_text(drift: &[Drift], tables: Tables) -> String {
    let row = |drift: &Drift| {
        let [expected, actual] = drift.values.clone();
        [drift.pin.name(), expected, actual, drift.origin.name().into(), drift.direction.name().into()]
    };
    let heading = ["key", "profile", "in force", "origin", "direction"].map(String::from);
    tables.render([heading].into_iter().chain(drift.iter().map(row)))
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

impl ApplyResult<'_> {
    pub fn text(&self) -> String {
        let removed = self.edit.applied.removed.iter().map(|removed| format!("{}: {}", removed.name(), removed.value));
        let loosened = self.loosened.iter().map(|found| format!("{}: {}", found.name(), found.values.join(" -> ")));
        let excluded = self.excluded.iter().map(|Excluded { location, text, .. }| {
            let path = self.project.workspace.display_path(&location.source.absolute_path());
            let key = if location.pointer.is_empty() { "model".into() } else { compare::name(&location.pointer) };
            format!("{path}:{}: {key}: {text}", location.source.line_of(location.span.start).number)
        });
        let retired = self.retired.iter().map(|(model, advice)| format!("{model}: {advice}"));
        let line = |drift: &Drift| format!("{}: {}, not {}", drift.pin.name(), drift.values[1], drift.values[0]);
        [
            section("Removed, since the profile contradicts them", removed),
            section("Kept, since they are stricter than the profile", self.kept.iter().map(line)),
            section("Guards that got looser", loosened),
            section("Still naming a provider that the policy excludes", excluded),
            section("Retired, so pi cannot use them", retired),
            section("Different from the profile, as you chose", self.chosen.iter().map(line)),
        ]
        .concat()
    }

    /// Says what happened to the file, or why nothing did.
    pub fn conclusion(&self) -> String {
        let (name, path) = (self.profile.name(), self.project.display_path());
        match &self.edit.applied.obstacle {
            Some(obstacle @ Obstacle::NotAnObject { .. }) => {
                format!(
                    "Nothing was written: {obstacle}.\nMake it an object or remove it, then apply the profile again."
                )
            }
            Some(obstacle @ Obstacle::KeptValuesConflict(_)) => {
                format!("Nothing was written. Under `{name}` {obstacle}.\nChange them, or leave out --keep-stricter.")
            }
            Some(obstacle) => {
                let models = self.profile.recommended_models();
                let example = models.get("worker").and_then(|model| model.as_str());
                let example = example.map(|model| successor_of(model).unwrap_or_else(|| model.into()));
                let flags = |model| format!(", as in `--session-model {model}` or `--role worker={model}`");
                let example = example.map(flags).unwrap_or_default();
                format!(
                    "Nothing was written. Under `{name}` {obstacle}.\nChoose models that the profile permits{example}."
                )
            }
            None if self.edit.is_written => format!("Applied the profile `{name}` to {path}"),
            None if self.edit.is_changed => {
                format!("Nothing was written; without --dry-run this applies `{name}` to {path}")
            }
            None if !self.kept.is_empty() => format!("{path} is already at least as strict as the profile `{name}`"),
            None => format!("{path} already matches the profile `{name}`"),
        }
    }

    pub fn json(&self) -> Json {
        let loosened = self
            .loosened
            .iter()
            .map(|found| json!({"pointer": found.pointer, "before": found.before, "after": found.after}));
        let excluded = self.excluded.iter().map(|Excluded { location, text, provider }| {
            let path = self.project.workspace.display_path(&location.source.absolute_path());
            json!({"path": path, "pointer": location.pointer, "value": text, "provider": provider})
        });
        json!({
            "version": 1,
            "profile": self.profile.name(),
            "path": self.project.display_path(),
            "written": self.edit.is_written,
            "refused": self.edit.applied.obstacle.as_ref().map(Obstacle::to_string),
            "differences": differences(&self.differences),
            "kept": differences(&self.kept),
            "removed": self.edit.applied.removed,
            "loosened": Vec::from_iter(loosened),
            "excluded": Vec::from_iter(excluded),
        })
    }
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> String {
    let lines: String = lines.map(|line| format!("  {}\n", escape::line(&line))).collect();
    if lines.is_empty() { lines } else { format!("\n{title}:\n{lines}") }
}
