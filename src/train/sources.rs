//! Counting the sources' n-grams on disk, and estimating as many of them as memory holds.

use super::arpa_source::{ArpaSource, draw_clauses};
use super::budget::Budget;
use super::checked;
use super::clauses::{Tokeniser, Tokens};
use super::corpus::no_text;
use super::names::NameFinder;
use super::recipe::{Recipe, Source};
use super::source_text::{Pass, Reach, SourceText};
use super::streams::Streams;
use super::usage::{Quota, Replacements};
use crate::lexicon::{Lexicon, Segmenter};
use crate::ngram::{BackoffModel, Cutoff, DiskCounter, DiskCounts, Token, mixing_bytes};
use crate::progress::Progress;
use crate::{Result, parallel};

pub(super) const WORD_ORDER: usize = 3;
pub(super) const CHARACTER_ORDER: usize = 4;

/// What a source gives the word n-gram or the character n-gram.
pub(super) struct Component<'a> {
    name: &'a str,
    weight: f32,
    ngrams: Ngrams,
}

enum Ngrams {
    Counted(DiskCounts),
    /// An ARPA source's.
    Given(BackoffModel),
}

/// What the sources give.
pub(super) struct Counted<'a> {
    pub words: Vec<Component<'a>>,
    pub characters: Vec<Component<'a>>,
    pub streams: Streams,
}

/// What counting needs to know.
pub(super) struct Counting<'a> {
    pub recipe: &'a Recipe,
    pub lexicon: &'a Lexicon,
    pub names: Option<&'a NameFinder>,
    pub budget: Budget<'a>,
}

impl<'a> Counting<'a> {
    /// Takes each source's text, and its ARPA model if it has one.
    pub fn run(
        &self,
        texts: Vec<SourceText>,
        arpas: Vec<Option<ArpaSource>>,
        progress: &mut dyn Progress,
    ) -> Result<Counted<'a>> {
        let Self { recipe, lexicon, budget, .. } = *self;
        let mut pass = Pass::new("counting n-grams", &texts, Reach::Counted, progress)?;
        let budget = budget.less(arpas.iter().flatten().map(ArpaSource::working_bytes).sum())?;
        let segmenter = checked::indexed_segmenter(lexicon)?;
        let (mut words, mut characters) = (Vec::new(), Vec::new());
        let mut streams = Streams::new(lexicon, budget.folder)?;
        for ((source, text), arpa) in recipe.sources.iter().zip(texts).zip(arpas) {
            let Source { ref name, weight, .. } = *source;
            let passes = if recipe.network.is_some() { source.passes } else { 0.0 };
            if let Some(arpa) = arpa {
                let model = arpa.convert(lexicon, &Replacements::of_source(recipe, source)?)?;
                let drawn_words = if passes > 0.0 { source.drawn_words } else { 0 };
                let mut since_report = 0u16;
                draw_clauses(&model, drawn_words, |clause| {
                    streams.add(clause, passes)?;
                    since_report = since_report.wrapping_add(1);
                    if since_report == 0 { pass.advance(0) } else { Ok(()) }
                })?;
                words.push(Component { name, weight, ngrams: Ngrams::Given(model) });
            } else {
                let [own_words, own_characters] =
                    self.count(source, &text, &segmenter, budget, &mut pass, |clause| {
                        streams.add(clause, passes)
                    })?;
                words.push(Component { name, weight, ngrams: own_words });
                let weight = source.character_weight.unwrap_or(weight);
                characters.push(Component { name, weight, ngrams: own_characters });
            }
        }
        Ok(Counted { words, characters, streams })
    }

    /// The n-grams of a text's words and of its characters. `visit` sees the words of each clause.
    fn count(
        &self,
        source: &Source,
        text: &SourceText,
        segmenter: &Segmenter,
        budget: Budget,
        pass: &mut Pass,
        mut visit: impl FnMut(&[Token]) -> Result<()>,
    ) -> Result<[Ngrams; 2]> {
        let Self { recipe, lexicon, names, .. } = *self;
        let counter = |order, default, size| {
            let order = if order == 0 { default } else { order };
            DiskCounter::new(order, size, budget.sorting_bytes() / 2, budget.folder)
        };
        let mut words = counter(recipe.words.order, WORD_ORDER, lexicon.token_count())?;
        let mut characters =
            counter(recipe.characters.order, CHARACTER_ORDER, lexicon.labels().token_count())?;
        let mut quota = Quota::of_source(source, lexicon)?;
        let split = |passages: std::str::Lines| {
            let (mut tokeniser, mut clauses) =
                (Tokeniser::new(lexicon, segmenter), <[Tokens; 2]>::default());
            tokeniser.names = names;
            for passage in passages {
                tokeniser.visit(passage, |words, characters| {
                    clauses[0].push(words)?;
                    clauses[1].push(characters)
                })?;
            }
            Ok(clauses)
        };
        pass.map(text, split, |[by_words, by_characters]| {
            let clauses = by_words.iter().zip(by_characters.iter());
            clauses.filter(|clause| quota.admits(clause.0)).try_for_each(|clause| {
                visit(clause.0)?;
                words.add_sentence(clause.0)?;
                characters.add_sentence(clause.1)
            })
        })?;
        let finish = |counter: DiskCounter| {
            counter.finish()?.map(Ngrams::Counted).ok_or_else(|| no_text(&source.text))
        };
        Ok([finish(words)?, finish(characters)?])
    }
}

