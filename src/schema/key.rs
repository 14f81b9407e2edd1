//! The description of one key. Each field is a keyword of the schemas, which `schemas/README.md` explains, or follows from them.

use super::groups::*;
use super::keywords::*;
use super::{Generation, Version, ViolationKind};
use crate::json::{Kind, Value};

/// The root of `settings.json`: pi's keys, and `piStack`.
#[expect(clippy::needless_update, reason = "the generator does not know that a key has all keywords of a group")]
pub static ROOT: Key = include!(concat!(env!("OUT_DIR"), "/settings.rs"));

/// The root of a user's `models.json`.
pub static MODELS_ROOT: Key = include!(concat!(env!("OUT_DIR"), "/models_file.rs"));

/// The root of `mcp.json`.
pub static MCP_ROOT: Key = include!(concat!(env!("OUT_DIR"), "/mcp_file.rs"));

#[derive(Debug)]
pub struct Key {
    pub name: &'static str,
    /// Dotted, with `*` for any entry of a map and `[]` for any item of a list.
    pub path: &'static str,
    pub description: &'static str,

    pub types: &'static [Type],
    pub constraints: &'static Constraints,
    pub defaults: &'static Defaults,

    pub children: &'static [Key],
    pub items: Option<&'static Key>,
    /// The schema of each member, in a map whose keys the user chooses.
    pub entries: Option<&'static Key>,
    pub holds: Option<TextKind>,
    /// What the names of a map are.
    pub names: Option<TextKind>,

    pub on_bad: OnBad,
    pub on_null: OnBad,
    pub below: OutOfRange,
    pub above: OutOfRange,
    /// A sum of money that pi-stack rounds before it uses it.
    pub rounded: bool,
    pub strings: Converts,
    pub matching: Matching,
    pub empty_is_default: bool,

    is_stack: bool,
    /// The key was added, removed or replaced in some version, or is `state`.
    pub has_caveat: bool,
    pub file: KeyFile,
    pub scope: KeyScope,
    pub stack: Stack,
    /// pi writes it for its own use.
    pub state: bool,
    pub personal: bool,
    pub runs_code: Option<Code>,
    /// The direction in which a guard gets stricter. Other keys have none.
    pub stricter: Option<Stricter>,
    /// How a review treats the key, if not by `stricter` alone.
    pub review: Option<ReviewedAs>,
    /// The key belongs to the model gate, in either generation.
    pub gate: bool,

    pub lifecycle: &'static Lifecycle,
    pub relations: &'static Relations,
    pub hints: &'static Hints,
}

impl Key {
    const DEFAULT: Self = Self {
        name: "",
        path: "",
        description: "",
        types: &[],
        constraints: &Constraints::NONE,
        defaults: &Defaults::NONE,
        children: &[],
        items: None,
        entries: None,
        holds: None,
        names: None,
        on_bad: OnBad::Default,
        on_null: OnBad::Default,
        below: OutOfRange::Reject,
        above: OutOfRange::Reject,
        rounded: false,
        strings: Converts::Nothing,
        matching: Matching::Exact,
        empty_is_default: false,
        is_stack: false,
        has_caveat: false,
        file: KeyFile::Settings,
        scope: KeyScope::Both,
        stack: Stack::Any,
        state: false,
        personal: false,
        runs_code: None,
        stricter: None,
        review: None,
        gate: false,
        lifecycle: &Lifecycle::NONE,
        relations: &Relations::NONE,
        hints: &Hints::NONE,
    };

