//! The recipe of a model: its sources, their weights, and how far to prune.

use super::corpus::{Corpus, no_text};
use super::fit::FitOptions;
use super::side_tables::TablesRecipe;
use crate::crf::{Beam, Dense, Templates, Weights};
use crate::ngram::MAX_ORDER;
use crate::progress::Progress;
use crate::text::{Encoding, encoding_named};
use crate::{Error, Result};
use serde::{Deserialize, Deserializer, de};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// How to build a model. Its paths are relative to a data folder.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// Credits, stored in the model.
    pub about: String,
    /// The encoding of the files that it names, where they have no byte-order mark.
    #[serde(deserialize_with = "encoding")]
    pub encoding: Option<&'static Encoding>,
    /// The most memory that the run takes. What is beyond it waits in temporary files.
    pub memory_mib: usize,
    /// How many threads to use; by default, one for each core. The model is the same with any.
    pub threads: Option<NonZeroUsize>,
    /// Where the words come from. Without it they are the base model's, and new ones in the text.
    pub(super) lexicon: Option<LexiconRecipe>,
    /// Files of spellings to replace in every source and list.
    pub(super) replacements: Vec<PathBuf>,
    /// The tables beside the lexicon.
    pub(super) tables: TablesRecipe,
    /// The kinds of text. Each gets its own n-grams, which are then interpolated. With none, the
    /// base model is kept, and only gets the recipe's tables and weights.
    #[serde(rename = "source")]
    pub(super) sources: Vec<Source>,
    /// The word n-gram.
    pub(super) words: NgramRecipe,
    /// The character n-gram.
    pub(super) characters: NgramRecipe,
    /// Without it, the model has no network.
    pub(super) network: Option<NetworkRecipe>,
    /// Dense weights by name. The others are fitted on held-out text.
    pub(super) weights: BTreeMap<String, f32>,
    /// Without it, the model has no sparse features.
    pub(super) sparse: Option<SparseRecipe>,
    /// The limits of the search.
    pub(super) beam: Beam,
}

fn encoding<'de, D: Deserializer<'de>>(
    name: D,
) -> std::result::Result<Option<&'static Encoding>, D::Error> {
    encoding_named(&String::deserialize(name)?).map(Some).map_err(de::Error::custom)
}

/// One kind of text.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Source {
    /// For reports.
    pub name: String,
    /// Files and folders of text.
    pub text: Vec<PathBuf>,
    /// In place of text, a word n-gram that has punctuation for the edges of clauses.
    pub arpa: Option<PathBuf>,
    /// How many words to draw from the ARPA model, as text for the network.
    pub drawn_words: usize,
    /// Its weight in the word n-gram.
    pub weight: f32,
    /// Its weight in the character n-gram; by default the same.
    pub character_weight: Option<f32>,
    /// How many times the network reads it; below 1, what share of it.
    pub passes: f32,
    /// Files of spellings and terms to replace in this text alone.
    pub replacements: Vec<PathBuf>,
    /// Clauses are left out so that no word is more than this many times as frequent as usual.
    pub max_excess: Option<f32>,
}

/// The shape of one n-gram.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NgramRecipe {
    /// The longest n-grams; 0 for the default.
    pub order: usize,
    /// How many n-grams above unigrams are kept.
    pub max_ngrams: usize,
    /// The weight of the lexicon's frequencies, beside the sources'.
    pub lexicon_weight: f32,
    /// How far a source's weight follows how well it knows the history: 0 not at all, 1 fully.
    pub history_power: f32,
    /// Bits for each probability.
    pub bits: u32,
}

/// The size of the network.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NetworkRecipe {
    /// How many words have vectors of their own.
    pub words: u32,
    /// How many characters do.
    pub characters: u32,
}

fn one() -> f32 {
    1.0
}

/// The word lists.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LexiconRecipe {
    /// A list of readings whose characters must all be typable. Words hold only these.
    pub standard: PathBuf,
    /// Lists of readings.
    pub readings: Vec<ReadingList>,
    /// Lists of frequencies.
    #[serde(default)]
    pub frequencies: Vec<FrequencyList>,
    /// The weight of the sources' own word counts, beside the lists'.
    pub text_weight: f32,
    /// The most words.
    pub max_words: usize,
    /// A word that an ARPA source lacks is kept only if it is this much likelier, in log10 units,
    /// than that source finds its pieces.
    pub min_gain: f32,
    /// Lists of words to have, each with its least frequency.
    #[serde(default)]
    pub words: Vec<WordsList>,
    /// Lists of readings that people also use.
    #[serde(default)]
    pub second_readings: Vec<SecondReadings>,
    /// A list of words that must not lead their common homophones.
    pub vulgar: Option<PathBuf>,
    /// More words, such as those with Latin letters, with their log10 frequencies.
    #[serde(default)]
    pub extra_words: BTreeMap<String, f32>,
}

