//! The `yinzi` command. With `basic-cli` and not `cli`, it lacks the subcommands that build and
//! evaluate models.

mod answer;
mod convert;
mod encoding;
mod engine;
#[cfg(feature = "cli")]
mod eval;
mod inspect;
mod pinyin;
mod press;
mod progress;
#[cfg(feature = "cli")]
mod reranker;
mod score;
mod serve;
mod sessions;
mod text_field;
#[cfg(feature = "cli")]
mod train;
mod try_it;
mod user;

use clap::{Parser, Subcommand};
use std::io::{self, Write};
use std::process::ExitCode;

/// What a subcommand's `run` returns. Library errors, I/O errors and strings all convert with `?`.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Turns typed pinyin into Chinese sentences.
#[derive(Parser)]
#[command(name = "yinzi", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Args),
    Try(try_it::Args),
    Press(press::Args),
    Serve(serve::Args),
    Pinyin(pinyin::Args),
    Score(score::Args),
    #[cfg(feature = "cli")]
    Eval(eval::Args),
    #[cfg(feature = "cli")]
    Train(train::Args),
    #[cfg(feature = "cli")]
    Adapt(train::adapt::Args),
    Inspect(inspect::Args),
    User(user::Args),
    #[cfg(feature = "cli")]
    Reranker(reranker::Args),
}

fn run(command: Command) -> Result {
    match command {
        Command::Convert(args) => convert::run(args),
        Command::Try(args) => try_it::run(args),
        Command::Press(args) => press::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Pinyin(args) => pinyin::run(args),
        Command::Score(args) => score::run(args),
        #[cfg(feature = "cli")]
        Command::Eval(args) => eval::run(args),
        #[cfg(feature = "cli")]
        Command::Train(args) => train::run(args),
        #[cfg(feature = "cli")]
        Command::Adapt(args) => train::adapt::run(args),
        Command::Inspect(args) => inspect::run(args),
        Command::User(args) => user::run(args),
        #[cfg(feature = "cli")]
        Command::Reranker(args) => reranker::run(args),
    }
}

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse().command) else { return ExitCode::SUCCESS };
    // A reader such as `head` has seen enough.
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "yinzi: {error}");
    ExitCode::FAILURE
}
