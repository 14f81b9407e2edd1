use std::collections::BTreeSet;

use super::reporting::has_invalid_value;
use crate::pi::settings::{Origin, Setting};
use crate::rules::prelude::*;
use crate::schema::models::ModelRef;
use crate::schema::{Generation, Scalar};
use crate::stack::{ColonyRole, Gate, RenamedKey, SPARK_MODEL};

pub const RULE: Rule = Rule {
    id: "stack-key-renamed",
    severity: Severity::Warning,
    summary: "pi-stack 0.8 reads this key under another name",
    why: "pi-stack 0.8 renamed the `spark*` keys, `requireHumanClose` and `pragmaticAutonomy`, and silently ignores \
          the old names. With 0.8, this is an error if a value is lost and a note if not, and the fix renames the \
          keys. If the version is unknown, this is a warning, and the fix adds the new keys next to the old ones. \
          The fix is unsafe if it would gate a model other than Spark, gate a model that the file uses by default, \
          or change the triggers of a working model gate.",
    evidence: "pi-stack: the resolvers of 0.7 and 0.8",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"sparkGateEnabled": true}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-5.3-codex-spark"]}}}}"#,
    files: &[],
    kinds: &[FileKind::Settings, FileKind::Markdown],
    check: Check::Settings(check),
};

/// Old keys that are reported and fixed together.
struct RenameGroup<'a> {
    /// The pairs whose old key is written.
    pairs: Vec<RenamedKey<'a>>,
    /// The pair that the finding points at.
    subject: RenamedKey<'a>,
    /// What 0.8 does instead, if that differs from what the old keys ask for.
    loss: Option<String>,
    /// The new model gate blocks only listed models, so the fix must list the Spark model.
    gates_spark: bool,
    /// The fix would change the result of launches that the old keys say nothing about, or block ordinary goals.
    has_side_effects: bool,
    /// `None` if the keys cannot be fixed automatically.
    patches: Option<Vec<Patch>>,
}

fn check(cx: &Context, out: &mut Findings) {
    let notable = cx.validation().notable.iter().map(|(key, _)| *key);
    let old_keys: Vec<_> = notable.filter(|key| key.lifecycle.replaced_by.is_some() && key.is_stack()).collect();
    if old_keys.is_empty() {
        return;
    }
    // If the version is unknown, the old keys must stay for 0.7.
    let keeps_old = match cx.stack_version() {
        Some(version) if version.generation == Generation::SparkGate => return,
        version => version.is_none(),
    };
    let settings = cx.settings();
    if old_keys.iter().any(|key| key.gate)
        && let Some(group) = gate_group(settings, keeps_old)
    {
        report_group(group, keeps_old, out);
    }
    for &key in old_keys.iter().filter(|key| !key.gate) {
        // The keys inside a renamed block are reported with the block.
        if old_keys.iter().flat_map(|block| block.children).any(|child| std::ptr::eq(child, key)) {
            continue;
        }
        let Some(pair) = RenamedKey::new(settings, settings.at(key.path)) else { continue };
        let group = if key.children.is_empty() { key_group(pair, keeps_old) } else { block_group(pair, keeps_old) };
        report_group(group, keeps_old, out);
    }
}

fn report_group(group: RenameGroup, keeps_old: bool, out: &mut Findings) {
    let help = help(&group, keeps_old);
    let RenameGroup { pairs, subject, loss, gates_spark, has_side_effects, patches } = group;
    let Some(written) = subject.old.written() else { return };
    let (old, new) = (subject.old.key.name, subject.new.key.name);
    let (severity, message) = match &loss {
        Some(loss) => {
            let severity = if keeps_old { Severity::Warning } else { Severity::Error };
            (severity, format!("pi-stack 0.8 ignores `{old}`, so {loss}"))
        }
        None if keeps_old || has_invalid_value(subject.old) => return,
        None => (Severity::Note, format!("pi-stack 0.8 renamed `{old}` to `{new}`")),
    };
    let finding = out.at_key(written, message).severity(severity).help(help);

    let has_conflict = pairs.iter().any(RenamedKey::conflicts);
    let is_invalid = pairs.iter().any(|pair| has_invalid_value(pair.old) || has_invalid_value(pair.new));
    // If the keys disagree, the new value is a reasonable guess only when the old one has no effect.
    let is_fixable = !is_invalid && (loss.is_none() || !has_conflict);
    if is_fixable && let Some(patches) = patches {
        let mut title =
            String::from(if keeps_old { "copy the values to the new keys" } else { "use the new key names" });
        if gates_spark {
            title += ", and list the Spark model in `gatedModelRefs`";
        }
        finding.fix(Fix::new(Safety::safe_if(!has_conflict && !has_side_effects), title, patches));
    }
    for RenamedKey { old, new } in pairs {
        if let Some(other) = old.written().filter(|other| *other != written && other.parent() == written.parent()) {
            finding.related(Location::key_of(other), format!("renamed to `{}`", new.key.name));
        }
        if let Some(successor) = new.written() {
            finding.related(successor, "0.8 reads this value");
        }
    }
}

fn help(group: &RenameGroup, keeps_old: bool) -> String {
    if group.pairs.iter().any(RenamedKey::conflicts) {
        return "the old and the new keys disagree; give the new keys the values that you want".into();
    }
    let new = group.subject.new.key.name;
    let step = match group.subject.new.written() {
        Some(_) if group.gates_spark => format!("list {SPARK_MODEL} in `gatedModelRefs`"),
        Some(_) => format!("keep the values under `{new}`"),
        None if group.gates_spark => format!("write `{new}`, and list {SPARK_MODEL} in `gatedModelRefs`"),
        None if keeps_old => format!("add `{new}` with the same value"),
        None => format!("rename it to `{new}`"),
    };
    if keeps_old {
        format!("{step}, so that 0.7 and 0.8 agree; or set `pi-stack-version` in pilot-lint.toml")
    } else {
        step
    }
}

