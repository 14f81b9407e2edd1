//! Turns each JSON Schema into a table of `Key`s for `src/schema/key.rs`.

use std::fmt::Write;

use serde_json::Value;

use crate::expression::{literal, slice, some, variant};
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

    let is_stack = path.starts_with("piStack");
    let has_caveat = ["x-since", "x-removed", "x-replaced-by", "x-state"].iter().any(|it| schema.contains_key(*it));
    let mut code = format!("Key {{ name: {name:?}, path: {path:?}, is_stack: {is_stack}, has_caveat: {has_caveat}, ");
    for (keyword, value) in &schema {
        let (field, expression) = match keyword.as_str() {
            "$schema" | "$defs" | "$ref" | "title" | "anyOf" => continue,
            "description" | "required" | "x-migrated" | "x-state" | "x-personal" | "x-gate" | "x-empty-is-default"
            | "x-rounded" | "x-mistaken-as" | "x-needs" | "examples" => (field_name(keyword), literal(value)),
            "x-replaced-by" | "x-alias-of" | "x-effect" | "x-read-by" | "x-share-of" | "pattern" => {
                (field_name(keyword), some(literal(value)))
            }
            "x-since" | "x-removed" | "x-read-since" => {
                (field_name(keyword), some(format!("Version({})", text(value).replace('.', ", "))))
            }
            "x-on-bad" | "x-on-null" => (field_name(keyword), variant("OnBad", text(value))),
            "x-below" | "x-above" => (field_name(keyword), variant("OutOfRange", text(value))),
            "x-holds" | "x-names" => (field_name(keyword), some(variant("TextKind", text(value)))),
            "x-stricter" => (field_name(keyword), some(variant("Stricter", text(value)))),
            "x-review" => (field_name(keyword), some(variant("ReviewedAs", text(value)))),
            "x-runs-code" => (field_name(keyword), some(variant("Code", text(value)))),
            "x-strings" => (field_name(keyword), variant("Converts", text(value))),
            "x-file" => (field_name(keyword), variant("KeyFile", text(value))),
            "x-scope" => (field_name(keyword), variant("KeyScope", text(value))),
            "x-match" => ("matching".into(), variant("Matching", text(value))),
            "x-stack" => ("stack".into(), format!("Stack::{}", stack(text(value)))),
            "x-belongs-elsewhere" => {
                ("elsewhere".into(), slice(object(value).iter().map(|(k, v)| format!("({k:?}, {v})"))))
            }
            "type" => {
                let names = value.as_array().map_or(std::slice::from_ref(value), |names| names);
                ("types".into(), slice(names.iter().map(|name| variant("Type", text(name)))))
            }
            "enum" => ("choices".into(), slice(list(value).iter().map(constant))),
            "default" => ("default".into(), some(constant(value))),
            "x-default-0.7" => ("default_in_0_7".into(), some(constant(value))),
            "x-default-for" | "x-default-for-0.7" => {
                (field_name(keyword), slice(object(value).iter().map(|(k, v)| format!("({k:?}, {})", constant(v)))))
            }
            "minimum" | "maximum" => (field_name(keyword), some(format!("{value}_f64"))),
            "exclusiveMinimum" => ("minimum_excluded".into(), format!("true, minimum: Some({value}_f64)")),
            "minLength" if value == 1 => ("rejects_empty".into(), "true".into()),
            "maxItems" => ("max_items".into(), some(literal(value))),
            "contains" => ("contains".into(), some(literal(&value["const"]))),
            "x-by-type" => {
                let shapes = object(value).iter().map(|(name, shape)| inner(name, path.into(), shape));
                ("by_type".into(), slice(shapes))
            }
            "items" => ("items".into(), some(format!("&{}", inner("", format!("{path}[]"), value)))),
            "additionalProperties" => ("entries".into(), some(format!("&{}", inner("*", format!("{path}.*"), value)))),
            "properties" => {
                let children = object(value).iter().map(|(name, child)| inner(name, format!("{path}.{name}"), child));
                ("children".into(), slice(children))
            }
            unknown => panic!("{path}: build/keys.rs does not know the keyword {unknown}"),
        };
        write!(code, "{field}: {expression}, ").expect("a String takes any text");
    }
    match schema.get("$ref") {
        Some(target) => format!("{code}..{} }}\n", text(target).trim_start_matches("#/$defs/").to_uppercase()),
        None => code + "..Key::DEFAULT }\n",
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

fn field_name(keyword: &str) -> String {
    keyword.trim_start_matches("x-").replace(['-', '.'], "_")
}
