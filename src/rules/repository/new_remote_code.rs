use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::pi::config_value;
use crate::pi::mcp::{Server, Transport};
use crate::pi::models_file::ProviderEntry;
use crate::pi::resources::Package;
use crate::rules::prelude::*;
use crate::schema::{Code, ROOT};

pub const RULE: Rule = Rule {
    id: "new-remote-code",
    severity: Severity::Note,
    summary: "a change adds a remote package, a command that pi runs, or a server",
    why: "pi installs a project's packages and runs its commands with the permissions of the person who starts it. \
          That code is not visible in the diff. `--staged` and `--since` report each package or command that the \
          base revision did not have. A different version of a package counts too. So does each new \
          server in `mcp.json`, each `!command`, and each new `baseUrl` in `models.json`. Below, the accepted example is \
          the base revision of the reported one.",
    evidence: "pi: DefaultPackageManager",
    bad: r#"{"packages": ["npm:pi-web-access@1.0.0"]}"#,
    good: r#"{"packages": []}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Mcp, FileKind::Models],
    check: Check::Change(check),
};

fn check(change: &Change, out: &mut Findings) {
    match *change {
        Change::Settings { base, head, .. } => check_settings(base, head, out),
        Change::Json { kind, base, head } => check_uses(kind, base, head, out),
        Change::Config { .. } => {}
    }
}

fn check_settings(base: &Context, head: &Context, out: &mut Findings) {
    for package in new_packages(base, head) {
        let message = format!("pi will install and run a new package, {}", package.written.to_json());
        out.at(package.written, message)
            .short_message("pi will install and run a new package")
            .help("check that you trust its source");
    }

    let is_command = |key: &&Key| key.runs_code == Some(Code::Command) && head.reads(key);
    for key in ROOT.children.iter().filter(is_command) {
        let Some(command) = head.root.get(key.name) else { continue };
        let is_unchanged = base.root.get(key.name).is_some_and(|old| old.same_as(command));
        if command.is_truthy() && !is_unchanged {
            let message = format!("new command in {}: pi will run {}", code(key.name), command.to_json());
            out.at(command, message)
                .short_message(format!("pi will run a new command from {}", code(key.name)))
                .help("check that you trust it");
        }
    }
}

fn new_packages<'a>(base: &Context, head: &Context<'a>) -> Vec<Package<'a>> {
    let texts: Vec<_> = base.packages().all().map(|old| old.written.as_str()).collect();
    let texts = FxHashSet::from_iter(texts);
    let is_new = |package: &Package| package.source.is_remote() && !texts.contains(&package.written.as_str());
    let mut added: Vec<_> = head.packages().all().filter(is_new).collect();
    // The same source can be written in several ways.
    let namesakes = base.packages().local_and_namesakes(added.iter().map(|new| new.source.last_name()));
    let sources: FxHashSet<_> = namesakes.iter().map(|old| &old.source).collect();
    added.retain(|new| !sources.contains(&new.source));
    added
}

/// Something that a `models.json` or an `mcp.json` makes pi run or talk to.
struct Use<'a> {
    written: Value<'a>,
    /// It is the same in both revisions if nothing that matters has changed.
    identity: String,
    message: String,
    short_message: Cow<'static, str>,
    help: String,
}

fn check_uses(kind: FileKind, base: Option<Value>, head: Value, out: &mut Findings) {
    let uses = if kind == FileKind::Mcp { uses_of_servers } else { uses_of_providers };
    let known: FxHashSet<_> = base.into_iter().flat_map(uses).map(|old| old.identity).collect();
    for new in uses(head).into_iter().filter(|new| !known.contains(&new.identity)) {
        out.at(new.written, new.message).short_message(new.short_message).help(new.help);
    }
}

/// Servers that pi would drop count too, because pi-mcp-adapter may run them.
fn uses_of_servers(root: Value<'_>) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    for server in Server::all(root).filter(|server| server.is_enabled()) {
        let (written, fields, action) = match server.transport() {
            Some(Transport::Command(command)) => (command, &["command", "args", "env", "cwd"][..], "run a new command"),
            Some(Transport::Url(url)) => (url, &["url", "headers", "auth"][..], "connect to a new address"),
            None => continue,
        };
        let mut identity =
            serde_json::Value::from_iter(fields.iter().map(|name| server.written.get(name).map(Value::to_json)));
        identity.sort_all_objects();
        let arguments = server.written.get("args").into_iter().flat_map(Value::items);
        let words: Vec<_> = [written].into_iter().chain(arguments).filter_map(Value::as_str).collect();
        uses.push(Use {
            written,
            identity: identity.to_string(),
            message: format!("pi will {action} for the server `{}`", server.name),
            short_message: format!("pi will {action} for this server").into(),
            help: format!("check that you trust it, and what the entry passes to it: {}", words.join(" ")),
        });
        uses.extend(server.config_values().filter_map(shell_command));
    }
    uses
}

fn uses_of_providers(root: Value<'_>) -> Vec<Use<'_>> {
    let mut uses = Vec::new();
    for provider in ProviderEntry::all(root) {
        uses.extend(provider.config_values().filter_map(shell_command));
        uses.extend(provider.base_urls().map(|url| Use {
            written: url,
            identity: format!("{} {}", provider.name, url.to_json()),
            message: format!("pi will send requests for `{}` to a new address", provider.name),
            short_message: "pi will send requests for this provider to a new address".into(),
            help: format!("check that you trust {} with your prompts and your key", url.to_json()),
        }));
    }
    uses
}

fn shell_command(written: Value<'_>) -> Option<Use<'_>> {
    let command = config_value::command(written.as_str()?)?;
    Some(Use {
        written,
        identity: format!("!{command}"),
        message: format!("pi will run a new command to get the value of `{}`", written.key()?),
        short_message: "pi will run a new command to get this value".into(),
        help: format!("check that you trust it: {command}"),
    })
}
