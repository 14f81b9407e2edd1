//! What the fuzzers in `fuzz/` run on each input.

#[path = "tests/audit/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod audit;

use crate::engine::{self, FixError};
use crate::finding::Safety;
use crate::json::Document;
use crate::pi::settings::Scope;
use crate::text::Source;

const FILES: [(&str, &str); 3] =
    [(".pi/extensions/auto.js", ""), ("tools/audit.js", ""), ("kit/extensions/status.ts", "")];

/// Runs every rule and the fix loop, under the audit that the fixtures get.
pub fn fix(bytes: &[u8]) {
    let scope = if bytes.len().is_multiple_of(4) { Scope::User } else { Scope::Project };
    let repository = audit::TestRepository::new(scope, FILES);
    for safety in [Safety::Safe, Safety::Unsafe] {
        // A file over a limit is refused. A repair can take it there too, since an escape is longer than its character.
        if !matches!(engine::fix(&repository.job(), repository.source(bytes), safety), Err(FixError::Limit(_))) {
            repository.audited_fix(bytes, safety);
        }
    }
}

/// Checks that the parser keeps its spans inside the file, and accepts what a strict parser accepts.
pub fn parse(bytes: &[u8]) {
    let Ok(document) = Document::parse(Source::named("settings.json", bytes)) else { return };
    for span in
        document.errors().iter().map(|error| error.span).chain(document.values().map(|value| value.member_span()))
    {
        assert!(span.start <= span.end && span.end <= bytes.len());
        assert!(document.source().position(span.start) <= document.source().position(span.end));
    }
    document.root().map(|root| root.to_json());

    // Skipping values, serde_json checks the grammar alone, as `JSON.parse` does.
    let text = String::from_utf8_lossy(bytes);
    let strict = serde_json::from_str::<serde::de::IgnoredAny>(text.strip_prefix('\u{feff}').unwrap_or(&text));
    assert_eq!(document.errors().is_empty(), strict.is_ok() || bytes.is_empty());
}
