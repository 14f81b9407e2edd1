use std::cell::LazyCell;
use std::path::Path;

use crate::pi::resources::{LocalPackage, PathStatus, Pattern, Resource, is_enabled};
use crate::rules::prelude::*;
use crate::tree::{self, PathKind};

pub const RULE: Rule = Rule {
    id: "cannot-load",
    severity: Severity::Error,
    summary: "pi would load as an extension something that is no script",
    why: "A file in `extensions` or `packages` is imported whatever it is, and so is a package directory that offers nothing \
          else. When the import fails, pi does not start.",
    evidence: "pi: DefaultPackageManager.resolveLocalExtensionSource, and the extension loader",
    bad: r#"{"extensions": ["../docs/README.md"]}"#,
    good: r#"{"prompts": ["../docs/README.md"]}"#,
    files: &[("docs/README.md", "")],
    check: Check::Settings(check),
};

const SCRIPT_ENDINGS: [&str; 9] = ["ts", "js", "mjs", "cjs", "mts", "cts", "tsx", "jsx", "node"];

fn check(cx: &Context, out: &mut Findings) {
    let Some(tree) = cx.tree() else { return };
    let patterns: LazyCell<Vec<Pattern>, _> =
        LazyCell::new(|| cx.patterns(Resource::Extensions).iter().map(|(pattern, _)| *pattern).collect());
    for entry in cx.path_entries().iter().filter(|entry| matches!(entry.resource, None | Some(Resource::Extensions))) {
        let PathStatus::File(file) = &entry.status else { continue };
        if may_be_script(file) {
            continue;
        }
        let is_on = || is_enabled(&tree::relative_string(cx.dir(), file), &patterns);
        if (entry.resource.is_none() || is_on()) && !tree.is_ignored(file) {
            out.at(
                entry.written,
                format!("pi will not start: it loads {} as an extension, and that is no script", tree::to_slash(file)),
            )
            .help("name a .ts or .js file here; Markdown belongs in `prompts` or `skills`, and JSON in `themes`");
        }
    }
    // An empty source stands for the settings directory.
    let blank = cx.path_entries().iter().filter(|entry| entry.status == PathStatus::Empty);
    let blank: Vec<_> =
        blank.filter_map(|entry| Some(LocalPackage::new(entry.package.clone()?, cx.dir().into(), tree))).collect();
    let is_dropped = |package: &crate::pi::resources::Package| cx.packages().is_dropped(package);
    for local in cx.local_packages().iter().chain(&blank) {
        if offers_nothing(cx, local) && !tree.is_ignored(&local.dir) && !is_dropped(&local.package) {
            // Git keeps no empty directory, so this one is not what others get.
            let is_certain = !tree.list(&local.dir).is_empty();
            out.at(
                local.package.written,
                format!(
                    "pi will not start: {} is no package, so pi tries to import it, and it has no index",
                    code(tree::to_slash(&local.dir))
                ),
            )
            .severity(if is_certain { Severity::Error } else { Severity::Warning })
            .help(
                "give it a `pi` block in package.json, an extensions, skills, prompts or themes directory, or an index.ts",
            );
        }
    }
}

/// Whether a file is there that pi could not import.
pub fn is_no_script(cx: &Context, path: &Path) -> bool {
    !may_be_script(path) && cx.job.tree.kind(path) == PathKind::File
}

fn may_be_script(file: &Path) -> bool {
    file.extension().is_none_or(|ending| SCRIPT_ENDINGS.iter().any(|script| ending == *script))
}

pub fn offers_nothing(cx: &Context, local: &LocalPackage) -> bool {
    let is_declared = local.manifest().is_some_and(|manifest| {
        Resource::ALL.iter().any(|resource| manifest.entries(*resource).is_some()) || manifest.text(&["main"]).is_some()
    });
    let is_offer = |name: &Path| {
        let is_index = name.file_stem().is_some_and(|stem| stem == "index") && may_be_script(name);
        is_index || Resource::ALL.iter().any(|resource| name == resource.name())
    };
    // With filters, pi loads only what they select.
    !local.package.entry.is_object()
        && !is_declared
        && !cx.job.tree.list(&local.dir).iter().any(|name| is_offer(Path::new(name)))
}
