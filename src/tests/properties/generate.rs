//! Generates settings from the key tables, with the mistakes that people make, and writes them in many layouts.

use crate::schema::{Key, ROOT, Type};
use fastrand::Rng;
use serde_json::{Value, json};

/// The repository that the generated paths refer to.
pub const FILES: [(&str, &str); 6] = [
    (".pi/extensions/auto.ts", ""),
    (".pi/local/a.js", ""),
    ("tools/audit.js", ""),
    ("kit/package.json", r#"{"name": "pi-kit"}"#),
    ("kit/extensions/one.ts", ""),
    ("docs/README.md", ""),
];

const TEXTS: &str = "|  |true|False|5| 0.50|yes|a, b|é🐜|local|./tools/audit.js|.pi/local/a.js|../kit|kit|../docs/README.md|local/*.js\
    |!./auto.ts|-auto.ts|+local/a.js|..\\tools|$HOME/x|npm:pi-kit|npm:pi-kit@1.0.0|pi-other|github:a/b|git:a/b|anthropic|OpenAI\
    |openai-codex|gpt-5.5|GPT-5.5|gpt-6-sol|claude-haiku-5.5|openai/gpt-5.5|openai-codex/gpt-6-sol|openai-codex/gpt-5.4\
    |anthropic/claude-sonet-4-6|groq/*|own/model|Read|High|scout burst";

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn text(rng: &mut Rng) -> &'static str {
    pick(rng, &TEXTS.split('|').collect::<Vec<_>>())
}

pub fn settings(rng: &mut Rng) -> Value {
    let mut root = object(rng, &ROOT);
    let stack = object(rng, Key::find("piStack").unwrap());
    match rng.u8(..8) {
        0 => root["extensions"] = stack.clone(),
        1 => {
            let misplaced = object(rng, Key::find("piStack").unwrap());
            root.as_object_mut().unwrap().extend(misplaced.as_object().unwrap().clone());
        }
        _ => {}
    }
    if rng.u8(..4) > 0 {
        root["piStack"] = stack;
    }
    for name in ["packages", "extensions", "defaultProvider", "defaultModel", "skills"] {
        if rng.u8(..5) == 0 {
            root[name] = value(rng, Key::find(name).unwrap());
        }
    }
    root
}

fn object(rng: &mut Rng, key: &'static Key) -> Value {
    let mut members = serde_json::Map::new();
    for _ in 0..rng.usize(..5) {
        if let Some(entry) = key.entries {
            members.insert(text(rng).into(), value(rng, entry));
        } else if !key.children.is_empty() {
            // The first keys of a block tend to be those that matter most.
            let count = if rng.bool() { key.children.len() } else { key.children.len().min(3) };
            let child = &key.children[rng.usize(..count)];
            let name = match (rng.u8(..24), child.children.first()) {
                (0, _) => child.name.to_lowercase(),
                (1, _) => child.name[1..].into(),
                (2, Some(inner)) => inner.name.into(),
                (3, Some(inner)) => format!("{}.{}", child.name, inner.name),
                _ => child.name.into(),
            };
            members.insert(name, value(rng, child));
        }
    }
    if !key.constraints.required.is_empty() && rng.u8(..8) > 0 {
        members.insert(key.constraints.required[0].into(), text(rng).into());
    }
    members.into()
}

