//! The values that the keywords of the schemas take.

use std::fmt;

use crate::json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// A default, a choice, or a scalar as the runtime understands it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar<'a> {
    Flag(bool),
    Number(f64),
    Text(&'a str),
    Texts(&'static [&'static str]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// `provider/model`.
    Model,
    BareModel,
    Provider,
    /// `provider`, `provider/account` or `provider/model`.
    Budget,
    Path,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnBad {
    Default,
    Crash,
    CrashIfTruthy,
    /// pi starts, and fails when it comes to use the value.
    Throws,
    /// pi spreads it into a list: a string falls into characters, and any other truthy value throws.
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
    /// Whatever JavaScript's `Number` takes: `null`, `false` and `""` are 0.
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
    /// Only builds between the two did.
    Between,
}

/// How a value comes to be run.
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
    /// No figure at all is the loosest.
    Lower,
    /// A list of demands.
    More,
    /// A list of permissions; an empty one permits anything.
    Fewer,
    /// A text that picks what is guarded, so that any other one lets that go. None picks everything.
    Unset,
    /// In the order of the choices.
    Earlier,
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
