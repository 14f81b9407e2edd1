//! Validates a document against the key tables in one walk. All rules share the result.

use super::{Key, KeyScope, OnBad, Scalar, TextKind, ViolationKind};
use crate::json::{self, Kind, Value};

#[derive(Default)]
pub struct Validation<'a> {
    /// Each member whose key [`Key::has_caveat`], or is not read from this kind of file.
    pub notable: Vec<(&'static Key, Value<'a>)>,
    /// Each member with an unknown key, with the key of the object that it is in.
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
    pub kind: ViolationKind,
    pub in_force: Option<Scalar<'a>>,
}

impl SchemaViolation<'_> {
    /// What the runtime does with the value.
    pub fn outcome(&self) -> OnBad {
        if self.kind == ViolationKind::Null { self.key.on_null } else { self.key.on_bad }
    }

    pub fn stops_pi(&self) -> bool {
        self.outcome() == OnBad::Crash || (self.outcome() == OnBad::CrashIfTruthy && self.written.is_truthy())
    }
}

#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub holds: TextKind,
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
    /// Validates `written` as if it were the value of `key`.
    pub fn as_if(key: &'static Key, written: Value<'a>) -> Self {
        let mut validation = Self::default();
        validation.visit(key, written);
        validation
    }

    /// Validates a file against `root_key`. `unread` is the scope of the keys that this file cannot set.
    pub fn new(root_key: &'static Key, root: Value<'a>, unread: Option<KeyScope>) -> Self {
        let mut validation = Self { unread, ..Self::default() };
        validation.visit(root_key, root);
        validation
    }

    /// Whether each known key has a valid value, and no required key is missing.
    pub fn is_valid(&self) -> bool {
        self.violations.is_empty() && self.incomplete.is_empty()
    }

    fn visit(&mut self, key: &'static Key, written: Value<'a>) {
        let reading = key.read(written);
        if let Some(kind) = reading.violation {
            return self.violations.push(SchemaViolation { key, written, kind, in_force: reading.value });
        }
        if let (Some(holds), Some(Scalar::Text(text))) = (key.holds, reading.value) {
            self.named.push(Named { holds, key, text: if key.is_stack() { json::trim(text) } else { text }, written });
        }
        if reading.value.is_none() {
            self.visit_inside(key, written);
        }
    }

    fn visit_inside(&mut self, key: &'static Key, written: Value<'a>) {
        match (written.kind(), key.shape_of(written)) {
            (Kind::List, Key { items: Some(item_key), .. }) => {
                for item in written.items() {
                    self.visit(item_key, item);
                }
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
                let absent = shape.constraints.required.iter().filter(|name| written.get(name).is_none());
                self.incomplete.extend(absent.filter_map(|name| Some((shape.member(name)?, written))));
            }
            _ => {}
        }
    }
}
