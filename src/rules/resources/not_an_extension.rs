use std::path::Path;

use super::own::short_name;
use crate::pi::resources::{DefaultExport, Item, ItemOrigin, MAX_SCANNED_ENTRIES, Resource, Switch, imported_script};
use crate::rules::prelude::*;
use crate::tree;

pub const RULE: Rule = Rule {
    id: "not-an-extension",
    severity: Severity::Error,
    summary: "pi would load a script that exports no function, such as a test or a helper",
    why: "pi imports every `.ts` and `.js` file that stands directly in `extensions/`, or in a directory that the \
          settings or a package name. It calls the default export, and does not start if that is no function. The \
          script is read and never run, so it is reported only if its text shows this. In a dotfiles repository it \
          is a warning, because the file may not be installed.",
    evidence: "pi: collectAutoExtensionEntries, loadExtensionModule",
    bad: r#"{"extensions": ["../tools"]}"#,
    good: r#"{"extensions": ["../tools", "!*.test.ts"]}"#,
    files: &[("tools/status.ts", "export default function () {}"), ("tools/status.test.ts", "test(\"status\", run);")],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let resources = cx.resources();
    let listing = resources.listing(Resource::Extensions);
    for item in listing.items.iter().filter(|item| item.switch == Switch::On && item.origin != ItemOrigin::BuiltIn) {
        let Some(script) = imported_script(resources.tree(), &item.path) else { continue };
        let (fault, is_certain) = match DefaultExport::from_file(resources.tree(), &script) {
            DefaultExport::Absent => ("has no default export", true),
            DefaultExport::Object => ("exports an object, not a function", true),
            DefaultExport::Present if tree::to_slash(&script).ends_with(".d.ts") => ("only declares types", false),
            DefaultExport::Present | DefaultExport::Unknown => continue,
        };
        let file = if item.path.extension().is_some() { &item.path } else { &script };
        let message = format!("pi will not start: {} {fault}", short_name(file));
        let finding = resources
            .report(out, item.origin, file, message)
            .short_message(format!("pi will not start: this file {fault}"))
            .help(help(cx, item, file));
        if !is_certain || !cx.job.is_in_place {
            finding.severity(Severity::Warning);
        }
    }
    if listing.is_cut {
        out.at_location(resources.location(cx.dir()), String::new(), "some extensions were not checked")
            .severity(Severity::Note)
            .help(format!("pilot-lint reads up to {MAX_SCANNED_ENTRIES} directory entries; name fewer directories"));
    }
}

fn help(cx: &Context, item: &Item, file: &Path) -> String {
    const EXPORT: &str = "an extension needs `export default function (pi) { ... }`";
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let is_named = |entry: Value| entry.as_str().is_some_and(|text| text.ends_with(&*name));
    let ending = [".test.ts", ".test.js", ".spec.ts", ".spec.js", ".d.ts"].into_iter().find(|it| name.ends_with(it));
    let exclusion = match ending {
        Some(ending) => quoted(&format!("!*{ending}")),
        None => quoted(&format!("-{}", tree::relative_string(cx.dir(), file))),
    };
    match item.origin {
        ItemOrigin::Package(_) => {
            let path = cx.resources().display(file);
            format!("{EXPORT}; if {path} is not one, name only the real ones in `pi.extensions` of its package.json")
        }
        ItemOrigin::Listed(entry) if is_named(entry) => format!("{EXPORT}; if this is not one, remove the entry"),
        _ if file.file_stem().is_some_and(|stem| stem == "index") => {
            format!("{EXPORT}; if this is not one, rename it, or add {exclusion} to `extensions`")
        }
        _ if ending.is_some() => {
            format!(
                "pi loads every script in this directory; move it to a subdirectory, or add {exclusion} to `extensions`"
            )
        }
        _ => format!("{EXPORT}; move a helper to a subdirectory such as `lib/`, or add {exclusion} to `extensions`"),
    }
}
