use std::cell::LazyCell;

use crate::pi::resources::{LocalPackage, PathStatus, PatternList, Resource, may_be_script};
use crate::rules::prelude::*;
use crate::tree::{self, Tree};

pub const RULE: Rule = Rule {
    id: "cannot-load",
    severity: Severity::Error,
    summary: "pi would load something that is not a script as an extension",
    why: "pi imports a file in `extensions` or `packages` whatever its type. It also imports a package directory in which \
          it finds no resources. If the import fails, pi does not start.",
    evidence: "pi: DefaultPackageManager.resolveLocalExtensionSource, and the extension loader",
    bad: r#"{"extensions": ["../docs/README.md"]}"#,
    good: r#"{"prompts": ["../docs/README.md"]}"#,
    files: &[("docs/README.md", "")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    if let Some(tree) = cx.tree() {
        check_files(cx, tree, out);
        check_packages(cx, tree, out);
    }
}

fn check_files(cx: &Context, tree: &dyn Tree, out: &mut Findings) {
    let patterns = LazyCell::new(|| PatternList::new(cx.patterns(Resource::Extensions).iter().map(|(it, _)| *it)));
    for entry in cx.path_entries().iter().filter(|entry| matches!(entry.resource, None | Some(Resource::Extensions))) {
        let PathStatus::File(file) = &entry.status else { continue };
        if may_be_script(file) || tree.is_ignored(file) {
            continue;
        }
        let is_on =
            if entry.package.is_some() { Some(true) } else { patterns.enables(&tree::relative_string(cx.dir(), file)) };
        let severity = match is_on {
            Some(true) => Severity::Error,
            Some(false) => continue,
            // The list has too many globs to tell whether one of them switches the file off.
            None => Severity::Warning,
        };
        out.at(entry.written, format!("pi will not start: {} is not a script", tree::to_slash(file)))
            .short_message("pi will not start: this file is not a script")
            .severity(severity)
            .help("name a .ts or .js file here; Markdown belongs in `prompts` or `skills`, and JSON in `themes`");
    }
}

fn check_packages(cx: &Context, tree: &dyn Tree, out: &mut Findings) {
    // An empty source means the settings directory.
    let empty_entries = cx.path_entries().iter().filter(|entry| entry.status == PathStatus::Empty);
    let empty_sources: Vec<_> = empty_entries
        .filter_map(|entry| Some(LocalPackage::new(entry.package.clone()?, cx.dir().into(), tree, &cx.manifests)))
        .collect();
    for local in cx.local_packages().iter().chain(&empty_sources) {
        if cx.packages().is_dropped(&local.package) || !local.fails_to_import() || tree.is_ignored(&local.dir) {
            continue;
        }
        // Git stores no empty directory, so other people do not have this one.
        let is_certain = !tree.list_unsorted(&local.dir).is_empty();
        let message = format!("pi will not start: {} has nothing to load", code(tree::to_slash(&local.dir)));
        let help =
            "add a `pi` block to its package.json, an extensions, skills, prompts or themes directory, or an index.ts";
        out.at(local.package.written, message)
            .short_message("pi will not start: this directory has nothing to load")
            .severity(if is_certain { Severity::Error } else { Severity::Warning })
            .help(help);
    }
}
