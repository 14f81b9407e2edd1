use rustc_hash::FxHashMap;

use crate::pi::models_file::ProviderEntry;
use crate::rules::prelude::*;
use crate::rules::reserved::moves;

pub const RULE: Rule = Rule {
    id: "duplicate-model",
    severity: Severity::Warning,
    summary: "a provider defines the same model twice, and only the last is used",
    why: "pi silently replaces the earlier definition with the later one. It does not merge them, and a different \
          `name` does not keep them apart.",
    evidence: "pi: composeModelProvider",
    bad: r#"{"providers": {"openai": {"models": [{"id": "next", "reasoning": true}, {"id": "next"}]}}}"#,
    good: r#"{"providers": {"openai": {"models": [{"id": "next", "reasoning": true}]}}}"#,
    files: &[],
    kinds: &[FileKind::Models],
    check: Check::Fields(check),
};

fn check(_: &Job, root: Value, out: &mut Findings) {
    for provider in ProviderEntry::all(root) {
        let mut in_force = FxHashMap::default();
        for model in provider.definitions.iter().rev() {
            let last = *in_force.entry((model.model_type, model.id)).or_insert(model.written);
            if last == model.written {
                continue;
            }
            let is_copy = moves::is_exact_copy(model.written, last);
            // Later models may inherit from this one, and it decides the model's place in the list.
            let fix = Fix::new_unsafe("remove the earlier definition", [Patch::remove(model.written)]);
            out.at(
                model.written,
                format!("this model is ignored, because {} is defined again below", quoted(model.id)),
            )
            .short_message("this model is ignored, because its id is defined again below")
            .severity(if is_copy { Severity::Note } else { Severity::Warning })
            .related(last, "this one is used")
            .help("keep one of them; for two set-ups of one model, define it under two providers")
            .fix(fix);
        }
    }
}
