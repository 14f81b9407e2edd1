use crate::pi::models_file::{EntryFault, ProviderEntry};
use crate::rules::prelude::*;
use crate::schema::models::Provider;
use crate::schema::spelling::{self, Misspelling};

pub const RULE: Rule = Rule {
    id: "misspelled-provider",
    severity: Severity::Warning,
    summary: "an entry in `models.json` misspells the name of a built-in provider",
    why: "Names of providers must match exactly. `Anthropic` is a new provider with no models, so a proxy or a key \
          that is set for it is never used, and requests still go to the vendor.",
    evidence: "pi: ModelRuntime",
    bad: r#"{"providers": {"OpenAI": {"baseUrl": "https://proxy.example/v1"}}}"#,
    good: r#"{"providers": {"openai": {"baseUrl": "https://proxy.example/v1"}}}"#,
    files: &[],
    kinds: &[FileKind::Models],
    check: Check::Fields(check),
};

fn check(_: &Job, root: Value, out: &mut Findings) {
    for provider in ProviderEntry::all(root) {
        let Some(meant) = intended(&provider) else { continue };
        let message = format!("this entry does not change `{meant}`, because its name differs");
        let finding = out.at_key(provider.written, message).help(format!("did you mean `{meant}`?"));
        if provider.written.parent().is_some_and(|providers| providers.get(meant).is_none()) {
            finding.fix(Fix::new_unsafe(format!("rename to `{meant}`"), [Patch::rename(provider.written, meant)]));
        }
    }
}

/// The built-in provider that the entry is meant for. An entry with complete models of its own may have any name.
pub fn intended(provider: &ProviderEntry) -> Option<&'static str> {
    let needs_built_in = provider.definitions.is_empty() || matches!(provider.fault, Some(EntryFault::Missing { .. }));
    if provider.built_in().is_some() || !needs_built_in {
        return None;
    }
    if let Some(retired) = Provider::named(provider.name) {
        return retired.renamed_to;
    }
    let (meant, misspelling) = spelling::nearest(provider.name, Provider::in_catalog_order().map(|known| known.name))?;
    // An extension may register `openai-codex-2` for a second account.
    let is_numbered = provider.name.ends_with(|c: char| c.is_ascii_digit());
    (misspelling <= Misspelling::Separators || !is_numbered).then_some(meant)
}
