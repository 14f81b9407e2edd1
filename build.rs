//! Turns `schemas/` into static tables, so that nothing is parsed when pilot-lint starts.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use serde_json::{Map, Value};

type Schema = Map<String, Value>;

fn main() {
    println!("cargo::rerun-if-changed=schemas");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let write = |name: &str, code: String| fs::write(Path::new(&out).join(name), code).expect("OUT_DIR is writable");

    for (name, schema) in roots() {
        write(&format!("{name}.rs"), root(&schema));
    }

    let models = load("models.json");
    println!("cargo::rustc-env=KNOWN_PI={}", models["pi"].as_str().expect("models.json names its pi"));
    write("providers.rs", providers(&models));
    let secrets = load("credentials.json");
    write("credentials.rs", credentials(&secrets) + &keyword_search(&secrets));
    write("min_cost.rs", literal(&load("launch-payload.schema.json")["properties"]["maxCost"]["minimum"]));
}

fn load(name: &str) -> Schema {
    let text = fs::read_to_string(Path::new("schemas").join(name)).unwrap_or_else(|error| panic!("{name}: {error}"));
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// The root schema of each kind of file. `src/schema/key.rs` includes each as a static, from `NAME.rs`.
fn roots() -> Vec<(&'static str, Schema)> {
    vec![
        ("settings", settings_schema()),
        ("models_file", load("pi-models.schema.json")),
        ("mcp_file", load("pi-mcp.schema.json")),
    ]
}

/// A block that gives the root `Key`. Each of `$defs` is a static, so that the keys which refer to it share one table.
fn root(schema: &Schema) -> String {
    let mut code = String::from("{\n");
    let file = Schema::from_iter(schema.get("x-file").map(|file| ("x-file".into(), file.clone())));
    for (name, definition) in schema.get("$defs").map(object).into_iter().flatten() {
        let definition = key(name, name, object(definition), &file);
        writeln!(code, "static {}: Key = {definition};", name.to_uppercase()).expect("a String takes any text");
    }
    code + &key("", "", schema, &Schema::new()) + "}"
}

/// pi's keys, and pi-stack's under `piStack`.
fn settings_schema() -> Schema {
    let mut schema = load("pi.schema.json");
    schema["properties"]["piStack"] = load("pi-stack.schema.json")["properties"]["piStack"].clone();
    schema
}

/// A `Key` expression. `x-file`, `x-scope`, `x-stack`, `x-gate` and `x-review` are inherited by the keys inside.
fn key(name: &str, path: &str, written: &Schema, inherited: &Schema) -> String {
    let mut schema = inherited.clone();
    schema.extend(written.clone());
    // Our `anyOf` branches never share a keyword, so they can be read as one.
    for branch in written.get("anyOf").map_or(&[][..], list) {
        schema.extend(object(branch).clone());
    }
    let for_children = schema
        .iter()
        .filter(|(keyword, _)| ["x-file", "x-scope", "x-stack", "x-gate", "x-review"].contains(&keyword.as_str()));
    let for_children: Schema = for_children.map(|(keyword, value)| (keyword.clone(), value.clone())).collect();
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
            "x-on-bad" | "x-on-null" => (field_name(keyword), variant("OnBad", value)),
            "x-below" | "x-above" => (field_name(keyword), variant("OutOfRange", value)),
            "x-holds" | "x-names" => (field_name(keyword), some(variant("TextKind", value))),
            "x-stricter" => (field_name(keyword), some(variant("Stricter", value))),
            "x-review" => (field_name(keyword), some(variant("ReviewedAs", value))),
            "x-runs-code" => (field_name(keyword), some(variant("Code", value))),
            "x-strings" => (field_name(keyword), variant("Converts", value)),
            "x-file" => (field_name(keyword), variant("KeyFile", value)),
            "x-scope" => (field_name(keyword), variant("KeyScope", value)),
            "x-match" => ("matching".into(), variant("Matching", value)),
            "x-stack" => ("stack".into(), format!("Stack::{}", stack(text(value)))),
            "x-belongs-elsewhere" => {
                ("elsewhere".into(), slice(object(value).iter().map(|(k, v)| format!("({k:?}, {v})"))))
            }
            "type" => {
                let names = value.as_array().map_or(std::slice::from_ref(value), |names| names);
                ("types".into(), slice(names.iter().map(|name| variant("Type", name))))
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
            unknown => panic!("{path}: build.rs does not know the keyword {unknown}"),
        };
        write!(code, "{field}: {expression}, ").expect("a String takes any text");
    }
    match schema.get("$ref") {
        Some(target) => format!("{code}..{} }}\n", text(target).trim_start_matches("#/$defs/").to_uppercase()),
        None => code + "..Key::DEFAULT }\n",
    }
}

