use super::repoint::Repointer;
use crate::pi::resources::{PathEntry, PathStatus};
use crate::rules::prelude::*;
use crate::schema::spelling::{self, Misspelling};
use crate::{json, tree};

pub const RULE: Rule = Rule {
    id: "missing-path",
    severity: Severity::Warning,
    summary: "nothing is at a path, so pi skips the entry",
    why: "pi says nothing when a listed file or directory is missing: the extension, skill or package is simply not there. \
          Paths that git ignores, and those that start at `~` or `/`, are not looked up.",
    evidence: "pi: DefaultPackageManager.collectFilesFromPaths",
    bad: r#"{"extensions": ["../tools/gone.js"]}"#,
    good: r#"{"extensions": ["../tools/audit.js"]}"#,
    files: &[("tools/audit.js", "export default function () {}")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// Each suggestion needs a directory listing, so only this many missing paths get one.
const MAX_GUESSES: usize = 50;

fn check(cx: &Context, out: &mut Findings) {
    let mut guesses_left = MAX_GUESSES;
    let mut repointer = Repointer::new(cx);
    for entry @ PathEntry { written, text, .. } in cx.path_entries() {
        match &entry.status {
            PathStatus::Missing(path) => {
                let finding = out
                    .at(*written, format!("pi skips this entry: there is no {}", tree::to_slash(path)))
                    .short_message("pi skips this entry, because the path does not exist")
                    .general();
                let guess = if guesses_left > 0 { similar_path(cx, json::trim(text), path) } else { None };
                guesses_left = guesses_left.saturating_sub(1);
                match guess {
                    Some((meant, misspelling)) => {
                        let fix = repointer.fix(entry, &meant, misspelling == Misspelling::Case);
                        finding.help(format!("did you mean {}?", quoted(&meant))).fix(fix)
                    }
                    None => {
                        finding.help("correct the path, which starts at the settings directory, or remove the entry")
                    }
                };
            }
            PathStatus::Empty => {
                out.at(*written, "this path is empty, so pi loads what is in the settings directory")
                    .help("remove the entry")
                    .fix(Fix::new_unsafe(
                        "remove the entry",
                        [Patch::remove(entry.package.as_ref().map_or(*written, |it| it.entry))],
                    ));
            }
            PathStatus::NotAPath => {
                out.at(*written, format!("pi treats {} as a missing path, and skips it", quoted(text)))
                    .short_message("pi treats this entry as a missing path, and skips it")
                    .help(help_for_non_path(entry))
                    .general();
            }
            PathStatus::CommentedOut => {
                out.at(*written, "pi treats this as a missing path, and skips it")
                    .severity(Severity::Note)
                    .help("remove the entry once it is no longer needed");
            }
            PathStatus::LinkLoop => {
                out.at(*written, "pi skips this entry: its symbolic links form a loop").help("fix the links");
            }
            _ => {}
        }
    }
}

/// The entry `text`, with its last part changed to a similar name that exists.
fn similar_path(cx: &Context, text: &str, path: &std::path::Path) -> Option<(String, Misspelling)> {
    let names = cx.tree()?.list_unsorted(path.parent()?);
    let name = path.file_name()?.to_str()?;
    let (near, misspelling) =
        spelling::nearest(name, names.iter().filter_map(|name| name.to_str()).filter(|near| *near != name))?;
    let is_seen = !cx.tree()?.is_ignored(&path.with_file_name(near));
    is_seen.then_some((format!("{}{near}", text.trim_end_matches('/').strip_suffix(name)?), misspelling))
}

fn help_for_non_path(entry: &PathEntry) -> String {
    match entry.text.split_once(':') {
        Some(("builtin", _)) => {
            format!("switch a built-in on or off in `extensions`, with \"+{0}\" or \"-{0}\"", entry.text)
        }
        Some(("file", path)) => format!("write the path alone: {}", quoted(path)),
        _ if entry.text.starts_with('!') || entry.text.contains(['*', '?']) => {
            "`packages` takes no patterns; to leave out parts of one, write {\"source\": ..., \"extensions\": [...]}"
                .into()
        }
        _ => "a source is `npm:name`, `git:host/owner/repository`, or a path".into(),
    }
}
