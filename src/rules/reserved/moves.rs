//! Fixes that move a member to the place where it is read, and keep what is already there.

use crate::finding::Finding;
use crate::rules::prelude::*;
use crate::rules::values::guards;

/// The place that a member should move to.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    /// The object at which `path` starts.
    pub base: Value<'a>,
    pub path: &'a [&'a str],
    pub key: &'static Key,
}

/// The patches that put a member in its new place. They do not remove it from the old one.
pub struct Insertion<'a> {
    pub safety: Safety,
    pub patches: Vec<Patch>,
    /// The value that is in the new place already.
    pub existing: Option<Value<'a>>,
}

impl<'a> Insertion<'a> {
    /// Returns `None` if a value that is not an object is in the way, or if the new place contains the member.
    pub fn new(member: Value<'a>, base: Value<'a>, path: &[&str]) -> Option<Self> {
        let Some(existing) = follow(base, path) else {
            let patch = Patch::add(base, path, NewValue::copy(member))?;
            return Some(Self { safety: Safety::Safe, patches: vec![patch], existing: None });
        };
        if member.ancestry().any(|ancestor| ancestor == existing) {
            return None;
        }
        let safety = Safety::safe_if(is_exact_copy(member, existing));
        Some(Self { safety, patches: merge(member, existing), existing: Some(existing) })
    }
}

/// Adds the fix that moves `member`, if there is one. The fix is never safer than `safety`.
pub fn offer(finding: &mut Finding, member: Value, destination: Destination, safety: Safety) {
    let Destination { base, path, key } = destination;
    let Some(mut insertion) = Insertion::new(member, base, path) else { return };
    let place = path.join(".");
    if let Some(existing) = insertion.existing {
        finding.related(existing, format!("{} uses this one", key.reader()));
        let title = match insertion.safety {
            Safety::Safe => format!("remove this copy of `{place}`"),
            Safety::Unsafe => format!("merge into `{place}`, which wins where they differ"),
        };
        insertion.patches.push(Patch::remove(member));
        finding.fix(Fix::new(safety.max(insertion.safety), title, insertion.patches));
        return;
    }

    let safety = safety.max(Safety::safe_if(!guards::is_weakened_by_value(key, member)));
    let fix = match path.split_last() {
        Some((name, parents)) if follow(base, parents) == member.parent() => {
            Fix::new(safety, format!("rename to `{name}`"), [Patch::rename(member, name)])
        }
        _ => {
            insertion.patches.push(Patch::remove(member));
            Fix::new(safety, format!("move to `{place}`"), insertion.patches)
        }
    };
    finding.fix(guards::with_launch_notice(fix, key, member));
}

/// If `member` is the only one in its object, makes the fix from [`offer`] remove that object too.
pub fn remove_emptied_parent(finding: &mut Finding, member: Value) {
    if let Some(parent) = member.parent()
        && parent.children().all(|child| child == member)
        && let Some(fix) = &mut finding.fix
        && let Some(removal @ Patch::Remove(_)) = fix.patches.last_mut()
    {
        *removal = Patch::remove(parent);
    }
}

/// The patches that add to `into` everything in `from` that it lacks, at any depth.
/// Where both have a value and they are not both objects, `into` keeps its own. Lists are not joined.
pub fn merge(from: Value, into: Value) -> Vec<Patch> {
    let mut patches = Vec::new();
    if !from.is_object() || !into.is_object() {
        return patches;
    }
    // Repeated keys are copied too, so that a later pass can merge them with each other.
    for member in from.children() {
        let name = member.key().unwrap_or_default();
        match into.get(name) {
            Some(existing) => patches.extend(merge(member, existing)),
            None => patches.push(Patch::Append(into.id(), Some(name.into()), NewValue::copy(member))),
        }
    }
    patches
}

/// Whether `copy` can be deleted without losing anything that `original` does not have too.
pub fn is_exact_copy(copy: Value, original: Value) -> bool {
    copy.same_as(original) && !copy.hides_duplicates() && has_same_precise_text(copy, original)
}

/// Parsing rounds very long numbers and replaces invalid characters. Such values are equal only if their text is.
fn has_same_precise_text(copy: Value, original: Value) -> bool {
    match copy.kind() {
        Kind::Object => {
            copy.members().all(|(name, member)| original.get(name).is_some_and(|it| has_same_precise_text(member, it)))
        }
        Kind::List => copy.items().zip(original.items()).all(|(item, other)| has_same_precise_text(item, other)),
        _ => copy.bytes() == original.bytes() || (is_parsed_exactly(copy) && is_parsed_exactly(original)),
    }
}

fn is_parsed_exactly(scalar: Value) -> bool {
    match (scalar.as_f64(), scalar.as_str()) {
        (Some(number), _) => {
            let is_plain_zero = scalar.bytes().iter().all(|byte| b"-0.".contains(byte));
            scalar.bytes().len() <= f64::DIGITS as usize && (number.is_normal() || is_plain_zero)
        }
        (_, Some(text)) => !text.contains(char::REPLACEMENT_CHARACTER),
        _ => true,
    }
}

fn follow<'a>(base: Value<'a>, path: &[&str]) -> Option<Value<'a>> {
    path.iter().try_fold(base, |value, name| value.get(name))
}
