#[cfg(target_os = "linux")]
mod allocator;

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(pilot_lint::cli::run() as u8)
}
