//! Releases of pi, and generations of pi-stack.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

/// The release of pi that the schemas and the model list describe.
pub const KNOWN_PI: &str = env!("KNOWN_PI");

/// A release of pi: its major, minor and patch numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    pub(crate) fn newest_pi() -> Self {
        static NEWEST: LazyLock<Version> = LazyLock::new(|| KNOWN_PI.parse().expect("models.json names a release"));
        *NEWEST
    }

    /// The release that an npm version such as `1.2.3` or `^1.2.3-rc.1` starts at.
    pub(crate) fn from_npm_range(range: &str) -> Option<Self> {
        range.trim().trim_start_matches(['^', '~', '=', 'v']).split(['-', '+']).next()?.parse().ok()
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut parts = text.split('.').map(|part| part.parse().ok());
        match [parts.next(), parts.next(), parts.next(), parts.next()] {
            [Some(Some(major)), Some(Some(minor)), patch @ (None | Some(Some(_))), None] => {
                Ok(Self(major, minor, patch.flatten().unwrap_or(0)))
            }
            _ => Err(format!("expected a version such as {KNOWN_PI}")),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// The two ways in which pi-stack gates models.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Generation {
    /// 0.7: the `spark*` keys.
    SparkGate,
    /// 0.8 and later.
    #[default]
    ModelGate,
}

impl From<Version> for Generation {
    fn from(version: Version) -> Self {
        if version < Version(0, 8, 0) { Self::SparkGate } else { Self::ModelGate }
    }
}

impl FromStr for Generation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let version = text.parse::<Version>().ok().filter(|version| *version >= Version(0, 7, 0));
        version.map(Self::from).ok_or("expected 0.7 or 0.8")
    }
}

impl fmt::Display for Generation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::SparkGate { "0.7" } else { "0.8" })
    }
}
