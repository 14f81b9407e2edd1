//! The values that the keywords of the schemas take.

use std::fmt;

use crate::json::{self, Kind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
    Null,
}

impl Type {
    pub(super) fn includes(self, kind: Kind) -> bool {
        match self {
            Self::Boolean => matches!(kind, Kind::True | Kind::False),
            Self::Integer | Self::Number => kind == Kind::Number,
            Self::String => kind == Kind::String,
            Self::Array => kind == Kind::List,
            Self::Object => kind == Kind::Object,
            Self::Null => kind == Kind::Null,
        }
    }
}

/// A default, a choice, or a scalar as the runtime understands it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    Flag(bool),
    Number(f64),
    Text(&'a str),
    Texts(&'static [&'static str]),
}

/// What a string, or a key of a map, names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextKind {
    /// `provider/model`.
    Model,
    BareModel,
    Provider,
    /// `provider`, `provider/account` or `provider/model`.
    Budget,
    Path,
}

/// What the runtime does with a value that does not fit its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnBad {
    Default,
    Crash,
    CrashIfTruthy,
    /// pi starts, and fails when it comes to use the value.
    Throws,
    /// pi spreads it into a list: a string is split into characters, and any other truthy value throws.
    Spread,
    Truthy,
    Misread,
    Unchecked,
    Unread,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutOfRange {
    /// Like any other bad value.
    Reject,
    Clamp,
    ClampIfPositive,
}

/// What is understood although its type is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Converts {
    Nothing,
    Numbers,
    Booleans,
    /// Whatever JavaScript's `Number` takes: `null`, `false`, `""` and `[]` are 0.
    Anything,
}

/// How a text is compared with the choices. On a map, `Fold` says that names are put in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Matching {
    Exact,
    Trim,
    Fold,
    /// The names of a map are looked up in lower case, so no other spelling is found.
    Lower,
}

/// The file that a key belongs in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyFile {
    Settings,
    Models,
    Mcp,
}

/// Which of the project file and the user file is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyScope {
    /// Objects merge at every depth, and the project wins.
    Both,
    User,
    Project,
    /// The user file supplies each key that the project lacks.
    PerKey,
    /// The user file supplies the block only if the project has none.
    PerBlock,
    /// The user file counts only where there is no project file.
    FirstFile,
}

/// Which pi-stack reads a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stack {
    Any,
    Only07,
    Only08,
    /// Only the builds between 0.7 and 0.8 read it.
    Between,
}

/// How a value makes pi run code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Command,
    /// It names files or packages.
    Source,
}

/// Which way a guard gets stricter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stricter {
    On,
    Off,
    /// A missing number is the loosest.
    Lower,
    Higher,
    /// A list of requirements.
    More,
    /// A list of permissions; an empty one permits anything.
    Fewer,
    /// A list of permissions; an empty one permits nothing.
    Subset,
    /// A text that is searched for, so one that contains it is found less often.
    Longer,
    /// A text that selects what is guarded, so any change leaves something unguarded. Unset, it selects everything.
    Unset,
    /// In the order of the choices.
    Earlier,
    /// The first choice is the strictest, and the other values have no order.
    First,
    /// No value can be shown to be stricter than another, so any change matters.
    Unknown,
}

/// How a review treats a key that it does not compare by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewedAs {
    /// The key has no bearing on spending or safety.
    Unrelated,
    /// The key helps to choose a model or a thinking level, and those are compared.
    Models,
    /// The key helps to set a budget, and the resolved budgets are compared.
    Budgets,
    /// The key decides what code runs. New code is reported, and so is a guard that no longer loads.
    Code,
}

impl Scalar<'_> {
    pub fn to_json(self) -> serde_json::Value {
        match self {
            Self::Flag(flag) => flag.into(),
            Self::Number(number) => json::number(number),
            Self::Text(text) => text.into(),
            Self::Texts(texts) => texts.into(),
        }
    }
}

/// As JSON.
impl fmt::Display for Scalar<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_json().fmt(f)
    }
}
