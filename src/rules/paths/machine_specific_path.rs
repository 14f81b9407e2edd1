use super::repoint::Repointer;
use crate::pi::resources::PathStatus;
use crate::rules::prelude::*;
use crate::schema::TextKind;

pub const RULE: Rule = Rule {
    id: "machine-specific-path",
    severity: Severity::Warning,
    summary: "a path in a project file works on one machine only",
    why: "Everyone who clones the repository gets this file. Where an absolute path does not exist, or a backslash is not \
          a separator, pi silently skips the entry.",
    evidence: "pi: resolvePath",
    bad: r#"{"packages": ["/Users/me/work/shop/tools"]}"#,
    good: r#"{"packages": ["../tools"]}"#,
    files: &[("tools/index.ts", "export default function () {}")],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if cx.job.is_agent_dir {
        return;
    }
    let mut repointer = Repointer::new(cx);
    for entry in cx.path_entries() {
        match &entry.status {
            PathStatus::Absolute => {
                out.at(entry.written, "pi skips this entry on machines without this absolute path").help(
                    "start the path at the settings directory, as in \"../tools\", or at `~`; or move it to the user file",
                );
            }
            PathStatus::Backslashes { meant, exists } => {
                out.at(entry.written, "pi skips this entry on Linux and macOS because of its backslashes")
                    .help(format!("write {}", quoted(meant)))
                    .fix(repointer.fix(entry, meant, *exists));
            }
            _ => {}
        }
    }
    for named in cx.validation().named.iter().filter(|named| named.holds == TextKind::Path && is_in_a_home(named.text))
    {
        out.at(named.written, format!("`{}` points into one person's home directory", named.key.name))
            .help("start the path with `~`, or move the key to the user file");
    }
}

fn is_in_a_home(path: &str) -> bool {
    let path = path.replace('\\', "/");
    let without_drive = path.split_once(':').map_or(path.as_str(), |(_, rest)| rest);
    ["/home/", "/Users/"].iter().any(|homes| without_drive.starts_with(homes)) && !path.starts_with("/home/linuxbrew/")
}