/// The providers sorted by name, and pi's two orders of them as positions in that list.
fn providers(catalog: &Schema) -> String {
    let (current, retired) = (object(&catalog["providers"]), object(&catalog["retired"]));
    let names: BTreeSet<&str> = current.keys().chain(retired.keys()).map(String::as_str).collect();
    let position = |name: &str| names.iter().position(|other| *other == name).expect("it is a provider").to_string();
    let arms: String = names.iter().map(|name| format!("{name:?} => Some({}),", position(name))).collect();
    let mut texts = Texts::default();
    let providers = slice(names.iter().map(|name| provider(name, catalog, &mut texts)));
    format!(
        "/// All providers, including retired ones, sorted by name.
        pub static PROVIDERS: &[Provider] = {providers};
        fn position_of(name: &str) -> Option<usize> {{ match name {{ {arms} _ => None }} }}
        static TEXTS: &str = {:?};
        const CATALOG_ORDER: &[usize] = {};
        const FALLBACK_ORDER: &[usize] = {};
        /// When pi's catalog was made, in milliseconds since 1970.
        pub const CATALOG_DATE: f64 = {}_f64;",
        texts.0,
        slice(current.keys().map(|name| position(name))),
        slice(list(&catalog["fallback_order"]).iter().map(|name| position(text(name)))),
        catalog["generated_at"],
    )
}

/// All texts of the catalog, one after the other.
#[derive(Default)]
struct Texts(String);

impl Texts {
    /// Gives a `TextRange` expression.
    fn add(&mut self, text: &str) -> String {
        let start = self.0.len();
        self.0 += text;
        format!("TextRange({start}, {})", self.0.len())
    }

    /// Gives a slice of `TextRange`.
    fn add_all<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> String {
        slice(texts.into_iter().map(|text| self.add(text)))
    }
}

/// A `Provider` expression.
fn provider(name: &str, catalog: &Schema, texts: &mut Texts) -> String {
    let provider = &catalog["providers"][name];
    let rows = provider.get("models").map_or(&[][..], list);
    let mut by_id: Vec<_> = (0..rows.len()).collect();
    by_id.sort_by_key(|&index| text(&rows[index][0]));
    let names = rows.iter().flat_map(|row| [text(&row[0]), text(&row[1])]).chain([name]);
    let folded = names.map(letters).collect::<Vec<_>>().join("\n");
    let listed = |field| provider.get(field).map_or(&[][..], list).iter().map(text);
    let retired: BTreeSet<_> = catalog["retired"].get(name).map_or(&[][..], list).iter().map(text).collect();
    let is_retired = provider.is_null();
    let asks_a_server = list(&catalog["open_ended_providers"]).iter().any(|it| it == name);
    let fields = [
        format!("name: {name:?}, is_retired: {is_retired}"),
        format!("is_open_ended: {}", !is_retired && (rows.is_empty() || asks_a_server)),
        format!("renamed_to: {:?}", catalog["renamed_providers"][name].as_str()),
        format!("default_id: {:?}", provider["default_model"].as_str()),
        format!("takes_oauth: {}, takes_api_key: {}", provider["oauth"] == true, provider["api_key"] == true),
        format!("credentials: {}", texts.add_all(listed("credentials"))),
        format!("models: {}, by_id: &{by_id:?}", slice(rows.iter().map(|row| model(name, row, texts)))),
        format!("other_models: {}", texts.add_all(listed("other_models"))),
        format!("needs_base_url: {}", provider["needs_base_url"] == true),
        format!("retired: {}", texts.add_all(retired)),
        format!("folded: {folded:?}"),
    ];
    format!("Provider {{ {} }}\n", fields.join(", "))
}

