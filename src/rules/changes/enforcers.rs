//! The changes to what enforces the guards: which extensions load, and which version of pi-stack reads the settings.

use super::{Revisions, SettingChange};
use crate::json::Value;
use crate::pi::resources::{Package, PathStatus};
use crate::pi::settings::compare::Direction;
use crate::rules::Context;
use crate::schema::Generation;
use crate::stack::{ENFORCERS, Gate, Loading, Policy, SPARK_MODEL, STACK_PACKAGE, UnloadReason, Unloaded};
use crate::words::{code, quoted};

pub fn add_changes(revisions: &Revisions, changes: &mut Vec<SettingChange>) {
    if let Some(change) = package_removed(revisions) {
        return changes.push(change);
    }
    let (before, after) = (revisions.base.stack_extensions(), revisions.head.stack_extensions());
    // A project entry also overrides the user's, so a new entry can unload a guard that the file relied on.
    let had_package = before.package().is_some_and(|package| !leads_nowhere(revisions.base, package));
    let relies_on = |block| had_package || revisions.before.at("piStack").at(block).written().is_some();
    let mut is_any_unloaded = false;
    for (block, duty) in ENFORCERS {
        match (before.unloaded(block), after.unloaded(block)) {
            (None, Some(unloaded)) if relies_on(block) => {
                changes.push(extension_unloaded(&unloaded, duty));
                is_any_unloaded = true;
            }
            (Some(unloaded), None) if after.package().is_some() => changes.push(extension_loaded(revisions, &unloaded)),
            _ => {}
        }
    }
    // If the gate's switch is reported, the reader already knows what the other version costs.
    let is_gate_reported = changes.iter().any(|change| change.is_looser() && change.pointer.ends_with("GateEnabled"));
    if !is_any_unloaded && !is_gate_reported {
        changes.extend(downgrade(revisions).or_else(|| spark_freed_by_upgrade(revisions)));
    }
}

/// A local package with a wrong path loads nothing, so it has no guard to lose.
fn leads_nowhere(cx: &Context, package: &Package) -> bool {
    let mut entries = cx.path_entries().iter().filter(|entry| entry.written == package.written);
    entries.any(|entry| matches!(entry.status, PathStatus::FromRoot { .. } | PathStatus::Missing(_)))
}

/// A change in the direction `Looser` that is shown at a part of `packages`.
fn at_package(written: Value, subject: &str, headline: String, values: [String; 2]) -> SettingChange {
    SettingChange {
        pointer: written.pointer(),
        before: values[0].as_str().into(),
        after: values[1].as_str().into(),
        direction: Direction::Looser,
        is_minor: false,
        headline,
        detail: None,
        values,
        locations: [None, Some(written.into())],
        identity: quoted(subject),
    }
}

/// The entry is gone, its directory has lost its extensions, or its filter can no longer be worked out.
fn package_removed(Revisions { base, head, .. }: &Revisions) -> Option<SettingChange> {
    let (before, after) = (base.stack_extensions(), head.stack_extensions());
    let old = before.package();
    let is_lost = |block| match (before.loading(block), after.loading(block), after.package()) {
        (Loading::Yes, Loading::Unknown, None) => true,
        (Loading::Unknown, Loading::Unknown, None) => old.is_some(),
        (Loading::Yes, Loading::Unknown, Some(new)) => {
            old.is_some_and(|old| old.source == new.source) || new.source.is_remote()
        }
        _ => false,
    };
    if !ENFORCERS.iter().any(|(block, _)| is_lost(block)) {
        return None;
    }
    let state = if after.package().is_some() { "may no longer load" } else { "are no longer loaded" };
    let headline = format!("pi-stack and its guards {state}");
    let shown = head.root.get("packages").unwrap_or(head.root);
    let mut change = at_package(shown, STACK_PACKAGE, headline, ["loads pi-stack".into(), "without it".into()]);
    (change.pointer, change.locations[0]) = ("/packages".into(), old.map(|old| old.written.into()));
    Some(change)
}

fn extension_unloaded(unloaded: &Unloaded, duty: &str) -> SettingChange {
    let file = unloaded.file;
    let (state, value, detail) = match unloaded.reason {
        UnloadReason::Filtered => ("is now filtered out", "filtered out", format!("nothing enforces {duty} now")),
        _ => ("no longer loads", "not loaded", format!("{unloaded}, so nothing enforces {duty} now")),
    };
    let (headline, values) = (format!("{} {state}", code(file)), [format!("loads {file}"), value.into()]);
    SettingChange { detail: Some(detail), ..at_package(unloaded.written, file, headline, values) }
}

fn extension_loaded(Revisions { head, .. }: &Revisions, unloaded: &Unloaded) -> SettingChange {
    let file = unloaded.file;
    let written = head.stack_extensions().package().map_or(head.root, |package| package.entry);
    let (headline, values) = (format!("{} now loads", code(file)), ["not loaded".into(), format!("loads {file}")]);
    SettingChange { direction: Direction::Stricter, ..at_package(written, file, headline, values) }
}

/// Up to 0.8, each release added guards.
fn downgrade(&Revisions { base, head, before, after }: &Revisions) -> Option<SettingChange> {
    let (package, version) = head.stack_extensions().release()?;
    let old_version = base.stack_extensions().release().map(|(_, version)| version);
    let is_older = old_version.map_or(before.generation == Generation::ModelGate, |old| version < old);
    let has_guards = ENFORCERS.iter().any(|(block, _)| before.at("piStack").at(block).written().is_some());
    if !is_older || !has_guards || after.generation == Generation::ModelGate {
        return None;
    }
    let headline = format!("pi-stack goes back to {version}, which has fewer guards");
    let values = [old_version.map_or(before.generation.to_string(), |old| old.to_string()), version.to_string()];
    let change = at_package(package.written, &version.to_string(), headline, values);
    Some(SettingChange { detail: Some("an older release ignores the keys that were added after it".into()), ..change })
}

/// The gate of 0.7 reserves Codex Spark by itself, but that of 0.8 reserves only what is listed.
fn spark_freed_by_upgrade(&Revisions { base, head, before, after }: &Revisions) -> Option<SettingChange> {
    // No release of 0.7 on npm has the gate.
    base.stack_version().filter(|old| old.generation == Generation::SparkGate && old.npm_pin.is_none())?;
    let (package, version) = head.stack_extensions().release()?;
    let (old, new) = (Policy::new(before).models, Policy::new(after).models);
    let list = new.gate.models()?;
    if !old.is_on || !old.gate.is_on || !new.is_on || list.texts().into_iter().any(Gate::is_spark) {
        return None;
    }
    let headline = "under pi-stack 0.8, the model gate no longer reserves Codex Spark".into();
    let change =
        at_package(package.written, SPARK_MODEL, headline, [before.generation.to_string(), version.to_string()]);
    Some(SettingChange { detail: Some(format!("add {} to {}", quoted(SPARK_MODEL), code(list.key.name))), ..change })
}
