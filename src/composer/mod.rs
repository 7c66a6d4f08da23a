//! The state of typing: keys, cursor, selections and candidates. A
//! [`Session`](crate::session::Session) maps key presses to these calls.

mod candidates;
mod editing;
mod english;
mod keyboard;
mod latin;
mod latin_spaces;
mod learning;
pub(crate) mod options;
mod phrases;
mod preedit;
mod reranking;
mod selecting;
mod shortcuts;
mod syllables;
mod symbol_habits;
mod written;

pub use crate::candidates::{Candidate, CandidateKind, Clock, Details, LocalTime, Text};
pub use crate::decoder::Glyph;
pub use learning::MAX_DICTIONARIES;
pub use preedit::{Preedit, Segment, SegmentKind};
pub use written::{Analysis, Conversion, Conversions};

use crate::Result;
use crate::candidates::{Candidates, predict};
use crate::crf::Model;
use crate::decoder::{Context, Marginals, PathScorer, Search};
use crate::lexicon::{GivenTone, WordKey};
use crate::rerank::{Reranker, SecondPass};
use crate::spelling::Punctuator;
use learning::Learning;
use options::Options;
use selecting::Selection;

/// The most keys that a composer holds.
pub const MAX_KEYS: usize = 512;
/// The most words that [`Composer::predictions`] gives.
pub const MAX_PREDICTIONS: usize = 50;

/// One input field's worth of typing. It converts lazily, when results are read.
///
/// ```
/// # #[cfg(feature = "builtin-model")] {
/// let mut composer = yinzi::Composer::new(&yinzi::Model::builtin()?);
/// composer.type_keys("nihaoshijie")?;
/// assert_eq!(composer.preedit().text(), "ni hao shi jie");
/// assert_eq!(composer.commit(), "你好世界");
/// # }
/// # Ok::<(), yinzi::Error>(())
/// ```
pub struct Composer {
    setting: Setting,
    /// The text before the input, as the user saw it.
    context_text: String,
    /// Whether that text ends in a digit. Private mode keeps this much, for the point of `3.14`.
    follows_digit: bool,
    keys: String,
    /// An offset in `keys`, never inside a selection.
    cursor: usize,
    selections: Vec<Selection>,
    syllables: syllables::Syllables,
    /// Among the keys being converted, each backtick with its component's name.
    narrowings: Vec<std::ops::Range<usize>>,
    clock: Option<Clock>,
    search: Search,
    second_pass: SecondPass,
    candidates: Candidates,
    marginals: Marginals,
    /// Whether `marginals` are those of the present lattice.
    has_marginals: bool,
    converts_to_cursor: bool,
    preedit: Preedit,
    predictions: Option<Vec<Text>>,
    committed: Text,
    punctuator: Punctuator,
    stale: Stale,
}

/// What scores depend on, apart from the keys.
struct Setting {
    model: Model,
    options: Options,
    /// The context and the selected text, analysed.
    context: Context,
    learning: Learning,
    /// The tones of the keys, while a line that has some is converted.
    tones: Vec<Option<GivenTone>>,
    input: keyboard::SearchInput,
    reranker: Option<Reranker>,
}

/// How much has to be worked out again. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stale {
    Nothing,
    Preedit,
    Candidates,
    Lattice,
    Context,
}

impl Setting {
    fn scorer(&self) -> PathScorer<'_> {
        let Self { model, options, context, learning, tones, input, reranker } = self;
        let mut scorer =
            PathScorer::new(model.parts(), &options.speller, context, options.features);
        scorer.beam = options.list.sentences.widen(scorer.beam);
        if reranker.is_some() {
            scorer.beam = SecondPass::widen(scorer.beam);
        }
        scorer.tones = tones;
        input.guide(&mut scorer);
        scorer.reads_english = options.list.english && !options.speller.rules().has_digits();
        scorer.personal = learning.personal();
        scorer
    }
}

impl Composer {
    /// A composer with the default options.
    pub fn new(model: &Model) -> Self {
        let (options, context, learning, tones, input) = Default::default();
        Self {
            setting: Setting {
                model: model.clone(),
                options,
                context,
                learning,
                tones,
                input,
                reranker: None,
            },
            context_text: String::new(),
            follows_digit: false,
            keys: String::new(),
            cursor: 0,
            selections: Vec::new(),
            syllables: Default::default(),
            narrowings: Vec::new(),
            clock: None,
            search: Search::default(),
            second_pass: SecondPass::default(),
            candidates: Candidates::default(),
            marginals: Marginals::default(),
            has_marginals: false,
            converts_to_cursor: false,
            preedit: Preedit::default(),
            predictions: None,
            committed: Text::default(),
            punctuator: Punctuator::default(),
            stale: Stale::Context,
        }
    }

    /// The model in use.
    pub fn model(&self) -> &Model {
        &self.setting.model
    }

