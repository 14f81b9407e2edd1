//! Extensions, skills, prompts, themes and packages, found and filtered as pi does it.

mod discovery;
mod entry;
mod ignore_files;
mod installed_names;
mod listing;
mod manifest;
mod names;
mod package;
mod packages;
mod pattern;
mod script;
mod setup;
mod source;
mod switches;
mod tokens;

pub use discovery::{FileScanner, MAX_SCANNED_ENTRIES, Resource, SkipReason};
pub use entry::{PathEntry, PathResolver, PathStatus, has_variable};
pub use installed_names::InstalledNames;
pub use listing::{Item, ItemOrigin, Listing, built_in_extensions};
pub use manifest::{Manifest, Manifests};
pub use names::{NamedItem, named_items};
pub use package::{LocalPackage, Package, PackageFilter};
pub use packages::Packages;
pub use pattern::{MAX_GLOBS, Pattern, PatternAction, PatternList, all_names, exact_names};
pub use script::{DefaultExport, imported_script, may_be_script};
pub use setup::{Layer, Machine, PackageContents, Setup, UsedPackage};
pub use source::{AddressFault, PackageSource, PathTarget, is_npm_spec};
pub use switches::Switch;
