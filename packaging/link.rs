//! How a release is linked on Linux, for `build.rs`. A run on one file is mostly start-up.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const ORDER: &str = "packaging/start-up.ld";

pub fn for_a_quick_start(out: &Path) {
    println!("cargo::rerun-if-changed={ORDER}");
    let has = |name: &str, value: &str| env::var(name).is_ok_and(|found| found.contains(value));
    if !(has("TARGET", "-linux-") && has("PROFILE", "release")) {
        return;
    }
    let order = Path::new(&env::var("CARGO_MANIFEST_DIR").expect("cargo names the package")).join(ORDER);
    let mut steps = vec![vec![format!("-T{}", order.display())]];
    if has("TARGET", "-gnu") && !has("CARGO_CFG_TARGET_FEATURE", "crt-static") {
        steps.push(static_c_library(out));
    }
    let arguments = steps.into_iter().fold(Vec::new(), |so_far, step| {
        Some([so_far.clone(), step].concat()).filter(|more| links_with(out, more)).unwrap_or(so_far)
    });
    arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
}

/// `+crt-static` does the same, but only with a `--target`, which a package cannot set. So the linker is led to scripts
/// that bear the names of the shared libraries, and that name the static ones.
fn static_c_library(out: &Path) -> Vec<String> {
    for name in ["c", "m", "gcc_s"] {
        let script = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";
        fs::write(out.join(format!("lib{name}.so")), script).expect("OUT_DIR is writable");
    }
    vec!["-static".into(), "-no-pie".into(), format!("-L{}", out.display())]
}

/// Not every linker reads scripts, and not every system has a static C library, so an empty program is linked first.
fn links_with(out: &Path, arguments: &[String]) -> bool {
    let variable = |name| env::var(name).unwrap_or_default();
    fs::write(out.join("empty.rs"), "fn main() {}").expect("OUT_DIR is writable");
    let trial = Command::new(variable("RUSTC"))
        .args(["--target", &variable("TARGET"), "--out-dir"])
        .args([out, &out.join("empty.rs")])
        .args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()))
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")))
        .output();
    trial.is_ok_and(|trial| trial.status.success())
}
