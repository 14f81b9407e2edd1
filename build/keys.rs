//! Turns each JSON Schema into a table of `Key`s for `src/schema/key.rs`.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::Value;

use crate::expression::{camel_case, literal, slice, some, variant};
use crate::json::{Object, list, load, object, optional_list, text};

/// The root schema of each kind of file. `src/schema/key.rs` includes each as a static, from `NAME.rs`.
pub fn roots() -> Vec<(&'static str, Object)> {
    vec![
        ("settings", settings_schema()),
        ("models_file", load("pi-models.schema.json")),
        ("mcp_file", load("pi-mcp.schema.json")),
    ]
}

/// A block that gives the root `Key`. Each of `$defs` is a static, so that the keys which refer to it share one table.
pub fn root(schema: &Object) -> String {
    let mut code = String::from("{\n");
    let file = Object::from_iter(schema.get("x-file").map(|file| ("x-file".into(), file.clone())));
    for (name, definition) in schema.get("$defs").map(object).into_iter().flatten() {
        let definition = key(name, name, object(definition), &file);
        writeln!(code, "static {}: Key = {definition};", name.to_uppercase()).expect("a String takes any text");
    }
    code + &key("", "", schema, &Object::new()) + "}"
}

/// pi's keys, and pi-stack's under `piStack`.
fn settings_schema() -> Object {
    let mut schema = load("pi.schema.json");
    schema["properties"]["piStack"] = load("pi-stack.schema.json")["properties"]["piStack"].clone();
    schema
}

