//! `yinzi eval --replay`: what learning is worth to someone who types a whole text.

use super::accuracy::Accuracy;
use super::test_set::{Clause, TestSet};
use super::typing::Typing;
use crate::engine::Engine;
use serde_json::json;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use yinzi::Composer;
use yinzi::user::UserStore;

/// The user reads this many candidates before settling for the longest that is right.
const GLANCE: usize = 10;
/// With none right among this many, the user gives the clause up.
const PATIENCE: usize = 1000;

/// Types `text`, correcting and committing each clause, and compares the result with that of a
/// composer that learns nothing. Then compares the two on `others`, which teach nothing.
pub fn run(
    engine: &Engine,
    typing: &Typing,
    text: &Path,
    others: &[PathBuf],
    as_json: bool,
) -> crate::Result {
    let read = |path: &Path| {
        TestSet::read(path, engine.encoding, engine.model.lexicon()).map(|set| set.clauses)
    };
    let clauses = read(text)?;
    if clauses.len() < 2 {
        return Err(format!("{}: a replay needs at least two clauses", text.display()).into());
    }
    let sets = others.iter().map(|path| read(path)).collect::<yinzi::Result<Vec<_>>>()?;
    let (first, second) = clauses.split_at(clauses.len() / 2);
    let halves = [("first half", first), ("second half", second)];
    let halves =
        halves.map(|(half, clauses)| (format!("{}, {half}", text.display()), clauses, true));
    let sets =
        others.iter().zip(&sets).map(|(path, set)| (path.display().to_string(), &set[..], false));

    let (mut plain, mut learner) = (engine.composer()?, engine.composer()?);
    learner.set_user(Some(&UserStore::in_memory()));
    let mut out = io::stdout();
    if !as_json {
        writeln!(out, " clauses  top-1 without  with learning  change")?;
    }
    for (name, clauses, teaches) in halves.into_iter().chain(sets) {
        let without = measure(&mut plain, typing, clauses, false)?;
        let with = measure(&mut learner, typing, clauses, teaches)?;
        if as_json {
            writeln!(
                out,
                "{}",
                json!({"name": name, "without": without.to_json(), "with": with.to_json()})
            )?;
        } else {
            let (count, [without, ..], [with, ..]) =
                (clauses.len(), without.percentages(), with.percentages());
            writeln!(out, "{count:>8}{without:>15.1}{with:>15.1}{:>+8.2}  {name}", with - without)?;
        }
    }
    Ok(())
}

fn measure(
    composer: &mut Composer,
    typing: &Typing,
    clauses: &[Clause],
    teaches: bool,
) -> yinzi::Result<Accuracy> {
    let mut accuracy = Accuracy::default();
    for clause in clauses {
        accuracy.add(&clause.text, &typing.attempt(composer, clause)?.candidates);
        if teaches && correct(composer, &clause.text)? {
            composer.commit();
        }
    }
    Ok(accuracy)
}

/// Selects candidates until they spell `text`, and returns whether that could be done.
fn correct(composer: &mut Composer, mut text: &str) -> yinzi::Result<bool> {
    while !text.is_empty() {
        let mut best: Option<(usize, usize)> = None;
        for index in 0..PATIENCE {
            if index >= GLANCE && best.is_some() {
                break;
            }
            let Some(candidate) = composer.candidate(index) else { break };
            let offered = candidate.text().as_str();
            if text.starts_with(offered) && offered.len() > best.map_or(0, |(_, length)| length) {
                best = Some((index, offered.len()));
            }
        }
        let Some((index, length)) = best else { return Ok(false) };
        composer.select(index)?;
        text = &text[length..];
    }
    Ok(composer.is_all_selected())
}
