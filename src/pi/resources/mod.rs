//! Extensions, skills, prompts, themes and packages, found and filtered as pi does it.

mod discovery;
mod entry;
mod package;
mod packages;
mod pattern;
mod script;
mod source;

pub use discovery::{FileScanner, MAX_SCANNED_ENTRIES, Resource};
pub use entry::{PathEntry, PathResolver, PathStatus, has_variable};
pub use package::{LocalPackage, Manifest, Package};
pub use packages::Packages;
pub use pattern::{MAX_GLOBS, Pattern, PatternAction, PatternList, all_names, exact_names};
pub use script::{is_loadable_extension, may_be_script};
pub use source::{PackageSource, PathTarget, is_npm_spec};