/// A file of word, syllables and an optional weight.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReadingList {
    /// The file.
    pub file: PathBuf,
    /// The columns to read, counted from 1; by default, all.
    #[serde(default)]
    pub columns: Vec<NonZeroUsize>,
    /// Its weight in how a single character is read.
    pub characters: f32,
    /// Its weight in how a longer word is read.
    #[serde(default)]
    pub words: f32,
    /// Take only each character's first reading, and add no character but for a syllable that
    /// would otherwise have none.
    #[serde(default)]
    pub fallback: bool,
    /// Leave out a word's reading if the lists before never read one of its characters so.
    #[serde(default)]
    pub checked: bool,
}

/// A file with a word first and its count last on each line.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FrequencyList {
    /// The file.
    pub file: PathBuf,
    /// The columns to read, counted from 1; by default, all.
    #[serde(default)]
    pub columns: Vec<NonZeroUsize>,
    /// Its weight.
    pub weight: f32,
    /// What its counts are raised to, if they are compressed.
    #[serde(default = "one")]
    pub power: f32,
}

/// A file of word, perhaps its syllables, and perhaps its log10 frequency.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct WordsList {
    /// The file, or a folder of them.
    pub file: PathBuf,
    /// The columns to read, counted from 1; by default, all.
    #[serde(default)]
    pub columns: Vec<NonZeroUsize>,
    /// For rows that give none.
    pub frequency: Option<f32>,
    /// The frequency for each value of the last column. Rows with other values are left out.
    #[serde(default)]
    pub classes: BTreeMap<String, f32>,
    /// What the frequencies are multiplied by.
    #[serde(default = "one")]
    pub weight: f32,
}

/// A file of word, syllables and the share of its uses that they have.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SecondReadings {
    /// The file.
    pub file: PathBuf,
    /// The columns to read, counted from 1; by default, all.
    #[serde(default)]
    pub columns: Vec<NonZeroUsize>,
    /// The share, in place of the rows' own.
    pub share: Option<f32>,
    /// Whether a character's row applies to every word that holds it.
    #[serde(default)]
    pub spreads: bool,
}

/// The sparse features.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SparseRecipe {
    /// Templates in CRF++'s notation; by default, two syllables each way.
    pub templates: Option<String>,
    /// How they are trained.
    pub fit: FitOptions,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            about: String::new(),
            encoding: None,
            memory_mib: 2048,
            threads: None,
            lexicon: None,
            replacements: Vec::new(),
            tables: TablesRecipe::default(),
            sources: Vec::new(),
            words: NgramRecipe::default(),
            characters: NgramRecipe::default(),
            weights: BTreeMap::new(),
            network: None,
            sparse: None,
            beam: Beam::default(),
        }
    }
}

impl Default for Source {
    fn default() -> Self {
        let (name, text) = ("text".to_owned(), Vec::new());
        Self {
            name,
            text,
            arpa: None,
            drawn_words: 0,
            weight: 1.0,
            character_weight: None,
            passes: 1.0,
            replacements: Vec::new(),
            max_excess: None,
        }
    }
}

impl Default for NgramRecipe {
    fn default() -> Self {
        Self { order: 0, max_ngrams: 4_000_000, lexicon_weight: 0.1, history_power: 0.0, bits: 8 }
    }
}

impl SparseRecipe {
    pub(super) fn templates(&self) -> Result<Templates> {
        self.templates.as_deref().map_or_else(|| Ok(Templates::default()), Templates::parse)
    }
}

impl Recipe {
    /// The recipe for some files or folders of text alone.
    pub fn for_text(text: Corpus) -> Self {
        Self {
            encoding: text.encoding,
            sources: vec![Source { text: text.paths.to_vec(), ..Source::default() }],
            ..Self::default()
        }
    }

    /// Reads a TOML file, whose paths are under `data`, or else beside it.
    pub fn read(path: &Path, data: &Path) -> Result<Self> {
        let mut recipe: Self = super::recipe_file::parse(path)?;
        recipe.check().map_err(|error| error.in_file(path))?;
        let mut paths = Vec::from_iter(
            recipe
                .sources
                .iter_mut()
                .flat_map(|s| s.text.iter_mut().chain(&mut s.arpa).chain(&mut s.replacements)),
        );
        paths.extend(recipe.replacements.iter_mut().chain(recipe.tables.paths()));
        if let Some(lexicon) = &mut recipe.lexicon {
            paths.extend(lexicon.vulgar.iter_mut().chain([&mut lexicon.standard]));
            paths.extend(lexicon.words.iter_mut().map(|list| &mut list.file));
            paths.extend(lexicon.second_readings.iter_mut().map(|list| &mut list.file));
            paths.extend(lexicon.readings.iter_mut().map(|list| &mut list.file));
            paths.extend(lexicon.frequencies.iter_mut().map(|list| &mut list.file));
        }
        let folder = path.parent().unwrap_or(data);
        for path in paths {
            let is_beside = !data.join(&path).exists() && folder.join(&path).exists();
            *path = if is_beside { folder } else { data }.join(&path);
            // Better now than after ten minutes of counting.
            std::fs::metadata(&path).map_err(|error| Error::io(path, error))?;
        }
        Ok(recipe)
    }

