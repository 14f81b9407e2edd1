//! The reader never panics, keeps its spans inside the file, and accepts what a strict parser accepts.
#![no_main]

use pilot_lint::json::Document;
use pilot_lint::text::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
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
});
