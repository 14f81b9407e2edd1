//! The value in force for one key, and warnings about settings that will not act as they are written.

use serde_json::Value as Json;

use super::Workspace;
use crate::json::{self, Value};
use crate::pi::settings::{Origin, Setting};
use crate::rules::Context;
use crate::schema::Generation;
use crate::stack::{Gate, Policy};

#[derive(serde::Serialize)]
pub struct InForce {
    pub pointer: String,
    pub value: Json,
    pub origin: Origin,
    /// What the file says, where the runtime makes something else of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub written: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Whether the value names a model that pi no longer has.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
}

impl InForce {
    pub fn new(setting: Setting, workspace: &Workspace) -> Self {
        let value =
            if setting.key.rounded { setting.rounded_number().map(json::number).into() } else { setting.to_json() };
        Self::with_value(setting, value, workspace)
    }

    pub fn with_value(setting: Setting, value: Json, workspace: &Workspace) -> Self {
        let written = setting.written();
        Self {
            pointer: written.map_or_else(|| format!("/{}", setting.key.steps().join("/")), Value::pointer),
            origin: setting.origin(),
            written: written.map(Value::to_json).filter(|written| *written != value),
            value,
            path: written.map(|written| workspace.display_path(&written.source().absolute_path())),
            line: written.map(Value::line),
            retired: false,
        }
    }

    pub fn value_text(&self) -> String {
        in_words(&self.value)
    }

    pub fn remark(&self) -> String {
        self.written.as_ref().map(|written| format!("the file says {written}")).unwrap_or_default()
    }
}

fn in_words(value: &Json) -> String {
    match value {
        Json::Null => "not set".into(),
        Json::String(text) if !text.is_empty() => text.clone(),
        Json::Array(items) if !items.is_empty() => items.iter().map(in_words).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// Says where a live session may not apply the colony policy as it is shown.
pub fn caveats(cx: &Context, policy: &Policy) -> Vec<String> {
    let mut caveats = Vec::new();
    if Gate::new(policy.models.block, Generation::SparkGate).is_on {
        match cx.stack_version() {
            None if !policy.models.gate.is_on => {
                caveats.push(
                    "note: 0.8 is assumed, which ignores `sparkGateEnabled`; for 0.7, pass --pi-stack-version 0.7"
                        .into(),
                );
            }
            Some(version) if version.generation == Generation::SparkGate && version.npm_pin.is_some() => {
                caveats.push(
                    "warning: no tagged release of pi-stack 0.7 has the Spark gate, and `packages` pins one".into(),
                );
            }
            _ => {}
        }
    }
    caveats
}
