use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::pi::config_value;
use crate::pi::mcp::{Server, Transport};
use crate::pi::models_file::ProviderEntry;
use crate::pi::resources::has_variable;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "variable-kept-as-text",
    severity: Severity::Warning,
    summary: "pi does not expand a variable in this place, or in this form",
    why: "pi expands `$NAME` and `${NAME}` in `apiKey`, `headers`, `env` and `oauth.clientSecret`, and nowhere else. \
          In `baseUrl`, and in a server's `url`, `command`, `args` and `cwd`, they stay as text. The forms of other \
          programs, such as `{env:NAME}`, `${env:NAME}` and `${NAME:-default}`, stay as text everywhere.",
    evidence: "pi: resolveConfigValue",
    bad: r#"{"providers": {"openai": {"apiKey": "{env:WORK_KEY}"}}}"#,
    good: r#"{"providers": {"openai": {"apiKey": "$WORK_KEY"}}}"#,
    files: &[],
    kinds: &[FileKind::Models, FileKind::Mcp],
    check: Check::Fields(check),
};

/// Other programs' ways to name a variable. Each alternative captures the name.
static FOREIGN_FORMS: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"\$?\{(?:env|localEnv):(\w+)\}",
        r"\$env:(\w+)",
        r"\$\{(\w+):?[-=?][^{}]*\}",
        r"\$?\{\{ *(?:env\.)?([A-Z_][A-Z0-9_]*) *\}\}",
        r"^%([A-Z_][A-Z0-9_]+)%",
        r"^(?:env:|os\.environ/|process\.env\.)(\w+)$",
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

/// A command with one of these arguments expands variables by itself: it is a shell, or the `mcp-remote` bridge.
const EXPANDING_ARGUMENTS: [&str; 6] = ["-c", "-lc", "-ic", "/c", "-Command", "--header"];

fn check(job: &Job, root: Value, out: &mut Findings) {
    if job.kind == FileKind::Mcp {
        for server in Server::all(root) {
            check_server(server, out);
        }
        return;
    }
    for provider in ProviderEntry::all(root) {
        for value in provider.config_values() {
            check_expanded(value, out);
        }
        for url in provider.base_urls() {
            check_unexpanded(url, "write the address itself", out);
        }
    }
}

fn check_server(server: Server, out: &mut Findings) {
    for value in server.config_values() {
        check_expanded(value, out);
    }
    match server.transport() {
        Some(Transport::Url(url)) => {
            check_unexpanded(url, "write the address itself; a key can go in `headers`, where variables work", out)
        }
        Some(Transport::Command(command)) => {
            let mut arguments = Vec::from_iter(server.written.get("args").into_iter().flat_map(Value::items));
            if arguments.iter().any(|it| it.as_str().is_some_and(|text| EXPANDING_ARGUMENTS.contains(&text))) {
                arguments.clear();
            }
            for value in [command].into_iter().chain(arguments).chain(server.written.get("cwd")) {
                check_unexpanded(value, "write the value itself, or pass it in `env`; a leading `~/` works here", out);
            }
        }
        None => {}
    }
}

/// Checks a value in which pi expands its own forms.
fn check_expanded(value: Value, out: &mut Findings) {
    let Some(text) = value.as_str().filter(|text| config_value::command(text).is_none()) else { return };
    let fix = if has_foreign_form(text) {
        let meant = FOREIGN_FORMS.replace_all(text, |found: &Captures| {
            let name = found.iter().skip(1).flatten().next().map_or("", |name| name.as_str());
            format!("${{{name}}}")
        });
        Some(Fix::write(Safety::Unsafe, value, &meant))
    } else if ["$(", "{file:", "${input:"].iter().any(|start| text.contains(start)) {
        None
    } else {
        return;
    };
    out.at(value, "pi does not know this form of variable, and uses it as text")
        .help("write `${NAME}` for a variable, or start with `!` to use the output of a command")
        .fix(fix);
}

fn check_unexpanded(value: Value, help: &str, out: &mut Findings) {
    let Some(text) = value.as_str() else { return };
    if has_variable(text) || has_foreign_form(text) {
        let field = value.ancestry().find_map(Value::key).unwrap_or_default();
        out.at(value, format!("pi does not expand variables in `{field}`, and uses this as text")).help(help).general();
    }
}

/// The first test spares nearly every run the cost of building the pattern.
fn has_foreign_form(text: &str) -> bool {
    let may_match = ["env:", "Env:", "env.", "environ/", "{{", "%"].iter().any(|part| text.contains(part))
        || (text.contains("${") && text.contains(['-', '=', '?']));
    may_match && FOREIGN_FORMS.is_match(text)
}
