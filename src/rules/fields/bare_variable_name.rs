use std::cell::LazyCell;

use crate::pi::config_value;
use crate::pi::mcp::Server;
use crate::pi::models_file::ProviderEntry;
use crate::rules::prelude::*;
use crate::schema::Version;

pub const RULE: Rule = Rule {
    id: "bare-variable-name",
    severity: Severity::Warning,
    summary: "a key is the name of a variable without `$`, so pi sends the name itself",
    why: "pi reads an environment variable only where its name follows a `$`. Before version 0.79.4 the bare name \
          worked too. Now pi sends the name as the key, and the server refuses it. For a built-in provider, this \
          text also takes the place of the variable that pi would read by itself.",
    evidence: "pi: resolveConfigValue",
    bad: r#"{"providers": {"openai": {"apiKey": "OPENAI_API_KEY"}}}"#,
    good: r#"{"providers": {"openai": {"apiKey": "$OPENAI_API_KEY"}}}"#,
    files: &[],
    kinds: &[FileKind::Models, FileKind::Mcp],
    check: Check::Fields(check),
};

const DOLLAR_NEEDED_SINCE: Version = Version(0, 79, 4);

/// A header or a server's variable may hold any word in capitals, so its value must name a credential.
const CREDENTIAL_WORDS: [&str; 5] = ["KEY", "TOKEN", "SECRET", "PASSWORD", "PAT"];

/// These mark a stand-in for a server that needs no key, or for a key that the reader is to fill in.
const PLACEHOLDER_WORDS: [&str; 11] =
    ["NO", "NOT", "NONE", "DUMMY", "EMPTY", "FAKE", "UNUSED", "PLACEHOLDER", "YOUR", "HERE", "REPLACE"];

fn check(job: &Job, root: Value, out: &mut Findings) {
    let pi = LazyCell::new(|| job.pi_version_for(root.source()));
    let values: Vec<_> = match job.kind {
        FileKind::Mcp => Server::all(root).flat_map(Server::config_values).collect(),
        _ => ProviderEntry::all(root).iter().flat_map(ProviderEntry::config_values).collect(),
    };
    for value in values {
        let Some(text) = value.as_str() else { continue };
        let name = text.strip_prefix("Bearer ").unwrap_or(text);
        if is_meant_as_variable(name, value.key() == Some("apiKey")) {
            let meant = format!("{}${name}", &text[..text.len() - name.len()]);
            let finding = if pi.oldest() < DOLLAR_NEEDED_SINCE {
                let message = format!("from version {DOLLAR_NEEDED_SINCE} on, pi does not read this variable");
                out.at(value, message).severity(Severity::Note)
            } else {
                out.at(value, "pi uses this name as the value, and does not read the variable")
            };
            finding.fix_with_help(Fix::write(Safety::Unsafe, value, &meant));
        }
    }
}

fn is_meant_as_variable(name: &str, is_api_key: bool) -> bool {
    let has_any = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    let is_in_capitals = name.contains('_') && !name.contains(char::is_lowercase);
    config_value::is_variable_name(name)
        && is_in_capitals
        && !has_any(&PLACEHOLDER_WORDS)
        && (is_api_key || has_any(&CREDENTIAL_WORDS))
}
