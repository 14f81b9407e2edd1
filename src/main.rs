#[cfg(target_os = "linux")]
mod allocator;

use std::process::ExitCode;

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    look_users_up_in_files_only();
    ExitCode::from(pilot_lint::cli::run() as u8)
}

/// Asked for a home directory that `HOME` and `/etc/passwd` do not give, glibc loads plug-ins, which crash a static program.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn look_users_up_in_files_only() {
    use std::ffi::{c_char, c_int};
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    // SAFETY: both are C strings, and no other thread runs yet.
    unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) };
}
