//! Reads a file or stdin that the command line names.

use std::io;
use std::path::Path;

use anyhow::{Context, Result};

use crate::source::{read_file, read_stream};

/// The path that stands for stdin.
pub const STDIN: &str = "-";

pub fn read(path: &Path) -> Result<Vec<u8>> {
    if path == STDIN {
        read_stream(io::stdin().lock(), 0).context("cannot read stdin")
    } else {
        read_file(path).with_context(|| format!("cannot read {}", path.display()))
    }
}
