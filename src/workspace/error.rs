//! The error that the library's callers get.

use super::root_paths::RootPaths;
use crate::config_error::ConfigError;
use crate::masked::Masked;
use crate::secrets::Mask;
use crate::source::Repositories;
use crate::text::Position;

/// The reason why pilot-lint could not run. Faults in the checked files are findings, not errors.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    message: Masked,
    location: Option<(Masked, Position)>,
}

impl Error {
    pub(crate) fn message(&self) -> &Masked {
        &self.message
    }

    /// Where a config, a profile or a schema of the repository is faulty. The path starts at the root.
    pub(crate) fn location(&self) -> Option<&(Masked, Position)> {
        self.location.as_ref()
    }
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Failure::new(&error).masked(&Mask::default())
    }
}

/// An [`Error`] before it is masked. All the secrets of a run are known only at its end.
pub(super) struct Failure {
    pub message: String,
    cause: Option<ConfigError>,
}

impl Failure {
    pub fn new(error: &anyhow::Error) -> Self {
        Self { message: format!("{error:#}"), cause: error.downcast_ref().cloned() }
    }

    pub fn masked(&self, mask: &Mask) -> Error {
        let location = self.cause.as_ref().and_then(|cause| {
            let paths = RootPaths::new(Repositories::new(cause.dir().into()).current());
            paths.contains(cause.file()).then(|| (Masked::new(mask, &paths.get(cause.file())), cause.position()))
        });
        Error { message: Masked::new(mask, &self.message), location }
    }
}

impl PartialEq for Failure {
    fn eq(&self, other: &Self) -> bool {
        self.message == other.message
    }
}
