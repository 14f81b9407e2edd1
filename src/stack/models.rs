//! The second stage: which model each role gets, and whether that model is allowed.

use super::{ColonyRole, Gate, Launch, Refusal};
use crate::pi::settings::Setting;
use crate::schema::Generation;
use crate::schema::models::ModelRef;

pub struct ModelPolicy<'a> {
    pub block: Setting<'a>,
    pub is_on: bool,
    pub gate: Gate<'a>,
    pub injects: bool,
    pub allows_mixing: bool,
    pub needs_session_model: bool,
    /// The models that pi's registry is known to refuse. The caller adds these, because the settings cannot tell.
    pub faults: Vec<(String, ModelFault)>,
    has_specialists: bool,
    /// The roles in `requiredRoles`. This is empty unless `requireExplicitRoleModels` is on.
    required: Vec<&'a str>,
    providers: Vec<&'a str>,
    providers_by_role: [Vec<&'a str>; 8],
    role_models: [Option<&'a str>; 8],
}

/// Why pi cannot run a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelFault {
    Retired,
    NoCredential,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModelSource {
    Payload,
    RoleModels,
    Session,
}

impl ModelSource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Payload => "payload",
            Self::RoleModels => "roleModels",
            Self::Session => "session",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct AssignedModel<'a> {
    pub model: &'a str,
    pub source: ModelSource,
}

impl<'a> AssignedModel<'a> {
    pub fn provider(self) -> Option<&'a str> {
        ModelRef::parse(self.model).map(|model| model.provider)
    }
}

/// The effective model of each role.
#[derive(Clone, Copy, Debug, Default)]
pub struct RoleModels<'a>([Option<AssignedModel<'a>>; 8]);

impl<'a> RoleModels<'a> {
    /// Gives the session model to every role.
    pub fn from_session(model: Option<&'a str>) -> Self {
        Self([model.map(|model| AssignedModel { model, source: ModelSource::Session }); 8])
    }

    pub fn get(&self, role: ColonyRole) -> Option<AssignedModel<'a>> {
        self.0[role as usize]
    }

    /// The roles that have a model.
    pub fn iter(&self) -> impl Iterator<Item = (ColonyRole, AssignedModel<'a>)> {
        ColonyRole::ALL.into_iter().filter_map(|role| Some((role, self.get(role)?)))
    }
}

impl<'a> ModelPolicy<'a> {
    pub(super) fn new(block: Setting<'a>) -> Self {
        let (lists, models) = (block.at("allowedProvidersByRole"), block.at("roleModels"));
        let of_role = |map: Setting<'a>, role: ColonyRole| map.written().and_then(|_| map.member(role.name()));
        let is_explicit = block.at("requireExplicitRoleModels").flag();
        Self {
            block,
            is_on: block.at("enabled").flag(),
            gate: Gate::new(block, block.generation),
            injects: block.at("autoInjectRoleModels").flag(),
            allows_mixing: block.at("allowMixedProviders").flag(),
            needs_session_model: block.at("requireHealthyCurrentModel").flag(),
            faults: Vec::new(),
            has_specialists: block.at("specializedRolesEnabled").flag(),
            required: if is_explicit { block.at("requiredRoles").texts() } else { Vec::new() },
            providers: block.at("allowedProviders").texts(),
            providers_by_role: ColonyRole::ALL.map(|role| of_role(lists, role).map(Setting::texts).unwrap_or_default()),
            role_models: ColonyRole::ALL.map(|role| of_role(models, role)?.text()),
        }
    }

    pub fn is_active(&self, role: ColonyRole) -> bool {
        self.has_specialists || !role.is_specialist()
    }

    /// Whether a launch is refused unless it gives this role a model.
    pub fn must_be_named(&self, role: ColonyRole) -> bool {
        role != ColonyRole::Queen && self.is_active(role) && self.is_required(role)
    }

    pub fn is_required(&self, role: ColonyRole) -> bool {
        self.required.contains(&role.name())
    }

