//! Converting a whole line of pinyin, as people write it, in one call.

use super::{Composer, MAX_KEYS, Stale};
use crate::candidates::Origin;
use crate::lexicon::GivenTone;
use crate::spelling::{Run, Tone, count_letters, letter_tones, split_written};
use crate::{Error, ErrorKind, Result, sort};
use std::mem::take;
use std::ops::Range;

/// What [`Composer::conversions`] found for a line.
#[derive(Clone, Debug, Default)]
pub struct Conversions {
    /// The line as it was typed into the composer, with the text that passed through.
    pub keys: String,
    /// Best first. There is always one.
    pub candidates: Vec<Conversion>,
}

/// One way to convert a line, or its beginning.
#[derive(Clone, Debug, Default)]
pub struct Conversion {
    /// The text.
    pub text: String,
    /// The model's score, in log10 units.
    pub score: f32,
    /// How many bytes of [`Conversions::keys`] it consumes.
    pub consumed: usize,
    /// Present if it was asked for.
    pub analysis: Option<Analysis>,
}

/// How a [`Conversion`] reads the line, and how sure it is.
#[derive(Clone, Debug, Default)]
pub struct Analysis {
    /// The full, corrected pinyin, with spaces between syllables.
    pub pinyin: String,
    /// Whether it corrects a typing mistake.
    pub is_correction: bool,
    /// The posterior probability of the text.
    pub probability: f64,
    /// That of each of its characters.
    pub character_probabilities: Vec<f64>,
}

impl Conversion {
    fn passing(text: &str, analyse: bool) -> Self {
        let analysis = analyse.then(|| Analysis {
            probability: 1.0,
            character_probabilities: vec![1.0; text.chars().count()],
            ..Analysis::default()
        });
        Self { text: text.to_owned(), score: 0.0, consumed: text.len(), analysis }
    }

    /// Next to letters that are not pinyin, the composer keeps separators as typed. Only those
    /// between such letters are text.
    fn without_separators(mut self) -> Self {
        let characters: Vec<char> = self.text.chars().collect();
        let is_letter = |index| characters.get(index).is_some_and(char::is_ascii_alphabetic);
        let is_kept = |&index: &usize| {
            !matches!(characters[index], ' ' | '\'')
                || (index > 0 && is_letter(index - 1) && is_letter(index + 1))
        };
        let kept = (0..characters.len()).filter(is_kept);
        self.text = kept.clone().map(|index| characters[index]).collect();
        if let Some(Analysis { character_probabilities: all, .. }) = &mut self.analysis {
            *all = kept.filter_map(|index| all.get(index).copied()).collect();
        }
        self
    }

    fn add_latin_spaces(&mut self) {
        let spaced = Vec::from_iter(super::latin_spaces::spaced("", &self.text));
        self.text = spaced.iter().map(|(character, _)| character).collect();
        if let Some(Analysis { character_probabilities: all, .. }) = &mut self.analysis {
            let mut own = take(all).into_iter();
            all.extend(spaced.iter().filter_map(|it| if it.1 { Some(1.0) } else { own.next() }));
        }
    }

    fn append(&mut self, next: &Self) {
        self.text.push_str(&next.text);
        self.score += next.score;
        self.consumed += next.consumed;
        if let (Some(analysis), Some(next)) = (&mut self.analysis, &next.analysis) {
            if !analysis.pinyin.is_empty() && !next.pinyin.is_empty() {
                analysis.pinyin.push(' ');
            }
            analysis.pinyin.push_str(&next.pinyin);
            analysis.is_correction |= next.is_correction;
            analysis.probability *= next.probability;
            analysis.character_probabilities.extend(&next.character_probabilities);
        }
    }
}

impl Composer {
    /// The best conversion of a line of pinyin with tone marks, tone digits, capitals or spaces.
    /// Digits, punctuation, addresses and Latin words with capitals pass through. The input and the
    /// context stay as they are, and nothing is learned.
    ///
    /// ```
    /// # #[cfg(feature = "builtin-model")] {
    /// let mut composer = yinzi::Composer::new(&yinzi::Model::builtin()?);
    /// assert_eq!(composer.convert_line("Nǐ hǎo, 2025!")?, "你好, 2025!");
    /// # }
    /// # Ok::<(), yinzi::Error>(())
    /// ```
    pub fn convert_line(&mut self, line: &str) -> Result<String> {
        Ok(self.conversions(line, 1, false)?.candidates.swap_remove(0).text)
    }

