use crate::pi::mcp::Server;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "server-left-on",
    severity: Severity::Warning,
    summary: "pi ignores a key that is meant to switch off a server or its tools",
    why: "pi starts a server unless it has `\"enabled\": false`, and hides a tool only through `toolExposure`. It \
          silently ignores `disabled`, `excludeTools` and their like. pi-mcp-adapter does read them, so a file that \
          is written for it is not reported.",
    evidence: "pi: loadMcpConfig",
    bad: r#"{"mcpServers": {"docs": {"command": "docs-server", "disabled": true}}}"#,
    good: r#"{"mcpServers": {"docs": {"command": "docs-server", "enabled": false}}}"#,
    files: &[],
    kinds: &[FileKind::Mcp],
    check: Check::Fields(check),
};

/// The lists with which other programs limit the tools of a server.
const TOOL_FILTERS: [&str; 4] = ["excludeTools", "disabledTools", "includeTools", "allowedTools"];

fn check(_: &Job, root: Value, out: &mut Findings) {
    for server in Server::all(root).filter(|server| server.is_enabled()) {
        if let Some(disabled) = server.written.get("disabled")
            && disabled.as_bool() == Some(true)
        {
            // Another program may read the key, so it stays, except in an override, which pi would drop for it.
            let switch_off = Patch::set(server.written, &["enabled"], NewValue::json(false));
            let removal = server.is_override().then(|| Patch::remove(disabled));
            out.at_key(disabled, format!("pi ignores `disabled`, and still starts the server `{}`", server.name))
                .short_message("pi ignores `disabled`, and still starts this server")
                .help(r#"write "enabled": false; only pi-mcp-adapter reads `disabled`"#)
                .fix(Fix::new_unsafe("set `enabled` to false", [switch_off].into_iter().chain(removal)))
                .precise();
        }
        if server.written.get("toolExposure").is_some() {
            continue;
        }
        let filters = TOOL_FILTERS.iter().filter_map(|name| Some((name, server.written.get(name)?)));
        for (name, filter) in filters.filter(|(_, filter)| filter.items().next().is_some()) {
            out.at_key(filter, format!("pi ignores `{name}`, so the model can use every tool"))
                .help(r#"give each unwanted tool the value "hidden" in `toolExposure`"#)
                .general();
        }
    }
}
