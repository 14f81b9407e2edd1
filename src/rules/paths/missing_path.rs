use super::repoint::repointed;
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
    files: &[("tools/audit.js", "")],
    check: Check::Settings(check),
};

/// Each guess reads a directory, and a file with more dead paths than this has one cause for them all.
const MAX_GUESSES: usize = 50;

fn check(cx: &Context, out: &mut Findings) {
    let mut guesses = 0..MAX_GUESSES;
    for entry @ PathEntry { written, text, .. } in cx.path_entries() {
        match &entry.status {
            PathStatus::Missing(path) => {
                let finding =
                    out.at(*written, format!("pi skips this entry: there is no {}", tree::to_slash(path))).general();
                match guesses.next().and_then(|_| neighbour(cx, json::trim(text), path)) {
                    Some((meant, slip)) => finding.help(format!("did you mean {}?", quoted(&meant))).fix(repointed(
                        cx,
                        entry,
                        &meant,
                        slip == Misspelling::Case,
                    )),
                    None => {
                        finding.help("correct the path, which starts at the settings directory, or remove the entry")
                    }
                };
            }
            PathStatus::Empty => {
                out.at(*written, "an empty path is the settings directory itself, so pi loads whatever lies in it")
                    .help("remove the entry")
                    .fix(Fix::new_unsafe(
                        "remove the entry",
                        [Patch::remove(entry.package.as_ref().map_or(*written, |it| it.entry))],
                    ));
            }
            PathStatus::NoPath => {
                out.at(*written, format!("pi takes {} for a path, finds nothing there and skips it", quoted(text)))
                    .help(instead(entry))
                    .general();
            }
            PathStatus::SwitchedOff => {
                out.at(*written, "pi takes this for a missing path and skips it")
                    .severity(Severity::Note)
                    .help("remove the entry once it is no longer needed");
            }
            PathStatus::LinkLoop => {
                _ = out
                    .at(*written, "pi skips this entry: its symbolic links go round in a loop")
                    .help("mend the links")
            }
            _ => {}
        }
    }
}

fn neighbour(cx: &Context, text: &str, path: &std::path::Path) -> Option<(String, Misspelling)> {
    let names = Some(cx.tree()?.list(path.parent()?)).filter(|names| !names.is_empty())?;
    let name = path.file_name()?.to_str()?;
    let (near, slip) =
        spelling::nearest(name, names.iter().filter_map(|name| name.to_str()).filter(|near| *near != name))?;
    let is_seen = !cx.tree()?.is_ignored(&path.with_file_name(near));
    is_seen.then_some((format!("{}{near}", text.trim_end_matches('/').strip_suffix(name)?), slip))
}

fn instead(entry: &PathEntry) -> String {
    match entry.text.split_once(':') {
        Some(("builtin", _)) => format!("built-ins are switched in `extensions`, by \"+{0}\" or \"-{0}\"", entry.text),
        Some(("file", path)) => format!("write the path alone: {}", quoted(path)),
        _ if entry.text.starts_with('!') || entry.text.contains(['*', '?']) => {
            "`packages` takes no patterns; to leave out parts of one, write {\"source\": ..., \"extensions\": [...]}"
                .into()
        }
        _ => "a source is `npm:name`, `git:host/owner/repository`, or a path".into(),
    }
}
