use std::cell::LazyCell;

use crate::pi::models_file::{ModelType, ProviderEntry};
use crate::rules::neighbors;
use crate::rules::prelude::*;
use crate::schema::spelling::{self, Misspelling};

pub const RULE: Rule = Rule {
    id: "unknown-api",
    severity: Severity::Warning,
    summary: "`api` names a protocol that pi does not have",
    why: "pi accepts any name and starts the model, but then every request fails. An extension can add a protocol, \
          so this is a note if extensions load and the name is not like one that pi has.",
    evidence: "pi: getApiProvider",
    bad: r#"{"providers": {"local": {"api": "openai", "baseUrl": "http://localhost:8080/v1", "models": [{"id": "small"}]}}}"#,
    good: r#"{"providers": {"local": {"api": "openai-completions", "baseUrl": "http://localhost:8080/v1", "models": [{"id": "small"}]}}}"#,
    files: &[],
    kinds: &[FileKind::Models],
    check: Check::Fields(check),
};

fn check(job: &Job, root: Value, out: &mut Findings) {
    let has_extensions = LazyCell::new(|| !neighbors::extension_names(job, root.document()).is_empty());
    for provider in ProviderEntry::all(root) {
        for (api, model_type) in provider.apis() {
            let Some(name) = api.as_str().filter(|name| !name.is_empty()) else { continue };
            if ModelType::served_by(name).is_some() {
                continue;
            }
            let known = model_type.apis();
            let finding = out
                .at(api, format!("pi has no API called {}, so requests with it fail", quoted(name)))
                .short_message("pi does not have this API, so requests with it fail");
            if let Some((meant, misspelling)) = spelling::nearest(name, known.iter().copied()) {
                finding.suggest(
                    Safety::safe_if(misspelling <= Misspelling::Separators && !*has_extensions),
                    api,
                    meant,
                );
            } else if let Some(meant) = api_of_same_vendor(name, known) {
                finding.suggest(Safety::Unsafe, api, meant);
            } else {
                finding
                    .help(format!("unless an extension adds it, write {}", either(known.iter().map(|it| quoted(it)))));
                if *has_extensions {
                    finding.severity(Severity::Note);
                }
            }
        }
    }
}

/// The first API whose name starts with the same word. The schema lists the most common one of a vendor first.
fn api_of_same_vendor(name: &str, known: &[&'static str]) -> Option<&'static str> {
    let vendor = name.split(['-', '_']).next()?.to_ascii_lowercase();
    known.iter().copied().find(|api| api.split('-').next() == Some(&vendor))
}
