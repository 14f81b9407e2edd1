//! One walk of a document beside the key tables, which all the rules share.

use super::{Flaw, Key, Plain, ROOT};
use crate::json::{Kind, Value};

#[derive(Default)]
pub struct Survey<'a> {
    /// Each member that is a key, and each list item that names a model or a provider.
    pub known: Vec<(&'static Key, Value<'a>)>,
    /// Each member that is no key, with the key of the object that it is in.
    pub unknown: Vec<(&'static Key, Value<'a>)>,
    pub misfits: Vec<Misfit<'a>>,
    /// Each object that lacks a required member, with that member's key.
    pub incomplete: Vec<(&'static Key, Value<'a>)>,
}

#[derive(Clone, Copy)]
pub struct Misfit<'a> {
    pub key: &'static Key,
    pub written: Value<'a>,
    pub flaw: Flaw,
    pub in_force: Option<Plain<'a>>,
}

impl<'a> Survey<'a> {
    pub fn of(root: Value<'a>) -> Self {
        let mut survey = Self { known: Vec::with_capacity(256), ..Self::default() };
        survey.visit(&ROOT, root);
        survey
    }

    fn visit(&mut self, key: &'static Key, written: Value<'a>) {
        let reading = key.read(written);
        if let Some(flaw) = reading.flaw {
            return self.misfits.push(Misfit { key, written, flaw, in_force: reading.value });
        }
        match (written.kind(), key.shape()) {
            (Kind::List, Key { items: Some(item_key), .. }) => {
                for item in written.items() {
                    self.known.extend(item_key.holds.map(|_| (*item_key, item)));
                    self.visit(item_key, item);
                }
            }
            (Kind::Object, shape) if !shape.children.is_empty() || shape.entries.is_some() => {
                for (name, member) in written.members() {
                    let Some(member_key) = shape.member(name) else {
                        self.unknown.push((shape, member));
                        continue;
                    };
                    self.known.push((member_key, member));
                    self.visit(member_key, member);
                }
                let absent = shape.required.iter().filter(|name| written.get(name).is_none());
                self.incomplete.extend(absent.filter_map(|name| Some((shape.member(name)?, written))));
            }
            _ => {}
        }
    }
}
