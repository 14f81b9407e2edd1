//! The fix that the rules on dead paths share.

use std::path::Path;

use super::cannot_load::{is_no_script, offers_nothing};
use crate::pi::resources::{LocalPackage, PackageSource, PathEntry, PatternAction, Resource};
use crate::rules::prelude::*;
use crate::tree::{self, PathKind};

/// The fix that points a dead entry at `meant`. It is not safe if pi would then fail to start, or load what is switched off.
pub fn repointed(cx: &Context, entry: &PathEntry, meant: &str, is_sure: bool) -> Fix {
    let path = tree::join(cx.dir(), meant).unwrap_or_default();
    let overrules = overrules_another(cx, entry, &path);
    let would_fail = match (cx.job.tree.kind(&path), &entry.package) {
        (PathKind::File, _) => matches!(entry.resource, None | Some(Resource::Extensions)) && is_no_script(cx, &path),
        (_, Some(package)) => offers_nothing(cx, &LocalPackage::new(package.clone(), path, cx.job.tree)),
        _ => false,
    };
    let title = format!("write {}, which pi then loads", quoted(meant));
    Fix::new(Safety::safe_if(is_sure && !would_fail && !overrules), title, [Patch::replace(entry.written, meant)])
}

/// An exclusion with the same slip would stay behind, and an entry for the same package would lose its filters.
fn overrules_another(cx: &Context, entry: &PathEntry, meant: &Path) -> bool {
    let Some(resource) = entry.resource else {
        let is_it = |text| tree::join(cx.dir(), text).is_some_and(|dir| dir == meant);
        return cx
            .packages()
            .with_filters
            .iter()
            .any(|it| matches!(it.source, PackageSource::Local(text) if is_it(text)));
    };
    let written = crate::json::trim(entry.text).trim_start_matches("./").trim_end_matches('/');
    cx.patterns(resource).iter().any(|(pattern, _)| {
        let is_inside = Path::new(pattern.body.trim_start_matches("./")).starts_with(written);
        let is_left_behind = pattern.matches(written) && !pattern.matches(&tree::relative_string(cx.dir(), meant));
        matches!(pattern.action, PatternAction::Exclude | PatternAction::ForceOff) && (is_inside || is_left_behind)
    })
}
