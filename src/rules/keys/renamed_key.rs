use crate::rules::prelude::*;

pub const RULE: Rule = Rule {
    id: "renamed-key",
    severity: Severity::Note,
    summary: "one of pi's keys has a new name",
    why: "pi translates the old key each time that it loads the file, unless the new one is there too: then the old value \
          is dropped, and this is a warning. The key is accepted where `--pi-version` is older than the rename.",
    evidence: "pi: SettingsManager.migrateSettings",
    bad: r#"{"queueMode": "all"}"#,
    good: r#"{"steeringMode": "all"}"#,
    files: &[],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(key, old) in cx.validation().notable.iter().filter(|(key, _)| key.migrated) {
        let (Some(new_key), Some(removed)) = (key.replaced_by.and_then(Key::find), key.removed) else { continue };
        if key.read(old).violation.is_some() || cx.pi_version() < removed {
            continue;
        }
        let value = match old.as_bool() {
            Some(on) if new_key.name == "transport" => if on { "websocket" } else { "sse" }.into(),
            _ => old.to_json(),
        };
        // A flag that became a block stands for each key of it.
        let heirs = if new_key.children.is_empty() { std::slice::from_ref(new_key) } else { new_key.children };
        // In this one migration pi takes `null` for absent.
        let vacant = cx.root.at(new_key.path).filter(|new| new.is_null() && key.path == "retry.maxDelayMs");
        let (taken, free): (Vec<_>, Vec<_>) =
            heirs.iter().partition(|heir| cx.root.at(heir.path).is_some_and(|new| Some(new) != vacant));
        let winner = taken.iter().filter_map(|heir| cx.root.at(heir.path)).find(|new| new.to_json() != value);

        let (name, new_name) = (key.name, new_key.path);
        let finding = match winner.filter(|_| free.is_empty()) {
            Some(winner) => out
                .at_key(old, format!("pi drops `{name}`, because `{new_name}` is set too"))
                .severity(Severity::Warning)
                .related(winner, "this one counts"),
            None => {
                out.at_key(old, format!("`{name}` has been `{new_name}` since pi {removed}; pi still translates it"))
            }
        };
        let is_translated = value != old.to_json();
        let new = || if is_translated { NewValue::json(value.clone()) } else { NewValue::copy(old) };
        let patches = match free[..] {
            _ if let Some(vacant) = vacant => Some(vec![Patch::Replace(vacant.id(), new()), Patch::remove(old)]),
            [heir] if !heir.path.contains('.') => Some(
                std::iter::once(Patch::rename(old, heir.name))
                    .chain(is_translated.then(|| Patch::Replace(old.id(), new())))
                    .collect(),
            ),
            _ => free
                .iter()
                .map(|heir| Patch::add(cx.root, &heir.steps(), new()))
                .chain([Some(Patch::remove(old))])
                .collect::<Option<Vec<_>>>(),
        };
        let title = if free.is_empty() { format!("remove `{name}`") } else { format!("write it as `{new_name}`") };
        let safety = Safety::safe_if(vacant.is_none() && (!free.is_empty() || winner.is_none()));
        finding.help(title.as_str()).fix(patches.map(|patches| Fix::new(safety, title, patches)));
    }
}