    /// Like [`convert_line`](Self::convert_line), with up to `count` candidates. For a line that is
    /// all pinyin they are the candidate list, words for the beginning included; otherwise each
    /// covers the whole line.
    pub fn conversions(&mut self, line: &str, count: usize, analyse: bool) -> Result<Conversions> {
        let runs = split_written(line, self.layout());
        let has_one_run = runs.len() == 1;
        let runs = if self.spells_with_digits() { runs } else { with_numbers_typed(runs) };
        if runs.iter().any(|run| matches!(run, Run::Keys(keys) if keys.len() > MAX_KEYS)) {
            let message =
                format!("more than {MAX_KEYS} keys of pinyin with no punctuation between");
            return Err(Error::new(ErrorKind::LimitExceeded, message));
        }
        let (count, context) = (count.max(1), (self.context_text.clone(), self.follows_digit));
        let input = (take(&mut self.keys), take(&mut self.cursor), take(&mut self.selections));
        let syllables = take(&mut self.syllables);
        if !input.2.is_empty() {
            self.invalidate(Stale::Context);
        }
        let runs = self.with_latin_apart(runs);
        let is_all_pinyin = has_one_run && runs.len() == 1;
        // Within other text, v2 is a version.
        let writes_numbers = self.setting.options.list.numbers;
        self.setting.options.list.numbers &= runs.len() == 1;
        let mut tones =
            if self.layout().is_none() { letter_tones(line) } else { Vec::new() }.into_iter();
        let choices: Result<Vec<_>> = (0..runs.len())
            .map(|index| {
                let (Run::Keys(text) | Run::Text(text)) = &runs[index];
                self.setting.tones =
                    tones_of_keys(text, tones.by_ref().take(count_letters(text)).collect());
                let choices = match &runs[index] {
                    Run::Keys(keys) => self.choices(keys, count, is_all_pinyin, analyse)?,
                    Run::Text(text) => vec![Conversion::passing(text, analyse)],
                };
                if index + 1 < runs.len() {
                    self.append_context(&choices[0].text);
                }
                Ok(choices)
            })
            .collect();
        (self.keys, self.cursor, self.selections) = input;
        ((self.context_text, self.follows_digit), self.syllables) = (context, syllables);
        self.setting.options.list.numbers = writes_numbers;
        self.setting.tones.clear();
        self.invalidate(Stale::Context);

        let keys = runs.into_iter().map(|(Run::Keys(text) | Run::Text(text))| text).collect();
        let mut choices = choices?;
        let mut candidates = match choices.len() {
            1 => choices.swap_remove(0),
            _ => best_combinations(&choices, count, analyse),
        };
        if self.setting.options.list.latin_spaces {
            candidates.iter_mut().for_each(Conversion::add_latin_spaces);
        }
        Ok(Conversions { keys, candidates })
    }

    /// Makes text of the Latin words that the search would convert in part.
    fn with_latin_apart(&mut self, runs: Vec<Run>) -> Vec<Run> {
        let mut parted = Vec::new();
        for run in runs {
            let (Run::Keys(keys) | Run::Text(keys)) = &run;
            let words = if matches!(run, Run::Keys(_)) { self.misread_latin(keys) } else { vec![] };
            if words.is_empty() {
                parted.push(run);
                continue;
            }
            let mut written = 0;
            for word in words.into_iter().chain(std::iter::once(keys.len()..keys.len())) {
                let gap = &keys[written..word.start];
                let rest = gap.trim_matches([' ', '\'']);
                let precedes_latin = !rest.starts_with(char::is_lowercase);
                if written > 0 && precedes_latin && gap.starts_with([' ', '\'']) {
                    parted.push(Run::Text(gap[..1].to_owned()));
                }
                parted.extend((!rest.is_empty()).then(|| Run::Keys(rest.to_owned())));
                parted.extend((!word.is_empty()).then(|| Run::Text(keys[word.clone()].to_owned())));
                written = word.end;
            }
        }
        parted
    }

    /// The Latin words in `keys` that the best conversion changes. If there are several, also those
    /// that spaces set apart, since the search tends to leave the pinyin between them as typed.
    fn misread_latin(&mut self, keys: &str) -> Vec<Range<usize>> {
        if !keys.contains(|key: char| key.is_ascii_uppercase()) || self.retype(keys).is_err() {
            return Vec::new();
        }
        let (mut words, best) = (self.latin_words(), self.text_keeping(&[]));
        let are_several = words.len() > 1;
        words.retain(|word| {
            let (before, after) = (&keys[..word.start], &keys[word.end..]);
            let is_apart = after.starts_with(' ') || (after.is_empty() && before.ends_with(' '));
            (are_several && is_apart) || self.text_keeping(std::slice::from_ref(word)) != best
        });
        words
    }

