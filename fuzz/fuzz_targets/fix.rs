//! Every rule and the fix loop on any bytes, under the audit that the fixtures get.
#![no_main]

#[path = "../../src/tests/audit/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod audit;

use pilot_lint::finding::Safety;
use pilot_lint::json::Document;
use pilot_lint::pi::settings::Scope;
use pilot_lint::text::Source;

const FILES: [(&str, &str); 3] =
    [(".pi/extensions/auto.js", ""), ("tools/audit.js", ""), ("kit/extensions/status.ts", "")];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if Document::parse(Source::named("settings.json", bytes)).is_ok() {
        let repository =
            audit::TestRepository::new(if bytes.len().is_multiple_of(4) { Scope::User } else { Scope::Project }, FILES);
        repository.audited_fix(bytes, Safety::Safe);
        repository.audited_fix(bytes, Safety::Unsafe);
    }
});
