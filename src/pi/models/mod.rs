//! The models that pi has, and the one that it starts.

mod available;
mod catalog;
mod credentials;
mod custom;
mod patterns;
mod startup;
mod thinking;

pub use available::ModelSupply;
pub use catalog::{AgentDir, Catalog, CatalogFiles, DefinedIn, Model};
pub use credentials::{CredentialSource, CredentialStore, Credentials};
pub use patterns::{Candidate, ModelPattern, Selection};
pub use startup::{Reason, Startup, UnusedDefault};
pub use thinking::{Thinking, ThinkingSource};
