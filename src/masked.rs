//! Text from which the secrets have been removed. A report gives out no other text, so no format can leak one.

use std::fmt;
use std::ops::Deref;

use crate::secrets::Mask;

/// Text in which each secret is replaced by stars. It may still hold control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Masked(String);

impl Masked {
    pub(crate) fn new(mask: &Mask, text: &str) -> Self {
        Self(mask.text(text).into_owned())
    }
}

impl Deref for Masked {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Masked {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
