//! Changes to a snapshot, noted record by record for the store to write and for undoing.

use super::phrase_table::arrange;
use super::record::are_adjacent;
use super::sightings::{Mark, Sightings};
use super::snapshot::{MAX_FORMS, MAX_LEARNED_WORDS, MAX_PAIRS};
use super::{Key, Phrase, PhraseKind, Record, Snapshot, Usage};
use crate::sort;
use rustc_hash::{FxHashMap, FxHashSet};

/// With fewer uses than this left by an undo, a record goes.
const MIN_USES: f32 = 0.05;

/// One record's change. `None` stands for no record.
#[derive(Clone, Debug)]
pub struct Change {
    pub key: Key,
    pub before: Option<Usage>,
    pub after: Option<Usage>,
}

/// All that an edit changed, but for the imported words.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    pub records: Vec<Change>,
    /// What the slots of the new sightings held before.
    marks: Vec<Mark>,
}

#[cfg(feature = "storage")]
impl Changes {
    /// The changes to the records that [are kept](Key::is_kept).
    pub fn kept(self) -> impl Iterator<Item = Change> {
        self.records.into_iter().filter_map(|Change { key, before, after }| {
            let [before, after] = [before, after].map(|it| it.filter(|&usage| key.is_kept(usage)));
            (before != after).then_some(Change { key, before, after })
        })
    }
}

/// Changes a snapshot and notes each change.
pub(super) struct Editor<'a> {
    pub snapshot: &'a mut Snapshot,
    changes: Changes,
}

impl<'a> Editor<'a> {
    pub fn new(snapshot: &'a mut Snapshot) -> Self {
        Self { snapshot, changes: Changes::default() }
    }

    pub fn finish(self) -> Changes {
        self.changes
    }

    pub fn set(&mut self, key: Key, after: Option<Usage>) {
        let before = self.snapshot.get(&key);
        if before == after {
            return;
        }
        match after {
            Some(usage) => self.snapshot.put(Record { key: key.clone(), usage }),
            None => self.snapshot.remove(&key),
        }
        self.changes.records.push(Change { key, before, after });
    }

    /// Notes a sighting without keeping its text. Returns whether there seems to have been one
    /// before.
    pub fn sight(&mut self, key: &Key) -> bool {
        let mark = Mark::of(key);
        let old = self.snapshot.sightings.replace(mark);
        self.changes.marks.push(old);
        old == mark
    }

    fn remove_where(&mut self, condition: impl Fn(&Record) -> bool) {
        let old = self.snapshot.clone();
        for record in old.all_records().filter(|record| condition(record)) {
            self.set(record.key.clone(), None);
        }
    }

    pub fn clear(&mut self) {
        self.remove_where(|_| true);
        (self.snapshot.imported, self.snapshot.sightings) = (None, Sightings::noise());
    }

    pub fn undo(&mut self, Changes { records, marks }: &Changes) {
        records.iter().rev().for_each(|change| self.undo_change(change));
        marks.iter().rev().for_each(|&mark| _ = self.snapshot.sightings.replace(mark));
    }

    fn undo_change(&mut self, change: &Change) {
        let current = self.snapshot.get(&change.key);
        if current == change.after {
            return self.set(change.key.clone(), change.before);
        }
        // It has been used again since, so only this lesson's share is taken out.
        let Some(current) = current else { return };
        let [before, after] =
            [change.before, change.after].map(|it| it.unwrap_or_default().at(current.era));
        let uses = current.uses - (after.uses - before.uses);
        let picks = (current.picks - (after.picks - before.picks)).max(0.0);
        let left = Usage { uses, picks, ..current };
        // A pair that is left with one use might chain with others.
        let stays =
            if change.key.neighbours().is_some() { left.is_repeated() } else { uses > MIN_USES };
        self.set(change.key.clone(), stays.then_some(left));
    }

    /// Removes the word, what was learned that holds it, and what would put it together again.
    pub fn forget(&mut self, word: &str) {
        let is_phrase = word.chars().nth(1).is_some();
        let holds = |text: &str| text == word || is_phrase && has_part(text, word);
        let era = self.snapshot.era();
        let own = self.snapshot.learned.iter().filter(|record| record.key.text() == word);
        let own_uses: f32 = own.map(|record| record.usage.at(era).uses).sum();
        self.remove_where(|Record { key, usage }| match key {
            Key::Learned { text, .. } => {
                holds(text) || has_part(word, text) && usage.at(era).uses <= own_uses
            }
            Key::Pair { text, previous } => {
                let joined = format!("{previous}{text}");
                let is_part = !previous.is_empty() && has_part(word, &joined);
                holds(text) || holds(previous) || holds(&joined) || is_part
            }
            Key::Form { text, shown } => holds(text) || holds(shown),
            Key::Phrase { text, kind: PhraseKind::Pin, .. } => holds(text),
            Key::Added { text, .. } | Key::Hidden { text } | Key::Phrase { text, .. } => {
                **text == *word
            }
        });
    }

