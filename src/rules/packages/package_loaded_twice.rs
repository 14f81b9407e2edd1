use rustc_hash::{FxHashMap, FxHashSet};

use super::copies::{CopyKind, PackageCopy};
use crate::pi::resources::{ItemOrigin, Listing, Manifest, Resource, Setup, Switch, imported_script};
use crate::rules::prelude::*;
use crate::tree::{self, PathKind};

pub const RULE: Rule = Rule {
    id: "package-loaded-twice",
    severity: Severity::Warning,
    summary: "one package is loaded from two places",
    why: "pi treats two checkouts, or npm and git, as different packages and loads both. So it does with a directory in \
          `extensions/` that `packages` also names. It exits if their tools have the same name. An entry with \
          `\"extensions\": []` switches off one copy. With `--with-user`, the user's packages count too.",
    evidence: "pi: DefaultPackageManager.getPackageIdentity",
    bad: r#"{"packages": ["../kit", "npm:pi-example-kit"]}"#,
    good: r#"{"packages": ["../kit", {"source": "npm:pi-example-kit", "extensions": []}]}"#,
    files: &[("kit/package.json", r#"{"name": "pi-example-kit"}"#), ("kit/extensions/status.ts", "")],
    kinds: &[FileKind::Settings],
    check: Check::Settings(check),
};

/// A copy is compared with this many earlier ones of the same name, which keeps the time linear.
const MAX_COMPARED: usize = 16;

fn check(cx: &Context, out: &mut Findings) {
    let (own, own_listing) = (cx.resources().setup(), cx.resources().listing(Resource::Extensions));
    check_imported_dirs(cx, &own, own_listing, out);
    match cx.machine_setup() {
        Some(setup) => check_copies(cx, &setup, &setup.list(Resource::Extensions), out),
        // pi itself sees that two entries for npm are one package.
        None if own_listing.items.is_empty() && !cx.resources().has_local_packages && !cx.packages().has_git => {}
        None => check_copies(cx, &own, own_listing, out),
    }
}

/// pi compares paths, so it does not see that a directory which it imports is the same as the index inside it.
fn check_imported_dirs(cx: &Context, setup: &Setup, listing: &Listing, out: &mut Findings) {
    let loaded = listing.items.iter().filter(|item| item.switch == Switch::On && item.origin != ItemOrigin::BuiltIn);
    let (dirs, files): (Vec<_>, Vec<_>) = loaded.partition(|item| setup.tree.kind(&item.path) == PathKind::Dir);
    if dirs.is_empty() {
        return;
    }
    let files: FxHashMap<_, _> = files.into_iter().map(|item| (setup.tree.resolve(&item.path).0, item)).collect();
    for dir in dirs {
        let Some(entry) = dir.origin.entry() else { continue };
        let Some(other) = imported_script(setup.tree, &dir.path).and_then(|script| files.get(&script)) else {
            continue;
        };
        let finding = out.at(entry, "pi loads this extension twice, and exits if it has a tool");
        match other.origin.entry() {
            Some(other) => finding.related(other, "this entry loads it too").help("remove one of the two entries"),
            None => finding
                .help(format!("pi also finds {} by itself; remove the entry", cx.resources().display(&other.path))),
        };
    }
}

fn check_copies(cx: &Context, setup: &Setup, listing: &Listing, out: &mut Findings) {
    let copies = PackageCopy::candidates(setup, listing);
    let mut by_name: FxHashMap<_, Vec<&PackageCopy>> = FxHashMap::default();
    let mut seen_dirs = FxHashSet::default();
    for copy in copies.iter().filter(|copy| copy.dir.as_ref().is_none_or(|dir| seen_dirs.insert(dir))) {
        let earlier = by_name.entry(copy.base_name()).or_default();
        let involves_this_file = |first: &PackageCopy| first.scope == cx.job.scope || copy.scope == cx.job.scope;
        if let Some(first) =
            earlier.iter().take(MAX_COMPARED).find(|it| involves_this_file(it) && it.collides_with(copy))
        {
            report(cx, setup, [first, copy], out);
        }
        earlier.push(copy);
    }
}

fn report(cx: &Context, setup: &Setup, mut pair: [&PackageCopy; 2], out: &mut Findings) {
    let is_certain = pair.iter().all(|copy| copy.has_certain_name());
    // The finding goes to an entry of this file. Of two, it goes to the one that npm installs, or else to the later one.
    pair.sort_by_key(|it| (it.scope == cx.job.scope, it.entry.is_some(), is_certain && it.kind == CopyKind::Npm));
    let [there, here] = pair;
    let name = if here.has_certain_name() { &here.name } else { &there.name };
    let (message, short_message) = if is_certain {
        (
            format!("pi loads `{name}` twice, and exits if the tools collide"),
            "pi loads this package twice, and may exit",
        )
    } else {
        (format!("pi probably loads `{name}` twice, and may exit"), "pi probably loads this package twice")
    };
    let dir_of = |copy: &PackageCopy| setup.tree.root().join(copy.dir.clone().unwrap_or_default());
    let finding = match here.entry {
        Some(entry) => out.at(entry, message),
        None => {
            let manifest = tree::relative(cx.job.tree.root(), &dir_of(here)).join(Manifest::FILE_NAME);
            out.at_location(cx.resources().location(&manifest), quoted(name), message)
        }
    };
    finding.short_message(short_message);
    let Some(other) = there.entry else {
        let dir = tree::relative_string(cx.job.tree.root(), &dir_of(there));
        finding.help(format!("pi also finds a copy in {dir} by itself; keep one of them"));
        return;
    };
    let source =
        pair.iter().find(|copy| copy.kind == CopyKind::Npm).map_or("...".into(), |_| quoted(&format!("npm:{name}")));
    finding
        .related(other, "the other copy")
        .help(format!(r#"keep one, or switch off a copy with {{"source": {source}, "extensions": []}}"#));
}