    /// The same recipe, with each folder of text replaced by its text files.
    pub(super) fn with_folders_listed(&self, progress: &mut dyn Progress) -> Result<Self> {
        let mut recipe = self.clone();
        for source in recipe.sources.iter_mut().filter(|source| source.arpa.is_none()) {
            let files = Corpus { paths: &source.text, encoding: self.encoding }.files(progress)?;
            if files.is_empty() {
                return Err(no_text(&source.text));
            }
            source.text = files;
        }
        Ok(recipe)
    }

    /// The weights of the sources that have text, together.
    pub(super) fn text_sources_weight(&self) -> f32 {
        self.sources.iter().filter(|it| it.arpa.is_none()).map(|source| source.weight).sum()
    }

    /// `weights`, with those that the recipe gives in their places.
    pub(super) fn weights_over(&self, mut weights: Weights) -> Result<Weights> {
        for (name, &weight) in &self.weights {
            weights[Dense::named(name)?] = weight;
        }
        Ok(weights)
    }

    pub(super) fn check(&self) -> Result<()> {
        let require =
            |holds: bool, message: &str| if holds { Ok(()) } else { Err(Error::invalid(message)) };
        let is_weight = |weight: f32| weight > 0.0 && weight.is_finite();
        let only_amends = self.sources.is_empty()
            && (self.lexicon.is_none() && self.network.is_none() && self.sparse.is_none())
            && !(self.weights.is_empty() && self.tables.clone().paths().is_empty());
        require(
            only_amends || self.sources.iter().any(|source| !source.text.is_empty()),
            "a recipe needs a [[source]] with text, unless it has only [tables] and [weights]",
        )?;
        for source in &self.sources {
            require(
                source.text.is_empty() == source.arpa.is_some(),
                "a source has either text or arpa",
            )?;
            require(
                is_weight(source.weight) && source.character_weight.is_none_or(is_weight),
                "a source's weights are above 0",
            )?;
        }
        require(
            self.sources.iter().all(|source| (0.0..=100.0).contains(&source.passes)),
            "passes takes 0 to 100",
        )?;
        let mut sizes = self.network.iter().flat_map(|network| [network.words, network.characters]);
        require(
            sizes.all(|size| (32..=65_535).contains(&size)),
            "the network's sizes take 32 to 65535",
        )?;
        require(
            self.sources.iter().all(|it| it.max_excess.is_none_or(|excess| excess >= 1.0)),
            "max_excess is at least 1",
        )?;
        if let Some(lists) = &self.lexicon {
            require(
                lists.frequencies.iter().all(|list| (0.0..=8.0).contains(&list.power)),
                "power takes 0 to 8",
            )?;
            let is_log = |log: &f32| (-12.0..0.0).contains(log);
            require(
                lists.words.iter().all(|list| {
                    is_weight(list.weight)
                        && list.classes.values().chain(&list.frequency).all(is_log)
                }),
                "a list of words has a weight above 0, and frequencies from -12 to 0",
            )?;
            require(
                lists.second_readings.iter().all(|list| list.share.is_none_or(is_weight)),
                "share is above 0",
            )?;
        }
        for ngram in [&self.words, &self.characters] {
            require(ngram.order <= MAX_ORDER, "order takes 1 to 5")?;
            require(is_weight(ngram.lexicon_weight), "lexicon_weight is above 0")?;
            require((0.0..=1.0).contains(&ngram.history_power), "history_power takes 0 to 1")?;
            require((2..=16).contains(&ngram.bits), "bits takes 2 to 16")?;
        }
        for (name, weight) in &self.weights {
            Dense::named(name)?;
            require(weight.abs() <= 100.0, "a dense weight takes -100 to 100")?;
        }
        if let Some(sparse) = &self.sparse {
            sparse.templates()?;
            sparse.fit.check()?;
        }
        require((1..=1 << 20).contains(&self.memory_mib), "memory_mib takes 1 to 1048576")?;
        require(self.threads.is_none_or(|it| it.get() <= 1024), "threads takes 1 to 1024")?;
        require(
            self.beam.is_valid(),
            "the beam's limits are positive, and at most 1024 (8192 for shortlist)",
        )
    }
}
