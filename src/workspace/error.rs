//! The error that the library's callers get.

use crate::masked::Masked;
use crate::secrets::Mask;

/// The reason why pilot-lint could not run. Faults in the checked files are findings, not errors.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Masked);

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self(Masked::new(&Mask::default(), &format!("{error:#}")))
    }
}
