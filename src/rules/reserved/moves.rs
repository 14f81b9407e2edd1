//! Moving a member to where it is read, without losing what is there already.

use crate::rules::prelude::*;

pub struct Move {
    pub safety: Safety,
    /// What puts the value in its new place. Taking it from the old one is left to the caller.
    pub patches: Vec<Patch>,
}

impl Move {
    /// None if something that is no object stands in the way.
    pub fn plan(root: Value, member: Value, path: &[&str]) -> Option<Self> {
        let Some(twin) = path.iter().try_fold(root, |value, name| value.get(name)) else {
            return Some(Self { safety: Safety::Safe, patches: vec![Patch::add(root, path, NewValue::copy(member))?] });
        };
        if member.ancestry().any(|around| around == twin) {
            return None;
        }
        let mut patches = Vec::new();
        merge(member, twin, &mut patches);
        Some(Self { safety: Safety::safe_if(member.same_as(twin) && !member.hides_duplicates()), patches })
    }

    /// The whole fix for one member.
    pub fn fix(root: Value, member: Value, path: &[&str], at_best: Safety) -> Option<Fix> {
        let location = path.join(".");
        let stays_in_place = path.split_last().filter(|(name, parents)| {
            let parent = parents.iter().try_fold(root, |value, name| value.get(name));
            parent == member.parent() && parent.is_some_and(|parent| parent.get(name).is_none())
        });
        if let Some((name, _)) = stays_in_place {
            return Some(Fix::new(at_best, format!("rename to `{name}`"), [Patch::rename(member, name)]));
        }
        let Self { safety, mut patches } = Self::plan(root, member, path)?;
        let title = match (safety, patches.is_empty()) {
            (Safety::Safe, false) => format!("move to `{location}`, where it is read"),
            (Safety::Safe, true) => format!("remove this copy of `{location}`"),
            (Safety::Unsafe, _) => format!("merge into `{location}`, which wins where they differ"),
        };
        patches.push(Patch::remove(member));
        Some(Fix::new(safety.max(at_best), title, patches))
    }
}

/// Takes the object that held `member` away too, if it `is_stray` and would be left empty.
pub fn with_emptied_holder(mut fix: Fix, member: Value, is_stray: bool) -> Fix {
    let holder = member.parent().filter(|holder| is_stray && holder.children().all(|child| child == member));
    if let (Some(holder), Some(removal @ Patch::Remove(_))) = (holder, fix.patches.last_mut()) {
        *removal = Patch::remove(holder);
    }
    fix
}

/// At every depth what is in place wins, and lists are not joined.
fn merge(from: Value, into: Value, patches: &mut Vec<Patch>) {
    for (name, member) in from.members().filter(|_| into.is_object()) {
        match into.get(name) {
            Some(twin) => merge(member, twin, patches),
            None => patches.push(Patch::Append(into.id(), Some(name.into()), NewValue::copy(member))),
        }
    }
}
