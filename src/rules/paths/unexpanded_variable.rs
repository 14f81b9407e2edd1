use crate::pi::resources::{PathStatus, has_variable};
use crate::rules::prelude::*;
use crate::schema::TextKind;

pub const RULE: Rule = Rule {
    id: "unexpanded-variable",
    severity: Severity::Warning,
    summary: "a path holds an environment variable, which pi does not expand",
    why: "pi expands a leading `~` and nothing else. It skips a resource under `$HOME`, and for `sessionDir` it makes a \
          directory that is really called `$HOME`.",
    evidence: "pi: normalizePath",
    bad: r#"{"sessionDir": "$HOME/pi-sessions"}"#,
    good: r#"{"sessionDir": "~/pi-sessions"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let entries = cx
        .path_entries()
        .iter()
        .filter(|entry| entry.status == PathStatus::Variable)
        .map(|entry| (entry.text, entry.written));
    let keys = cx.validation().named.iter().filter(|named| named.holds == TextKind::Path && has_variable(named.text));
    for (text, written) in entries.chain(keys.map(|named| (named.text, named.written))) {
        let finding = out.at(written, "pi does not expand variables, so it uses this path as written");
        let in_home = ["$HOME", "${HOME}", "%USERPROFILE%"].iter().find_map(|home| text.strip_prefix(home));
        match in_home.filter(|rest| rest.is_empty() || rest.starts_with(['/', '\\'])).map(|rest| format!("~{rest}")) {
            Some(meant) => finding.fix_with_help(Fix::write(Safety::Unsafe, written, &meant)),
            None => finding.help("write the full path; a leading `~` means the home directory"),
        };
    }
}
