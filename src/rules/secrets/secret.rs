use crate::rules::prelude::*;
use crate::secrets::{self, Confidence};

pub const RULE: Rule = Rule {
    id: "secret",
    severity: Severity::Error,
    summary: "the file holds a credential",
    why: "Anyone who can read the repository can use it, and it stays in the history after you delete it. This is \
          also true in a comment or a duplicate key. A known kind of token, a private key or a password in a URL \
          is an error. A value that only looks like a credential, under a name such as `apiKey`, is a warning. \
          Files that git ignores, and your own user file if git does not track it, are not reported.",
    evidence: "pi: credentials belong in auth.json or the environment",
    bad: r#"{"httpProxy": "http://build:h0rse-battery@proxy.internal:3128"}"#,
    good: r#"{"httpProxy": "http://proxy.internal:3128"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown, FileKind::Models, FileKind::Mcp],
    check: Check::Text(check),
};

fn check(job: &Job, document: &Document, out: &mut Findings) {
    let source = document.source();
    let mut found = secrets::credentials_in(source).to_vec();
    found.retain(|secret| secret.confidence >= Confidence::Likely);
    if found.is_empty() || stays_on_this_machine(job, &source.path) {
        return;
    }
    // Values and secrets are both in the order of the file. A block holds only a secret that is in its name.
    let end = |value: &Value| if value.is_object() || value.is_list() { value.span().start } else { value.span().end };
    let mut values = document.values().peekable();
    for secret in found {
        while values.next_if(|value| end(value) <= secret.span.start).is_some() {}
        let holder = values.peek().filter(|value| value.member_span().start <= secret.span.start);
        let pointer = holder.map(|value| value.pointer()).unwrap_or_default();
        let (severity, verb) = match secret.confidence {
            Confidence::Certain => (Severity::Error, "is"),
            // pi sends the text of this field as the credential, so no doubt is left.
            _ if job.kind == FileKind::Models && holder.and_then(|value| value.key()) == Some("apiKey") => {
                (Severity::Error, "is")
            }
            _ => (Severity::Warning, "looks like"),
        };
        let location = Location { source: source.clone(), pointer, span: secret.span };
        let message = format!("this {verb} {}, and anyone with this file can use it", secret.what);
        let value = quoted(&secrets::fingerprint(&source.bytes()[secret.span.range()]));
        out.at_location(location, value, message)
            .severity(severity)
            .help("keep it in an environment variable or pi's auth.json; if it was ever pushed, revoke it");
    }
}

fn stays_on_this_machine(job: &Job, path: &std::path::Path) -> bool {
    let is_live_user_file = job.scope == Scope::User && job.is_in_place;
    (is_live_user_file || job.tree.is_ignored(path)) && !job.tree.is_tracked(path)
}