    fn retype(&mut self, keys: &str) -> Result<()> {
        self.keys.clear();
        self.cursor = 0;
        self.type_keys(keys)
    }

    /// Of the first `count` candidates for `keys`, all or only those that consume every key.
    fn choices(
        &mut self,
        keys: &str,
        count: usize,
        with_beginnings: bool,
        analyse: bool,
    ) -> Result<Vec<Conversion>> {
        self.retype(keys)?;
        let mut choices = Vec::new();
        for index in 0..count {
            let Some(candidate) = self.candidate(index) else { break };
            let (score, consumed) = (candidate.score(), candidate.keys().end);
            if with_beginnings || consumed == keys.len() {
                let text = candidate.text().to_string();
                let has_own_spaces = candidate.origin != Origin::Lattice;
                let analysis = analyse.then(|| self.analyse(index)).transpose()?;
                let choice = Conversion { text, score, consumed, analysis };
                choices.push(if has_own_spaces { choice } else { choice.without_separators() });
            }
        }
        Ok(choices)
    }

    fn analyse(&mut self, index: usize) -> Result<Analysis> {
        let details = self.details(index)?;
        Ok(Analysis {
            pinyin: details.pinyin.to_string(),
            is_correction: details.is_correction,
            probability: self.probability(index)?,
            character_probabilities: self.character_probabilities(index)?,
        })
    }
}

/// Puts the tones of the letters at the places of `keys`. Empty if there are none.
fn tones_of_keys(keys: &str, letters: Vec<Option<Tone>>) -> Vec<Option<GivenTone>> {
    if letters.iter().all(Option::is_none) {
        return Vec::new();
    }
    let (mut letters, mut tones, mut precedes_third) =
        (letters.into_iter().rev(), Vec::new(), false);
    for key in keys.bytes().rev() {
        let tone = key.is_ascii_alphabetic().then(|| letters.next()).flatten().flatten();
        tones.push(tone.map(|tone| GivenTone { tone, precedes_third }));
        if let Some(tone) = tone {
            precedes_third = tone == Tone::THIRD || (tone == Tone::SECOND && precedes_third);
        }
    }
    tones.reverse();
    tones
}

/// Joins numbers to the pinyin around them, which they help to convert: `di 3 ge` is 第3个.
fn with_numbers_typed(runs: Vec<Run>) -> Vec<Run> {
    let is_number = |text: &str| {
        text.split('.').all(|part| !part.is_empty() && part.bytes().all(|key| key.is_ascii_digit()))
    };
    let mut joined = Vec::new();
    for run in runs {
        let (Run::Keys(text) | Run::Text(text)) = &run;
        let can_be_typed = matches!(run, Run::Keys(_)) || is_number(text);
        match joined.last_mut() {
            Some(Run::Keys(keys)) if can_be_typed && keys.len() + text.len() <= MAX_KEYS => {
                keys.push_str(text);
            }
            _ => joined.push(run),
        }
    }
    joined
}

/// The best `count` ways to take one choice from each run.
fn best_combinations(runs: &[Vec<Conversion>], count: usize, analyse: bool) -> Vec<Conversion> {
    #[derive(Clone, Copy, Default)]
    struct Link {
        score: f32,
        previous: usize,
        choice: usize,
    }
    let mut beams = vec![vec![Link::default()]];
    for choices in runs {
        let mut beam = Vec::new();
        // Words and sentences are scored differently, so a run's own order has the last word.
        let mut score = f32::INFINITY;
        for (choice, conversion) in choices.iter().enumerate() {
            score = score.min(conversion.score);
            // Every pair of an earlier link and an earlier choice is at least as good.
            let links = beams[beams.len() - 1].iter().take(count / (choice + 1)).enumerate();
            beam.extend(links.map(|(previous, link)| Link {
                score: link.score + score,
                previous,
                choice,
            }));
        }
        sort::by(&mut beam, |a, b| b.score.total_cmp(&a.score));
        beam.truncate(count);
        beams.push(beam);
    }
    let spell_out = |mut place: usize| {
        let mut parts = Vec::new();
        for (beam, choices) in beams[1..].iter().zip(runs).rev() {
            parts.push(&choices[beam[place].choice]);
            place = beam[place].previous;
        }
        let mut whole = Conversion::passing("", analyse);
        parts.into_iter().rev().for_each(|part| whole.append(part));
        whole
    };
    (0..beams[runs.len()].len()).map(spell_out).collect()
}
