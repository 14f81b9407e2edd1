//! What `launch` needs from this machine and from its caller.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde_json::{Map, Value as Json, json};

use super::payload::Payload;
use crate::config_error::strict_json;
use crate::json::Value;
use crate::rules::Context;
use crate::stack::{MissingTools, Policy};
use crate::text::Source;

/// Reads the arguments of a call from a file, if there is one, and lets `overrides` replace its fields.
pub fn read_payload(file: Option<Arc<Source>>, overrides: Map<String, Json>) -> Result<Payload> {
    let mut arguments = json!({});
    if let Some(source) = file {
        let document = strict_json(source)
            .map_err(|error| anyhow!("the payload is not JSON: {}", error.seen_from(Path::new(""))))?;
        arguments = document.root().map(Value::to_json).into();
    }
    if let Some(fields) = arguments.as_object_mut() {
        fields.extend(overrides);
    }
    Payload::new(arguments).map_err(|faults| anyhow!("ant_colony would refuse this payload: {}", faults.join("; ")))
}

/// What the preflight asks for and would not find. Executables are looked up, and never run.
pub fn missing_tools<'a>(cx: &Context, policy: &Policy<'a>) -> MissingTools<'a> {
    if !policy.preflight.is_on {
        return MissingTools::default();
    }
    let required = policy.preflight.capabilities().texts();
    let capabilities = cx.stack_extensions().missing_capability(&required).into_iter().map(|(name, _)| name).collect();
    let mut executables = policy.preflight.executables().texts();
    executables.retain(|name| which::which(name).is_err());
    MissingTools { capabilities, executables }
}
