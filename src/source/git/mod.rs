//! Git, read-only: the index and revisions as trees. gix does the reading, and the `git` program what gix cannot.

mod changes;
mod folder;
mod program;
mod repository;
mod snapshot;

pub use changes::{Changes, Difference};
pub use program::{ask_git, clean_filter};
pub use repository::Repository;
pub use snapshot::Snapshot;
