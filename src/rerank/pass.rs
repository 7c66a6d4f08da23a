//! The second pass over one composer's lattice: when to ask the network, and about which keys.
//!
//! Its result depends only on the lattice. Answers are kept between keys just to save time.

use super::Reranker;
use super::question::Rival;
use super::verdict::{Verdict, bonus, judge};
use crate::crf::Beam;
use crate::decoder::{
    Arc, Context, End, Glyph, Lattice, Marginals, PathScorer, Rescored, Step, Stretches,
};
use crate::sort;
use std::ops::Range;

/// A question has at most this many rivals, all within this of the best, in log10 units.
const MAX_RIVALS: usize = 16;
const RIVAL_MARGIN: f32 = 3.5;
/// The least that the search must keep for there to be such rivals.
const RIVAL_BEAM: (u32, u32, f32) = (64, 192, 5.4);

/// A long input is read in windows of this many characters, which overlap by that many.
const WINDOW: usize = 20;
const OVERLAP: usize = 6;
/// How many characters before a window other than the first are its context.
const LEAD: usize = 6;
/// Answers stay for this many keys after their last use, for backspace.
const KEPT_KEYS: usize = 16;
/// How far a character's choice bears on another's, through the words and n-grams that hold both.
const NEAR_KEYS: usize = 32;

/// A stretch of the keys that the network reads at once.
#[derive(PartialEq)]
struct Window {
    keys: Range<usize>,
    /// The text before it, unless it is the first.
    lead: Option<String>,
}

struct Answer {
    window: Window,
    verdicts: Vec<Verdict>,
    /// How many keys there were when it was last used.
    used_at: usize,
}

/// [`reset`](Self::reset) it before giving it another reranker.
#[derive(Default)]
pub(crate) struct SecondPass {
    /// The text before the keys.
    context: String,
    answers: Vec<Answer>,
    /// Those in force, in the order of their keys.
    verdicts: Vec<Verdict>,
    scores: Rescored,
    stretches: Stretches,
}

fn glyphs_of(scorer: &PathScorer, lattice: &Lattice, path: &[Arc]) -> Vec<Glyph> {
    let mut glyphs = Vec::new();
    path.iter().for_each(|arc| lattice.push_glyphs(scorer.lexicon(), arc.step, &mut glyphs));
    glyphs
}

impl SecondPass {
    pub fn widen(beam: Beam) -> Beam {
        let (states, shortlist, margin) = RIVAL_BEAM;
        Beam {
            states: beam.states.max(states),
            shortlist: beam.shortlist.max(shortlist),
            margin: beam.margin.max(margin),
            ..beam
        }
    }

    pub fn set_context(&mut self, text: String) {
        self.context = text;
    }

    /// Forgets the lattice. Needed whenever the search is reset.
    pub fn reset(&mut self) {
        self.answers.clear();
        self.verdicts.clear();
        self.scores.clear();
    }

    /// The lattice's scores after both passes, if the second had anything to say.
    pub fn scores(&self) -> Option<&Rescored> {
        (!self.verdicts.is_empty()).then_some(&self.scores)
    }

    /// Rescores the lattice, in which only the columns of the first `same` keys are unchanged.
    pub fn update(
        &mut self,
        reranker: &Reranker,
        scorer: &PathScorer,
        lattice: &Lattice,
        same: usize,
    ) {
        self.answers.retain(|it| it.window.keys.end <= same && it.used_at + KEPT_KEYS > same);

        let best = self.best_path(scorer, lattice, End::Input);
        // In the middle of a syllable, the verdicts from the end of the last one stand.
        let finished = self.best_path(scorer, lattice, End::Column(lattice.finished_keys(&best)));
        let mut verdicts = Vec::new();
        for (window, decided) in windows(&glyphs_of(scorer, lattice, &finished)) {
            let all = self.answer(reranker, scorer, lattice, window).iter();
            verdicts.extend(all.filter(|it| decided.contains(&it.anchor())).cloned());
        }
        let is_taught = |arc: &Arc| {
            lattice.is_favoured_by_user(scorer, arc)
                || lattice.is_habit(scorer, arc, best.len() == 1)
        };
        let taught = Vec::from_iter(best.iter().copied().filter(is_taught));
        keep(reranker, &glyphs_of(scorer, lattice, &taught), &mut verdicts);

        let agreed = self.verdicts.iter().zip(&verdicts).take_while(|(a, b)| a == b).count();
        let changed = [&self.verdicts, &verdicts].map(|all| all.get(agreed).map(Verdict::anchor));
        let kept = changed.into_iter().flatten().fold(same, usize::min);
        self.verdicts = verdicts;
        let mut scores = std::mem::take(&mut self.scores);
        match self.verdicts.is_empty() {
            true => scores.clear(),
            false => scores.update(lattice, kept, self.bonuses(reranker, scorer, lattice)),
        }
        self.scores = scores;
    }

