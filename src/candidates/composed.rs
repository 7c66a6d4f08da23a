//! `u` and the pinyin of a character's components: `umumumu` is 森.

use super::best_path::best_arcs;
use super::component_names::{MAX_KEYS, NameKeys, UNFINISHED};
use super::{Candidate, CandidateKind, Query, Source, after_prefix};
use crate::decoder::Glyph;
use crate::lexicon::{CharacterId, Components};
use crate::script::Script;
use crate::spelling::ToneStyle;

/// How many times over a component may be split again: 懂 is 忄董, 忄艹重 and 忄艹千里.
const DEPTH: u32 = 2;
/// The most characters for keys that are unfinished.
const MAX_UNFINISHED: usize = 50;

#[derive(Default)]
pub(super) struct Composed {
    has_started: bool,
    /// Each character as it is shown, and its place in the table. The next is last.
    found: Vec<(char, CharacterId)>,
    /// Whether the keys are more likely a word, such as `upan`, so that others take turns.
    is_doubtful: bool,
}

impl Composed {
    fn start(&mut self, query: &Query, table: &Components) {
        let keys = after_prefix(b'u', query.typed, query.scorer.speller);
        let Some(keys) = keys.filter(|keys| (1..=MAX_KEYS).contains(&keys.len())) else { return };
        let mut keys = NameKeys::new(table, query.scorer.speller, keys);
        if !keys.are_pinyin() {
            return;
        }
        let (mut whole, mut unfinished) = (Vec::new(), Vec::new());
        for id in table.ids() {
            let ends = keys.split(id, 1, DEPTH);
            if ends == 0 || table.readings(id).next().is_none() {
                continue;
            } else if ends & keys.whole() != 0 {
                whole.push(id);
            } else if ends & UNFINISHED != 0 && unfinished.len() < MAX_UNFINISHED {
                unfinished.push(id);
            }
        }
        let has_syllable = keys.any_syllable(1) & !UNFINISHED != 0;
        self.is_doubtful = whole.is_empty() && (!has_syllable || is_one_word(query));
        // The table splits Simplified characters, so their usual forms in the script go first.
        for ids in [whole, unfinished] {
            for script in [query.options.script, Script::Simplified] {
                let shown = |id| script.show(&table.character(id).to_string()).chars().next();
                self.found.extend(ids.iter().filter_map(|&id| Some((shown(id)?, id))));
            }
        }
        self.found.reverse();
    }
}

fn is_one_word(query: &Query) -> bool {
    let lattice = query.search.lattice();
    best_arcs(lattice, lattice.final_states()).count() == 1
}

impl Source for Composed {
    fn restart(&mut self) {
        self.has_started = false;
        self.found.clear();
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        let Some(table) = query.components() else { return false };
        if !std::mem::replace(&mut self.has_started, true) {
            self.start(query, table);
        }
        (!self.is_doubtful || listed.len() % 2 == 1) && self.propose_last(query, draft)
    }

    fn propose_last(&mut self, query: &mut Query, draft: &mut Candidate) -> bool {
        let Some(((shown, id), table)) = self.found.pop().zip(query.components()) else {
            return false;
        };
        let glyph = Glyph {
            syllable: table.readings(id).next().map(|reading| reading.0),
            ..Glyph::unread(table.character(id), 0..query.typed.len())
        };
        draft.set_text(query, CandidateKind::Composed, &shown.to_string(), query.typed.len());
        draft.set_words(vec![vec![glyph]]);
        let readings = table.readings(id).map(|it| ToneStyle::Marks.write(it.0, Some(it.1)));
        draft.comment = Vec::from_iter(readings).join(" ").into();
        true
    }
}
