//! The input and the result of the launch policy.

use std::fmt;

use super::{ColonyRole, RoleModels};
use crate::json;

/// One call of `ant_colony`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Launch<'a> {
    pub goal: &'a str,
    /// The model that the call gives each role. For the queen, this is the session model.
    pub models: [Option<&'a str>; 8],
    pub max_cost: Option<f64>,
    pub delivery_mode: Option<&'a str>,
}

impl<'a> Launch<'a> {
    /// The model that the call gives a role, as pi-stack reads it.
    pub fn model(&self, role: ColonyRole) -> Option<&'a str> {
        self.models[role as usize].map(json::trim).filter(|model| !model.is_empty())
    }

    pub fn with_model(mut self, role: ColonyRole, model: Option<&'a str>) -> Self {
        self.models[role as usize] = model;
        self
    }
}

#[derive(Debug)]
pub struct Verdict<'a> {
    /// The refusals of the first stage that fails. pi-stack reports only these.
    pub refusals: Vec<Refusal<'a>>,
    /// The refusals that the later stages would give.
    pub later: Vec<Refusal<'a>>,
    /// `None` if the model policy is off.
    pub role_models: Option<RoleModels<'a>>,
    /// `None` if the budget stage is off or not reached, or if the launch has no cost limit.
    pub max_cost: Option<f64>,
}

impl Verdict<'_> {
    pub fn is_allowed(&self) -> bool {
        self.refusals.is_empty()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal<'a> {
    CapabilityMissing(&'a str),
    ExecutableMissing(&'a str),
    MachinePressure,
    CurrentModelMissing,
    ExplicitModelMissing(ColonyRole),
    NoEffectiveModel(ColonyRole),
    ModelRefNotFull(ColonyRole),
    /// Like `ModelRefNotFull`, but with `enforceFullModelRef` off.
    ModelInvalid(ColonyRole),
    /// pi's registry does not have the role's model.
    MissingModel(ColonyRole),
    /// The provider of the role's model has no credential.
    MissingAuth(ColonyRole),
    ProviderNotAllowed(ColonyRole),
    RoleProviderNotAllowed(ColonyRole),
    MixedProviders,
    GateTriggerMissing,
    GateScoutOnly,
    MaxCostRequired,
    MaxCostBelowMin {
        cost: f64,
        min: f64,
    },
    MaxCostAboveCap {
        cost: f64,
        cap: f64,
    },
    /// Holds the words in the goal that ask to change the branch.
    DeliveryModeConflict(&'static str),
}

/// Writes the reason code.
impl fmt::Display for Refusal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CapabilityMissing(name) => write!(f, "capability-missing:{name}"),
            Self::ExecutableMissing(name) => write!(f, "executable-missing:{name}"),
            Self::MachinePressure => f.write_str("machine-pressure"),
            Self::CurrentModelMissing => f.write_str("current-model-missing"),
            Self::ExplicitModelMissing(role) => write!(f, "explicit-model-missing:{role}"),
            Self::NoEffectiveModel(role) => write!(f, "no-effective-model:{role}"),
            Self::ModelRefNotFull(role) => write!(f, "model-ref-not-full:{role}"),
            Self::ModelInvalid(role) => write!(f, "model-invalid:{role}"),
            Self::MissingModel(role) => write!(f, "missing-model:{role}"),
            Self::MissingAuth(role) => write!(f, "missing-auth:{role}"),
            Self::ProviderNotAllowed(role) => write!(f, "provider-not-allowed:{role}"),
            Self::RoleProviderNotAllowed(role) => write!(f, "role-provider-not-allowed:{role}"),
            Self::MixedProviders => f.write_str("mixed-providers"),
            Self::GateTriggerMissing => f.write_str("gate-trigger-missing"),
            Self::GateScoutOnly => f.write_str("gate-scout-only"),
            Self::MaxCostRequired => f.write_str("max-cost-required"),
            Self::MaxCostBelowMin { .. } => f.write_str("max-cost-below-min"),
            Self::MaxCostAboveCap { .. } => f.write_str("max-cost-above-cap"),
            Self::DeliveryModeConflict(_) => f.write_str("delivery-mode-conflict"),
        }
    }
}
