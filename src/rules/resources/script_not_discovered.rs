use rustc_hash::FxHashSet;

use super::own::short_name;
use crate::pi::resources::{ItemOrigin, Resource, SkipReason};
use crate::rules::prelude::*;
use crate::tree;

pub const RULE: Rule = Rule {
    id: "script-not-discovered",
    severity: Severity::Warning,
    summary: "an extension does not load, because pi searches only for `.ts` and `.js` files",
    why: "In a directory, pi silently skips a script that ends with `.mjs`, `.cjs`, `.mts` or the like. It loads one \
          only if the settings or a manifest name the file. A script that has no default export, or that another \
          script imports, is a helper and is not reported.",
    evidence: "pi: collectAutoExtensionEntries",
    bad: "{}",
    good: r#"{"extensions": ["extensions/status.mjs"]}"#,
    files: &[(".pi/extensions/status.mjs", "export default function () {}")],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let resources = cx.resources();
    let unused = resources.unused_extensions(|reason| *reason == SkipReason::Ending);
    if unused.is_empty() {
        return;
    }
    // `a.mjs` beside `a.ts` is another build of a script that loads.
    let items = &resources.listing(Resource::Extensions).items;
    let loaded: FxHashSet<_> = items.iter().map(|item| item.path.with_extension("")).collect();
    for (item, _) in unused.into_iter().filter(|(item, _)| !loaded.contains(&item.path.with_extension(""))) {
        let is_typescript = item.path.extension().is_some_and(|ending| ending.to_string_lossy().contains("ts"));
        let renamed = short_name(&item.path.with_extension(if is_typescript { "ts" } else { "js" }));
        let list = match item.origin {
            ItemOrigin::Package(_) => "name it in `pi.extensions` of its package.json".into(),
            _ => format!("add {} to `extensions`", quoted(&tree::relative_string(cx.dir(), &item.path))),
        };
        let message = format!("pi skips {}: it finds only .ts and .js files", short_name(&item.path));
        resources
            .report(out, item.origin, &item.path, message)
            .short_message("pi skips this file: it finds only .ts and .js files")
            .help(format!("rename it to {renamed}, or {list}"));
    }
}