/// The patch that moves or copies a value to its new key, which is in the same block.
fn migrate(pair: RenamedKey, keeps_old: bool) -> Option<Patch> {
    let (old, name) = (pair.old.written()?, pair.new.key.name);
    match (pair.new.written(), keeps_old) {
        (None, true) => Patch::add(old.parent()?, &[name], NewValue::copy(old)),
        (None, false) => Some(Patch::rename(old, name)),
        (Some(_), true) => None,
        (Some(_), false) => Some(Patch::remove(old)),
    }
}

/// Says which value 0.8 uses in place of the old key's value.
fn describe_loss(pair: &RenamedKey) -> String {
    match pair.new.scalar() {
        Some(value @ (Scalar::Flag(_) | Scalar::Number(_))) => format!("{value} is used instead"),
        _ if pair.new.written().is_some() => "another value is used".into(),
        _ => "the default is used".into(),
    }
}

fn key_group(pair: RenamedKey, keeps_old: bool) -> RenameGroup {
    RenameGroup {
        pairs: vec![pair],
        subject: pair,
        loss: (!pair.agrees()).then(|| describe_loss(&pair)),
        gates_spark: false,
        has_side_effects: false,
        patches: migrate(pair, keeps_old).map(|patch| vec![patch]),
    }
}

fn gate_group(settings: Setting, keeps_old: bool) -> Option<RenameGroup> {
    let policy = settings.at("piStack.colonyPilot.modelPolicy");
    let all @ [switch, triggers @ ..] = &RenamedKey::for_gate(policy);
    let pairs: Vec<_> = all.iter().copied().filter(|pair| pair.old.written().is_some()).collect();
    let (was_on, is_on) = (switch.old.flag(), switch.new.flag());
    let list = policy.at("gatedModelRefs");
    let listed = list.texts();
    let gates_spark = was_on && !listed.iter().copied().any(Gate::is_spark);
    let turns_on = was_on && !is_on;
    let lost_trigger = triggers.iter().find(|pair| pair.old.written().is_some() && !pair.agrees());
    let (subject, loss) = match lost_trigger {
        _ if turns_on => (*switch, Some("the model gate is off".into())),
        _ if gates_spark => (*switch, Some("Spark is not gated".into())),
        Some(pair) if is_on => (*pair, Some(describe_loss(pair))),
        _ => (*pairs.first()?, None),
    };

    let spark_in_use = spark_models_in_use(settings, policy);
    let blocks_ordinary_goals = (turns_on || gates_spark) && !spark_in_use.is_empty();
    let gates_other_models = turns_on && !listed.iter().copied().all(Gate::is_spark);
    let changes_working_gate = is_on && !listed.is_empty() && lost_trigger.is_some();
    let has_side_effects = blocks_ordinary_goals || gates_other_models || changes_working_gate;

    let mut patches: Vec<_> = pairs.iter().filter_map(|pair| migrate(*pair, keeps_old)).collect();
    if gates_spark {
        let mut models = vec![SPARK_MODEL.to_string()];
        models.extend(spark_in_use.into_iter().filter(|model| model != SPARK_MODEL));
        match list.written() {
            Some(list) => patches.extend(models.into_iter().map(|model| Patch::push(list, NewValue::json(model)))),
            None => patches.extend(Patch::add(policy.written()?, &[list.key.name], NewValue::json(models))),
        }
    }
    let patches = (!has_invalid_value(list)).then_some(patches);
    Some(RenameGroup { pairs, subject, loss, gates_spark, has_side_effects, patches })
}

/// The Spark models that this file gives to the session or to a role, in lower case.
fn spark_models_in_use(settings: Setting, policy: Setting) -> BTreeSet<String> {
    let mut models = BTreeSet::new();
    for entry in ColonyRole::ants().filter_map(|role| policy.at("roleModels").member(role.name())) {
        if entry.origin() == Origin::Written {
            models.extend(entry.text().map(str::to_lowercase));
        }
    }
    if settings.at("defaultModel").origin() == Origin::Written {
        models.extend(settings.session_model().map(|model| model.to_string().to_lowercase()));
    }
    models.retain(|model| Gate::is_spark(model) && ModelRef::parse(model).is_some() && !model.contains(['*', '?']));
    models
}

fn block_group(blocks: RenamedKey, keeps_old: bool) -> RenameGroup {
    let names: Vec<_> = blocks.old.written().into_iter().flat_map(Value::members).map(|(name, _)| name).collect();
    let pairs: Vec<_> = names
        .iter()
        .filter_map(|name| Some(RenamedKey { old: blocks.old.member(name)?, new: blocks.new.member(name)? }))
        .collect();
    let loss = pairs.iter().any(|pair| !pair.agrees()).then(|| "its values are not used".into());
    let mut patches = Vec::from_iter(migrate(blocks, keeps_old));
    let mut is_fixable = !has_invalid_value(blocks.old);
    if let Some(target) = blocks.new.written() {
        // A merge copies only the known keys, so it would lose any other.
        is_fixable &= target.is_object() && names.len() == pairs.len();
        for pair in &pairs {
            let Some(value) = pair.old.written() else { continue };
            patches.extend(Patch::add(target, &[pair.new.key.name], NewValue::copy(value)));
        }
    }
    let patches = is_fixable.then_some(patches);
    RenameGroup { pairs, subject: blocks, loss, gates_spark: false, has_side_effects: false, patches }
}