/// A `Key` expression. `x-file`, `x-scope`, `x-stack`, `x-gate` and `x-review` are inherited by the keys inside.
fn key(name: &str, path: &str, written: &Object, inherited: &Object) -> String {
    let mut schema = inherited.clone();
    schema.extend(written.clone());
    // Our `anyOf` branches never share a keyword, so they can be read as one.
    for branch in optional_list(written.get("anyOf")) {
        schema.extend(object(branch).clone());
    }
    let for_children = schema
        .iter()
        .filter(|(keyword, _)| ["x-file", "x-scope", "x-stack", "x-gate", "x-review"].contains(&keyword.as_str()));
    let for_children: Object = for_children.map(|(keyword, value)| (keyword.clone(), value.clone())).collect();
    let inner =
        |name: &str, path: String, schema| key(name, path.trim_start_matches('.'), object(schema), &for_children);

    let has_caveat = ["x-since", "x-removed", "x-replaced-by", "x-state"].iter().any(|it| schema.contains_key(*it));
    let mut fields = Fields::default();
    fields.add("name", format!("{name:?}"));
    fields.add("path", format!("{path:?}"));
    fields.add("is_stack", path.starts_with("piStack").to_string());
    fields.add("has_caveat", has_caveat.to_string());
    for (keyword, value) in &schema {
        let version = || some(format!("Version({})", text(value).replace('.', ", ")));
        let by_provider = || slice(object(value).iter().map(|(k, v)| format!("({k:?}, {})", constant(v))));
        let (field, expression) = match keyword.as_str() {
            "$schema" | "$defs" | "$ref" | "title" | "anyOf" => continue,
            "description" => ("description", literal(value)),
            "type" => {
                let names = value.as_array().map_or(std::slice::from_ref(value), |names| names);
                ("types", slice(names.iter().map(|name| variant("Type", text(name)))))
            }
            "items" => ("items", some(format!("&{}", inner("", format!("{path}[]"), value)))),
            "additionalProperties" => ("entries", some(format!("&{}", inner("*", format!("{path}.*"), value)))),
            "properties" => {
                let children = object(value).iter().map(|(name, child)| inner(name, format!("{path}.{name}"), child));
                ("children", slice(children))
            }
            "x-state" => ("state", literal(value)),
            "x-personal" => ("personal", literal(value)),
            "x-gate" => ("gate", literal(value)),
            "x-empty-is-default" => ("empty_is_default", literal(value)),
            "x-rounded" => ("rounded", literal(value)),
            "x-on-bad" => ("on_bad", variant("OnBad", text(value))),
            "x-on-null" => ("on_null", variant("OnBad", text(value))),
            "x-below" => ("below", variant("OutOfRange", text(value))),
            "x-above" => ("above", variant("OutOfRange", text(value))),
            "x-holds" => ("holds", some(variant("TextKind", text(value)))),
            "x-names" => ("names", some(variant("TextKind", text(value)))),
            "x-stricter" => ("stricter", some(variant("Stricter", text(value)))),
            "x-review" => ("review", some(variant("ReviewedAs", text(value)))),
            "x-runs-code" => ("runs_code", some(variant("Code", text(value)))),
            "x-strings" => ("strings", variant("Converts", text(value))),
            "x-file" => ("file", variant("KeyFile", text(value))),
            "x-scope" => ("scope", variant("KeyScope", text(value))),
            "x-match" => ("matching", variant("Matching", text(value))),
            "x-stack" => ("stack", format!("Stack::{}", stack(text(value)))),

            "enum" => ("constraints.choices", slice(list(value).iter().map(constant))),
            "pattern" => ("constraints.pattern", some(literal(value))),
            "minLength" if value == 1 => ("constraints.rejects_empty", "true".into()),
            "minimum" => ("constraints.minimum", some(format!("{value}_f64"))),
            "exclusiveMinimum" => {
                fields.add("constraints.minimum_excluded", "true".into());
                ("constraints.minimum", some(format!("{value}_f64")))
            }
            "maximum" => ("constraints.maximum", some(format!("{value}_f64"))),
            "maxItems" => ("constraints.max_items", some(literal(value))),
            "contains" => ("constraints.contains", some(literal(&value["const"]))),
            "required" => ("constraints.required", literal(value)),
            "x-by-type" => {
                let shapes = object(value).iter().map(|(name, shape)| inner(name, path.into(), shape));
                ("constraints.by_type", slice(shapes))
            }

            "default" => ("defaults.value", some(constant(value))),
            "x-default-0.7" => ("defaults.value_in_0_7", some(constant(value))),
            "x-default-for" => ("defaults.by_provider", by_provider()),
            "x-default-for-0.7" => ("defaults.by_provider_in_0_7", by_provider()),

            "x-since" => ("lifecycle.since", version()),
            "x-removed" => ("lifecycle.removed", version()),
            "x-replaced-by" => ("lifecycle.replaced_by", some(literal(value))),
            "x-migrated" => ("lifecycle.migrated", literal(value)),

            "x-alias-of" => ("relations.alias_of", some(literal(value))),
            "x-share-of" => ("relations.share_of", some(literal(value))),
            "x-needs" => ("relations.needs", literal(value)),
            "x-read-by" => ("relations.read_by", some(literal(value))),
            "x-read-since" => ("relations.read_since", version()),

            "examples" => ("hints.examples", literal(value)),
            "x-effect" => ("hints.effect", some(literal(value))),
            "x-mistaken-as" => ("hints.mistaken_as", literal(value)),
            "x-belongs-elsewhere" => {
                ("hints.elsewhere", slice(object(value).iter().map(|(k, v)| format!("({k:?}, {v})"))))
            }
            unknown => panic!("{path}: build/keys.rs does not know the keyword {unknown}"),
        };
        fields.add(field, expression);
    }
    match schema.get("$ref") {
        Some(target) => fields.into_key(&text(target).trim_start_matches("#/$defs/").to_uppercase()),
        None => fields.into_key("Key::DEFAULT"),
    }
}

/// The fields of one `Key` as code, by the name of their group. Those of the key itself have the empty name.
#[derive(Default)]
struct Fields(BTreeMap<&'static str, String>);

impl Fields {
    /// `path` is `FIELD` or `GROUP.FIELD`.
    fn add(&mut self, path: &'static str, expression: String) {
        let (group, field) = path.split_once('.').unwrap_or(("", path));
        *self.0.entry(group).or_default() += &format!("{field}: {expression}, ");
    }

    /// All other fields come from the key `base`.
    fn into_key(mut self, base: &str) -> String {
        let mut own = self.0.remove("").unwrap_or_default();
        for (group, fields) in self.0 {
            own += &format!("{group}: &{} {{ {fields}..*{base}.{group} }}, ", camel_case(group));
        }
        format!("Key {{ {own}..{base} }}\n")
    }
}

fn stack(version: &str) -> &'static str {
    match version {
        "0.7" => "Only07",
        "0.8" => "Only08",
        "between" => "Between",
        other => panic!("x-stack is 0.7, 0.8 or between, not {other}"),
    }
}

fn constant(value: &Value) -> String {
    match value {
        Value::Bool(flag) => format!("Scalar::Flag({flag})"),
        Value::Number(number) => format!("Scalar::Number({number}_f64)"),
        Value::String(text) => format!("Scalar::Text({text:?})"),
        _ => format!("Scalar::Texts({})", literal(value)),
    }
}
