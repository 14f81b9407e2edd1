//! One walk of a document beside the key tables, which all the rules share.

use super::{Holds, Key, KeyScope, OnBad, ROOT, Scalar, ViolationKind};
use crate::json::{self, Kind, Value};

#[derive(Default)]
pub struct Validation<'a> {
    /// Each member whose key [`Key::has_caveat`], or is not read from this kind of file.
    pub notable: Vec<(&'static Key, Value<'a>)>,
    /// Each member that is no key, with the key of the object that it is in.
    pub unknown: Vec<(&'static Key, Value<'a>)>,
    /// Each string, and each name in a map, that stands for a model, a provider or a path.
    pub named: Vec<Named<'a>>,
    pub violations: Vec<SchemaViolation<'a>>,
    /// Each object that lacks a required member, with that member's key.
    pub incomplete: Vec<(&'static Key, Value<'a>)>,
    unread: Option<KeyScope>,
}

#[derive(Clone, Copy)]
pub struct SchemaViolation<'a> {
    pub key: &'static Key,
    pub written: Value<'a>,
    pub flaw: ViolationKind,
    pub in_force: Option<Scalar<'a>>,
}

impl SchemaViolation<'_> {
    /// What this kind of flaw leads to.
    pub fn outcome(&self) -> OnBad {
        if self.flaw == ViolationKind::Null { self.key.on_null } else { self.key.on_bad }
    }

    pub fn stops_pi(&self) -> bool {
        self.outcome() == OnBad::Crash || (self.outcome() == OnBad::CrashIfTruthy && self.written.is_truthy())
    }
}

#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub holds: Holds,
    /// The key of the string, or of the map.
    pub key: &'static Key,
    pub text: &'a str,
    /// The string, or the entry of the map.
    pub written: Value<'a>,
}

impl Named<'_> {
    pub fn is_map_name(&self) -> bool {
        self.key.names.is_some()
    }
}

impl<'a> Validation<'a> {
    /// What would be found if `written` stood at `key`.
    pub fn as_if(key: &'static Key, written: Value<'a>) -> Self {
        let mut validation = Self::default();
        validation.visit(key, written);
        validation
    }

    /// `unread` are the keys that this kind of file cannot set.
    pub fn new(root: Value<'a>, unread: KeyScope) -> Self {
        let mut validation = Self { unread: Some(unread), ..Self::default() };
        validation.visit(&ROOT, root);
        validation
    }

    #[inline(always)]
    fn visit(&mut self, key: &'static Key, written: Value<'a>) {
        let reading = key.read(written);
        if let Some(flaw) = reading.flaw {
            return self.violations.push(SchemaViolation { key, written, flaw, in_force: reading.value });
        }
        if let (Some(holds), Some(Scalar::Text(text))) = (key.holds, reading.value) {
            self.named.push(Named { holds, key, text: if key.is_stack() { json::trim(text) } else { text }, written });
        }
        if reading.value.is_none() {
            self.visit_inside(key, written);
        }
    }

    #[inline(never)]
    fn visit_inside(&mut self, key: &'static Key, written: Value<'a>) {
        match (written.kind(), key.shape()) {
            (Kind::List, Key { items: Some(item_key), .. }) => {
                written.items().for_each(|item| self.visit(item_key, item));
            }
            (Kind::Object, shape) if !shape.children.is_empty() || shape.entries.is_some() => {
                for (name, member) in written.members() {
                    let Some(member_key) = shape.member(name) else {
                        self.unknown.push((shape, member));
                        continue;
                    };
                    if member_key.has_caveat || Some(member_key.scope) == self.unread {
                        self.notable.push((member_key, member));
                    }
                    if let Some(holds) = shape.names {
                        self.named.push(Named { holds, key: shape, text: name, written: member });
                    }
                    self.visit(member_key, member);
                }
                let absent = shape.required.iter().filter(|name| written.get(name).is_none());
                self.incomplete.extend(absent.filter_map(|name| Some((shape.member(name)?, written))));
            }
            _ => {}
        }
    }
}
