//! `yinzi eval`.

mod accuracy;
mod replay;
mod test_set;
mod typing;

use crate::engine::{Engine, EngineArgs};
use accuracy::Accuracy;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use test_set::{Clause, TestSet};
use typing::{Attempt, Typing};

const CLAUSES_PER_TASK: usize = 128;

/// Measures top-1, top-5 and character accuracy, and lists the errors.
///
/// A test file has rows of pinyin, a tab, the expected text and, after another tab, any text before
/// it. Or it is plain Chinese text, whose clauses get their pinyin from the model.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    typing: Typing,
    /// Don't list the errors
    #[arg(long, short)]
    quiet: bool,
    /// Print JSON, an object for each file
    #[arg(long)]
    json: bool,
    /// Type this text as a user who corrects and commits it, and show what learning adds on it
    /// and costs on the test files
    #[arg(long, value_name = "TEXT", conflicts_with = "user")]
    replay: Option<PathBuf>,
    /// The test files
    #[arg(value_name = "FILE", required_unless_present = "replay")]
    files: Vec<PathBuf>,
}

pub fn run(args: Args) -> crate::Result {
    let (engine, mut out) = (args.engine.open()?, io::stdout());
    if let Some(text) = &args.replay {
        return replay::run(&engine, &args.typing, text, &args.files, args.json);
    }
    engine.composer()?;
    let mut rows = Vec::new();
    for path in &args.files {
        let set = TestSet::read(path, engine.encoding, engine.model.lexicon())?;
        if set.unreadable > 0 {
            let (file, count) = (path.display(), set.unreadable);
            writeln!(io::stderr(), "{file}: left out {count} clauses that the model cannot read")?;
        }
        let attempts = attempt_all(&engine, &args.typing, &set, path)?;
        let (mut accuracy, mut errors) = (Accuracy::default(), Vec::new());
        for (clause, attempt) in set.clauses.iter().zip(&attempts) {
            if !accuracy.add(&clause.text, &attempt.candidates) && !args.quiet {
                errors.push((clause, attempt));
            }
        }
        if args.json {
            let mut object = accuracy.to_json();
            object["file"] = path.to_string_lossy().into();
            if !args.quiet {
                object["errors"] = errors.into_iter().map(error_json).collect();
            }
            writeln!(out, "{object}")?;
            continue;
        }
        for (Clause { line, text, .. }, Attempt { keys, candidates }) in errors {
            let got = candidates.first().map_or("", String::as_str);
            writeln!(out, "{}:{line}\t{keys}\texpected {text}\tgot {got}", path.display())?;
        }
        rows.push((path.display().to_string(), accuracy));
    }
    if !args.json {
        write!(out, "{}", Accuracy::table(&rows, rows.len() > 1))?;
    }
    Ok(())
}

fn attempt_all(
    engine: &Engine,
    typing: &Typing,
    set: &TestSet,
    path: &Path,
) -> yinzi::Result<Vec<Attempt>> {
    let attempt_some = |clauses: &[Clause]| -> yinzi::Result<Vec<Attempt>> {
        let mut composer = engine.composer()?;
        let attempt = |clause: &Clause| {
            typing.attempt(&mut composer, clause).map_err(|error| error.at_line(path, clause.line))
        };
        clauses.iter().map(attempt).collect()
    };
    let tasks = yinzi::internal::parallel_map(set.clauses.chunks(CLAUSES_PER_TASK), attempt_some);
    Ok(tasks.into_iter().collect::<yinzi::Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn error_json((clause, attempt): (&Clause, &Attempt)) -> Value {
    json!({
        "line": clause.line,
        "keys": attempt.keys,
        "expected": clause.text,
        "candidates": attempt.candidates,
    })
}
