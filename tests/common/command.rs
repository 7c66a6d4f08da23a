//! Running the `yinzi` command.

use std::io::Write;
use std::process::{Child, Command, Output, Stdio};
use std::thread;

pub const YINZI: &str = env!("CARGO_BIN_EXE_yinzi");

pub fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(YINZI);
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

pub fn run(arguments: &[&str], input: impl Into<Vec<u8>>) -> Output {
    let (mut child, input) = (spawn(arguments), input.into());
    let mut stdin = child.stdin.take().unwrap();
    thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

pub fn printed(arguments: &[&str], input: impl Into<Vec<u8>>) -> String {
    let output = run(arguments, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

pub fn complaint(arguments: &[&str]) -> String {
    let output = run(arguments, "");
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}
