//! Mistakes that the fields of `models.json` and of `mcp.json` have in common.

pub mod bare_variable_name;
pub mod ignored_field;
pub mod invalid_field;
pub mod misnamed;
pub mod variable_kept_as_text;

use super::mcp;
use super::prelude::*;
use crate::pi::config_value;

/// Whether there is a `!command` anywhere in the value. A fix that makes pi read one is unsafe.
pub fn holds_command(value: Value) -> bool {
    value.as_str().and_then(config_value::command).is_some() || value.children().any(holds_command)
}

/// The object of a `models.json` or an `mcp.json`, if pi is the program that reads it.
pub fn root<'a>(job: &Job, document: &'a Document) -> Option<Value<'a>> {
    let root = document.root().filter(|root| root.is_object())?;
    let is_read = match job.kind {
        FileKind::Models => job.is_read_by_pi(),
        FileKind::Mcp => !mcp::is_for_adapter(job, root),
        _ => false,
    };
    is_read.then_some(root)
}
