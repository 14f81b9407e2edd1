//! The list of every key, for `--all`.

use crate::cli::Console;
use crate::workspace::in_force::InForce;

pub fn table(keys: &[(String, InForce)], console: &Console) -> String {
    console.table(keys.iter().map(|(name, shown)| {
        let remark = shown.written.as_ref().map(|_| format!(" ({})", shown.remark())).unwrap_or_default();
        [shown.origin.name().into(), format!("{name} = {}{remark}", shown.value)]
    }))
}
