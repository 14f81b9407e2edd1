//! The keywords that few keys have, in groups. All the keys without any keyword of a group share one empty copy of it.
//!
//! The loader rewrites each page of the key tables at every start. With all keywords in [`Key`] itself, the tables are
//! more than twice as large.

use super::{Key, Scalar, Version};

/// What a value must meet, besides its type.
#[derive(Debug)]
pub struct Constraints {
    /// Values that are accepted in addition to the key's types.
    pub choices: &'static [Scalar<'static>],
    pub pattern: Option<&'static str>,
    /// The string may not be `""`.
    pub rejects_empty: bool,
    pub minimum: Option<f64>,
    pub minimum_excluded: bool,
    pub maximum: Option<f64>,
    pub max_items: Option<usize>,
    /// A string that the list must include.
    pub contains: Option<&'static str>,
    pub required: &'static [&'static str],
    /// The shapes that an object has instead, each named after the value of the object's `type`.
    pub by_type: &'static [Key],
}

impl Constraints {
    pub(super) const NONE: Self = Self {
        choices: &[],
        pattern: None,
        rejects_empty: false,
        minimum: None,
        minimum_excluded: false,
        maximum: None,
        max_items: None,
        contains: None,
        required: &[],
        by_type: &[],
    };
}

/// What the runtime uses where no value is written.
#[derive(Debug)]
pub struct Defaults {
    pub value: Option<Scalar<'static>>,
    pub value_in_0_7: Option<Scalar<'static>>,
    /// The providers that have a different default.
    pub by_provider: &'static [(&'static str, Scalar<'static>)],
    pub by_provider_in_0_7: &'static [(&'static str, Scalar<'static>)],
}

impl Defaults {
    pub(super) const NONE: Self = Self { value: None, value_in_0_7: None, by_provider: &[], by_provider_in_0_7: &[] };
}

/// When a key came and went.
#[derive(Debug)]
pub struct Lifecycle {
    pub since: Option<Version>,
    pub removed: Option<Version>,
    pub replaced_by: Option<&'static str>,
    /// pi still reads the old key.
    pub migrated: bool,
}

impl Lifecycle {
    pub(super) const NONE: Self = Self { since: None, removed: None, replaced_by: None, migrated: false };
}

/// The other keys and the files that a key depends on.
#[derive(Debug)]
pub struct Relations {
    pub alias_of: Option<&'static str>,
    /// The quota that this key is a percentage of.
    pub share_of: Option<&'static str>,
    /// The switches in the same object that must be on for this guard to matter.
    pub needs: &'static [&'static str],
    /// For a block of `piStack` with one reader, its file in the package.
    pub read_by: Option<&'static str>,
    /// The first release of pi-stack that has that file.
    pub read_since: Option<Version>,
}

impl Relations {
    pub(super) const NONE: Self = Self { alias_of: None, share_of: None, needs: &[], read_by: None, read_since: None };
}

/// What a message can say about a mistake.
#[derive(Debug)]
pub struct Hints {
    /// Values that pi itself provides, where others may be installed.
    pub examples: &'static [&'static str],
    /// What the runtime does after [`OnBad::Misread`](super::OnBad::Misread).
    pub effect: Option<&'static str>,
    /// Names that people write when they mean this key.
    pub mistaken_as: &'static [&'static str],
    /// Names that people write here, with the place where each belongs.
    pub elsewhere: &'static [(&'static str, &'static str)],
}

impl Hints {
    pub(super) const NONE: Self = Self { examples: &[], effect: None, mistaken_as: &[], elsewhere: &[] };
}
