//! Building a scorer from text.

use super::Scorer;
use super::split::{Form, each_word};
use crate::ngram::{Counter, MAX_WORD_BYTES, Smoothing, Token, UNKNOWN, VocabularyBuilder};
use crate::progress::Progress;
use crate::text::{Encoding, Lines};
use crate::{Error, Result, memory};
use std::path::{Path, PathBuf};

/// Lines are split into words a batch at a time, and each core takes a block at a time.
const BLOCK_BYTES: usize = 64 << 10;
const BATCH_BYTES: usize = 2 << 20;

/// How to build a scorer from text.
#[derive(Clone, Debug)]
pub struct CorpusOptions {
    /// The longest n-gram, from 1 to 5. The default is 2.
    pub order: usize,
    /// The default is Kneser-Ney.
    pub smoothing: Smoothing,
    /// How the corpus is divided. The default is raw text.
    pub form: Form,
    /// A corpus file's encoding. The default is UTF-8, or UTF-16 with a byte-order mark.
    pub encoding: Option<&'static Encoding>,
    /// The bytes that counting may use, by default 1 GiB. The model itself comes on top.
    pub memory_budget: usize,
    /// Where counts past the budget go. Without a folder, the default, they stay in memory.
    pub spill_folder: Option<PathBuf>,
}

impl Default for CorpusOptions {
    fn default() -> Self {
        Self {
            order: 2,
            smoothing: Smoothing::default(),
            form: Form::default(),
            encoding: None,
            memory_budget: 1 << 30,
            spill_folder: None,
        }
    }
}

impl Scorer {
    /// Builds a scorer from a corpus in memory.
    pub fn from_text(corpus: &str, options: &CorpusOptions) -> Result<Self> {
        let mut tally = Tally::new(options, Path::new("the corpus"))?;
        corpus.lines().try_for_each(|line| tally.add_line(line))?;
        tally.finish()
    }

    /// Builds a scorer from a text file, which may be compressed.
    pub fn from_corpus(
        path: &Path,
        options: &CorpusOptions,
        progress: &mut dyn Progress,
    ) -> Result<Self> {
        let mut tally = Tally::new(options, path)?;
        let mut lines = Lines::open_as(path, options.encoding)?;
        while let Some(line) = lines.next_line()? {
            tally.add_line(line)?;
            if tally.blocks.is_empty() {
                progress.step("counting lines", tally.lines as u64, 0)?;
            }
        }
        progress.step("estimating", 0, 0)?;
        tally.finish()
    }
}

/// Whole lines, each with its ending.
struct Block {
    first_line: usize,
    text: String,
}

/// Each word with its token if it had one before the batch, and `None` after each sentence.
type Split<'a> = Vec<Option<(&'a str, Option<Token>)>>;

struct Tally<'a> {
    options: &'a CorpusOptions,
    path: &'a Path,
    vocabulary: VocabularyBuilder,
    counter: Counter,
    lines: usize,
    blocks: Vec<Block>,
    waiting_bytes: usize,
}

impl<'a> Tally<'a> {
    fn new(options: &'a CorpusOptions, path: &'a Path) -> Result<Self> {
        let spill_folder = options.spill_folder.as_deref();
        let counter = Counter::new(options.order, options.memory_budget, spill_folder)?;
        let vocabulary = VocabularyBuilder::new();
        Ok(Self {
            options,
            path,
            vocabulary,
            counter,
            lines: 0,
            blocks: Vec::new(),
            waiting_bytes: 0,
        })
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        self.lines += 1;
        memory::ensure(2 * line.len())?;
        match self.blocks.last_mut() {
            Some(block) if block.text.len() < BLOCK_BYTES => block.text.extend([line, "\n"]),
            _ => self.blocks.push(Block { first_line: self.lines, text: [line, "\n"].concat() }),
        }
        self.waiting_bytes += line.len() + 1;
        if self.waiting_bytes < BATCH_BYTES { Ok(()) } else { self.count_batch() }
    }

    fn count_batch(&mut self) -> Result<()> {
        let blocks = std::mem::take(&mut self.blocks);
        self.waiting_bytes = 0;
        let splits = crate::parallel::map(&blocks, |block| self.split(block));
        // New words get their tokens here, in the text's order, whatever the threads did.
        let mut sentence = Vec::new();
        for split in splits {
            for item in split? {
                let Some((word, token)) = item else {
                    self.counter.add_sentence(&sentence)?;
                    sentence.clear();
                    continue;
                };
                let token = match token.or_else(|| self.vocabulary.token(word)) {
                    Some(token) => token,
                    None if word.len() > MAX_WORD_BYTES => UNKNOWN,
                    None => self.vocabulary.push(word)?,
                };
                memory::push(&mut sentence, token)?;
            }
        }
        Ok(())
    }

    fn split<'b>(&self, block: &'b Block) -> Result<Split<'b>> {
        let (mut split, mut room) = (Split::new(), Ok(()));
        for (number, line) in (block.first_line..).zip(block.text.lines()) {
            let look_up = |word| (word, self.vocabulary.token(word));
            let keep = |word: Option<_>| {
                if room.is_ok() {
                    room = memory::push(&mut split, word.map(look_up));
                }
            };
            each_word(line, self.options.form, keep)
                .map_err(|error| error.at_line(self.path, number))?;
        }
        room.map(|()| split)
    }

    fn finish(mut self) -> Result<Scorer> {
        self.count_batch()?;
        if self.counter.is_empty() {
            return Err(Error::invalid("there are no words to count").in_file(self.path));
        }
        let model = self.counter.estimate(self.vocabulary.size(), self.options.smoothing)?;
        Scorer::pack(self.vocabulary.finish(), &model)
    }
}
