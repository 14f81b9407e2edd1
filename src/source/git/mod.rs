//! Git, read-only: the index and revisions as trees. gix does the reading, and the `git` program what gix cannot.

mod attributes;
mod changes;
mod commits;
mod config;
mod dir;
mod filters;
mod installed;
mod program;
mod repository;
mod snapshot;
mod sparse;

pub use changes::{ChangeKind, Changes};
pub use commits::Commit;
use program::ask_git;
pub use repository::Repository;
pub use snapshot::Snapshot;
pub use sparse::may_be_sparse;
