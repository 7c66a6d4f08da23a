//! The converter's model and its file.

use super::{SideTables, SparseTable, Weights};
use crate::crf::network::Network;
use crate::file::{Array, Container, ContainerWriter, Kind};
use crate::lexicon::{Lexicon, Tones};
use crate::ngram::PackedModel;
use crate::spelling::ToneStyle;
use crate::{Error, Result};
use bytemuck::{Pod, Zeroable};
use std::path::Path;
use std::sync::Arc;

/// How much the search keeps at each key. Margins are in log10 units below the best.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[cfg_attr(feature = "train", derive(serde::Deserialize), serde(default, deny_unknown_fields))]
#[repr(C)]
pub struct Beam {
    /// Paths that go on.
    pub states: u32,
    /// Pairs of a path and a word that get all their features.
    pub shortlist: u32,
    /// Readings of words that end or go on here.
    pub readings: u32,
    /// For paths.
    pub margin: f32,
    /// For readings, which are judged before their words' contexts are known.
    pub reading_margin: f32,
}

impl Beam {
    /// The widest that a model file may ask for, which bounds the work for a key.
    pub const WIDEST: Self =
        Self { states: 1024, shortlist: 8192, readings: 1024, margin: 1e3, reading_margin: 1e3 };

    /// The wider of two beams in each limit.
    #[must_use]
    pub fn at_least(self, other: Self) -> Self {
        Self {
            states: self.states.max(other.states),
            shortlist: self.shortlist.max(other.shortlist),
            readings: self.readings.max(other.readings),
            margin: self.margin.max(other.margin),
            reading_margin: self.reading_margin.max(other.reading_margin),
        }
    }

    /// Whether each limit is positive and within [`WIDEST`](Self::WIDEST).
    pub fn is_valid(&self) -> bool {
        let widest = Self::WIDEST;
        (1..=widest.states).contains(&self.states)
            && (1..=widest.shortlist).contains(&self.shortlist)
            && (1..=widest.readings).contains(&self.readings)
            && (0.0..=widest.margin).contains(&self.margin)
            && (0.0..=widest.reading_margin).contains(&self.reading_margin)
    }
}

impl Default for Beam {
    fn default() -> Self {
        Self { states: 10, shortlist: 24, readings: 24, margin: 3.0, reading_margin: 4.5 }
    }
}

/// All that a model is made of.
#[derive(Clone)]
pub struct Parts {
    /// Where the model came from, with credits.
    pub about: String,
    /// The words.
    pub lexicon: Lexicon,
    /// An n-gram over the lexicon's tokens. Its sentences are clauses: text between
    /// [`Break`](crate::lexicon::PieceKind::Break)s.
    pub words: Option<PackedModel>,
    /// An n-gram over the tokens of the lexicon's labels.
    pub characters: Option<PackedModel>,
    /// A neural model of what words fit where.
    pub network: Option<Network>,
    /// The tables beside the lexicon.
    pub tables: SideTables,
    /// The weights of the dense features.
    pub weights: Weights,
    /// The sparse features.
    pub sparse: SparseTable,
    /// The limits of the search.
    pub beam: Beam,
}

/// An immutable model. Clones share it, across threads too.
#[derive(Clone)]
pub struct Model(Arc<(Parts, Container)>);

impl Model {
    /// The model built into the library.
    pub fn builtin() -> Result<Self> {
        static MODEL: once_cell::sync::OnceCell<Model> = once_cell::sync::OnceCell::new();
        // Checking the whole file would cost every host its start-up time, so a test does that.
        let open = || Self::trusted(Container::unverified(builtin_bytes()?, Kind::Model)?);
        MODEL.get_or_try_init(open).cloned()
    }

    /// Reads a model file into memory and checks it. A file that this user cannot rewrite, such as
    /// one that a package installed, is mapped instead.
    pub fn open(path: &Path) -> Result<Self> {
        Self::from_file(Container::open(path, Kind::Model)?).map_err(|error| error.in_file(path))
    }

    /// Maps a model file and checks it. Rewriting the file in place then kills the process.
    pub(crate) fn open_mapped(path: &Path) -> Result<Self> {
        #[cfg(feature = "mmap")]
        return Self::from_file(Container::map(path, Kind::Model)?)
            .map_err(|error| error.in_file(path));
        #[cfg(not(feature = "mmap"))]
        Err(Error::new(crate::ErrorKind::Unsupported, "this build cannot map files").in_file(path))
    }

