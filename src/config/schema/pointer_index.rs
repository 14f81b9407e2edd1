//! Finds the values that a validator's pointers name.

use std::collections::HashMap;

use crate::json::{self, NodeId, Value};

/// Follows pointers, and indexes each container on the way, so that many lookups in one long list stay linear.
pub(super) struct PointerIndex<'a> {
    root: Value<'a>,
    containers: HashMap<NodeId, HashMap<String, Value<'a>>>,
}

impl<'a> PointerIndex<'a> {
    pub fn new(root: Value<'a>) -> Self {
        Self { root, containers: HashMap::new() }
    }

    pub fn find(&mut self, pointer: &str) -> Option<Value<'a>> {
        let mut steps = pointer.split('/');
        steps.next().filter(|start| start.is_empty())?;
        steps.try_fold(self.root, |container, step| self.inside(container, &json::pointer_name(step)))
    }

    pub fn inside(&mut self, container: Value<'a>, name: &str) -> Option<Value<'a>> {
        let index = || {
            let items = container.items().enumerate().map(|(position, item)| (position.to_string(), item));
            items.chain(container.members().map(|(name, member)| (name.into(), member))).collect()
        };
        self.containers.entry(container.id()).or_insert_with(index).get(name).copied()
    }
}
