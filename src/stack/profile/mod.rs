//! Profiles: partial settings that a file can be compared with, or that can be applied to it.

mod apply;
mod built_in;
mod drift;
mod refusal;
mod team;

use std::sync::Arc;

use serde_json::{Map, Value as Json};

pub use apply::{Applied, Choices, Obstacle, apply, without_drift};
pub use drift::{Drift, drift, pins, unenforced};
pub use refusal::{refusal_of_mixture, refusal_of_models};

use crate::config_error::ConfigError;
use crate::json::{Document, Value};
use crate::schema::{Generation, spelling};
use crate::text::Source;
use built_in::BuiltIn;

#[derive(Debug)]
pub struct Profile(ProfileData);

#[derive(Debug)]
enum ProfileData {
    BuiltIn(&'static BuiltIn),
    Team { name: String, document: Document },
}

#[derive(Debug, thiserror::Error)]
#[error("there is no profile `{name}`; did you mean `{nearest}`? For your own profile, give a path that ends in .json")]
pub struct UnknownProfile {
    name: String,
    nearest: &'static str,
}

impl Profile {
    pub fn is_file_name(name: &str) -> bool {
        name.to_ascii_lowercase().ends_with(".json")
    }

    pub fn all_built_in() -> impl Iterator<Item = Self> {
        built_in::ALL.iter().map(|profile| Self(ProfileData::BuiltIn(profile)))
    }

    pub fn built_in(name: &str) -> Result<Self, UnknownProfile> {
        built_in::find(name).map(|profile| Self(ProfileData::BuiltIn(profile))).ok_or_else(|| {
            let nearest = spelling::closest(name, built_in::ALL.iter().map(|profile| profile.name.as_str()));
            UnknownProfile { name: name.into(), nearest: nearest.unwrap_or_default() }
        })
    }

    pub fn from_team_file(name: &str, source: Arc<Source>) -> Result<Self, ConfigError> {
        Ok(Self(ProfileData::Team { name: name.into(), document: team::read(source)? }))
    }

    pub fn name(&self) -> &str {
        match &self.0 {
            ProfileData::BuiltIn(profile) => &profile.name,
            ProfileData::Team { name, .. } => name,
        }
    }

    /// The file of a team's own profile.
    pub fn source(&self) -> Option<&Arc<Source>> {
        match &self.0 {
            ProfileData::BuiltIn(_) => None,
            ProfileData::Team { document, .. } => Some(document.source()),
        }
    }

    fn as_built_in(&self) -> Option<&'static BuiltIn> {
        if let ProfileData::BuiltIn(profile) = self.0 { Some(profile) } else { None }
    }

    pub fn summary(&self) -> &'static str {
        self.as_built_in().map_or("a team's own profile", |profile| &profile.summary)
    }

    pub fn is_in(&self, generation: Generation) -> bool {
        self.as_built_in().is_none_or(|profile| profile.is_in(generation))
    }

    /// The model that pi-stack's governance guide recommends for each role.
    pub fn recommended_models(&self) -> Map<String, Json> {
        self.as_built_in().map(BuiltIn::roles).unwrap_or_default()
    }

    /// The profile's values, as the root of a settings file.
    pub fn settings(&self, generation: Generation) -> Value<'_> {
        let document = match &self.0 {
            ProfileData::BuiltIn(profile) => profile.document(generation),
            ProfileData::Team { document, .. } => document,
        };
        document.root().expect("a profile is an object")
    }
}
