use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use crate::pi::models_file::ProviderEntry;
use crate::rules::prelude::*;
use crate::schema::models::Provider;
use crate::schema::spelling;

pub const RULE: Rule = Rule {
    id: "override-unmatched",
    severity: Severity::Warning,
    summary: "an entry of `modelOverrides` names no model of its provider",
    why: "pi silently ignores such an override. Its name must be the model's id, without the provider in front. For \
          a model that pi has retired, this is a note.",
    evidence: "pi: composeModelProvider",
    bad: r#"{"providers": {"local": {"api": "openai-completions", "baseUrl": "http://localhost:8080/v1", "models": [{"id": "small"}], "modelOverrides": {"local/small": {"reasoning": true}}}}}"#,
    good: r#"{"providers": {"local": {"api": "openai-completions", "baseUrl": "http://localhost:8080/v1", "models": [{"id": "small"}], "modelOverrides": {"small": {"reasoning": true}}}}}"#,
    files: &[],
    kinds: &[FileKind::Models],
    check: Check::Fields(check),
};

/// Only this many of a provider's own models are searched for a similar id, so that the work stays linear.
const MAX_CANDIDATES: usize = 200;

fn check(job: &Job, root: Value, out: &mut Findings) {
    let is_older_pi = LazyCell::new(|| job.pi_version_for(root.source()).is_older());
    for provider in ProviderEntry::all(root) {
        if provider.fault.is_none() && !provider.overrides.is_empty() {
            check_provider(&provider, || *is_older_pi, out);
        }
    }
}

fn check_provider(provider: &ProviderEntry, is_older_pi: impl Fn() -> bool, out: &mut Findings) {
    let (built_in, own) = (provider.built_in(), provider.models());
    let own_ids: FxHashSet<_> = own.iter().map(|model| model.id).collect();
    let exists = |id: &str| own_ids.contains(id) || built_in.is_some_and(|known| known.has(id));
    // An extension or a server may supply models that we cannot see.
    let knows_all = built_in.map_or(!own.is_empty(), |known| !known.is_open_ended);

    for entry in provider.overrides.iter().filter(|entry| !exists(entry.id)) {
        let bare = entry.id.strip_prefix(provider.name).and_then(|rest| rest.strip_prefix('/')).filter(|id| exists(id));
        // An older pi has models that we do not know.
        if bare.is_none() && (!knows_all || (built_in.is_some() && is_older_pi())) {
            continue;
        }
        let message = format!("pi ignores this override: `{}` has no model with this id", provider.name);
        let finding =
            out.at_key(entry.written, message).short_message("pi ignores this override: no model has this id");
        if built_in.is_some_and(|known| known.had(entry.id)) {
            finding.severity(Severity::Note).help("pi has retired the model; remove the override");
            continue;
        }
        let candidates = own.iter().take(MAX_CANDIDATES).map(|model| model.id);
        let bundled = built_in.into_iter().flat_map(Provider::models).map(|id| -> &str { id });
        let Some(meant) = bare.or_else(|| Some(spelling::nearest(entry.id, candidates.chain(bundled))?.0)) else {
            finding.help("correct the id; to add a model, define it in `models`");
            continue;
        };
        finding.help(format!("did you mean {}?", quoted(meant)));
        if entry.written.parent().is_some_and(|overrides| overrides.get(meant).is_none()) {
            finding.fix(Fix::new_unsafe(format!("rename to `{meant}`"), [Patch::rename(entry.written, meant)]));
        }
    }
}
