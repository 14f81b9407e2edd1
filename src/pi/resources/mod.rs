//! Extensions, skills, prompts, themes and packages, found and filtered as pi does it.

mod discovery;
mod entry;
mod package;
mod packages;
mod pattern;
mod source;

pub use discovery::Resource;
pub use entry::{PathEntry, PathResolver, PathStatus, has_variable};
pub use package::{LocalPackage, Manifest, Package};
pub use packages::Packages;
pub use pattern::{Pattern, PatternAction, is_enabled};
pub use source::{PackageSource, PathTarget, is_npm_spec};
