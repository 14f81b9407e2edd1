use super::repoint::repointed;
use crate::catalog::spelling::{self, Slip};
use crate::resources::{PathEntry, Standing};
use crate::rules::prelude::*;
use crate::{json, tree};

pub const RULE: Rule = Rule {
    id: "missing-path",
    severity: Severity::Warning,
    summary: "nothing is at a path, so pi skips the entry",
    why: "pi says nothing when a listed file or folder is missing: the extension, skill or package is simply not there. \
          Paths that git ignores, and those that start at `~` or `/`, are not looked up.",
    evidence: "pi: DefaultPackageManager.collectFilesFromPaths",
    bad: r#"{"extensions": ["../tools/gone.js"]}"#,
    good: r#"{"extensions": ["../tools/audit.js"]}"#,
    files: &[("tools/audit.js", "")],
    check: Check::Settings(check),
};

/// Each guess reads a folder, and a file with more dead paths than this has one cause for them all.
const MOST_GUESSES: usize = 50;

fn check(cx: &Context, out: &mut Findings) {
    let mut guesses = 0..MOST_GUESSES;
    for entry @ PathEntry { written, text, .. } in cx.path_entries() {
        match &entry.standing {
            Standing::Missing(path) => {
                let finding =
                    out.at(*written, format!("pi skips this entry: there is no {}", tree::slashed(path))).general();
                match guesses.next().and_then(|_| neighbour(cx, json::trim(text), path)) {
                    Some((meant, slip)) => finding.help(format!("did you mean {}?", quoted(&meant))).fix(repointed(
                        cx,
                        entry,
                        &meant,
                        slip == Slip::Case,
                    )),
                    None => finding.help("correct the path, which starts at the settings folder, or remove the entry"),
                };
            }
            Standing::Empty => {
                out.at(*written, "an empty path is the settings folder itself, so pi loads whatever lies in it")
                    .help("remove the entry")
                    .fix(Fix::risky(
                        "remove the entry",
                        [Patch::remove(entry.package.as_ref().map_or(*written, |it| it.entry))],
                    ));
            }
            Standing::NoPath => {
                out.at(*written, format!("pi takes {} for a path, finds nothing there and skips it", quoted(text)))
                    .help(instead(entry))
                    .general();
            }
            Standing::SwitchedOff => {
                out.at(*written, "pi takes this for a missing path and skips it")
                    .severity(Severity::Note)
                    .help("remove the entry once it is no longer needed");
            }
            Standing::LinkLoop => {
                _ = out
                    .at(*written, "pi skips this entry: its symbolic links go round in a loop")
                    .help("mend the links")
            }
            _ => {}
        }
    }
}

fn neighbour(cx: &Context, text: &str, path: &std::path::Path) -> Option<(String, Slip)> {
    let names = Some(cx.tree()?.list(tree::parent(path)?)).filter(|names| !names.is_empty())?;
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
