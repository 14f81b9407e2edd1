//! Git, read-only: the index and revisions as trees. gix does the reading, and the `git` program what gix cannot.

mod changes;
mod dir;
mod program;
mod repository;
mod snapshot;

pub use changes::{ChangeKind, Changes};
use program::ask_git;
pub use program::clean_filter;
pub use repository::Repository;
pub use snapshot::Snapshot;