    /// The role's entry in `roleModels`, injected or not.
    pub fn role_model(&self, role: ColonyRole) -> Option<&'a str> {
        self.role_models[role as usize]
    }

    /// `allowedProviders`, or a role's own list.
    pub fn provider_list(&self, role: Option<ColonyRole>) -> Setting<'a> {
        role.map_or_else(
            || self.block.at("allowedProviders"),
            |role| self.block.at("allowedProvidersByRole").at(role.name()),
        )
    }

    /// The names in [`ModelPolicy::provider_list`]. An empty list allows every provider.
    pub fn providers(&self, role: Option<ColonyRole>) -> &[&'a str] {
        role.map_or(&self.providers, |role| &self.providers_by_role[role as usize])
    }

    /// Why a role may not use a provider. `allowedProviders` does not apply to the queen.
    fn provider_refusals(&self, role: ColonyRole, provider: &str) -> Vec<Refusal<'static>> {
        let excludes = |list: &[&str]| !list.is_empty() && !list.contains(&provider);
        let mut refusals = Vec::new();
        if role != ColonyRole::Queen && excludes(self.providers(None)) {
            refusals.push(Refusal::ProviderNotAllowed(role));
        }
        if excludes(self.providers(Some(role))) {
            refusals.push(Refusal::RoleProviderNotAllowed(role));
        }
        refusals
    }

    pub fn permits(&self, role: ColonyRole, provider: &str) -> bool {
        self.provider_refusals(role, provider).is_empty()
    }

    fn registry_refusal(&self, role: ColonyRole, assigned: Option<AssignedModel>) -> Option<Refusal<'static>> {
        let model = assigned?.model;
        Some(match self.faults.iter().find(|(name, _)| name == model)?.1 {
            ModelFault::Retired => Refusal::MissingModel(role),
            ModelFault::NoCredential => Refusal::MissingAuth(role),
        })
    }

    /// The providers of the queen and the active roles. `allowMixedProviders` looks only at these.
    pub fn providers_in_use<'l>(&self, role_models: &RoleModels<'l>) -> impl Iterator<Item = (ColonyRole, &'l str)> {
        let active = role_models.iter().filter(|(role, _)| self.is_active(*role));
        active.filter_map(|(role, assigned)| Some((role, assigned.provider()?)))
    }

    /// Returns each role's model, or `None` if the policy is off, and the reasons to refuse the launch.
    pub fn check<'l>(&'l self, launch: &Launch<'l>) -> (Option<RoleModels<'l>>, Vec<Refusal<'l>>) {
        let mut refusals = Vec::new();
        if !self.is_on {
            return (None, refusals);
        }
        let mut role_models = RoleModels::from_session(launch.model(ColonyRole::Queen));
        let queen = role_models.get(ColonyRole::Queen);
        if queen.is_none() && self.needs_session_model {
            refusals.push(Refusal::CurrentModelMissing);
        }
        if self.needs_session_model {
            refusals.extend(self.registry_refusal(ColonyRole::Queen, queen));
        }
        if let Some(provider) = queen.and_then(AssignedModel::provider) {
            refusals.extend(self.provider_refusals(ColonyRole::Queen, provider));
        }
        for role in ColonyRole::ants() {
            role_models.0[role as usize] = self.assign(role, launch, queen, &mut refusals);
        }
        if !self.allows_mixing {
            let mut providers = self.providers_in_use(&role_models).map(|(_, provider)| provider);
            if providers.next().is_some_and(|first| providers.any(|other| other != first)) {
                refusals.push(Refusal::MixedProviders);
            }
        }
        refusals.extend(self.gate.check(launch.goal, &role_models));
        (Some(role_models), refusals)
    }

    fn assign<'l>(
        &'l self,
        role: ColonyRole,
        launch: &Launch<'l>,
        queen: Option<AssignedModel<'l>>,
        refusals: &mut Vec<Refusal<'l>>,
    ) -> Option<AssignedModel<'l>> {
        let named = launch.model(role).map(|model| AssignedModel { model, source: ModelSource::Payload });
        if named.is_none() && !self.is_active(role) {
            return queen;
        }
        let injected = if self.injects { self.role_model(role) } else { None };
        let assigned =
            named.or(injected.map(|model| AssignedModel { model, source: ModelSource::RoleModels })).or(queen);

        if named.is_none() && self.must_be_named(role) {
            let is_0_7 = self.block.generation == Generation::SparkGate;
            // 0.7 checks this after it has added `roleModels`, and it does not trim the text.
            let has_text = launch.models[role as usize].is_some_and(|text| !text.is_empty());
            if !(is_0_7 && (injected.is_some() || has_text)) {
                refusals.push(Refusal::ExplicitModelMissing(role));
                return if is_0_7 { assigned } else { None };
            }
        }
        match assigned.map(AssignedModel::provider) {
            None => refusals.push(Refusal::NoEffectiveModel(role)),
            Some(None) if self.block.at("enforceFullModelRef").flag() => refusals.push(Refusal::ModelRefNotFull(role)),
            Some(None) => refusals.push(Refusal::ModelInvalid(role)),
            Some(Some(provider)) => {
                refusals.extend(self.registry_refusal(role, assigned));
                refusals.extend(self.provider_refusals(role, provider));
            }
        }
        assigned
    }
}
