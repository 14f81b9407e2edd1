//! pi's thinking levels, and the set of them that a model supports.

use std::fmt;

/// From the lowest to the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ThinkingLevel {
    Off,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl ThinkingLevel {
    pub const ALL: [Self; 7] = [Self::Off, Self::Minimal, Self::Low, Self::Medium, Self::High, Self::Xhigh, Self::Max];

    /// The name must match exactly: pi does not know `High`.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Minimal => "minimal",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Xhigh => "xhigh",
            Self::Max => "max",
        }
    }
}

impl fmt::Display for ThinkingLevel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The levels that a model supports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ThinkingLevels {
    /// Without it the model supports only `off`, whatever `supported` says.
    pub reasoning: bool,
    /// One flag for each of [`ThinkingLevel::ALL`].
    pub(super) supported: [bool; 7],
}

impl ThinkingLevels {
    /// A model that does not think. If `reasoning` is switched on, it supports the levels up to `high`.
    pub const NO_REASONING: Self = Self { reasoning: false, supported: [true, true, true, true, true, false, false] };

    pub fn set(&mut self, level: ThinkingLevel, is_supported: bool) {
        self.supported[level as usize] = is_supported;
    }

    pub fn contains(self, level: ThinkingLevel) -> bool {
        if self.reasoning { self.supported[level as usize] } else { level == ThinkingLevel::Off }
    }

    pub fn iter(self) -> impl Iterator<Item = ThinkingLevel> {
        ThinkingLevel::ALL.into_iter().filter(move |level| self.contains(*level))
    }

    /// The level that pi uses when `wanted` is asked for: that one, else the next higher, else the next lower.
    pub fn fit(self, wanted: ThinkingLevel) -> ThinkingLevel {
        self.iter().find(|level| *level >= wanted).or(self.iter().last()).unwrap_or(ThinkingLevel::Off)
    }
}
