//! Loading and saving scorers.

use super::Scorer;
use super::words::Words;
use crate::crf::Model;
use crate::file::{Container, ContainerWriter, Kind, write_atomically};
use crate::ngram::{PackedModel, parse_arpa, write_arpa};
use crate::text::{Compression, Encoding, Lines, check_compression, compress};
use crate::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::Path;

const NGRAMS: &str = "ngrams";

impl Scorer {
    /// Opens a saved scorer, a converter's model, or an ARPA file that may be compressed. The
    /// content tells which.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_as(path, None)
    }

    /// Like [`open`](Self::open), where an ARPA file is in `encoding`.
    pub fn open_as(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let failed = |error| Error::io(path, error);
        let mut file = File::open(path).map_err(failed)?;
        let mut head = Vec::new();
        file.by_ref().take(Kind::HEAD_BYTES as u64).read_to_end(&mut head).map_err(failed)?;
        if !Container::recognises(&head) {
            return Self::from_arpa(Lines::new(head.chain(file), path, encoding)?);
        }
        if Kind::of(&head) == Some(Kind::Model) {
            return Self::from_model(&Model::open(path)?).map_err(|error| error.in_file(path));
        }
        let file = Container::open(path, Kind::Scorer)?;
        Self::from_container(&file).map_err(|error| error.in_file(path))
    }

    /// Reads the lines of an ARPA file.
    #[doc(hidden)]
    pub fn from_arpa(lines: Lines) -> Result<Self> {
        let (vocabulary, model) = parse_arpa(lines)?;
        Self::pack(vocabulary, &model)
    }

    /// Uses a saved scorer in place.
    #[doc(hidden)]
    pub fn from_container(file: &Container) -> Result<Self> {
        let (words, ngrams) = (Words::read(file)?, PackedModel::read(file, NGRAMS)?);
        if words.token_count() != ngrams.vocabulary_size() {
            return Err(Error::corrupt("the words do not match the n-grams"));
        }
        Ok(Self { words, ngrams })
    }

    /// Saves as ARPA if the name ends in `.arpa`, `.gz`, `.bz2`, `.xz` or `.zst`, else as binary.
    /// Either holds the n-grams of its text, so only its owner can read it.
    pub fn save(&self, path: &Path) -> Result<()> {
        let is_arpa = path.extension().is_some_and(|found| found.eq_ignore_ascii_case("arpa"));
        if is_arpa || Compression::of_name(path).is_some() {
            self.save_arpa(path)
        } else {
            self.save_binary(path)
        }
    }

    /// Saves as ARPA, compressed if the name ends in `.gz`, `.bz2`, `.xz` or `.zst`.
    pub fn save_arpa(&self, path: &Path) -> Result<()> {
        let compression = Compression::of_name(path);
        if compression.is_some() {
            check_compression().map_err(|error| error.in_file(path))?;
        }
        let (vocabulary, model) = (self.words.vocabulary()?, self.ngrams.unpack()?);
        write_atomically(path, true, |file| match compression {
            Some(compression) => {
                compress(compression, file, |text| write_arpa(vocabulary, &model, text))
            }
            None => write_arpa(vocabulary, &model, file),
        })
    }

    /// Saves in Yinzi's own format, which is smaller than ARPA and is used without parsing.
    pub fn save_binary(&self, path: &Path) -> Result<()> {
        let mut writer = ContainerWriter::default();
        self.words.write(&mut writer);
        self.ngrams.write(&mut writer, NGRAMS);
        writer.finish(Kind::Scorer)?.save(path, true)
    }
}