/// A `BundledModel` expression.
fn model(provider: &str, row: &Value, texts: &mut Texts) -> String {
    let (id, name) = (text(&row[0]), text(&row[1]));
    format!(
        "BundledModel {{ id: {}, name: {}, lower_reference: {}, lower_name: {}, folded_name: {}, facts: {} }}",
        texts.add(id),
        texts.add(name),
        texts.add(&format!("{provider}/{id}").to_lowercase()),
        texts.add(&name.to_lowercase()),
        texts.add(&letters(id.rsplit('/').next().unwrap_or(id))),
        model_facts(row),
    )
}

/// A test holds this to `spelling::letters`, which the program uses.
fn letters(name: &str) -> String {
    name.to_ascii_lowercase().replace(['-', '_', '.', ' '], "")
}

/// A `ModelFacts` expression for a row of id, display name, context window, prices and thinking levels.
fn model_facts(row: &Value) -> String {
    let [input, output, cache_read, cache_write] = list(&row[3]) else { panic!("{row} should have four prices") };
    let levels: Vec<_> = text(&row[4]).split_whitespace().collect();
    let thinking = if levels.is_empty() {
        "ThinkingLevels::NO_REASONING".to_owned()
    } else {
        let supported = ["off", "minimal", "low", "medium", "high", "xhigh", "max"].map(|it| levels.contains(&it));
        format!("ThinkingLevels {{ reasoning: true, supported: {supported:?} }}")
    };
    format!(
        "ModelFacts {{ context_window: {}, thinking: {thinking}, price: Price {{ input: {input}_f64, \
         output: {output}_f64, cache_read: {cache_read}_f64, cache_write: {cache_write}_f64 }} }}\n",
        row[2]
    )
}

/// Prefixes and endings become slice patterns, longest first, so that no searcher has to be built at start-up.
fn credentials(data: &Schema) -> String {
    let arms = |mut arms: Vec<(&str, String)>, before: &str, after: &str| -> String {
        arms.sort_by_key(|(text, _)| std::cmp::Reverse(text.len()));
        let bytes = |text: &str| text.bytes().map(|byte| format!("{byte}, ")).collect::<String>();
        arms.iter().map(|(text, result)| format!("[{before}{}{after}] => Some({result}),\n", bytes(text))).collect()
    };
    let mut shapes = Vec::new();
    for shape in list(&data["shapes"]) {
        for prefix in list(&shape["prefixes"]) {
            let code = format!(
                "&Shape {{ prefix: {prefix}, what: {}, min: {}, max: {:?}, also: {:?}, parts: {} }}",
                shape["what"],
                shape["min"],
                shape["max"].as_u64(),
                shape["also"].as_str().unwrap_or_default(),
                shape["parts"].as_u64().unwrap_or(1),
            );
            shapes.push((text(prefix), code));
        }
    }
    let mut names = Vec::new();
    for (kind, endings) in object(&data["names"]) {
        names.extend(list(endings).iter().map(|ending| (text(ending), variant("NameKind", &kind.as_str().into()))));
    }
    format!(
        "pub fn shape_by_prefix(text: &[u8]) -> Option<&'static Shape> {{ match text {{ {} _ => None }} }}
        pub fn kind_by_ending(name: &[u8]) -> Option<NameKind> {{ match name {{ {} _ => None }} }}
        pub const PLACEHOLDER_VALUES: &[&str] = {};
        pub const PLACEHOLDER_ENDINGS: &[&str] = {};
        pub const PLACEHOLDER_FRAGMENTS: &[&str] = {};",
        arms(shapes, "", ".."),
        arms(names, ".., ", ""),
        literal(&data["placeholders"]["values"]),
        literal(&data["placeholders"]["endings"]),
        literal(&data["placeholders"]["fragments"]),
    )
}

