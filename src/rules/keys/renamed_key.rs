use crate::rules::prelude::*;
use crate::rules::reserved::moves;

pub const RULE: Rule = Rule {
    id: "renamed-key",
    severity: Severity::Note,
    summary: "one of pi's keys has a new name",
    why: "pi converts the old key each time that it loads the file. If the new key is set too, pi ignores the old \
          value, and this is a warning. The key is not reported if the project's pi is older than the rename.",
    evidence: "pi: SettingsManager.migrateSettings",
    bad: r#"{"queueMode": "all"}"#,
    good: r#"{"steeringMode": "all"}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

fn check(cx: &Context, out: &mut Findings) {
    for &(key, old) in cx.validation().notable.iter().filter(|(key, _)| key.lifecycle.migrated) {
        let (Some(new_key), Some(removed)) = (key.lifecycle.replaced_by.and_then(Key::find), key.lifecycle.removed)
        else {
            continue;
        };
        if key.read(old).violation.is_some() || cx.pi_version().oldest() < removed {
            continue;
        }
        let migration = Migration::new(cx.root, old, new_key);
        let (name, new_name) = (key.name, new_key.path);
        let is_ignored = migration.is_overridden();
        let message = if is_ignored {
            format!("pi ignores `{name}`, because `{new_name}` is set too")
        } else {
            format!("`{name}` was renamed to `{new_name}` in pi {removed}")
        };
        let finding = out.at_key(old, message);
        if is_ignored {
            finding.severity(Severity::Warning);
        }
        if let Some(current) = migration.value_in_force() {
            finding.related(current, "pi uses this value");
        }

        let title =
            if migration.unset.is_empty() { format!("remove `{name}`") } else { format!("write it as `{new_name}`") };
        let safety = Safety::safe_if(!is_ignored && migration.null_to_replace.is_none());
        match often_meant(key) {
            Some(other) => finding.help(format!("{title}; if you meant `{}`, use that key instead", other.path)),
            None => finding.help(title.as_str()),
        };
        if !cx.pi_version().is_unreadable() {
            finding.fix(migration.patches(cx.root).map(|patches| Fix::new(safety, title, patches)));
        }
    }
}

/// A key of the same block that people mean when they write this old name, although pi converts it to another.
fn often_meant(old: &Key) -> Option<&'static Key> {
    let (block, name) = old.path.rsplit_once('.')?;
    Key::find(block)?.children.iter().find(|key| key.hints.mistaken_as.contains(&name))
}

/// What pi does with one old key when it loads the file.
struct Migration<'a> {
    old: Value<'a>,
    /// The new value, if it is not simply the old one.
    converted: Option<&'static str>,
    /// The new keys that get the value.
    unset: Vec<&'static Key>,
    /// The values of the new keys that are written already.
    written: Vec<Value<'a>>,
    null_to_replace: Option<Value<'a>>,
}

impl<'a> Migration<'a> {
    fn new(root: Value<'a>, old: Value<'a>, new_key: &'static Key) -> Self {
        let converted = match (new_key.path, old.as_bool()) {
            ("transport", Some(true)) => Some("websocket"),
            ("transport", Some(false)) => Some("sse"),
            _ => None,
        };
        let mut migration = Self { old, converted, unset: Vec::new(), written: Vec::new(), null_to_replace: None };
        // A flag that became a block sets every key of that block.
        let targets = if new_key.children.is_empty() { std::slice::from_ref(new_key) } else { new_key.children };
        for target in targets {
            match root.at(target.path) {
                // In this one migration, pi treats `null` as not set.
                Some(null) if null.is_null() && target.path == "retry.provider.maxRetryDelayMs" => {
                    migration.null_to_replace = Some(null);
                    migration.unset.push(target);
                }
                Some(value) => migration.written.push(value),
                None => migration.unset.push(target),
            }
        }
        migration
    }

    fn differs_from(&self, new: Value) -> bool {
        match self.converted {
            Some(text) => new.as_str() != Some(text),
            None => !moves::is_exact_copy(self.old, new),
        }
    }

    /// Whether the old value has no effect, although it differs from the new one.
    fn is_overridden(&self) -> bool {
        self.unset.is_empty() && self.written.iter().any(|new| self.differs_from(*new))
    }

    /// The value that pi uses in place of the old one, if every new key is set.
    fn value_in_force(&self) -> Option<Value<'a>> {
        if !self.unset.is_empty() {
            return None;
        }
        self.written.iter().find(|new| self.differs_from(**new)).or(self.written.first()).copied()
    }

    fn new_value(&self) -> NewValue {
        self.converted.map_or(NewValue::copy(self.old), NewValue::json)
    }

    /// Returns `None` if a value that is not an object is in the way.
    fn patches(&self, root: Value) -> Option<Vec<Patch>> {
        if let Some(null) = self.null_to_replace {
            return Some(vec![Patch::Replace(null.id(), self.new_value()), Patch::remove(self.old)]);
        }
        let mut patches = Vec::new();
        if let [target] = self.unset[..]
            && !target.path.contains('.')
        {
            patches.push(Patch::rename(self.old, target.name));
            patches.extend(self.converted.map(|text| Patch::replace(self.old, text)));
            return Some(patches);
        }
        for target in &self.unset {
            patches.push(Patch::add(root, &target.steps(), self.new_value())?);
        }
        patches.push(Patch::remove(self.old));
        Some(patches)
    }
}
