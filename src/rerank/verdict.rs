//! What the network says, as bonuses that any word of the lattice can be given.

use super::question::{Kind, Question, Rival, Token, Vocabulary, anchor};
use super::reranker::Parts;
use crate::decoder::Glyph;
use std::ops::Range;

/// Far above what a sound network says of one character, and low enough for any sum.
const MAX_LEAD: f32 = 10.0;
/// If the winner then leads by less than this, the network looks again with what it found.
const CLOSE_CALL: f32 = 0.3;

/// The bonuses at one disputed character, in log10 units. They move probability among the rivals
/// and leave their sum as it was, so a bonus of 0 is no opinion.
#[derive(Clone, PartialEq)]
pub(super) struct Verdict {
    pub keys: Range<usize>,
    /// The first pass's own choice comes first.
    bonuses: Vec<(Token, Kind, f32)>,
    /// For a choice that no rival had.
    other: f32,
}

/// Asks the network about `rivals`. The verdicts are in the order of their keys.
pub(super) fn judge(parts: &Parts, context: &str, rivals: &[Rival]) -> Vec<Verdict> {
    let question = Question::new(&parts.vocabulary, context, rivals);
    let weight = parts.mixing.weight(!context.trim().is_empty(), question.best.len());
    if weight == 0.0 {
        return Vec::new();
    }
    let mut logits = parts.network.answer(&question);
    if let Some(rescored) = close_call(rivals, &question.totals(&logits), weight) {
        // The rivals' order is the same, and so are the choices. Only the blends differ.
        let again = parts.network.answer(&Question::new(&parts.vocabulary, context, &rescored));
        logits.iter_mut().zip(again).for_each(|(logit, again)| *logit = logit.midpoint(again));
    }
    let mut posteriors = vec![0.0; logits.len()];
    for (rival, choices) in rivals.iter().zip(&question.rivals) {
        let posterior = 10f32.powf(rival.score - rivals[0].score);
        choices.iter().for_each(|&choice| posteriors[choice] += posterior);
    }
    let all = Vec::from_iter(question.choices.iter().zip(logits).zip(posteriors));
    let mut verdicts = Vec::new();
    for slot in all.chunk_by(|((a, _), _), ((b, _), _)| a.slot == b.slot) {
        let ((first, first_logit), _) = slot[0];
        let unit = &question.best[first.slot - question.first_slot];
        let lead = |logit: f32| (weight * (logit - first_logit)).clamp(-MAX_LEAD, MAX_LEAD);
        let (mut before, mut after) = (0.0, 0.0);
        for &((_, logit), posterior) in slot {
            before += posterior;
            after += posterior * 10f32.powf(lead(logit));
        }
        let own = (before / after).log10();
        let bonuses =
            slot.iter().map(|&((choice, logit), _)| (choice.token, choice.kind, own + lead(logit)));
        let bonuses = Vec::from_iter(bonuses);
        // The network cannot tell whether keys were meant as Latin letters.
        if !unit.is_ascii && bonuses.iter().all(|bonus| bonus.2.is_finite()) {
            verdicts.push(Verdict { keys: unit.keys.clone(), bonuses, other: own.min(0.0) });
        }
    }
    verdicts
}

/// The rivals with the network's opinion added, if that leaves the best two close.
fn close_call(rivals: &[Rival], logits: &[f32], weight: f32) -> Option<Vec<Rival>> {
    let mut rescored = rivals.to_vec();
    rescored.iter_mut().zip(logits).for_each(|(rival, logit)| rival.score += weight * logit);
    let best = rescored.iter().fold(f32::MIN, |best, rival| rival.score.max(best));
    let close = rescored.iter().filter(|rival| best - rival.score < CLOSE_CALL).count();
    (close > 1).then_some(rescored)
}

impl Verdict {
    pub fn anchor(&self) -> usize {
        anchor(&self.keys)
    }

    /// The most that one conversion can gain on another here.
    pub fn spread(&self) -> f32 {
        let bonuses = || self.bonuses.iter().map(|bonus| bonus.2).chain([0.0]);
        bonuses().fold(0.0, f32::max) - bonuses().fold(0.0, f32::min)
    }

    /// Keeps `glyph`, by a `penalty` for all else.
    pub fn keeping(vocabulary: &Vocabulary, glyph: &Glyph, penalty: f32) -> Self {
        let bonuses = vec![(vocabulary.of_character(glyph.character), Kind::Plain, 0.0)];
        Self { keys: glyph.keys.clone(), bonuses, other: -penalty }
    }

    /// For `token`, or for no character at all.
    fn bonus(&self, token: Option<Token>) -> f32 {
        let fits = |&&(known, kind, _): &&(Token, Kind, f32)| match kind {
            Kind::Shorter => token.is_none(),
            _ => token == Some(known),
        };
        self.bonuses.iter().find(fits).map_or(self.other, |bonus| bonus.2)
    }
}

/// The bonus of one character of any conversion.
pub(super) fn bonus(vocabulary: &Vocabulary, verdicts: &[Verdict], glyph: &Glyph) -> f32 {
    let place = |key| verdicts.partition_point(|verdict| verdict.anchor() < key);
    match &verdicts[place(glyph.keys.start)..place(glyph.keys.end)] {
        [skipped @ .., last] if !glyph.character.is_ascii() => {
            let skipped: f32 = skipped.iter().map(|verdict| verdict.bonus(None)).sum();
            skipped + last.bonus(Some(vocabulary.of_character(glyph.character)))
        }
        _ => 0.0,
    }
}
