use std::collections::BTreeSet;

use super::involved::is_misread;
use crate::pi::settings::{Origin, Setting};
use crate::rules::prelude::*;
use crate::schema::Generation;
use crate::schema::models::ModelRef;
use crate::stack::{ColonyRole, Gate, RenamedKey, SPARK_MODEL};

pub const RULE: Rule = Rule {
    id: "stack-key-renamed",
    severity: Severity::Warning,
    summary: "pi-stack 0.8 reads this key under another name",
    why: "pi-stack 0.8 renamed the `spark*` keys, `requireHumanClose` and `pragmaticAutonomy`, and ignores the old \
          names without a word. Under 0.8 this is an error where a value is lost and otherwise a note, and the fix \
          renames. Where the version is unknown it is a warning, and the fix adds the new keys beside the old, so \
          that both versions agree.",
    evidence: "pi-stack: the resolvers of 0.7 and 0.8",
    bad: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"sparkGateEnabled": true}}}}"#,
    good: r#"{"piStack": {"colonyPilot": {"modelPolicy": {"modelGateEnabled": true, "gatedModelRefs": ["openai-codex/gpt-5.3-codex-spark"]}}}}"#,
    files: &[],
    check: Check::Settings(check),
};

/// Old keys that are reported, and mended, as one.
struct Renamed<'a> {
    /// Those whose old key is written.
    pairs: Vec<RenamedKey<'a>>,
    /// The old key to point at, and its successor.
    subject: RenamedKey<'a>,
    /// What 0.8 does instead, if that differs.
    loss: Option<String>,
    /// The new gate stops only what is listed, so the fix must list the Spark model.
    gates_spark: bool,
    /// None where something is in the way.
    patches: Option<Vec<Patch>>,
}

fn check(cx: &Context, out: &mut Findings) {
    let is_old = |(key, _): &(&Key, _)| key.replaced_by.is_some() && key.is_stack();
    if !cx.validation().notable.iter().any(is_old) {
        return;
    }
    let keeps_old = match cx.stack_version() {
        Some(version) if version.generation == Generation::SparkGate => return,
        version => version.is_none(),
    };
    let settings = cx.settings();
    let old = cx.validation().notable.iter().filter(|it| is_old(it)).map(|(key, _)| *key);
    let (gate_keys, others): (Vec<_>, Vec<_>) = old.partition(|key| key.gate);
    let gate = (!gate_keys.is_empty()).then(|| gate(settings, keeps_old)).flatten();
    // The keys inside a renamed block are reported with it.
    let is_inside = |key: &Key, block: &Key| block.children.iter().any(|child| std::ptr::eq(child, key));
    let outermost = others.iter().filter(|key| !others.iter().any(|block| is_inside(key, block)));
    let pairs = outermost.filter_map(|key| RenamedKey::new(settings, settings.at(key.path)));
    let renamed = pairs
        .filter(|pair| pair.old.written().is_some())
        .map(|pair| if pair.old.key.children.is_empty() { single(pair, keeps_old) } else { block(pair, keeps_old) });
    gate.into_iter().chain(renamed).for_each(|renamed| emit(renamed, keeps_old, out));
}

fn emit(Renamed { pairs, subject, loss, gates_spark, patches }: Renamed, keeps_old: bool, out: &mut Findings) {
    let Some(written) = subject.old.written() else { return };
    let (old, new) = (subject.old.key.name, subject.new.key.name);
    let (severity, message) = match &loss {
        Some(loss) if keeps_old => {
            (Severity::Warning, format!("pi-stack 0.8 ignores `{old}`, so from that version on {loss}"))
        }
        Some(loss) => (Severity::Error, format!("pi-stack 0.8 ignores `{old}`, so {loss}")),
        None if keeps_old || is_misread(subject.old) => return,
        None => (Severity::Note, format!("pi-stack 0.8 ignores `{old}`; nothing is lost, but it is now `{new}`")),
    };
    let has_conflict = pairs.iter().any(RenamedKey::conflicts);
    let title = String::from(if keeps_old { "say the same under the new names" } else { "move to the new names" })
        + if gates_spark { ", and list the Spark model in `gatedModelRefs`" } else { "" };
    let step = match (subject.new.written(), keeps_old) {
        (Some(_), _) if gates_spark => format!("list {SPARK_MODEL} in `gatedModelRefs`"),
        (Some(_), _) => format!("keep the values under `{new}`"),
        (None, _) if gates_spark => format!("write `{new}`, and list {SPARK_MODEL} in `gatedModelRefs`"),
        (None, true) => format!("add `{new}` beside it"),
        (None, false) => format!("write `{new}` in its place"),
    };
    let help = match (has_conflict, keeps_old) {
        (true, _) => "the old and the new keys disagree; give the new ones the values that you mean".into(),
        (_, true) => format!("{step}, so that both versions agree; or set `pi-stack-version` in pilot-lint.toml"),
        _ => step,
    };
    let has_flaw = pairs.iter().any(|pair| is_misread(pair.old) || is_misread(pair.new));
    // Between two values there is a best guess only where the old one changes nothing.
    let is_mendable = !has_flaw && (loss.is_none() || !has_conflict);
    let fix = patches.filter(|_| is_mendable).map(|patches| Fix::new(Safety::safe_if(!has_conflict), title, patches));
    let finding = out.at_key(written, message).severity(severity).help(help).fix(fix);
    for RenamedKey { old, new } in pairs {
        if let Some(other) = old.written().filter(|other| *other != written && other.parent() == written.parent()) {
            finding.related(Location::key_of(other), format!("now `{}`", new.key.name));
        }
        if let Some(successor) = new.written() {
            finding.related(successor, "what 0.8 reads");
        }
    }
}

