//! Mistakes that the fields of `models.json` and of `mcp.json` have in common.

pub mod bare_variable_name;
pub mod ignored_field;
pub mod invalid_field;
pub mod misnamed;
pub mod variable_kept_as_text;

use super::prelude::*;
use super::{mcp, providers};

/// The file's object, if pi is the program that reads it.
fn root<'a>(job: &Job, document: &'a Document) -> Option<Value<'a>> {
    if job.kind == FileKind::Mcp { mcp::root(job, document) } else { providers::root(job, document) }
}
