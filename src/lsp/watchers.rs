//! Asks the editor to report changes to the files that a buffer's findings depend on.

use std::env;
use std::path::Path;

use serde_json::{Value, json};

use super::{message, uri};
use crate::kind::CONFIG_FILE;
use crate::tree::dir_of;
use crate::workspace::{self, WorkspaceOptions};

/// These are the protocol's flags for the events of a watcher.
const CREATED: u8 = 1;
const DELETED: u8 = 4;

/// The request that registers the watchers. None if the parameters of `initialize` say that the editor has none.
pub fn registration(initialize: &Value, options: &WorkspaceOptions) -> Option<Value> {
    let support = &initialize["capabilities"]["workspace"]["didChangeWatchedFiles"];
    if support["dynamicRegistration"] != true {
        return None;
    }
    let mut watchers = vec![
        json!({"globPattern": format!("**/{CONFIG_FILE}")}),
        // These are pi's other files, profiles, a team's schemas, monitors, manifests and lock files.
        json!({"globPattern": "**/*.{json,yaml,yml}"}),
        json!({"globPattern": "**/.gitignore"}),
        // Settings can name any path, and it matters whether that exists.
        json!({"globPattern": "**/*", "kind": CREATED | DELETED}),
    ];
    if support["relativePatternSupport"] == true {
        watchers.extend(outside_project(options));
    }
    let method = "workspace/didChangeWatchedFiles";
    let registration = json!({"id": method, "method": method, "registerOptions": {"watchers": watchers}});
    Some(message::request("client/registerCapability", json!({"registrations": [registration]})))
}

/// A plain pattern covers only the directories that are open in the editor, and the options can name others.
fn outside_project(options: &WorkspaceOptions) -> Vec<Value> {
    let mut watchers = Vec::new();
    if let Some(config) = &options.config {
        watchers.extend(in_directory(dir_of(config), "*.{toml,json}"));
    }
    if options.with_user
        && let Some(dir) = workspace::live_agent_dir()
    {
        watchers.extend(in_directory(&dir, "*.json"));
    }
    watchers
}

fn in_directory(dir: &Path, pattern: &str) -> Option<Value> {
    let base = uri::from_path(&env::current_dir().ok()?.join(dir))?;
    Some(json!({"globPattern": {"baseUri": base, "pattern": pattern}}))
}
