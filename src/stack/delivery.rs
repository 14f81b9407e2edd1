//! The last stage: a goal that asks to change the branch needs a delivery mode that allows it.

use super::{Launch, Refusal};
use crate::json;
use crate::pi::settings::Setting;
use crate::schema::Scalar;

/// pi-stack matches these as whole words, so word stems such as "promov" almost never match.
const BRANCH_WORDS: [&str; 10] = [
    "apply",
    "aplicar",
    "main",
    "merge",
    "promotion",
    "promov",
    "materializ",
    "materializar",
    "materializer",
    "branch principal",
];

pub struct Delivery<'a> {
    pub block: Setting<'a>,
    pub is_on: bool,
}

impl<'a> Delivery<'a> {
    pub const BRANCH_MODE: &'static str = "apply-to-branch";

    pub(super) fn new(block: Setting<'a>) -> Self {
        Self { block, is_on: block.at("enabled").flag() }
    }

    pub fn mode(&self) -> Setting<'a> {
        self.block.at("mode")
    }

    /// The mode that the call asks for, if it is a valid mode. It overrides the setting.
    pub fn requested<'l>(&self, launch: &Launch<'l>) -> Option<&'l str> {
        let modes = self.mode().key.constraints.choices;
        launch.delivery_mode.map(json::trim).filter(|mode| modes.contains(&Scalar::Text(mode)))
    }

    pub fn check(&self, launch: &Launch) -> Vec<Refusal<'static>> {
        if !self.is_on || self.requested(launch).or(self.mode().text()) == Some(Self::BRANCH_MODE) {
            return Vec::new();
        }
        branch_word(launch.goal).map(Refusal::DeliveryModeConflict).into_iter().collect()
    }
}

fn branch_word(goal: &str) -> Option<&'static str> {
    let goal = goal.to_lowercase();
    let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let is_whole =
        |(at, word): (usize, &str)| !goal[..at].ends_with(in_word) && !goal[at + word.len()..].starts_with(in_word);
    BRANCH_WORDS.into_iter().find(|word| goal.match_indices(word).any(is_whole))
}

#[cfg(test)]
mod tests {
    use super::branch_word;

    #[test]
    fn a_goal_asks_for_the_branch_in_whole_ascii_words() {
        for goal in ["fix main.rs", "Merge sort", "remain on main", "na branch principal", "promové"] {
            assert!(branch_word(goal).is_some(), "{goal}");
        }
        for goal in ["promote", "promover", "materialize", "domain", "main_loop", "apply2"] {
            assert_eq!(branch_word(goal), None, "{goal}");
        }
    }
}
