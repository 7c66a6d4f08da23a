//! Why the first candidate won: each feature's share in its score and in its closest rival's.

use serde::Serialize;
use std::collections::BTreeMap;
use yinzi::composer::CandidateKind;
use yinzi::internal::{Dense, Parts, Sink};
use yinzi::{Composer, Result};

/// The usual search drops all but close rivals. Asking for this many sentences widens it.
const WIDE_SEARCH: &str = "16";
/// Other forms of the first candidate, and other sources' candidates, may come before the rival.
const CANDIDATES_SEARCHED: usize = 16;
/// The one name for all of the CRF's sparse features.
const SPARSE: &str = "sparse";

#[derive(Serialize)]
pub struct Explanation {
    best: Contender,
    rival: Option<Contender>,
}

#[derive(Serialize)]
struct Contender {
    text: String,
    words: Vec<String>,
    probability: f64,
    score: f32,
    features: BTreeMap<&'static str, f32>,
}

struct Shares<'a>(&'a Parts, BTreeMap<&'static str, f32>);

impl Sink for Shares<'_> {
    fn dense(&mut self, feature: Dense, value: f32) {
        *self.1.entry(feature.name()).or_default() += self.0.weights[feature] * value;
    }

    fn sparse(&mut self, id: u32) {
        *self.1.entry(SPARSE).or_default() += self.0.sparse.feature(id).weight;
    }
}

/// `None` unless the first candidate is a conversion that the search scored.
pub fn first(composer: &mut Composer) -> Result<Option<Explanation>> {
    if composer.candidate(0).is_none_or(|first| first.kind() != CandidateKind::Sentence) {
        return Ok(None);
    }
    let best = contender(composer, 0)?;
    let sentences = composer.option("sentences")?;
    composer.set_option("sentences", WIDE_SEARCH)?;
    let rival = rival_of(&best, composer);
    composer.set_option("sentences", &sentences)?;
    Ok(Some(Explanation { best, rival: rival? }))
}

fn rival_of(best: &Contender, composer: &mut Composer) -> Result<Option<Contender>> {
    let index = (0..CANDIDATES_SEARCHED).find(|&index| {
        let sentence = composer.candidate(index).filter(|it| it.kind() == CandidateKind::Sentence);
        sentence.is_some_and(|it| it.text().as_str() != best.text)
    });
    index.map(|index| contender(composer, index)).transpose()
}

fn contender(composer: &mut Composer, index: usize) -> Result<Contender> {
    let model = composer.model().clone();
    let mut shares = Shares(model.parts(), BTreeMap::new());
    composer.explain(index, &mut shares)?;
    let (text, score) =
        composer.candidate(index).map(|it| (it.text().to_string(), it.score())).unwrap_or_default();
    let lengths = Vec::from_iter(composer.details(index)?.words.iter().map(Vec::len));
    let (words, probability) = (split(&text, &lengths), composer.probability(index)?);
    Ok(Contender { text, words, probability, score, features: shares.1 })
}

/// The text as shown, which may be in another script than the search's words, cut to their lengths.
fn split(text: &str, lengths: &[usize]) -> Vec<String> {
    let mut characters = text.chars();
    match characters.clone().count() == lengths.iter().sum::<usize>() {
        true => lengths.iter().map(|&length| characters.by_ref().take(length).collect()).collect(),
        false => vec![text.to_owned()],
    }
}
