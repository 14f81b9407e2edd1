//! Estimates how much work a schema needs for one value. With references, a few lines can need more than any machine can do.

use std::collections::HashMap;

use super::pointer_index::PointerIndex;
use crate::config_error::ConfigError;
use crate::json::Value;

const MAX_CHECKS: usize = 10_000;
/// The validator follows references on the stack.
const MAX_STEPS: usize = 400;

const REFERENCES: [&str; 3] = ["$ref", "$dynamicRef", "$recursiveRef"];
pub const NEVER_OPENED: &str = "this refers to another file or a URL, which is never opened; copy it under `$defs`";

/// A schema reduced to which of its parts apply which. The first part is the root.
#[derive(Debug)]
pub struct Complexity(Vec<Subschema>);

#[derive(Debug, Default)]
struct Subschema {
    /// The number of keys that it requires. Each is a check, and can give an error of its own.
    required: usize,
    /// The parts that apply to the same value.
    here: Vec<usize>,
    /// Groups of parts for the values inside it. At most one part of a group applies to each value.
    inside: Vec<Vec<usize>>,
}

impl Complexity {
    /// Refuses each reference that is not a plain pointer into the same file.
    pub fn new(root: Value) -> Result<Self, ConfigError> {
        let mut pointers = PointerIndex::new(root);
        let (mut values, mut numbers) = (vec![root], HashMap::from([(root.id(), 0)]));
        let mut parts = Vec::new();
        while let Some(&schema) = values.get(parts.len()) {
            let mut number = |value| {
                *numbers.entry(Value::id(value)).or_insert_with(|| {
                    values.push(value);
                    values.len() - 1
                })
            };
            let (mut part, mut exclusive) = (Subschema::default(), Vec::new());
            for (keyword, value) in schema.members() {
                let members = value.members().map(|(_, member)| member);
                part.required += required_keys(keyword, value);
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
                    _ if REFERENCES.contains(&keyword) => part.here.push(number(target(value, &mut pointers)?)),
                    _ => {}
                }
            }
            part.inside.push(exclusive);
            parts.push(part);
        }
        let complexity = Self(parts);
        if complexity.checks_per_value(0).is_some() {
            return Ok(complexity);
        }
        Err(ConfigError::at(root, "its references loop, nest or multiply so much that they could stall a run"))
    }

    /// The most checks of any one value in a block that is `depth` levels deep. None if that is beyond the limits.
    pub fn checks_per_value(&self, depth: usize) -> Option<usize> {
        let mut known = HashMap::new();
        // The validator compiles every part, so at depth 0 each one is a starting point.
        let roots = if depth == 0 { self.0.len() } else { 1 };
        (0..roots).try_fold(0, |most, part| Some(self.cost(part, depth, 0, &mut known)?.0.max(most)))
    }

    /// The most checks of any one value, and the longest chain of parts; None beyond the limits.
    fn cost(&self, part: usize, depth: usize, steps: usize, known: &mut Costs) -> Option<(usize, usize)> {
        if steps > MAX_STEPS || known.len() > MAX_CHECKS * MAX_STEPS {
            return None;
        }
        if let Some(&cost) = known.get(&(part, depth)) {
            return Some(cost);
        }
        let Subschema { required, here, inside } = &self.0[part];
        let here = here.iter().map(|part| (std::slice::from_ref(part), depth));
        let inside = if depth > 0 { &inside[..] } else { &[] };
        let inside = inside.iter().map(|group| (&group[..], depth - 1));
        let (mut checks, mut chain) = (1 + required, 0);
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

/// The known results of [`Complexity::cost`], by part and depth.
type Costs = HashMap<(usize, usize), (usize, usize)>;

fn required_keys(keyword: &str, value: Value) -> usize {
    match keyword {
        "required" => value.items().count(),
        "dependencies" | "dependentRequired" => value.members().map(|(_, keys)| keys.items().count()).sum(),
        _ => 0,
    }
}

fn target<'a>(reference: Value, pointers: &mut PointerIndex<'a>) -> Result<Value<'a>, ConfigError> {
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
    let found = pointers.find(&percent_encoding::percent_decode_str(pointer).decode_utf8_lossy());
    found.ok_or_else(|| {
        ConfigError::at(reference, format!("`{text}` does not point to anything in this file; write `#/$defs/NAME`"))
    })
}
