//! `pilot-lint.toml`.

use crate::catalog::{Generation, Version};

#[derive(Debug, Default)]
pub struct Config {
    pub pi_version: Option<Version>,
    pub pi_stack_version: Option<Generation>,
    pub allowed_providers: Vec<String>,
    /// Globs of `provider/model` for models that pi's catalog does not list.
    pub models: Vec<String>,
}
