//! Turns `schemas/` into static tables, so that nothing is parsed when pilot-lint starts.

mod catalog;
mod credentials;
mod expression;
mod json;
mod keys;

use std::path::Path;
use std::{env, fs};

use expression::literal;
use json::{load, text};

fn main() {
    println!("cargo::rerun-if-changed=schemas");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let write = |name: &str, code: String| fs::write(Path::new(&out).join(name), code).expect("OUT_DIR is writable");

    for (name, schema) in keys::roots() {
        write(&format!("{name}.rs"), keys::root(&schema));
    }
    write("min_cost.rs", literal(&load("launch-payload.schema.json")["properties"]["maxCost"]["minimum"]));

    let models = load("models.json");
    println!("cargo::rustc-env=KNOWN_PI={}", text(&models["pi"]));
    write("providers.rs", catalog::providers(&models));

    let secrets = load("credentials.json");
    write("credentials.rs", credentials::lookups(&secrets) + &credentials::keyword_search(&secrets));
}
