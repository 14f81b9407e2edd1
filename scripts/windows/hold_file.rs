//! Keeps a file open as a virus scanner does, until it reads a line. Usage: hold_file.exe FILE read|read-write
//!
//! The second argument says what other programs may still do with the file. They may never replace it.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::{env, io};

const FILE_SHARE_READ: u32 = 1;
const FILE_SHARE_WRITE: u32 = 2;

fn main() -> io::Result<()> {
    let args: Vec<_> = env::args().collect();
    let shared = if args[2] == "read" { FILE_SHARE_READ } else { FILE_SHARE_READ | FILE_SHARE_WRITE };
    let _file = File::options().read(true).share_mode(shared).open(&args[1])?;
    println!("open");
    io::stdin().read_line(&mut String::new())?;
    Ok(())
}
