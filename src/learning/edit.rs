//! The ways a snapshot changes. Each gives the changed records, for the store to write.

use super::{Key, Lesson, Record, Snapshot, Usage};

/// The most learned words and phrases. Past it the least used go.
pub const MAX_LEARNED_WORDS: usize = 30_000;
/// The most word pairs.
pub const MAX_PAIRS: usize = 40_000;

/// One record's change. `None` stands for no record.
#[derive(Clone, Debug)]
pub struct Change {
    pub key: Key,
    pub before: Option<Usage>,
    pub after: Option<Usage>,
}

/// Something done to a store. It is worked out against whatever the store holds when it is
/// written, which other processes may have changed since it was asked for.
pub enum Edit {
    Learn(Vec<Lesson>),
    Undo(Vec<Change>),
    Forget(String),
    Hide(String),
    /// Removes these records.
    Remove(Vec<Key>),
    /// Adds records from a store that was in the given era. Of two usages for one key, the
    /// stronger stays.
    Merge(Vec<Record>, i64),
    Evict,
    Clear,
}

impl Edit {
    pub fn apply(&self, snapshot: &mut Snapshot) -> Vec<Change> {
        let mut editor = Editor { snapshot, changes: Vec::new() };
        match self {
            Self::Learn(lessons) => {
                editor.snapshot.set_clock(editor.snapshot.clock() + 1);
                lessons.iter().for_each(|lesson| lesson.teach(&mut editor));
            }
            Self::Undo(changes) => changes.iter().rev().for_each(|change| editor.undo(change)),
            Self::Forget(text) => editor.forget(text),
            Self::Hide(text) => editor.hide(text),
            Self::Remove(keys) => keys.iter().for_each(|key| editor.set(key.clone(), None)),
            Self::Merge(records, era) => records.iter().for_each(|it| editor.merge(it, *era)),
            Self::Evict => editor.evict(),
            Self::Clear => editor.remove_where(|_| true),
        }
        editor.changes
    }

    /// Whether it removes text that must then be wiped from the files.
    pub fn erases(&self) -> bool {
        matches!(self, Self::Undo(_) | Self::Forget(_) | Self::Clear)
    }
}

/// Changes a snapshot and notes each change.
pub(super) struct Editor<'a> {
    pub snapshot: &'a mut Snapshot,
    changes: Vec<Change>,
}

impl Editor<'_> {
    pub fn set(&mut self, key: Key, after: Option<Usage>) {
        let before = self.snapshot.get(&key);
        if before == after {
            return;
        }
        match after {
            Some(usage) => self.snapshot.put(Record { key: key.clone(), usage }),
            None => self.snapshot.remove(&key),
        }
        self.changes.push(Change { key, before, after });
    }

    fn remove_where(&mut self, is_doomed: impl Fn(&Record) -> bool) {
        let old = self.snapshot.clone();
        for record in old.records().filter(|record| is_doomed(record)) {
            self.set(record.key.clone(), None);
        }
    }

    fn undo(&mut self, change: &Change) {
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
        self.set(change.key.clone(), (uses > 0.05).then_some(Usage { uses, picks, ..current }));
    }

    /// Removes the word, what was learned that holds it, and what would put it together again.
    fn forget(&mut self, word: &str) {
        let is_phrase = word.chars().nth(1).is_some();
        let holds = |text: &str| text == word || is_phrase && text.contains(word);
        let era = self.snapshot.era();
        let own = self.snapshot.learned.iter().filter(|record| record.key.text() == word);
        let own_uses: f32 = own.map(|record| record.usage.at(era).uses).sum();
        self.remove_where(|Record { key, usage }| match key {
            Key::Learned { text, .. } => {
                holds(text) || word.contains(&**text) && usage.at(era).uses <= own_uses
            }
            Key::Pair { text, previous } => {
                let joined = format!("{previous}{text}");
                let is_part = !previous.is_empty() && word.contains(&joined);
                holds(text) || holds(previous) || holds(&joined) || is_part
            }
            Key::Added { text, .. } | Key::Hidden { text } => **text == *word,
        });
    }

    fn hide(&mut self, word: &str) {
        self.remove_where(|record| record.key.text() == word);
        let usage = Usage { era: self.snapshot.era(), ..Usage::default() };
        self.set(Key::Hidden { text: word.into() }, Some(usage));
    }

    fn merge(&mut self, record: &Record, its_era: i64) {
        let era = self.snapshot.era();
        let usage = Usage { era: era - (its_era - record.usage.era).max(0), ..record.usage };
        let strength = |usage: Usage| usage.at(era).strength();
        if self.snapshot.get(&record.key).is_none_or(|old| strength(old) <= strength(usage)) {
            self.set(record.key.clone(), Some(usage));
        }
    }

    /// Makes room for a twentieth more, so that evictions are rare.
    fn evict(&mut self) {
        let old = self.snapshot.clone();
        let worth = |record: &Record| record.usage.at(old.era()).strength();
        let learned: Vec<_> = old.learned.iter().collect();
        for (mut records, limit) in
            [(learned, MAX_LEARNED_WORDS), (old.pairs.iter().collect(), MAX_PAIRS)]
        {
            if records.len() > limit {
                let kept = limit - limit / 20;
                records.select_nth_unstable_by(kept, |a, b| worth(b).total_cmp(&worth(a)));
                records[kept..].iter().for_each(|record| self.set(record.key.clone(), None));
            }
        }
    }
}