    /// Sets one of the options of docs/typing.md, such as `layout`, `fuzzy` or `script`. The input
    /// stays and is converted again, unless `private` is being turned off.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let was_private = self.setting.options.is_private;
        self.setting.options.set(name, value)?;
        match (was_private, self.setting.options.is_private) {
            (false, true) => self.context_text.clear(),
            // What was typed in private must not be learned after it.
            (true, false) => self.reset(),
            _ => {}
        }
        self.invalidate(Stale::Context);
        Ok(())
    }

    /// The value of an option.
    pub fn option(&self, name: &str) -> Result<String> {
        self.setting.options.get(name)
    }

    pub(crate) fn is_private(&self) -> bool {
        self.setting.options.is_private
    }

    /// Sets the text before the input. Only its last 200 characters are kept.
    pub fn set_context(&mut self, text: &str) {
        self.context_text.clear();
        self.follows_digit = false;
        self.extend_context(Context::tail(text));
        self.setting.learning.refresh();
    }

    /// The text before the input.
    pub fn context(&self) -> &str {
        &self.context_text
    }

    /// Adds text that the host put in by itself, such as a prediction, to the context.
    pub fn append_context(&mut self, text: &str) {
        self.set_context(&(self.context_text.clone() + Context::tail(text)));
    }

    /// Takes the last character off the context, as Backspace does in the field.
    pub(crate) fn shorten_context(&mut self) {
        self.context_text.pop();
        self.follows_digit = self.context_text.ends_with(|last: char| last.is_ascii_digit());
        self.invalidate(Stale::Context);
    }

    /// Adds text to the context.
    pub(crate) fn extend_context(&mut self, text: &str) {
        if let Some(last) = text.chars().next_back() {
            self.follows_digit = last.is_ascii_digit();
        }
        if !self.setting.options.is_private {
            self.context_text.push_str(text);
            let excess = self.context_text.len() - Context::tail(&self.context_text).len();
            self.context_text.drain(..excess);
        }
        self.invalidate(Stale::Context);
    }

    /// Drops the input and keeps the context.
    pub fn clear(&mut self) {
        self.keys.clear();
        self.cursor = 0;
        self.drop_selections(0);
        self.unfix_from(0);
        self.setting.learning.refresh();
        self.invalidate(Stale::Lattice);
    }

    /// Drops the input, the context and any open quotation.
    pub fn reset(&mut self) {
        self.clear();
        self.set_context("");
        self.committed.clear();
        self.punctuator.reset();
    }

    /// The Chinese mark for an ASCII key, or `None` where the key should stand as it is, as the
    /// point of `3.14` does. Call it once the input is committed: the host is taken to insert the
    /// result, or the key, which joins the context.
    pub fn punctuate(&mut self, key: char) -> Option<&'static std::ffi::CStr> {
        let mark = self.punctuator.map_c(key, self.follows_digit.then_some('0'));
        match mark {
            Some(mark) => self.extend_context(&mark.to_string_lossy()),
            None if key.is_control() => self.extend_context("\n"),
            None => self.extend_context(key.encode_utf8(&mut [0; 4])),
        }
        mark
    }

    /// Likely next words after the context and any selected text, best first.
    pub fn predictions(&mut self) -> &[Text] {
        self.convert();
        let words = self.predictions.take().unwrap_or_else(|| {
            let mut words = predict(&self.setting.scorer(), MAX_PREDICTIONS);
            words.retain(|word| !self.is_unwanted_symbol(word));
            let Setting { model, options, context, learning, .. } = &self.setting;
            let forms = model.parts().tables.forms.as_ref();
            let shown = words.iter().map(|word| {
                options.list.script.show_word(forms, [&context.last_word_text, word, ""])
            });
            let is_hidden = |word: &String| {
                learning.personal().is_some_and(|it| it.hides(WordKey::of(word.chars())))
            };
            shown.filter(|word| !is_hidden(word)).map(Text::from).collect()
        });
        self.predictions.insert(words)
    }

    /// With `on`, a cursor inside the keys that are not selected limits the candidates to the keys
    /// before it.
    pub fn convert_to_cursor(&mut self, on: bool) {
        self.converts_to_cursor = on;
        self.invalidate(Stale::Preedit);
    }

    /// Where the keys that the candidates are for end.
    pub fn converted_end(&self) -> usize {
        let stops_early = self.converts_to_cursor && self.cursor > self.selected_keys();
        if stops_early { self.cursor } else { self.keys.len() }
    }

    fn simplified_context(&self) -> String {
        self.setting.options.list.script.simplify(&self.context_text)
    }

    fn invalidate(&mut self, stale: Stale) {
        self.stale = self.stale.max(stale);
    }

    /// Brings the lattice and the start of the candidate list up to date.
    fn convert(&mut self) {
        if self.stale >= Stale::Context {
            let selected = self.selections.iter().flat_map(Selection::characters);
            let before = String::from_iter(self.simplified_context().chars().chain(selected));
            self.setting.context = Context::new(self.setting.model.lexicon(), &before);
            self.second_pass.set_context(before);
        }
        if self.stale >= Stale::Lattice {
            self.setting.learning.renew_view(&self.setting.model, self.setting.options.list.script);
            self.search.reset();
            self.second_pass.reset();
            self.predictions = None;
        }
        let keys = self.selected_keys()..self.converted_end();
        if self.stale >= Stale::Candidates || keys.len() != self.search.lattice().keys().len() {
            self.renew_input(keys.clone());
            self.hide_narrowings(keys);
            let kept = self.search.update(&self.setting.scorer(), &self.setting.input.keys);
            if let Some(reranker) = &self.setting.reranker {
                let (scorer, lattice) = (self.setting.scorer(), self.search.lattice());
                self.second_pass.update(reranker, &scorer, lattice, kept);
            }
            self.candidates.restart();
            self.has_marginals = false;
            self.stale = Stale::Preedit;
        }
    }
}