/// A state of the search for keywords in `src/secrets/candidates.rs`.
#[derive(Clone, PartialEq)]
enum KeywordState {
    /// The text ends in this start of a keyword, which may be empty.
    Partial(String),
    /// The text ends in the host of a URL, or in the login before it.
    Host,
    Found,
}

impl KeywordState {
    /// A host follows each of these.
    const URL_STARTS: [&str; 2] = ["://", "git:"];

    fn next(&self, byte: u8, names: &[&str]) -> Self {
        // Names are compared without case, digits and the marks between their words.
        let is_ignored = byte.is_ascii_digit() || matches!(byte, b'-' | b'_');
        let seen = match self {
            Self::Partial(_) if is_ignored => return self.clone(),
            Self::Partial(start) => format!("{start}{}", char::from(byte.to_ascii_lowercase())),
            Self::Host if is_ignored || byte.is_ascii_alphabetic() || byte == b'.' => return Self::Host,
            // A host that reaches its path has no login. The slash may also be the first of `git://`.
            Self::Host if byte == b'/' => return Self::Partial(":/".into()),
            Self::Host | Self::Found => return Self::Found,
        };
        if names.iter().any(|name| seen.ends_with(name)) {
            return Self::Found;
        }
        if Self::URL_STARTS.iter().any(|start| seen.ends_with(start)) {
            return Self::Host;
        }
        let starts_keyword = |end: &&str| names.iter().chain(&Self::URL_STARTS).any(|keyword| keyword.starts_with(end));
        let mut ends = seen.char_indices().map(|(at, _)| &seen[at..]);
        Self::Partial(ends.find(starts_keyword).unwrap_or_default().into())
    }
}

/// The search for keywords as a table, which gives the next state for each byte and state. It starts in state 0.
fn keyword_search(data: &Schema) -> String {
    let lists = object(&data["names"]).iter().filter(|(kind, _)| *kind != "harmless");
    let mut names: Vec<_> = lists.flat_map(|(_, endings)| list(endings)).map(text).collect();
    // This name stands for another one in `{"name": "API_KEY", "value": "…"}`.
    names.push("value");
    // A search for `key` also finds `apikey`, so the longer name needs no states.
    let is_needed = |name: &&str| !names.iter().any(|other| other != name && name.contains(other));
    let names: Vec<_> = names.iter().copied().filter(is_needed).collect();

    let mut states = vec![KeywordState::Partial(String::new()), KeywordState::Found];
    let mut table = vec![[0_u8; 256]; 256];
    let mut current = 0;
    while let Some(state) = states.get(current).cloned() {
        for (byte, row) in (0..=u8::MAX).zip(&mut table) {
            let next = state.next(byte, &names);
            let number = states.iter().position(|known| *known == next).unwrap_or(states.len());
            if number == states.len() {
                states.push(next);
            }
            row[current] = number.try_into().expect("the names need at most 256 states");
        }
        current += 1;
    }
    format!(
        "pub const KEYWORD_FOUND: usize = 1;
        pub static NEXT_KEYWORD_STATE: &[[u8; 256]; 256] = {};",
        slice(table.iter().map(|row| format!("*b\"{}\"", row.escape_ascii()))),
    )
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

fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text:?}"),
        Value::Array(items) => slice(items.iter().map(literal)),
        _ => value.to_string(),
    }
}

fn variant(enumeration: &str, value: &Value) -> String {
    let words = text(value).split('-').map(|word| word[..1].to_uppercase() + &word[1..]);
    format!("{enumeration}::{}", words.collect::<String>())
}

fn field_name(keyword: &str) -> String {
    keyword.trim_start_matches("x-").replace(['-', '.'], "_")
}

fn some(expression: String) -> String {
    format!("Some({expression})")
}

fn slice(items: impl Iterator<Item = String>) -> String {
    format!("&[{}]", items.collect::<Vec<_>>().join(", "))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} should be a string"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} should be a list"))
}

fn object(value: &Value) -> &Schema {
    value.as_object().unwrap_or_else(|| panic!("{value} should be an object"))
}
