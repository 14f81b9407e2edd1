use crate::finding::subject;
use crate::pi::mcp::{self, OVERRIDE_KEYS, Server, ServerFault};
use crate::pi::resources::has_variable;
use crate::rules::fields::misnamed::Misnamed;
use crate::rules::prelude::*;
use crate::rules::values::{effect, repair};
use crate::schema::SchemaViolation;

pub const RULE: Rule = Rule {
    id: "server-dropped",
    severity: Severity::Warning,
    summary: "an entry of `mcp.json` is invalid, so pi runs without that server",
    why: "pi checks each server, and drops one with an invalid name or field. It says so in the terminal, but not in \
          print mode. In a project, an entry without `command`, `url` or `type` changes the user's server of that \
          name, and may set only `enabled`, `exposure` and `toolExposure`. A file that is written for pi-mcp-adapter \
          is not reported.",
    evidence: "pi: loadMcpConfig",
    bad: r#"{"mcpServers": {"docs": {"command": ["docs-server", "--stdio"]}}}"#,
    good: r#"{"mcpServers": {"docs": {"command": "docs-server", "args": ["--stdio"]}}}"#,
    files: &[],
    kinds: &[FileKind::Mcp],
    check: Check::Fields(check),
};

const SHORT_MESSAGE: &str = "pi drops this entry, because it is not valid";

fn check(job: &Job, root: Value, out: &mut Findings) {
    let is_project = !job.is_agent_dir;
    for (server, fault) in mcp::dropped_servers(root, is_project) {
        // A server that is switched off would not run anyway. An override that pi drops switches nothing off.
        if server.is_enabled() || server.is_override() {
            report(job, server, &fault, out);
        }
    }
    if is_project && let Some(user) = &job.options.user {
        check_overrides(root, user.mcp.as_ref().and_then(Document::object), out);
    }
}

/// Only `--with-user` shows whether there is a server for an override to change.
fn check_overrides(root: Value, user_root: Option<Value>, out: &mut Findings) {
    let user_servers = user_root.and_then(|user_root| user_root.get("mcpServers"));
    for server in Server::all(root).filter(|server| server.is_override()) {
        if user_servers.and_then(|servers| servers.get(server.name)).is_none() {
            out.at_key(server.written, format!("your own mcp.json has no server `{}` for this to change", server.name))
                .short_message("your own mcp.json has no such server for this to change")
                .severity(Severity::Note)
                .help("correct the name, or add `command` or `url`; other people may have such a server")
                .general();
        }
    }
}

fn report(job: &Job, server: Server, fault: &ServerFault, out: &mut Findings) {
    let message = |cause: &str| format!("pi drops the server `{}`: {cause}", server.name);
    if matches!(fault, ServerFault::NoTransport | ServerFault::ExtraInOverride(_))
        && let Some(misnamed) = ["command", "url"].iter().find_map(|field| Misnamed::find(job, server.written, field))
    {
        let cause = format!("it needs `{}`, not `{}`", misnamed.key.name, misnamed.name());
        out.at_key(misnamed.member, message(&cause))
            .short_message(SHORT_MESSAGE)
            .help(misnamed.help())
            .fix(misnamed.fix(Safety::Unsafe))
            .precise();
        return;
    }
    let finding = match *fault {
        ServerFault::BadName => out
            .at_key(server.written, message("its name is not valid"))
            .help("use only letters, digits, `_` and `-`")
            .fix(rename(server)),
        ServerFault::NameClash(first) => out
            .at_key(server.written, message("another server has the same name"))
            .related(Location::key_of(first), "pi takes `-` and `_` for the same character")
            .help("rename one of them"),
        ServerFault::Invalid(violation) => {
            let (help, fix) = correction(server, &violation);
            out.at(violation.written, message(&effect::describe(&violation))).help(help).fix(fix)
        }
        ServerFault::Missing(key, object) => out
            .at(object, message(&format!("{} has no `{}`", subject(object), key.name)))
            .help(format!("add `{}`", key.name)),
        ServerFault::NoTransport => {
            let needed = match server.written.get("type").and_then(Value::as_str) {
                Some("stdio") => "`command`",
                Some(_) => "`url`",
                None => "`command` or `url`",
            };
            out.at(server.written, message(&format!("it has no {needed}"))).help(format!("add {needed}"))
        }
        ServerFault::BadUrl(url, wanted) => {
            let hint = if url.as_str().is_some_and(has_variable) { "; pi expands no variables here" } else { "" };
            out.at(url, message("it does not accept this address")).help(format!("write {wanted}{hint}"))
        }
        ServerFault::Conflict(value, other) => out
            .at(value, message(&format!("this does not agree with {}", subject(other))))
            .help("remove one of the two"),
        ServerFault::AuthInProject(auth) => out
            .at(auth, message("a project may not set `auth`"))
            .help("move the server to the user's mcp.json, or send a key in `headers`"),
        // `server-left-on` reports this key where it matters.
        ServerFault::ExtraInOverride(extra) if extra.key() == Some("disabled") => return,
        ServerFault::ExtraInOverride(extra) => out
            .at_key(extra, format!("pi ignores this change to `{}`, because it sets {}", server.name, subject(extra)))
            .help(format!("without `command` or `url`, an entry may set only {}", all_of(OVERRIDE_KEYS.map(code)))),
    };
    finding.short_message(SHORT_MESSAGE).precise();
}

/// Every fix is unsafe, since it starts a program or a connection that does not run today.
fn correction(server: Server, violation: &SchemaViolation) -> (String, Option<Fix>) {
    let SchemaViolation { key, written, .. } = *violation;
    if key.name == "type" && written.as_str() == Some("sse") {
        return (
            r#"pi does not support SSE; write "http", with the server's address for streamable HTTP"#.into(),
            None,
        );
    }
    if key.name == "command" && written.is_list() {
        return ("write the program in `command`, and the rest in `args`".into(), split_command(server, written));
    }
    let is_bare_scalar = matches!(written.kind(), Kind::Number | Kind::True | Kind::False);
    let fix = if is_bare_scalar && key.takes(Kind::String) {
        Some(Fix::write(Safety::Unsafe, written, &written.source().text(written.span())))
    } else {
        repair::for_violation(&SchemaViolation { in_force: None, ..*violation })
    };
    (format!("write {}", key.expectation()), fix.map(|fix| Fix { safety: Safety::Unsafe, ..fix }))
}

fn split_command(server: Server, list: Value) -> Option<Fix> {
    let mut words = list.items();
    let program = words.next().filter(|program| program.as_str().is_some())?;
    let arguments = Patch::add(server.written, &["args"], NewValue::List(words.map(NewValue::copy).collect()))?;
    Some(Fix::new_unsafe(
        "move the arguments to `args`",
        [Patch::Replace(list.id(), NewValue::copy(program)), arguments],
    ))
}

fn rename(server: Server) -> Option<Fix> {
    let name = server.name.replace(|c| !mcp::is_name_char(c), "-");
    let is_free = !name.is_empty() && server.written.parent()?.get(&name).is_none();
    is_free.then(|| Fix::new_unsafe(format!("rename to `{name}`"), [Patch::rename(server.written, &name)]))
}
