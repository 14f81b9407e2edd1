//! The protocol's framing: header lines, an empty line, and a body of the length that they give.
//!
//! The `lsp-server` crate is not used, because it stops at the first fault and quotes the body in its error.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use serde_json::Value;

use super::message::{Incoming, RpcError};
use crate::tree::MAX_FILE_BYTES;

/// The largest file fits, even if each of its bytes is sent as an escape of six.
const MAX_BODY_BYTES: u64 = 8 * MAX_FILE_BYTES;

const MAX_HEADER_BYTES: usize = 4096;

/// Reads on a thread of its own, so that messages queue up while a buffer is checked. The queue ends with the input.
pub fn spawn_reader(input: impl Read + Send + 'static) -> Receiver<Incoming> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Ok(message) = read(&mut input) {
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}

pub fn write(output: &mut impl Write, mut message: Value) -> io::Result<()> {
    message["jsonrpc"] = "2.0".into();
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}

/// A body without a usable length is not read here. The search for the next header passes over it.
fn read(input: &mut impl BufRead) -> io::Result<Incoming> {
    match read_headers(input)? {
        None => Ok(Incoming::Unreadable(RpcError::NoLength)),
        Some(length) if length > MAX_BODY_BYTES => Ok(Incoming::Unreadable(RpcError::TooLong)),
        Some(length) => {
            let mut body = vec![0; length as usize];
            input.read_exact(&mut body)?;
            Ok(Incoming::parse(body))
        }
    }
}

/// Reads past the empty line that ends the headers, and returns the length that they give.
fn read_headers(input: &mut impl BufRead) -> io::Result<Option<u64>> {
    let (mut length, mut has_headers) = (None, false);
    loop {
        let line = read_end_of_line(input)?;
        if !line.is_empty() {
            length = content_length(&line).or(length);
            has_headers = true;
        } else if has_headers {
            return Ok(length);
        }
    }
}

/// The name need not start the line, because the rest of a faulty message may come before it.
fn content_length(line: &str) -> Option<u64> {
    line.to_ascii_lowercase().rsplit_once("content-length:")?.1.trim().parse().ok()
}

/// Only the end of a long line is kept, since that is where a header can be.
fn read_end_of_line(input: &mut impl BufRead) -> io::Result<String> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        line.drain(..line.len().saturating_sub(MAX_HEADER_BYTES));
        if input.take(MAX_HEADER_BYTES as u64).read_until(b'\n', &mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(String::from_utf8_lossy(line.trim_ascii()).into_owned())
}