/// A value that usually has the type of the key. Numbers are near the ends of its range.
pub fn value(rng: &mut Rng, key: &'static Key) -> Value {
    if rng.u8(..6) == 0 {
        let text = text(rng);
        return pick(
            rng,
            &[
                json!(null),
                json!(true),
                json!(0),
                json!(-1.5),
                json!(text),
                json!([text]),
                json!([]),
                json!({}),
                json!({"a": 1}),
            ],
        );
    }
    if !key.constraints.choices.is_empty() && (key.types.is_empty() || rng.bool()) {
        return match (pick(rng, key.constraints.choices).to_json(), rng.u8(..8)) {
            (Value::String(choice), 0) => choice.to_uppercase().into(),
            (Value::String(choice), 1) => format!(" {choice}").into(),
            (choice, _) => choice,
        };
    }
    match pick(rng, key.types) {
        Type::Null => serde_json::Value::Null,
        Type::Boolean => rng.bool().into(),
        Type::Integer | Type::Number => {
            let near =
                pick(rng, &[key.constraints.minimum, key.constraints.maximum.filter(|high| *high < 1e15), Some(10.0)])
                    .unwrap_or(3.0);
            crate::json::number(near + pick(rng, &[0.0, 0.0, 1.0, -1.0, 0.5]))
        }
        Type::String => text(rng).into(),
        Type::Array => (0..rng.usize(..4)).filter_map(|_| Some(value(rng, key.shape().items?))).collect(),
        Type::Object => object(rng, key.shape()),
    }
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    /// Empty for a file on one line.
    pub indent: &'static str,
    pub line_end: &'static str,
    space: &'static str,
    escapes: bool,
    ends_line: bool,
}

impl TextStyle {
    pub fn random(rng: &mut Rng) -> Self {
        Self {
            indent: pick(rng, &["", "  ", "    ", "\t"]),
            line_end: pick(rng, &["\n", "\r\n"]),
            space: pick(rng, &["", " "]),
            escapes: rng.u8(..4) == 0,
            ends_line: rng.bool(),
        }
    }

    /// Members with the name `repeated` are written twice.
    pub fn write(self, value: &Value, repeated: Option<&str>) -> String {
        self.at_depth(value, 0, repeated) + if self.ends_line { self.line_end } else { "" }
    }

    fn at_depth(self, value: &Value, depth: usize, repeated: Option<&str>) -> String {
        let inner = |value| self.at_depth(value, depth + 1, repeated);
        let (open, parts, close): (_, Vec<_>, _) = match value {
            Value::Array(items) => ('[', items.iter().map(inner).collect(), ']'),
            Value::Object(members) => {
                let all = members.iter().chain(members.iter().filter(|(name, _)| Some(name.as_str()) == repeated));
                (
                    '{',
                    all.map(|(name, value)| format!("{}:{}{}", self.string(name), self.space, inner(value))).collect(),
                    '}',
                )
            }
            Value::String(text) => return self.string(text),
            scalar => return scalar.to_string(),
        };
        if self.indent.is_empty() || parts.is_empty() {
            return format!("{open}{}{close}", parts.join(&format!(",{}", self.space)));
        }
        let line = |depth| format!("{}{}", self.line_end, self.indent.repeat(depth));
        format!("{open}{}{}{}{close}", line(depth + 1), parts.join(&format!(",{}", line(depth + 1))), line(depth))
    }

    fn string(self, text: &str) -> String {
        if !self.escapes {
            return Value::from(text).to_string();
        }
        // This escapes what some serializers do, and also two letters, to test that names are decoded.
        let plain = |unit: u16| char::from_u32(unit.into()).filter(|c| c.is_ascii() && !"/\\MT".contains(*c));
        let units = text.encode_utf16().map(|unit| plain(unit).map_or_else(|| format!("\\u{unit:04x}"), String::from));
        format!("\"{}\"", units.collect::<String>())
    }
}

/// Inserts, removes or overwrites a few bytes.
pub fn damaged(rng: &mut Rng, text: &str) -> Vec<u8> {
    const PIECES: &str = ",|\"|'|\\|{|}|[|]|:|//|/*|*/|#|\n|\r|\t|\0|\u{a0}|\u{feff}|“|”|0|-|.|e|1e5|True|nul|\\u00e9|\\u12|\\ud83d\\udc1c";
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=bytes.len());
        let end = bytes.len().min(at + rng.usize(..2));
        let piece = if rng.u8(..4) == 0 { "" } else { pick(rng, &PIECES.split('|').collect::<Vec<_>>()) };
        bytes.splice(at..end, piece.bytes());
    }
    bytes
}
