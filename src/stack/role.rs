//! The roles of a colony.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColonyRole {
    /// The queen always uses the session model.
    Queen,
    Scout,
    Worker,
    Soldier,
    Design,
    Multimodal,
    Backend,
    Review,
}

impl ColonyRole {
    /// All roles, in the order in which pi-stack checks them.
    pub const ALL: [Self; 8] = [
        Self::Queen,
        Self::Scout,
        Self::Worker,
        Self::Soldier,
        Self::Design,
        Self::Multimodal,
        Self::Backend,
        Self::Review,
    ];

    /// The roles that can be given a model: all but the queen.
    pub fn ants() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().skip(1)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Queen => "queen",
            Self::Scout => "scout",
            Self::Worker => "worker",
            Self::Soldier => "soldier",
            Self::Design => "design",
            Self::Multimodal => "multimodal",
            Self::Backend => "backend",
            Self::Review => "review",
        }
    }

    /// Whether the role is active only with `specializedRolesEnabled`.
    pub fn is_specialist(self) -> bool {
        matches!(self, Self::Design | Self::Multimodal | Self::Backend | Self::Review)
    }

    /// The field of the call that names an ant's model.
    pub fn payload_field(self) -> String {
        format!("{self}{}Model", if self.is_specialist() { "Worker" } else { "" })
    }
}

impl fmt::Display for ColonyRole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Key;

    #[test]
    fn the_roles_are_those_of_the_schemas() {
        let policy = |path| Key::find(&format!("piStack.colonyPilot.modelPolicy.{path}")).unwrap();
        let names = |map| Vec::from_iter(policy(map).children.iter().map(|key| key.name));
        let all = ColonyRole::ALL.map(ColonyRole::name);
        assert_eq!(names("allowedProvidersByRole"), all);
        assert_eq!(names("roleModels"), all[1..]);
        assert!(policy("requiredRoles[]").choice_names().eq(all));

        let payload: serde_json::Value = include_str!("../../schemas/launch-payload.schema.json").parse().unwrap();
        assert!(ColonyRole::ants().all(|role| payload["properties"].get(role.payload_field()).is_some()));
    }
}
