//! What pi does with its files: the layered settings, and the resources that they load.

pub mod dirs;
pub mod resources;
pub mod settings;