    pub fn add_phrases(&mut self, phrases: &[Phrase]) {
        let mut by_code = Vec::from_iter(phrases);
        sort::by(&mut by_code, |a, b| a.code.cmp(&b.code));
        for new in by_code.chunk_by(|a, b| a.code == b.code) {
            let old = self.snapshot.phrases.with_code(&new[0].code);
            let mut replaced = FxHashSet::from_iter(old.iter().map(Phrase::key));
            for phrase in arrange(new, &old) {
                let key = phrase.key();
                replaced.remove(&key);
                self.set(key, Some(phrase.usage()));
            }
            replaced.into_iter().for_each(|key| self.set(key, None));
        }
    }

    /// An added word stays, for when it is unhidden.
    pub fn hide(&mut self, word: &str) {
        self.remove_where(|Record { key, .. }| {
            key.text() == word && matches!(key, Key::Learned { .. } | Key::Pair { .. })
        });
        let usage = Usage { era: self.snapshot.era(), ..Usage::default() };
        self.set(Key::Hidden { text: word.into() }, Some(usage));
    }

    /// Earlier versions kept every pair as text. Those that this one would not have kept become
    /// sightings.
    pub fn merge(&mut self, records: &[Record], its_era: i64) {
        let era = self.snapshot.era();
        let mut single_picks = SinglePicks::default();
        for Record { key, usage } in records {
            // A phrase has neither an age nor a strength.
            if matches!(key, Key::Phrase { .. }) {
                self.set(key.clone(), Some(*usage));
                continue;
            }
            let usage = Usage { era: era - (its_era - usage.era).max(0), ..*usage };
            if let Some((previous, word)) = key.neighbours().filter(|_| !usage.is_repeated())
                && (usage.picks == 0.0 || !single_picks.add(previous, word, usage.era))
            {
                self.snapshot.sightings.replace(Mark::of(key));
                continue;
            }
            let strength = |usage: Usage| usage.at(era).strength();
            let old = self.snapshot.get(key).filter(|&old| key.is_kept(old));
            if old.is_none_or(|old| strength(old) <= strength(usage)) {
                self.set(key.clone(), Some(usage));
            }
        }
    }

    /// Makes room for a twentieth more, so that evictions are rare.
    pub fn evict(&mut self) {
        let old = self.snapshot.clone();
        let worth = |record: &Record| record.usage.at(old.era()).strength();
        let learned: Vec<_> = old.learned.iter().collect();
        for (mut records, limit) in [
            (learned, MAX_LEARNED_WORDS),
            (old.pairs.iter().collect(), MAX_PAIRS),
            (old.forms.iter().collect(), MAX_FORMS),
        ] {
            if records.len() > limit {
                let kept = limit - limit / 20;
                records.select_nth_unstable_by(kept, |a, b| worth(b).total_cmp(&worth(a)));
                records[kept..].iter().for_each(|record| self.set(record.key.clone(), None));
            }
        }
    }
}

/// Whether `text` contains `part`, other than inside an English word, as `python` does `on`.
fn has_part(text: &str, part: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphabetic();
    let cuts_word =
        |at: usize| text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter);
    text.match_indices(part).any(|(at, _)| !cuts_word(at) && !cuts_word(at + part.len()))
}

/// Pairs that were picked once: the eras in which each word begins one, and those in which it ends
/// one.
#[derive(Default)]
struct SinglePicks<'a> {
    beginnings: FxHashMap<&'a str, Vec<i64>>,
    ends: FxHashMap<&'a str, Vec<i64>>,
}

impl<'a> SinglePicks<'a> {
    /// Adds a pair, unless it would chain with one that may be from the same message.
    fn add(&mut self, previous: &'a str, word: &'a str, era: i64) -> bool {
        let links = [self.ends.get(previous), self.beginnings.get(word)];
        let chains = links.into_iter().flatten().flatten().any(|&other| are_adjacent(era, other));
        if !chains {
            self.beginnings.entry(previous).or_default().push(era);
            self.ends.entry(word).or_default().push(era);
        }
        !chains
    }
}
