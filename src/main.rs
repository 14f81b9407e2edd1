//! The `pilot-lint` program: prepares the process, and then runs the command line.

use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::process::{self, ExitCode};
use std::thread;

const COULD_NOT_RUN: u8 = 2;

/// The size of the main thread's stack on Linux and macOS.
const STACK_BYTES: usize = 8 << 20;

fn main() -> ExitCode {
    panic::set_hook(Box::new(|info| exit_after_panic(info)));

    #[cfg(target_os = "linux")]
    if let Err(error) = home::ensure_set() {
        _ = writeln!(io::stderr(), "pilot-lint: cannot find the home directory: {error}; set HOME");
        return ExitCode::from(COULD_NOT_RUN);
    }
    if cfg!(windows) { run_with_large_stack() } else { pilot_lint::run_cli() }
}

/// Windows gives the main thread a stack of only 1 MiB, which deeply nested JSON can overflow.
fn run_with_large_stack() -> ExitCode {
    let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(pilot_lint::run_cli);
    thread.expect("a process can start one thread").join().expect("a panic ends the process")
}

/// The panic's own message is left out, because it may quote a secret from the file that was being checked.
fn exit_after_panic(info: &PanicHookInfo) -> ! {
    let location = info.location().map_or_else(|| "an unknown place".into(), ToString::to_string);
    _ = writeln!(
        io::stderr(),
        "pilot-lint: internal error at {location} (version {})\n\
         This is a bug in pilot-lint. Please report it to the maintainers with this message, the command\n\
         that you ran, and a small file that causes it. Remove any secrets from that file first.",
        env!("CARGO_PKG_VERSION"),
    );
    process::exit(COULD_NOT_RUN.into())
}

/// Without `HOME`, std and gix ask glibc for the home directory. For a user who is not in `/etc/passwd`, glibc then
/// loads plug-ins, and those crash a statically linked program.
#[cfg(target_os = "linux")]
mod home {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;
    use std::{env, fs, io};

    /// The conventional home directory of a user who has none.
    const NO_HOME: &str = "/nonexistent";

    /// Restarts a static build with `HOME` set, because safe Rust cannot change the environment of a running process.
    pub fn ensure_set() -> io::Result<()> {
        let is_static_glibc = cfg!(all(target_env = "gnu", target_feature = "crt-static"));
        if !is_static_glibc || env::var_os("HOME").is_some_and(|home| !home.is_empty()) {
            return Ok(());
        }
        let uid = fs::metadata("/proc/self")?.uid();
        let passwd = fs::read_to_string("/etc/passwd").unwrap_or_default();
        let home = find_in_passwd(&passwd, uid).unwrap_or(NO_HOME);
        Err(Command::new(env::current_exe()?).args(env::args_os().skip(1)).env("HOME", home).exec())
    }

    fn find_in_passwd(passwd: &str, uid: u32) -> Option<&str> {
        passwd.lines().find_map(|line| match line.split(':').collect::<Vec<_>>()[..] {
            [_, _, id, _, _, home, _] if id.parse() == Ok(uid) && !home.is_empty() => Some(home),
            _ => None,
        })
    }

    #[test]
    fn only_a_listed_user_with_a_home_directory_has_one() {
        let passwd = "root:x:0:7:root:/root:/bin/sh\n+\nbot:x:7:0::/srv/bot:\nnone:x:8:8:::/bin/sh\n";
        assert_eq!([0, 7, 8, 9].map(|uid| find_in_passwd(passwd, uid)), [Some("/root"), Some("/srv/bot"), None, None]);
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;
    use std::{env, panic};

    /// The hook ends the process, so this test starts itself again and panics there.
    #[test]
    fn a_panic_asks_for_a_report_and_hides_its_message() {
        if let Ok(secret) = env::var("PANIC_WITH") {
            panic::set_hook(Box::new(|info| super::exit_after_panic(info)));
            panic!("{secret}");
        }
        let mut command = Command::new(env::current_exe().unwrap());
        let output = command.args(["a_panic_asks", "--nocapture"]).env("PANIC_WITH", "swordfish").output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(text.contains("main.rs:") && text.contains("Please report") && !text.contains("swordfish"), "{text}");
    }
}
