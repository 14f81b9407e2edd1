//! Checks `src/` against the table of modules in `docs/architecture.md`.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use regex_lite::Regex;

const PAGE: &str = include_str!("../docs/architecture.md");
const EXCEPTION: (&str, &str) = ("config", "rules");
const NOT_LAYERS: [&str; 4] = ["lib", "main", "tests", "fuzzing"];

#[test]
fn a_module_uses_only_those_above_it() {
    let order = modules_in(PAGE);
    let rank = |module: &str| {
        order.iter().position(|name| *name == module).unwrap_or_else(|| panic!("the table lacks `{module}`"))
    };
    let uses = Regex::new(r"\bcrate::(\w+|\{[^}]+\})").unwrap();
    for entry in fs::read_dir(source_dir()).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if NOT_LAYERS.contains(&module) {
            continue;
        }
        for found in uses.captures_iter(&code_of(module)) {
            for used in found[1].trim_matches(['{', '}']).split(", ") {
                let is_allowed = rank(used) <= rank(module) || (module, used) == EXCEPTION;
                assert!(is_allowed, "`{module}` uses `{used}`, which is below it");
            }
        }
    }
}

#[test]
fn the_core_does_no_input_or_output() {
    let io =
        r"\b(fs|env|process|net)::|std::(fs|env|io|process)\b|println!|\.(exists|canonicalize|is_dir|metadata)\(\)";
    for module in modules_in(PAGE.split_once("| ———").unwrap().0) {
        assert_lacks(module, io);
    }
}

#[test]
fn only_the_command_line_knows_clap_and_prints() {
    for module in modules_in(PAGE).into_iter().filter(|module| *module != "cli") {
        assert_lacks(module, r"\bclap\b|println!|io::std(out|err)\(\)\.write");
    }
}

#[test]
fn no_format_can_reach_unmasked_text() {
    assert_lacks("report", r"unmasked|fixed_input|\b(Finding|Source|Document)\b[^\x22]");
}

#[test]
fn each_type_name_is_defined_once() {
    let definition = Regex::new(r"(?m)^(?:pub(?:\(\w+\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let code = code_in(source_dir());
    let mut names: Vec<_> = definition.captures_iter(&code).map(|found| found[1].to_owned()).collect();
    assert!(names.iter().any(|name| name == "Workspace"));
    let mut seen = HashSet::new();
    names.retain(|name| !seen.insert(name.clone()));
    assert!(names.is_empty(), "defined more than once: {names:?}");
}

#[track_caller]
fn assert_lacks(module: &str, pattern: &str) {
    let code = code_of(module);
    let found = Regex::new(pattern).unwrap().find(&code).map(|found| found.as_str());
    assert_eq!(found, None, "in `{module}`");
}

fn modules_in(text: &str) -> Vec<&str> {
    let rows = text.lines().filter(|line| line.starts_with("| `"));
    rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect()
}

fn source_dir() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"))
}

fn code_of(module: &str) -> String {
    let dir = source_dir().join(module);
    let file = dir.with_extension("rs");
    [dir, file].iter().filter(|path| path.exists()).map(|path| code_in(path)).collect()
}

/// A module's own tests may use anything.
fn code_in(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code_in(&entry.unwrap().path())).collect(),
        Err(_) if path.ends_with("tests.rs") || path.parent().unwrap().ends_with("tests") => String::new(),
        Err(_) => fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().into(),
    }
}
