//! Every key of pi and pi-stack with its value, for `--all`.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::Value;
use crate::pi::resources::Resource;
use crate::pi::settings::{Origin, Setting};
use crate::rules::Context;
use crate::rules::models::mentions::ModelStatus;
use crate::stack::{overrides, rewritten};
use crate::workspace::Workspace;
use crate::workspace::in_force::InForce;

/// Old names, second spellings, pi's own state and the optional keys of a map's entries are listed only if written.
pub fn every_key(cx: &Context, settings: Setting, workspace: &Workspace) -> Vec<(String, InForce)> {
    let moved = overrides(settings, || cx.certain_startup()?.model);
    let moved = moved.into_iter().map(|it| (InForce::new(it.setting, workspace).pointer, it.in_force.to_json()));
    let mut moved: FxHashMap<_, _> = moved.collect();
    let retired: FxHashSet<_> = cx.models_that_are(ModelStatus::Retired).map(|it| it.named.written.pointer()).collect();
    let mut keys = Vec::new();
    let mut pending = vec![(String::new(), String::new(), settings)];
    while let Some((name, pointer, setting)) = pending.pop() {
        let shape = setting.key.shape();
        let children = shape.children.iter().filter_map(|key| Some((key.name, setting.member(key.name)?)));
        let is_listed = |(_, child): &(&str, Setting)| {
            let is_current = child.key.lifecycle.removed.is_none()
                && child.key.relations.alias_of.is_none()
                && !child.key.lifecycle.migrated
                && !child.key.state;
            let is_spare = child.key.path.contains('*') && child.key.defaults.value.is_none();
            child.key.is_known_to(settings.generation) && ((is_current && !is_spare) || child.written().is_some())
        };
        let inside: Vec<_> = children.filter(is_listed).chain(setting.entries()).collect();
        if inside.is_empty() {
            let changed = moved.remove(&pointer).or_else(|| rewritten(setting, settings));
            let shown = match changed.or_else(|| entries_of_both_files(settings, setting)) {
                Some(value) => InForce::with_value(setting, value, workspace),
                None => InForce::new(setting, workspace),
            };
            keys.push((name, InForce { retired: retired.contains(&pointer), pointer, ..shown }));
            continue;
        }
        let dot = if name.is_empty() { "" } else { "." };
        let step = |(step, child)| {
            (format!("{name}{dot}{step}"), format!("{pointer}/{}", crate::json::pointer_step(step)), child)
        };
        pending.extend(inside.into_iter().rev().map(step));
    }
    keys
}

/// For most keys a project's list replaces the user's. pi loads the resources and packages of both.
fn entries_of_both_files(root: Setting, list: Setting) -> Option<serde_json::Value> {
    let name = list.key.path;
    let is_loaded = name == "packages" || Resource::ALL.iter().any(|resource| resource.name() == name);
    if !is_loaded || list.origin() != Origin::Written {
        return None;
    }
    let (project, user) = (list.written()?, root.with_project(None).at(name).written()?);
    (project != user).then(|| project.items().chain(user.items()).map(Value::to_json).collect())
}