/// For a key whose successor belongs in the same block.
fn carry_over(pair: RenamedKey, keeps_old: bool) -> Option<Patch> {
    let (old, name) = (pair.old.written()?, pair.new.key.name);
    match (pair.new.written(), keeps_old) {
        (None, true) => Patch::add(old.parent()?, &[name], NewValue::copy(old)),
        (None, false) => Some(Patch::rename(old, name)),
        (Some(_), true) => None,
        (Some(_), false) => Some(Patch::remove(old)),
    }
}

fn instead(pair: &RenamedKey) -> String {
    format!("`{}` is {}", pair.new.key.name, pair.new.to_json())
}

fn single(pair: RenamedKey, keeps_old: bool) -> Renamed {
    let loss = (!pair.agrees()).then(|| instead(&pair));
    Renamed {
        pairs: vec![pair],
        subject: pair,
        loss,
        gates_spark: false,
        patches: carry_over(pair, keeps_old).map(|patch| vec![patch]),
    }
}

fn gate(settings: Setting, keeps_old: bool) -> Option<Renamed> {
    let policy = settings.at("piStack.colonyPilot.modelPolicy");
    let all = RenamedKey::for_gate(policy);
    let pairs: Vec<_> = all.into_iter().filter(|pair| pair.old.written().is_some()).collect();
    let (was_on, is_on, list) = (all[0].old.flag(), all[0].new.flag(), policy.at("gatedModelRefs"));
    let frees_spark = was_on && !list.texts().into_iter().any(Gate::is_spark);
    let changed = all[1..].iter().find(|pair| (was_on || is_on) && pair.old.written().is_some() && !pair.agrees());
    let (subject, loss) = match changed {
        _ if was_on && !is_on => (all[0], Some("the gate is off".into())),
        _ if frees_spark => (all[0], Some("the Spark model is not gated".into())),
        Some(pair) => (*pair, Some(instead(pair))),
        None => (*pairs.first()?, None),
    };
    let mut patches: Vec<_> = pairs.iter().filter_map(|pair| carry_over(*pair, keeps_old)).collect();
    let models = if frees_spark { spark_models(settings, policy) } else { Vec::new() };
    match list.written() {
        Some(list) => patches.extend(models.into_iter().map(|model| Patch::push(list, NewValue::json(model)))),
        None if frees_spark => patches.extend(Patch::add(policy.written()?, &[list.key.name], NewValue::json(models))),
        None => {}
    }
    Some(Renamed { pairs, subject, loss, gates_spark: frees_spark, patches: (!is_misread(list)).then_some(patches) })
}

/// What the old gate stopped: the usual Spark model, and any other that this file gives the session or a role.
fn spark_models(settings: Setting, policy: Setting) -> Vec<String> {
    let is_here = |setting: &Setting| setting.origin() == Origin::Written;
    let roles =
        ColonyRole::ants().filter_map(|role| policy.at("roleModels").member(role.name()).filter(is_here)?.text());
    let session = settings.session_model().filter(|_| is_here(&settings.at("defaultModel")));
    let in_use = roles.map(String::from).chain(session.map(|model| model.to_string()));
    let is_full = |model: &str| ModelRef::parse(model).is_some() && !model.contains(['*', '?']);
    let is_other = |model: &String| model != SPARK_MODEL && Gate::is_spark(model) && is_full(model);
    let others: BTreeSet<_> = in_use.map(|model| model.to_lowercase()).filter(is_other).collect();
    std::iter::once(SPARK_MODEL.into()).chain(others).collect()
}

fn block(blocks: RenamedKey, keeps_old: bool) -> Renamed {
    let members = || blocks.old.written().into_iter().flat_map(Value::members);
    let child = |(name, _)| Some(RenamedKey { old: blocks.old.member(name)?, new: blocks.new.member(name)? });
    let pairs: Vec<_> = members().filter_map(child).collect();
    let loss = pairs.iter().find(|pair| !pair.agrees()).map(instead);
    let mut patches: Vec<_> = carry_over(blocks, keeps_old).into_iter().collect();
    if let Some(target) = blocks.new.written() {
        patches.extend(
            pairs
                .iter()
                .filter_map(|pair| Patch::add(target, &[pair.new.key.name], NewValue::copy(pair.old.written()?))),
        );
    }
    let is_whole = blocks.new.written().is_none_or(|target| target.is_object() && members().count() == pairs.len());
    Renamed {
        subject: blocks,
        loss,
        gates_spark: false,
        patches: (is_whole && !is_misread(blocks.old)).then_some(patches),
        pairs,
    }
}