    /// Copies the bytes of a model file and checks them.
    ///
    /// ```
    /// let bytes = std::fs::read("tests/fixtures/model-v1.yinzi")?;
    /// let mut composer = yinzi::Composer::new(&yinzi::Model::from_bytes(&bytes)?);
    /// assert_eq!(composer.convert_line("yinhang")?, "银行");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_file(Container::from_bytes(bytes, Kind::Model)?)
    }

    /// The model at `path`, or the built-in one.
    pub fn open_or_builtin(path: Option<&Path>) -> Result<Self> {
        path.map_or_else(Self::builtin, Self::open)
    }

    /// Uses a file's sections in place, after checking their structure.
    #[doc(hidden)]
    pub fn from_file(file: Container) -> Result<Self> {
        let model = Self::trusted(file)?;
        let Parts { lexicon, words, characters, tables, weights, sparse, beam, .. } = model.parts();
        lexicon.validate()?;
        tables.validate()?;
        let fits = |ngram: &Option<PackedModel>, size| {
            ngram.as_ref().is_none_or(|it| it.vocabulary_size() == size && it.is_quantised())
        };
        let is_sound = beam.is_valid()
            && weights.0.iter().chain(sparse.weights()).all(|weight| weight.abs() <= 1e3)
            && fits(words, lexicon.token_count())
            && fits(characters, lexicon.labels().token_count());
        if is_sound { Ok(model) } else { Err(Error::corrupt("its parts don't fit together")) }
    }

    fn trusted(file: Container) -> Result<Self> {
        let ngram = |name| file.has(name).then(|| PackedModel::read(&file, name)).transpose();
        let parts = Parts {
            about: file.text("about")?,
            lexicon: Lexicon::read(&file)?,
            words: ngram("words")?,
            characters: ngram("characters")?,
            network: Network::read(&file)?,
            tables: SideTables::read(&file)?,
            weights: Weights::read(&file.array("dense")?),
            sparse: SparseTable::read(&file)?,
            beam: file.value("beam")?,
        };
        Ok(Self(Arc::new((parts, file))))
    }

    /// Puts parts together.
    #[doc(hidden)]
    pub fn assemble(parts: &Parts) -> Result<Self> {
        let mut writer = ContainerWriter::default();
        writer.add("about", parts.about.as_bytes());
        writer.add("dense", &parts.weights.0);
        writer.add("beam", &[parts.beam]);
        parts.sparse.write(&mut writer);
        parts.tables.write(&mut writer)?;
        parts.lexicon.write(&mut writer);
        parts.network.iter().for_each(|network| network.write(&mut writer));
        for (name, ngram) in [("words", &parts.words), ("characters", &parts.characters)] {
            ngram.iter().for_each(|ngram| ngram.write(&mut writer, name));
        }
        Self::from_file(writer.finish(Kind::Model)?)
    }

    /// Writes a new file and renames it to `path`, so hosts that have the old one open go on.
    /// A model holds words of the text that it was made from, so only its owner can read the file.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.file().save(path, true)
    }

    /// The pinyin of Simplified or Traditional text, with readings and tones chosen by word. Spaces
    /// part the syllables, and what has no reading stays as it is. Tones are a dictionary's, with
    /// no sandhi; a model that has none is [`Unsupported`](crate::ErrorKind::Unsupported) for them.
    ///
    /// ```
    /// # #[cfg(feature = "builtin-model")] {
    /// let pinyin = yinzi::Model::builtin()?.pinyin("银行行长", yinzi::ToneStyle::Marks)?;
    /// assert_eq!(pinyin, "yín háng háng zhǎng");
    /// # }
    /// # Ok::<(), yinzi::Error>(())
    /// ```
    pub fn pinyin(&self, text: &str, style: ToneStyle) -> Result<String> {
        /// The most that a byte of text takes while it is split into words and spelled.
        const WORKING_BYTES: usize = 128;
        crate::memory::ensure(text.len().saturating_mul(WORKING_BYTES))?;
        match &self.parts().tables.tones {
            Some(tones) => Ok(tones.pinyin(self.lexicon(), text, style)),
            None if style == ToneStyle::None => {
                Ok(Tones::default().pinyin(self.lexicon(), text, style))
            }
            None => Err(Error::new(
                crate::ErrorKind::Unsupported,
                "this model has no tones; ask for pinyin without them",
            )),
        }
    }

    /// What the model is made of.
    #[inline]
    #[doc(hidden)]
    pub fn parts(&self) -> &Parts {
        &self.0.0
    }

    /// The words.
    #[inline]
    #[doc(hidden)]
    pub fn lexicon(&self) -> &Lexicon {
        &self.parts().lexicon
    }

    /// The file.
    #[doc(hidden)]
    pub fn file(&self) -> &Container {
        &self.0.1
    }
}

#[cfg(feature = "builtin-model")]
fn builtin_bytes() -> Result<Array<u8>> {
    use crate::file::Aligned;
    #[cfg(not(feature = "small-model"))]
    static BYTES: &Aligned<[u8]> = &Aligned(*include_bytes!("../../model/default.yinzi"));
    #[cfg(feature = "small-model")]
    static BYTES: &Aligned<[u8]> = &Aligned(*include_bytes!("../../model/small.yinzi"));
    Ok(Array::from(&BYTES.0))
}

#[cfg(not(feature = "builtin-model"))]
fn builtin_bytes() -> Result<Array<u8>> {
    let message = "this build has no built-in model; give the path of a model file";
    Err(Error::new(crate::ErrorKind::Unsupported, message))
}
