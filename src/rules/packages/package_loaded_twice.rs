use std::cell::LazyCell;

use crate::pi::resources::Packages;
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "package-loaded-twice",
    severity: Severity::Warning,
    summary: "a package is loaded both from a directory and from npm",
    why: "pi treats the two as different packages and loads both. It exits if their tools have the same name. An npm \
          entry with `\"extensions\": []` switches off the installed copy. With `--with-user`, the user's packages count too.",
    evidence: "pi: DefaultPackageManager.getPackageIdentity",
    bad: r#"{"packages": ["../kit", "npm:pi-example-kit"]}"#,
    good: r#"{"packages": ["../kit", {"source": "npm:pi-example-kit", "extensions": []}]}"#,
    files: &[("kit/package.json", r#"{"name": "pi-example-kit"}"#), ("kit/extensions/status.ts", "")],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let user_root = if cx.job.scope == Scope::Project { cx.user_root() } else { None };
    let user_packages = LazyCell::new(|| user_root.map(|root| Packages::new(root, cx.dir(), Scope::User)));
    for local in cx.local_packages() {
        if !local.package.may_load_extensions() || cx.packages().is_dropped(&local.package) {
            continue;
        }
        let Some(name) = local.manifest().and_then(|manifest| manifest.text(&["name"])) else { continue };
        // The project's entry for a name replaces the user's.
        let Some(installed) = cx.packages().npm(name).or_else(|| user_packages.as_ref()?.npm(name)) else { continue };
        if !installed.may_load_extensions() || cx.job.tree.is_ignored(&local.dir) {
            continue;
        }
        let (npm, dir) = (installed.written, local.package.written);
        let (here, there) = if cx.holds(npm) { (npm, dir) } else { (dir, npm) };
        out.at(here, format!("pi loads `{name}` twice, and exits if the tools collide"))
            .related(there, "the other copy")
            .help(format!(r#"keep one, or switch off the npm copy with {{"source": "npm:{name}", "extensions": []}}"#));
    }
}
