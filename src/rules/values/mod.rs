//! Values that are not valid for their key.

pub mod effect;
pub mod guards;
pub mod invalid_choice;
pub mod out_of_range;
pub mod repair;
mod to_list;
pub mod unknown_name;
pub mod wrong_type;
