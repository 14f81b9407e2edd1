//! The rules: one to a file, in a directory for each subject.

mod context;
mod rule;
mod versions;

pub mod keys;
pub mod models;
pub mod packages;
pub mod paths;
pub mod policy;
pub mod repository;
pub mod reserved;
pub mod secrets;
pub mod syntax;
pub mod team;
pub mod values;

pub use context::{Context, Job, Options, Role, UserLayer};
pub use rule::{Check, Findings, Rule};
pub use versions::{STACK_PACKAGE, StackVersion};

/// Sorted by id. `build.rs` gathers the `RULE` of every file in the directories beside this one.
pub static ALL: &[&Rule] = include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// A loop over [`ALL`], written out so that each check is called directly. On a small file most return at once.
#[inline(always)]
pub fn each(mut visit: impl FnMut(&'static Rule)) {
    include!(concat!(env!("OUT_DIR"), "/visit_rules.rs"))
}

pub fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id == id)
}

mod prelude {
    pub use super::{Check, Context, Findings, Job, Role, Rule};
    pub use crate::finding::{Fix, Location, Safety, Severity};
    pub use crate::json::{Document, Kind, NewValue, Patch, Value};
    pub use crate::pi::settings::Scope;
    pub use crate::schema::Key;
    pub use crate::words::{all_of, code, either, quoted};
}
