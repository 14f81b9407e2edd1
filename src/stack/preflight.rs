//! The first stage: whether the session and the machine are ready.

use super::Refusal;
use crate::pi::settings::Setting;
use crate::schema::Generation;

pub struct Preflight<'a> {
    pub block: Setting<'a>,
    pub is_on: bool,
}

/// The tools that are known to be missing. The caller finds these, because the settings cannot tell.
#[derive(Debug, Default)]
pub struct MissingTools<'a> {
    pub capabilities: Vec<&'a str>,
    pub executables: Vec<&'a str>,
}

impl<'a> Preflight<'a> {
    pub(super) fn new(block: Setting<'a>) -> Self {
        Self { block, is_on: block.at("enabled").flag() && block.at("enforceOnAntColonyTool").flag() }
    }

    pub fn capabilities(&self) -> Setting<'a> {
        self.block.at("requireColonyCapabilities")
    }

    pub fn executables(&self) -> Setting<'a> {
        self.block.at("requiredExecutables")
    }

    /// The level of machine pressure that refuses a launch, if that is checked.
    pub fn pressure_limit(&self) -> Option<Setting<'a>> {
        let is_checked = self.is_on
            && self.block.generation == Generation::ModelGate
            && self.block.at("enforceMachineMaintenance").flag();
        is_checked.then(|| self.block.at("machineMaintenanceBlockOn"))
    }

    /// `missing` must contain only names that this stage requires.
    pub fn check<'l>(&self, missing: &MissingTools<'l>) -> Vec<Refusal<'l>> {
        if !self.is_on {
            return Vec::new();
        }
        let mut refusals = Vec::new();
        refusals.extend(missing.capabilities.iter().copied().map(Refusal::CapabilityMissing));
        refusals.extend(missing.executables.iter().copied().map(Refusal::ExecutableMissing));
        // "ok" is the lowest level, so every machine has reached it.
        if self.pressure_limit().is_some_and(|limit| limit.text() == Some("ok")) {
            refusals.push(Refusal::MachinePressure);
        }
        refusals
    }
}
