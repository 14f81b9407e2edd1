//! Finds the values that a validator's pointers name.

use std::collections::HashMap;

use crate::json::{self, NodeId, Value};

/// Follows pointers, and indexes each list on the way, so that many lookups in one long list stay linear.
pub(super) struct PointerIndex<'a> {
    root: Value<'a>,
    lists: HashMap<NodeId, Vec<Value<'a>>>,
}

impl<'a> PointerIndex<'a> {
    pub fn new(root: Value<'a>) -> Self {
        Self { root, lists: HashMap::new() }
    }

    pub fn find(&mut self, pointer: &str) -> Option<Value<'a>> {
        let mut steps = pointer.split('/');
        steps.next().filter(|start| start.is_empty())?;
        steps.try_fold(self.root, |container, step| self.inside(container, &json::pointer_name(step)))
    }

    pub fn inside(&mut self, container: Value<'a>, name: &str) -> Option<Value<'a>> {
        if !container.is_list() {
            return container.get(name);
        }
        let items = self.lists.entry(container.id()).or_insert_with(|| container.items().collect());
        items.get(name.parse::<usize>().ok()?).copied()
    }
}
