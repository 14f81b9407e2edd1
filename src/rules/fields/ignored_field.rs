use super::misnamed::Misnamed;
use crate::pi::mcp::{Server, Transport};
use crate::rules::prelude::*;
use crate::rules::providers::looks_like_provider;
use crate::schema::{MODELS_ROOT, ROOT, Validation};

pub const RULE: Rule = Rule {
    id: "ignored-field",
    severity: Severity::Warning,
    summary: "a key of `models.json` or `mcp.json` is misspelled or in the wrong place",
    why: "pi silently ignores keys that it does not know in these files, and uses the default: with \
          `context_window`, a model keeps a window of 128,000 tokens. Other programs add keys of their own, so a key \
          is reported only if it is close to a known one, belongs at another level, or was retired.",
    evidence: "pi: ModelConfig.load, loadMcpConfig",
    bad: r#"{"providers": {"openai": {"models": [{"id": "next", "context_window": 32000}]}}}"#,
    good: r#"{"providers": {"openai": {"models": [{"id": "next", "contextWindow": 32000}]}}}"#,
    files: &[],
    kinds: &[FileKind::Models, FileKind::Mcp],
    check: Check::Fields(check),
};

/// The levels of `models.json` that people mix up: the path of each, and where its keys belong.
const LEVELS: [(&str, &str); 3] = [
    ("providers.*", "on a provider"),
    ("providers.*.models[]", "on a model, in `models` or `modelOverrides`"),
    ("providers.*.compat", "inside `compat`"),
];

fn check(job: &Job, root: Value, out: &mut Findings) {
    let Some(schema) = job.kind.schema() else { return };
    for (block, member) in Validation::as_if(schema, root).unknown {
        let name = member.key().unwrap_or_default();
        if let Some(misnamed) = Misnamed::new(block, member) {
            // A number only tunes a model. Another value may change where requests go, or what runs.
            let safety = Safety::safe_if(job.kind == FileKind::Models && member.kind() == Kind::Number);
            out.at_key(member, format!("pi ignores the unknown key `{name}`"))
                .short_message("pi ignores this unknown key")
                .help(misnamed.help())
                .fix(misnamed.fix(safety))
                .general();
        } else if let Some(place) = right_place(job, block, member) {
            out.at_key(member, format!("pi ignores `{name}` here"))
                .short_message("pi ignores this key here")
                .help(format!("it belongs {place}"))
                .general();
        }
    }
    if job.kind == FileKind::Mcp {
        for server in Server::all(root) {
            check_both_transports(server, out);
        }
    }
}

fn check_both_transports(server: Server, out: &mut Findings) {
    if let (Some(Transport::Url(url)), Some(command)) = (server.transport(), server.written.get("command")) {
        out.at_key(command, "pi ignores `command`, because the server also has a `url`")
            .related(url, "pi connects to this")
            .help("keep one of them");
    }
}

fn right_place(job: &Job, block: &'static Key, member: Value) -> Option<&'static str> {
    let name = member.key()?;
    if let Some((_, place)) = block.hints.elsewhere.iter().find(|(known, _)| *known == name) {
        return Some(place);
    }
    let is_at_root = block.path.is_empty();
    if job.kind == FileKind::Mcp {
        let is_server = member.get("command").or(member.get("url")).is_some();
        return (is_at_root && is_server).then_some("inside `mcpServers`");
    }
    // Without `providers`, `invalid-field` already says that the layout is wrong.
    if is_at_root && member.parent()?.get("providers").is_none() {
        return None;
    }
    if is_at_root && looks_like_provider(member) {
        return Some("inside `providers`");
    }
    if name.contains(char::is_uppercase) && ROOT.member(name).is_some() {
        return Some("in settings.json");
    }
    let is_level = is_at_root || block.path == "compat" || block.member("headers").is_some();
    // These only label an entry, so nothing is lost with them.
    if !is_level || matches!(name, "id" | "name" | "type") {
        return None;
    }
    let has_key = |path| MODELS_ROOT.at(path).is_some_and(|level| level.member(name).is_some());
    LEVELS.into_iter().find(|(path, _)| *path != block.path && has_key(path)).map(|(_, place)| place)
}
