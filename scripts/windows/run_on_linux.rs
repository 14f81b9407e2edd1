//! Under the name `git.exe`, this runs Linux's `git`, since Git for Windows is not installed in wine.
//!
//! wine can start a Linux program, but cannot wait for it or give it a pipe. So the results come back in files.

use std::io::{self, Write};
use std::process::{self, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

const SCRIPT: &str = r#""$@" <"$0/stdin" >"$0/stdout" 2>"$0/stderr"; echo $? >"$0/draft"; mv "$0/draft" "$0/status""#;

fn main() -> io::Result<()> {
    let results = format!("/tmp/run-on-linux-{}", process::id());
    let result = |name: &str| format!("Z:{results}/{name}");
    fs::create_dir(result(""))?;
    io::copy(&mut io::stdin(), &mut fs::File::create(result("stdin"))?)?;
    Command::new("Z:/bin/sh")
        .args(["-c", SCRIPT, &results])
        .args(env::current_exe()?.file_stem())
        .args(env::args_os().skip(1))
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    while !fs::exists(result("status"))? {
        thread::sleep(Duration::from_millis(5));
    }
    io::stdout().write_all(&fs::read(result("stdout"))?)?;
    io::stderr().write_all(&fs::read(result("stderr"))?)?;
    let status = fs::read_to_string(result("status"))?.trim().parse().map_err(io::Error::other)?;
    fs::remove_dir_all(result(""))?;
    process::exit(status)
}
