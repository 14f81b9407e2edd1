//! What pi does with its files: the layered settings, and the resources that they load.

pub mod config_value;
pub mod dirs;
pub mod mcp;
pub mod models;
pub mod models_file;
pub mod pins;
pub mod resources;
pub mod settings;
pub mod trust;
