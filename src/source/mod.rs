//! Where files come from and go to: the disk, git, and the write-back. Nothing in the core touches these.

mod disk;
pub mod git;
mod listing;
mod lock;
mod normalize;
mod repositories;
mod write;

pub use disk::{Disk, read_file, read_stream};
pub use listing::read_entries;
pub use normalize::{normalize, real_path};
pub use repositories::Repositories;
pub use write::write_back;
