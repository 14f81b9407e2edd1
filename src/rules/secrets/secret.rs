use crate::rules::prelude::*;
use crate::secrets::{self, Confidence};

pub const RULE: Rule = Rule {
    id: "secret",
    severity: Severity::Error,
    summary: "the file holds a credential",
    why: "Whoever can read the repository can use it, and it stays in the history after it is deleted. Comments and \
          hidden duplicates are committed like the rest. A known kind of token, a private key or a password in a URL \
          is an error; a value that is only likely to be secret, going by its name, is a warning. A git-ignored file \
          and this machine's own untracked user file are not reported.",
    evidence: "pi: credentials belong in auth.json or the environment",
    bad: r#"{"httpProxy": "http://build:h0rse-battery@proxy.internal:3128"}"#,
    good: r#"{"httpProxy": "http://proxy.internal:3128"}"#,
    files: &[],
    check: Check::Text(check),
};

fn check(job: &Job, document: &Document, out: &mut Findings) {
    let source = document.source();
    let mut found = secrets::in_file(source);
    found.retain(|secret| secret.confidence > Confidence::Doubtful);
    if found.is_empty() || stays_on_this_machine(job, &source.path) {
        return;
    }
    // Both are in the order of the file. The name of a block may be a secret, but its content is further values.
    let end = |value: &Value| if value.is_object() || value.is_list() { value.span().start } else { value.span().end };
    let mut values = document.values().peekable();
    for secret in found {
        while values.next_if(|value| end(value) <= secret.span.start).is_some() {}
        let holder = values.peek().filter(|value| value.member_span().start <= secret.span.start);
        let pointer = holder.map(|value| value.pointer()).unwrap_or_default();
        let (severity, verb) = match secret.confidence {
            Confidence::Certain => (Severity::Error, "is"),
            _ => (Severity::Warning, "looks like"),
        };
        let location = Location { source: source.clone(), pointer, span: secret.span };
        let message = format!("this {verb} {}, and whoever can read the repository can use it", secret.what);
        out.at_location(location, fingerprint(&source.bytes()[secret.span.range()]), message)
            .severity(severity)
            .help("keep it in an environment variable or pi's auth.json; if it was ever pushed, revoke it");
    }
}

fn stays_on_this_machine(job: &Job, path: &std::path::Path) -> bool {
    let is_live_user_file = job.scope == Scope::User && job.role == Role::InPlace;
    (is_live_user_file || job.tree.is_ignored(path)) && !job.tree.is_tracked(path)
}

/// Tells one secret from the next without holding it, since an ignore records a finding's value. FNV-1a.
fn fingerprint(secret: &[u8]) -> String {
    let hash = secret.iter().fold(0x811c_9dc5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    quoted(&format!("{hash:08x}"))
}
