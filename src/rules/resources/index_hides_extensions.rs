use std::collections::BTreeMap;
use std::path::Path;

use super::own::short_name;
use crate::pi::resources::{Resource, SkipReason};
use crate::rules::prelude::*;
use crate::tree::{self, Tree};
use crate::words::counted;

pub const RULE: Rule = Rule {
    id: "index-hides-extensions",
    severity: Severity::Warning,
    summary: "an index script in `extensions/` stops the extensions beside it from loading",
    why: "pi takes a directory with an `index.ts` or `index.js` for one extension, and silently skips all else in it. \
          Scripts that another script imports are not reported.",
    evidence: "pi: collectAutoExtensionEntries",
    bad: "{}",
    good: r#"{"extensions": ["extensions/status.ts"]}"#,
    files: &[
        (".pi/extensions/index.ts", "export default function () {}"),
        (".pi/extensions/status.ts", "export default function () {}"),
    ],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let resources = cx.resources();
    // Any other directory with an index is meant to be one extension.
    let hides_extensions = |index: &Path| tree::dir_of(index).ends_with(Resource::Extensions.name());
    let mut hidden: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
    let is_wanted = |reason: &SkipReason| matches!(reason, SkipReason::HiddenBy(index) if hides_extensions(index));
    for (item, reason) in resources.unused_extensions(is_wanted) {
        if let SkipReason::HiddenBy(index) = reason {
            hidden.entry(index).or_default().push(item);
        }
    }
    for (index, items) in hidden.into_iter().filter(|(index, _)| !lists_a_directory(resources.tree(), index)) {
        let message = format!("{} stops {} from loading", short_name(index), counted(items.len(), "other extension"));
        let names = all_of(items.iter().map(|item| short_name(&item.path)));
        resources
            .report(out, items[0].origin, index, message)
            .short_message("this index file stops other extensions from loading")
            .help(format!(
                "pi skips {names}; rename the index, move it to a directory of its own, or import and call them in it"
            ));
    }
}

/// Such a script may load its neighbours without naming them.
fn lists_a_directory(tree: &dyn Tree, script: &Path) -> bool {
    let Ok(source) = tree.read(script) else { return true };
    source.as_str().is_none_or(|text| ["readdir", "globSync", "glob("].iter().any(|call| text.contains(call)))
}
