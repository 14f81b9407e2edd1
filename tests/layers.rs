//! Holds `src/` to the table of modules in `docs/architecture.md`.

use std::fs;
use std::path::Path;

use regex_lite::Regex;

const EXCEPTION: (&str, &str) = ("config", "rules");

#[test]
fn a_module_uses_only_those_above_it() {
    let rows = include_str!("../docs/architecture.md").lines().filter(|line| line.starts_with("| `"));
    let order: Vec<_> = rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    let rank = |module: &str| {
        order.iter().position(|name| *name == module).unwrap_or_else(|| panic!("the table lacks `{module}`"))
    };
    let uses = Regex::new(r"\bcrate::(\w+|\{[^}]+\})").unwrap();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if matches!(module, "lib" | "main" | "tests") {
            continue;
        }
        let own = rank(module);
        for found in uses.captures_iter(&code_in(&path)) {
            for used in found[1].trim_matches(['{', '}']).split(", ") {
                assert!(
                    rank(used) <= own || (module, used) == EXCEPTION,
                    "`{module}` uses `{used}`, which is below it"
                );
            }
        }
    }
}

fn code_in(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code_in(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}
