//! Answers lines of input on all cores, in order.

use crate::Result;
use crate::encoding::standard_input;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Mutex, PoisonError};
use yinzi::Encoding;

/// Whatever has arrived is answered at once, up to this much: a file in large batches, and a
/// program that waits for each answer line by line.
const BATCH_LINES: usize = 8192;
const BATCH_BYTES: usize = 4 << 20;
const LINES_PER_TASK: usize = 32;

/// Prints one line for each of `arguments` or, if there are none, for each line of standard input.
///
/// `answer` appends its line, without the ending, and has a state from `new_state` to itself.
/// Where it fails, the line is left empty and the cause goes to standard error; the remaining
/// lines are still answered, and the whole then fails.
pub fn answer_lines<State: Send>(
    arguments: &[String],
    encoding: Option<&'static Encoding>,
    new_state: impl Fn() -> yinzi::Result<State> + Sync,
    answer: impl Fn(&mut State, &str, &mut String) -> yinzi::Result<()> + Sync,
) -> Result {
    // Made first, so that a bad option is reported before any input is awaited.
    let idle = Mutex::new(vec![new_state()?]);
    let idle = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    let answer_some = |lines: &[String]| {
        let reused = idle().pop();
        let mut state = reused.map_or_else(&new_state, Ok)?;
        let answers = Answers::of(lines, |line, out| answer(&mut state, line, out));
        idle().push(state);
        Ok(answers)
    };

    let unit = if arguments.is_empty() { "line" } else { "argument" };
    let (mut done, mut failures) = (0, 0);
    let mut answer_batch = |batch: &[String]| -> Result {
        let tasks: yinzi::Result<Vec<_>> = match batch.len() {
            ..=LINES_PER_TASK => answer_some(batch).map(|answers| vec![answers]),
            _ => yinzi::internal::parallel_map(batch.chunks(LINES_PER_TASK), answer_some)
                .into_iter()
                .collect(),
        };
        let mut text = String::new();
        for (task, answers) in tasks?.into_iter().enumerate() {
            text.push_str(&answers.text);
            for (index, error) in answers.errors {
                let number = done + task * LINES_PER_TASK + index + 1;
                writeln!(io::stderr(), "yinzi: {unit} {number}: {error}")?;
                failures += 1;
            }
        }
        done += batch.len();
        Ok(io::stdout().write_all(text.as_bytes())?)
    };
    if arguments.is_empty() {
        let (lines, reader) = read_in_background(encoding);
        while let Some(batch) = next_batch(&lines) {
            answer_batch(&batch)?;
        }
        reader.join().map_err(|_| "standard input could not be read")??;
    } else {
        answer_batch(arguments)?;
    }
    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} of {done} {unit}s got no answer").into()),
    }
}

struct Answers {
    text: String,
    errors: Vec<(usize, yinzi::Error)>,
}

impl Answers {
    fn of(
        lines: &[String],
        mut answer: impl FnMut(&str, &mut String) -> yinzi::Result<()>,
    ) -> Self {
        let (mut text, mut errors) = (String::new(), Vec::new());
        for (index, line) in lines.iter().enumerate() {
            let start = text.len();
            if let Err(error) = answer(line, &mut text) {
                text.truncate(start);
                errors.push((index, error));
            }
            text.push('\n');
        }
        Self { text, errors }
    }
}

fn next_batch(lines: &Receiver<String>) -> Option<Vec<String>> {
    let mut batch = vec![lines.recv().ok()?];
    let mut bytes = batch[0].len();
    while batch.len() < BATCH_LINES && bytes < BATCH_BYTES {
        let Ok(line) = lines.try_recv() else { break };
        bytes += line.len();
        batch.push(line);
    }
    Some(batch)
}

fn read_in_background(
    encoding: Option<&'static Encoding>,
) -> (Receiver<String>, std::thread::JoinHandle<Result>) {
    let (sender, receiver) = sync_channel(BATCH_LINES);
    let reader = std::thread::spawn(move || {
        let mut lines = standard_input(encoding)?;
        while let Some(line) = lines.next_line()? {
            if sender.send(line.to_owned()).is_err() {
                break;
            }
        }
        Ok(())
    });
    (receiver, reader)
}
