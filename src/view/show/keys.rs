//! The list of every key, for `--all`.

use super::colony::RETIRED;
use crate::view::Tables;
use crate::workspace::in_force::InForce;

pub fn table(keys: &[(String, InForce)], tables: Tables) -> String {
    tables.render(keys.iter().map(|(name, shown)| {
        let remark = match shown.written {
            _ if shown.retired => format!(" ({RETIRED})"),
            Some(_) => format!(" ({})", shown.remark()),
            None => String::new(),
        };
        [shown.origin.name().into(), format!("{name} = {}{remark}", shown.value)]
    }))
}
