use crate::pi::resources::PathStatus;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "path-leaves-repository",
    severity: Severity::Warning,
    summary: "a path leads out of the repository",
    why: "What pi loads from there differs from one checkout to the next, and is never seen in review. pilot-lint does \
          not open it. A plain `..` is a note, since its author knows where it leads.",
    evidence: "pi: resolvePath",
    bad: r#"{"packages": ["../../tools"]}"#,
    good: r#"{"packages": ["../tools"]}"#,
    files: &[("tools/index.ts", "")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for entry in cx.path_entries() {
        let (what, severity) = match entry.status {
            PathStatus::AboveRoot => ("this path", Severity::Note),
            PathStatus::LinkOut => ("a link in this path", Severity::Warning),
            _ => continue,
        };
        out.at(entry.written, format!("{what} leaves the repository, so it is not checked")).severity(severity).help(
            "move it into the repository, list it as an `npm:` or `git:` package, or move the entry to the user file",
        );
    }
}
