//! The changes that a user asks for by name: adding, forgetting, hiding and clearing.

use super::handle::{LONG_WAIT, UserStore};
use crate::learning::{Dictionary, Edit, Entry, Key, Phrase, Record, Snapshot, Usage, check_text};
use crate::script::Script;
use crate::{Error, Result, memory};

/// With more added words than this, they are compiled into the imported ones.
const MAX_ADDED_RECORDS: usize = 2000;
/// What the copies of a record take while it is merged, generously.
const MERGED_RECORD_BYTES: usize = 1000;
/// How many copies of a phrase's text there are then, at most.
const PHRASE_COPIES: usize = 4;

impl UserStore {
    /// Adds words, all or none. They never fade and are never evicted. A word that is already
    /// there takes the new score.
    pub fn add(&self, entries: Vec<Entry>) -> Result<()> {
        self.merge(&entries, &[], &[])
    }

    /// Adds words, an export's other records and phrases, in one transaction.
    pub(super) fn merge(
        &self,
        entries: &[Entry],
        records: &[Record],
        phrases: &[Phrase],
    ) -> Result<()> {
        entries.iter().try_for_each(Entry::check)?;
        phrases.iter().try_for_each(Phrase::check).map_err(Error::invalid)?;
        self.change_added_words(|old| {
            old.phrases.check_room(phrases)?;
            let mut edits = add_words(old, entries)?;
            // Asking for one word overrules having hidden it; a list that happens to hold it doesn't.
            if let [entry] = entries {
                edits.push(Edit::Remove(vec![Key::Hidden { text: entry.text.as_str().into() }]));
            }
            let text_bytes: usize = phrases.iter().map(|phrase| phrase.text.len()).sum();
            let count = records.len() + phrases.len();
            memory::ensure(count * MERGED_RECORD_BYTES + text_bytes * PHRASE_COPIES)?;
            edits.extend([Edit::Merge(records.to_vec(), 0), Edit::AddPhrases(phrases.to_vec())]);
            Ok(edits)
        })
    }

    /// Removes a word that was learned, added or hidden, with the learned phrases, pairs and pins
    /// that hold it and any custom phrase that is just that word, and wipes them from the file.
    /// Returns whether there was anything to remove.
    ///
    /// If the file cannot be written this is an error, yet a learned word is gone from memory
    /// and leaves the file with the next write.
    pub fn forget(&self, text: &str) -> Result<bool> {
        check_text(text)?;
        // What is typed in a Traditional script is learned in Simplified characters.
        let mut forms = vec![text.to_owned()];
        for simplified in [Script::Taiwan, Script::HongKong].map(|script| script.simplify(text)) {
            forms.extend(Some(simplified).filter(|form| !forms.contains(form)));
        }
        forms.iter().try_fold(false, |any, form| Ok(self.forget_exactly(form)? || any))
    }

    fn forget_exactly(&self, text: &str) -> Result<bool> {
        self.refresh();
        let mut was_known = !self.apply(Edit::Forget(text.to_owned())).records.is_empty();
        self.change_added_words(|old| {
            let Some(imported) = old.imported.as_ref().filter(|words| words.contains(text)) else {
                return Ok(Vec::new());
            };
            was_known = true;
            let rest = Dictionary::collect(imported.entries().filter(|entry| entry.text != text))?;
            Ok(vec![Edit::Import((!rest.is_empty()).then(|| rest.into()))])
        })?;
        Ok(was_known)
    }

    /// Stops a word from being offered, until it is unhidden, added or put together by selection.
    pub fn hide(&self, text: &str) -> Result<()> {
        check_text(text)?;
        self.apply(Edit::Hide(text.to_owned()));
        self.flush()
    }

    /// Lets a hidden word be offered again. Returns whether it was hidden.
    pub fn unhide(&self, text: &str) -> Result<bool> {
        self.refresh();
        let changes = self.apply(Edit::Remove(vec![Key::Hidden { text: text.into() }]));
        self.flush().map(|()| !changes.records.is_empty())
    }

    /// Removes everything, and wipes it from the file.
    pub fn clear(&self) -> Result<()> {
        self.apply(Edit::Clear);
        self.flush()
    }

    /// Makes the edits that `plan` gives, all or none. Compiling is slow, so it plans with no lock
    /// held, and again if someone else has changed the added words meanwhile.
    fn change_added_words(
        &self,
        mut plan: impl FnMut(&Snapshot) -> Result<Vec<Edit>>,
    ) -> Result<()> {
        loop {
            self.flush()?;
            let basis = self.snapshot();
            let edits = plan(&basis)?;
            let is_done = match self.disk() {
                Some(disk) => {
                    self.conclude(disk.write_if_unchanged(self.queue(), &basis, &edits, LONG_WAIT))?
                }
                None => self.queue().change_in_memory(|snapshot| {
                    let is_unchanged = basis.shares_added_words(snapshot);
                    edits
                        .iter()
                        .filter(|_| is_unchanged)
                        .for_each(|edit| drop(edit.apply(snapshot)));
                    is_unchanged
                }),
            };
            if is_done {
                return Ok(());
            }
        }
    }
}

fn add_words(old: &Snapshot, entries: &[Entry]) -> Result<Vec<Edit>> {
    let is_imported = |entry: &Entry| {
        old.imported.as_ref().is_some_and(|it| it.score(&entry.text, &entry.reading).is_some())
    };
    if old.added.len() + entries.len() <= MAX_ADDED_RECORDS && !entries.iter().any(is_imported) {
        let record = |Entry { text, reading, score }: &Entry| Record {
            key: Key::Added { text: text.as_str().into(), reading: reading.as_slice().into() },
            usage: Usage { base: Some(*score), ..Usage::default() },
        };
        return Ok(vec![Edit::Merge(entries.iter().map(record).collect(), 0)]);
    }
    let words = Dictionary::collect(old.added_words().chain(entries.iter().cloned()))?;
    let keys = old.added.iter().map(|record| record.key.clone()).collect();
    Ok(vec![Edit::Remove(keys), Edit::Import(Some(words.into()))])
}
