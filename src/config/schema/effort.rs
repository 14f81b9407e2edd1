//! How much work a schema can make of one value. References let a few lines ask for more than any machine can do.

use std::collections::HashMap;

use super::finder::Finder;
use crate::config_error::ConfigError;
use crate::json::Value;

const MAX_CHECKS: usize = 10_000;
/// The validator follows references on the stack.
const MAX_STEPS: usize = 400;

const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];
pub const NEVER_OPENED: &str = "this refers to another file or a URL, which is never opened; copy it under `$defs`";

/// A schema reduced to which of its parts apply which. The first part is the root.
#[derive(Debug)]
pub struct Effort(Vec<Part>);

#[derive(Debug, Default)]
struct Part {
    /// Applied to the same value.
    here: Vec<usize>,
    /// Applied to the values inside it; of each group, at most one to any of them.
    inside: Vec<Vec<usize>>,
}

impl Effort {
    /// Refuses each reference that is not a plain pointer into the same file.
    pub fn new(root: Value) -> Result<Self, ConfigError> {
        let mut finder = Finder::new(root);
        let (mut values, mut numbers) = (vec![root], HashMap::from([(root.id(), 0)]));
        let mut parts = Vec::new();
        while let Some(&schema) = values.get(parts.len()) {
            let mut number = |value| {
                *numbers.entry(Value::id(value)).or_insert_with(|| {
                    values.push(value);
                    values.len() - 1
                })
            };
            let (mut part, mut exclusive) = (Part::default(), Vec::new());
            for (keyword, value) in schema.members() {
                let members = value.members().map(|(_, member)| member);
                match keyword {
                    "allOf" | "anyOf" | "oneOf" => part.here.extend(value.items().map(&mut number)),
                    "not" | "if" | "then" | "else" => part.here.push(number(value)),
                    "dependencies" | "dependentSchemas" => part.here.extend(members.map(&mut number)),
                    "properties" => exclusive.extend(members.map(&mut number)),
                    "patternProperties" => part.inside.extend(members.map(|member| vec![number(member)])),
                    "items" | "prefixItems" if value.is_list() => exclusive.extend(value.items().map(&mut number)),
                    "items" | "additionalItems" | "additionalProperties" => exclusive.push(number(value)),
                    "unevaluatedItems" | "unevaluatedProperties" | "contains" | "propertyNames" => {
                        part.inside.push(vec![number(value)])
                    }
                    _ if REFERENCES.contains(&keyword) => part.here.push(number(target(value, &mut finder)?)),
                    _ => {}
                }
            }
            part.inside.push(exclusive);
            parts.push(part);
        }
        let effort = Self(parts);
        if effort.is_bearable(0) {
            return Ok(effort);
        }
        Err(ConfigError::at(root, "its references loop, nest or multiply so much that they could stall a run"))
    }

    /// Whether a value that is nested `depth` levels deep can be checked.
    pub fn is_bearable(&self, depth: usize) -> bool {
        let mut known = HashMap::new();
        // Any part may be reached by some value, and all are compiled.
        let roots = if depth == 0 { self.0.len() } else { 1 };
        (0..roots).all(|part| self.cost(part, depth, 0, &mut known).is_some())
    }

    /// The most checks of any one value, and the longest chain of parts; None beyond the limits.
    fn cost(&self, part: usize, depth: usize, steps: usize, known: &mut Costs) -> Option<(usize, usize)> {
        if steps > MAX_STEPS || known.len() > MAX_CHECKS * MAX_STEPS {
            return None;
        }
        if let Some(&cost) = known.get(&(part, depth)) {
            return Some(cost);
        }
        let Part { here, inside } = &self.0[part];
        let here = here.iter().map(|part| (std::slice::from_ref(part), depth));
        let inside = inside.iter().filter(|_| depth > 0).map(|group| (&group[..], depth - 1));
        let (mut checks, mut chain) = (1, 0);
        for (group, depth) in here.chain(inside) {
            let mut most = 0;
            for &part in group {
                let cost = self.cost(part, depth, steps + 1, known)?;
                (most, chain) = (most.max(cost.0), chain.max(cost.1 + 1));
            }
            checks += most;
        }
        known.insert((part, depth), (checks, chain));
        (checks <= MAX_CHECKS && chain <= MAX_STEPS).then_some((checks, chain))
    }
}

type Costs = HashMap<(usize, usize), (usize, usize)>;

fn target<'a>(reference: Value, finder: &mut Finder<'a>) -> Result<Value<'a>, ConfigError> {
    let text = reference.as_str().unwrap_or_default();
    let pointer = text.strip_prefix('#').ok_or_else(|| ConfigError::at(reference, NEVER_OPENED))?;
    // Inside a part with an `$id` of its own, `#` would mean that part.
    let has_own_id = |part: Value| {
        let id = part.get("$id").or(part.get("id")).and_then(Value::as_str);
        part.parent().is_some() && id.is_some_and(|id| !id.starts_with('#'))
    };
    if reference.ancestry().any(has_own_id) {
        return Err(ConfigError::at(
            reference,
            "this reference is inside a part with its own `$id`; remove that `$id`",
        ));
    }
    let found = finder.find(&percent_encoding::percent_decode_str(pointer).decode_utf8_lossy());
    found.ok_or_else(|| ConfigError::at(reference, format!("`{text}` is no place in this file; write `#/$defs/NAME`")))
}
