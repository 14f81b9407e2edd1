//! The servers that an `mcp.json` lists.

pub mod server_dropped;
pub mod server_left_on;

use super::neighbors;
use super::prelude::*;
use crate::pi::mcp::Server;

/// This extension takes the place of pi's own reader of the file, and has other keys and other checks.
const ADAPTER: &str = "pi-mcp-adapter";

/// Keys that only the adapter has. `disabled` and `excludeTools` are not here, since many programs have them.
const ADAPTER_ROOT_KEYS: [&str; 2] = ["imports", "settings"];
const ADAPTER_SERVER_KEYS: [&str; 6] =
    ["lifecycle", "directTools", "idleTimeout", "exposeResources", "bearerToken", "bearerTokenEnv"];

pub fn is_for_adapter(job: &Job, root: Value) -> bool {
    ADAPTER_ROOT_KEYS.iter().any(|name| root.get(name).is_some())
        || Server::all(root).any(has_adapter_keys)
        || neighbors::extension_names(job, root.document()).iter().any(|name| name.contains(ADAPTER))
}

fn has_adapter_keys(server: Server) -> bool {
    let auth = server.written.get("auth");
    let has_adapter_auth =
        auth.is_some_and(|auth| matches!(auth.as_str(), Some("oauth" | "bearer")) || auth.as_bool() == Some(false));
    has_adapter_auth || ADAPTER_SERVER_KEYS.iter().any(|name| server.written.get(name).is_some())
}