/// Each component's name, model and weight. If all their n-grams could not be mixed within the
/// budget, the rarest are left out, with a note.
pub(super) fn estimate<'a>(
    unit: &str,
    components: Vec<Component<'a>>,
    budget: Budget,
    progress: &mut dyn Progress,
) -> Result<Vec<(&'a str, (BackoffModel, f32))>> {
    let (mut counted, mut budget) = (Vec::new(), budget);
    for component in &components {
        match &component.ngrams {
            Ngrams::Counted(counts) => counted.push((component, counts)),
            Ngrams::Given(model) => {
                let sizes = model.levels.iter().map(|level| level.tokens.len());
                budget = budget.less(mixing_bytes(sizes))?;
            }
        }
    }
    let mut surveys = parallel::map_with_progress(
        &format!("merging {unit} counts"),
        &counted,
        progress,
        |(_, counts), checkpoint| counts.survey(checkpoint),
    )?;
    let weights = counted.iter().map(|(component, _)| component.weight);
    let mut cutoffs = Vec::from_iter(surveys.iter_mut().map(|it| &mut it.cutoff).zip(weights));
    let size = |(cutoff, _): &(&mut Cutoff, f32)| cutoff.sizes().skip(1).sum::<usize>();
    let sizes = Vec::from_iter(cutoffs.iter().map(size));
    budget.check(Cutoff::fit(&mut cutoffs, budget.bytes_left()))?;
    for ((cutoff, all), (component, _)) in cutoffs.iter().zip(sizes).zip(&counted) {
        if size(cutoff) < all {
            progress.note(&format!(
                "{}: memory_mib has room for {} of its {all} {unit} n-grams; those seen {} times \
                 or more all stay",
                component.name,
                size(cutoff),
                cutoff.0.highest(),
            ));
        }
    }

    let mut models = parallel::map_with_progress(
        &format!("estimating {unit} n-grams"),
        &Vec::from_iter(counted.iter().zip(&surveys)),
        progress,
        |((_, counts), survey), checkpoint| counts.estimate(survey, checkpoint),
    )?
    .into_iter();
    let with_model = |Component { name, weight, ngrams }| match ngrams {
        Ngrams::Counted(_) => Some((name, (models.next()?, weight))),
        Ngrams::Given(model) => Some((name, (model, weight))),
    };
    Ok(components.into_iter().filter_map(with_model).collect())
}