    /// The key of the settings at a path such as `retry.provider` or `packages[].source`.
    pub fn find(path: &str) -> Option<&'static Self> {
        ROOT.at(path)
    }

    /// The key at a dotted path below this one.
    pub fn at(&'static self, path: &str) -> Option<&'static Self> {
        path.split('.').try_fold(self, |key, step| match step.strip_suffix("[]") {
            Some(list) => key.member(list)?.shape().items,
            None => key.member(step),
        })
    }

    /// The block of `piStack` that one of pi-stack's own extensions reads.
    pub fn first_party(name: &str) -> Option<&'static Self> {
        ROOT.member("piStack")?.member(name)
    }

    /// What a member of this name is: a child, or an entry of a map.
    pub fn member(&'static self, name: &str) -> Option<&'static Self> {
        let shape = self.shape();
        shape.children.iter().find(|child| child.name == name).or(shape.entries)
    }

    /// The key that says what is inside this one: itself, unless it is an alias.
    pub fn shape(&'static self) -> &'static Self {
        if let Some(path) = self.relations.alias_of { Self::find(path).unwrap_or(self) } else { self }
    }

    /// The key that says what is inside `written`, which may depend on its `type`.
    pub fn shape_of(&'static self, written: Value) -> &'static Self {
        let is_chosen = |shape: &&Self| written.get("type").and_then(Value::as_str) == Some(shape.name);
        self.constraints.by_type.iter().find(is_chosen).unwrap_or_else(|| self.shape())
    }

    /// The key that describes a value of a document whose root this key describes.
    pub fn describing(&'static self, value: Value) -> Option<&'static Self> {
        let Some(parent) = value.parent() else { return Some(self) };
        let shape = self.describing(parent)?.shape_of(parent);
        value.key().map_or(shape.items, |name| shape.member(name))
    }

    /// Every key below this one, each before those inside it.
    pub fn descendants(&'static self) -> Vec<&'static Self> {
        let inside = self.children.iter().chain(self.items).chain(self.entries);
        inside.flat_map(|key| std::iter::once(key).chain(key.descendants())).collect()
    }

    pub fn steps(&self) -> Vec<&'static str> {
        self.path.split('.').collect()
    }

    /// The choices that are text.
    pub fn choice_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        let choices = self.constraints.choices.iter();
        choices.filter_map(|choice| if let Scalar::Text(name) = choice { Some(*name) } else { None })
    }

    pub fn is_stack(&self) -> bool {
        self.is_stack
    }

    /// The program that reads it.
    pub fn reader(&self) -> &'static str {
        if self.is_stack() { "pi-stack" } else { "pi" }
    }

    pub fn is_known_to(&self, generation: Generation) -> bool {
        matches!(
            (self.stack, generation),
            (Stack::Any, _) | (Stack::Only07, Generation::SparkGate) | (Stack::Only08, Generation::ModelGate)
        )
    }

    pub fn default_in(&self, generation: Generation) -> Option<Scalar<'static>> {
        match generation {
            Generation::SparkGate => self.defaults.value_in_0_7.or(self.defaults.value),
            Generation::ModelGate => self.defaults.value,
        }
    }

    /// The default for this provider, if it has one of its own.
    pub fn default_under(&self, provider: &str, generation: Generation) -> Option<Scalar<'static>> {
        let old = if generation == Generation::SparkGate { self.defaults.by_provider_in_0_7 } else { &[] };
        old.iter().chain(self.defaults.by_provider).find(|(name, _)| *name == provider).map(|(_, default)| *default)
    }

    /// A null or a blank usually asks for the default. Where that is a limit, it more likely asks for no limit.
    pub fn is_asked_for_default(&self, kind: ViolationKind, generation: Generation) -> bool {
        let is_limit =
            self.stricter == Some(Stricter::Lower) && matches!(self.default_in(generation), Some(Scalar::Number(_)));
        matches!(kind, ViolationKind::Null | ViolationKind::Blank) && !is_limit
    }

    pub fn takes(&self, kind: Kind) -> bool {
        self.types.iter().any(|accepted| accepted.includes(kind))
    }

    /// What may be written, in words: "a whole number from 1 to 500".
    pub fn expectation(&'static self) -> String {
        let Constraints {
            choices,
            pattern,
            rejects_empty,
            minimum,
            minimum_excluded,
            maximum,
            max_items,
            contains,
            ..
        } = *self.constraints;
        let range = match (minimum, maximum.filter(|maximum| *maximum < 9e15)) {
            (Some(low), None) if minimum_excluded => format!(" above {low}"),
            (Some(low), Some(high)) if minimum_excluded => format!(" above {low}, up to {high}"),
            (Some(low), Some(high)) => format!(" from {low} to {high}"),
            (Some(low), None) => format!(" of {low} or more"),
            (None, _) => String::new(),
        };
        let types = self.types.iter().map(|accepted| match (accepted, self.shape().items) {
            (Type::Boolean, _) => "true or false".into(),
            (Type::Integer, _) => format!("a whole number{range}"),
            (Type::Number, _) => format!("a number{range}"),
            (Type::String, _) if !choices.is_empty() => format!("text that matches {}", pattern.unwrap_or("")),
            (Type::String, _) if rejects_empty => "a string that is not empty".into(),
            (Type::String, _) => "a string".into(),
            (Type::Null, _) => "null".into(),
            (Type::Array, _) if let Some(most) = max_items => format!("a list of at most {most} items"),
            (Type::Array, _) if let Some(item) = contains => format!("a list that includes \"{item}\""),
            (Type::Array, Some(item)) if item.types == [Type::String] => "a list of strings".into(),
            (Type::Array, Some(item)) if item.types.is_empty() => format!("a list of {}", item.expectation()),
            (Type::Array, _) => "a list".into(),
            (Type::Object, _) => "an object".into(),
        });
        crate::words::either(choices.iter().map(Scalar::to_string).chain(types))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A key that says nothing would pass every review, so each must say how it is compared.
    fn unreviewed(key: &'static Key) -> Vec<&'static str> {
        match (key.stricter, key.review) {
            (Some(_), Some(ReviewedAs::Unrelated)) => vec![key.path],
            (Some(_), _) => Vec::new(),
            (None, None) if key.children.is_empty() && key.entries.is_none() => vec![key.path],
            (None, _) => key.children.iter().chain(key.entries).flat_map(unreviewed).collect(),
        }
    }

    #[test]
    fn every_key_says_how_a_change_to_it_is_reviewed() {
        assert_eq!(unreviewed(&ROOT), [""; 0], "give each either `x-stricter` or `x-review`");
    }
}