    /// What the second pass adds to the score of each word.
    pub fn bonuses(
        &self,
        reranker: &Reranker,
        scorer: &PathScorer,
        lattice: &Lattice,
    ) -> impl FnMut(Step) -> f32 {
        let (vocabulary, mut glyphs) = (&reranker.0.vocabulary, Vec::new());
        move |step| {
            glyphs.clear();
            lattice.push_glyphs(scorer.lexicon(), step, &mut glyphs);
            glyphs.iter().map(|glyph| bonus(vocabulary, &self.verdicts, glyph)).sum()
        }
    }

    /// Computes the posteriors after both passes.
    pub fn marginals(
        &self,
        reranker: &Reranker,
        scorer: &PathScorer,
        lattice: &mut Lattice,
        marginals: &mut Marginals,
    ) {
        let sharpness = self.scores().map_or(1.0, |_| reranker.0.mixing.sharpness);
        self.scores.marginals(scorer, lattice, sharpness, marginals);
    }

    fn best_path(&mut self, scorer: &PathScorer, lattice: &Lattice, end: End) -> Vec<Arc> {
        let (first_pass, mut path) = ((lattice, Rescored::NONE), Vec::new());
        self.stretches.start(scorer, first_pass, (0, end), 0.0);
        self.stretches.next(scorer, first_pass, &mut path);
        path
    }

    fn answer(
        &mut self,
        reranker: &Reranker,
        scorer: &PathScorer,
        lattice: &Lattice,
        window: Window,
    ) -> &[Verdict] {
        let at = self.answers.iter().position(|answer| answer.window == window);
        let at = at.unwrap_or_else(|| {
            let rivals = self.rivals(scorer, lattice, &window.keys);
            let parts = &reranker.0;
            let verdicts = match &rivals[..] {
                [best, next, ..] if best.score - next.score <= parts.mixing.gate => judge(
                    parts,
                    window.lead.as_deref().unwrap_or(Context::tail(&self.context)),
                    &rivals,
                ),
                _ => Vec::new(),
            };
            self.answers.push(Answer { window, verdicts, used_at: 0 });
            self.answers.len() - 1
        });
        self.answers[at].used_at = lattice.keys().len();
        &self.answers[at].verdicts
    }

    fn rivals(
        &mut self,
        scorer: &PathScorer,
        lattice: &Lattice,
        keys: &Range<usize>,
    ) -> Vec<Rival> {
        let (first_pass, mut path) = ((lattice, Rescored::NONE), Vec::new());
        let mut rivals: Vec<Rival> = Vec::new();
        self.stretches.start(scorer, first_pass, (keys.start, End::Column(keys.end)), RIVAL_MARGIN);
        while rivals.len() < MAX_RIVALS
            && let Some(score) = self.stretches.next(scorer, first_pass, &mut path)
        {
            let mut glyphs = glyphs_of(scorer, lattice, &path);
            glyphs.retain(|glyph| glyph.keys.end > keys.start);
            // Two may differ only in the part of their first word that is before the window.
            if rivals.iter().all(|rival| rival.glyphs != glyphs) {
                rivals.push(Rival { glyphs, score });
            }
        }
        rivals
    }
}

/// Replaces the verdicts on what the user `taught`, so that no conversion without it can win.
fn keep(reranker: &Reranker, taught: &[Glyph], verdicts: &mut Vec<Verdict>) {
    let is_before = |glyph: &Glyph, verdict: &Verdict| glyph.keys.end <= verdict.anchor();
    verdicts.retain(|verdict| {
        let glyph = taught.get(taught.partition_point(|glyph| is_before(glyph, verdict)));
        glyph.is_none_or(|glyph| !glyph.keys.contains(&verdict.anchor()))
    });
    if verdicts.is_empty() {
        return;
    }
    // Dropping a taught character costs all that it could gain elsewhere.
    let keep = |glyph: &Glyph| {
        let is_near = |it: &&Verdict| it.anchor().abs_diff(glyph.keys.start) <= NEAR_KEYS;
        let penalty = verdicts.iter().filter(is_near).map(Verdict::spread).sum();
        Verdict::keeping(&reranker.0.vocabulary, glyph, penalty)
    };
    let kept = Vec::from_iter(taught.iter().filter(|glyph| !glyph.keys.is_empty()).map(keep));
    verdicts.extend(kept);
    sort::by_key(verdicts, Verdict::anchor);
}

/// The windows over a conversion, each with the keys that it decides. All but the last stay the
/// same as more is typed, so a key asks one question at most.
fn windows(glyphs: &[Glyph]) -> impl Iterator<Item = (Window, Range<usize>)> {
    let starts = (0..glyphs.len()).step_by(WINDOW - OVERLAP);
    let starts = starts.take_while(|&start| start == 0 || start + OVERLAP < glyphs.len());
    starts.map(|start| {
        let end = (start + WINDOW).min(glyphs.len());
        let key = |at: usize| if at == 0 { 0 } else { glyphs[at].keys.start };
        let lead = glyphs[start.saturating_sub(LEAD)..start].iter().map(|glyph| glyph.character);
        let lead = (start > 0).then(|| lead.collect());
        let first = if start == 0 { 0 } else { key(start + OVERLAP / 2) };
        let last = if end == glyphs.len() { usize::MAX } else { key(end - OVERLAP / 2) };
        (Window { keys: key(start)..glyphs[end - 1].keys.end, lead }, first..last)
    })
}
