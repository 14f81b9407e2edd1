//! Values that their key does not take.

pub mod effect;
pub mod invalid_choice;
pub mod out_of_range;
pub mod repair;
pub mod unknown_name;
pub mod wrong_type;
