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
        changes.extend(version_changed(revisions));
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
    let old = before.package()?;
    let is_lost = |block| match (before.loading(block), after.loading(block), after.package()) {
        (Loading::Yes | Loading::Unknown, Loading::Unknown, None) => true,
        (Loading::Yes, Loading::Unknown, Some(new)) => new.source == old.source || new.source.is_remote(),
        _ => false,
    };
    if !ENFORCERS.iter().any(|(block, _)| is_lost(block)) {
        return None;
    }
    let state = if after.package().is_some() { "may no longer load" } else { "are no longer loaded" };
    let headline = format!("pi-stack and its guards {state}");
    let shown = head.root.get("packages").unwrap_or(head.root);
    let mut change = at_package(shown, STACK_PACKAGE, headline, ["loads pi-stack".into(), "without it".into()]);
    (change.pointer, change.locations[0]) = ("/packages".into(), Some(old.written.into()));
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

/// The versions read other keys, so a move between them can free something although no key changed.
fn version_changed(&Revisions { base, head, before, after }: &Revisions) -> Option<SettingChange> {
    let (package, _) = head.stack_extensions().release()?;
    if before.generation == after.generation || before.at("piStack.colonyPilot").written().is_none() {
        return None;
    }
    let (headline, detail) = match after.generation {
        Generation::SparkGate => (
            "pi-stack goes back from 0.8 to 0.7, which has fewer guards".into(),
            "0.7 does not check the load on the machine, and it ignores `gatedModelRefs`".into(),
        ),
        Generation::ModelGate => {
            let (old, new) = (Policy::new(before).models, Policy::new(after).models);
            // No release of 0.7 on npm has the gate.
            let was_gated = old.is_on && old.gate.is_on && base.stack_version()?.npm_pin.is_none();
            let list = new.gate.models()?;
            if !was_gated || !new.is_on || list.texts().into_iter().any(Gate::is_spark) {
                return None;
            }
            let detail = format!("add {} to {}", quoted(SPARK_MODEL), code(list.key.name));
            ("under pi-stack 0.8, the model gate no longer reserves Codex Spark".into(), detail)
        }
    };
    let values = [before, after].map(|settings| format!("pi-stack {}", settings.generation));
    let change = at_package(package.written, &after.generation.to_string(), headline, values);
    Some(SettingChange { detail: Some(detail), ..change })
}
