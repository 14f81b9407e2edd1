use crate::pi::resources::{Package, PackageSource, Resource};
use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "package-loaded-twice",
    severity: Severity::Warning,
    summary: "a package is loaded both from a directory and from npm",
    why: "pi takes the two for different packages and loads both, and it exits when their tools collide. An npm entry \
          with `\"extensions\": []` is the way to silence the installed copy. With `--with-user`, the user's packages \
          count too.",
    evidence: "pi: DefaultPackageManager.getPackageIdentity",
    bad: r#"{"packages": ["../kit", "npm:pi-example-kit"]}"#,
    good: r#"{"packages": ["../kit", {"source": "npm:pi-example-kit", "extensions": []}]}"#,
    files: &[("kit/package.json", r#"{"name": "pi-example-kit"}"#), ("kit/extensions/status.ts", "")],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    let user_root = cx.user_root().filter(|_| cx.job.scope == Scope::Project);
    let users: Vec<_> = user_root.into_iter().flat_map(Package::all).collect();
    for local in cx.local_packages().iter().filter(|local| loads_extensions(&local.package)) {
        let Some(name) = local.manifest().and_then(|manifest| manifest.text(&["name"])) else { continue };
        let is_it =
            |package: &&Package| matches!(package.source, PackageSource::Npm { name: theirs, .. } if theirs == name);
        // The project's entry for a name replaces the user's.
        let installed = cx.packages().npm(name).or_else(|| users.iter().find(is_it).cloned());
        let is_loaded_too = |package: &Package| loads_extensions(package) && !cx.packages().is_dropped(&local.package);
        let Some(package) = installed.filter(|package| is_loaded_too(package) && !cx.job.tree.is_ignored(&local.dir))
        else {
            continue;
        };
        let is_here = cx.holds(package.written);
        let (here, there) =
            if is_here { (package.written, local.package.written) } else { (local.package.written, package.written) };
        out.at(
            here,
            format!("pi loads `{name}` twice, from a directory and from npm, and exits if their tools collide"),
        )
        .related(there, "the other copy")
        .help(format!(r#"keep one, or silence the installed copy with {{"source": "npm:{name}", "extensions": []}}"#));
    }
}

fn loads_extensions(package: &Package) -> bool {
    package.filter(Resource::Extensions).map_or(package.autoloads(), |filter| filter.items().next().is_some())
}
