//! Runs the command's own code for `yinzi serve`, with files as its standard input and output.

use crate::checks::check_answers;
use clap::{Args, Command, FromArgMatches};
use std::io::{self, Seek, Write};

#[path = "../../src/cli/serve.rs"]
mod command;

pub fn run(requests: &[u8]) -> crate::Result {
    // It would open whatever file the request names.
    if String::from_utf8_lossy(requests).contains("layout_file") {
        return Ok(());
    }
    let (mut input, mut output) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(requests)?;
    input.rewind()?;
    rustix::stdio::dup2_stdin(&input)?;
    rustix::stdio::dup2_stdout(&output)?;
    let matches = command::Args::augment_args(Command::new("serve")).get_matches_from(["serve"]);
    command::run(command::Args::from_arg_matches(&matches)?)?;
    output.rewind()?;
    check_answers(requests, &io::read_to_string(output)?);
    Ok(())
}
