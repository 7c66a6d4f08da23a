//! The changes that a user asks for by name: adding, forgetting, hiding and clearing.

use super::database::State;
use super::disk::retry;
use super::files::{Files, Lock};
use super::queue::lock;
use super::status::Attempt;
use super::{LONG_WAIT, UserStore};
use crate::Result;
use crate::learning::check_text;
use crate::learning::{Dictionary, Entry};
use crate::learning::{Edit, Key, Record, Snapshot, Usage};
use std::fs::File;
use std::sync::MutexGuard;
use std::time::Instant;

/// More added words than this are moved from the database to the index.
const MAX_ADDED_RECORDS: usize = 2000;

/// What becomes of the index.
enum Index {
    Unchanged,
    Replaced(Vec<Entry>),
}

impl UserStore {
    /// Adds words, all or none. They never fade and are never evicted. A word that is already
    /// there takes the new score.
    pub fn add(&self, entries: Vec<Entry>) -> Result<()> {
        self.merge(entries, Vec::new(), 0)
    }

    /// Adds words, and the other records of a store that was in `era`, in one transaction.
    pub(crate) fn merge(&self, entries: Vec<Entry>, records: Vec<Record>, era: i64) -> Result<()> {
        entries.iter().try_for_each(Entry::check)?;
        let _lock = self.lock_index()?;
        let old = self.snapshot();
        let is_compiled = |entry: &Entry| {
            old.index
                .as_ref()
                .is_some_and(|index| index.score(&entry.text, &entry.reading).is_some())
        };
        let mut edits = Vec::new();
        // Asking for one word overrules having hidden it; a list that happens to hold it doesn't.
        if let [entry] = &entries[..] {
            edits.push(Edit::Remove(vec![Key::Hidden { text: entry.text.as_str().into() }]));
        }
        let index = if old.added.len() + entries.len() <= MAX_ADDED_RECORDS
            && !entries.iter().any(is_compiled)
        {
            let record = |Entry { text, reading, score }| Record {
                key: Key::Added { text: text.into(), reading: reading.into() },
                usage: Usage { base: Some(score), ..Usage::default() },
            };
            edits.push(Edit::Merge(entries.into_iter().map(record).collect(), 0));
            Index::Unchanged
        } else {
            edits.push(Edit::Remove(old.added.iter().map(|record| record.key.clone()).collect()));
            Index::Replaced(old.added_words().chain(entries).collect())
        };
        edits.push(Edit::Merge(records, era));
        let replaces_index = matches!(index, Index::Replaced(_));
        self.commit(edits, index)?;
        if replaces_index {
            // The words are in. An old index that cannot go now goes with the next change.
            let _ = self.wipe();
        }
        self.start_upkeep();
        Ok(())
    }

    /// Removes a word that was learned, added or hidden, with the learned phrases and pairs that
    /// hold it, and wipes them from the files. Returns whether there was anything to remove.
    ///
    /// If the files cannot be written this is an error, yet a learned word is gone from memory
    /// and leaves the files with the next write.
    pub fn forget(&self, text: &str) -> Result<bool> {
        check_text(text)?;
        self.refresh();
        let mut was_known = !self.0.queue.push(Edit::Forget(text.to_owned())).is_empty();
        let _lock = self.lock_index()?;
        let index = match &self.snapshot().index {
            Some(index) if index.contains(text) => {
                was_known = true;
                Index::Replaced(index.entries().filter(|entry| entry.text != text).collect())
            }
            _ => Index::Unchanged,
        };
        // Once more, for an import that finished while this waited for the lock.
        self.commit(vec![Edit::Forget(text.to_owned())], index)?;
        self.wipe().map(|()| was_known)
    }

    /// Stops a word from being offered, until it is added or put together by selection again.
    pub fn hide(&self, text: &str) -> Result<()> {
        check_text(text)?;
        self.0.queue.push(Edit::Hide(text.to_owned()));
        self.flush()
    }

    /// Lets a hidden word be offered again. Returns whether it was hidden.
    pub fn unhide(&self, text: &str) -> Result<bool> {
        self.refresh();
        let changes = self.0.queue.push(Edit::Remove(vec![Key::Hidden { text: text.into() }]));
        self.flush().map(|()| !changes.is_empty())
    }

    /// Removes everything, and wipes it from the files.
    pub fn clear(&self) -> Result<()> {
        self.0.queue.push(Edit::Clear);
        let _lock = self.lock_index()?;
        self.commit(Vec::new(), Index::Replaced(Vec::new()))?;
        self.wipe()
    }

    /// Waits for other changes to the added words, and catches up with them.
    fn lock_index(&self) -> Result<(Option<File>, MutexGuard<'_, ()>)> {
        self.flush()?;
        let guard = lock(&self.0.adding);
        let wait =
            |files: &Files| retry(Instant::now() + LONG_WAIT, || files.try_lock(Lock::Index));
        let file = self.0.queue.files().map(wait).transpose();
        // Not through `conclude`, since the log callback may call back in.
        let outcome =
            file.and_then(|file| self.0.queue.flush(Instant::now() + LONG_WAIT).map(|()| file));
        Ok((outcome.map_err(|trouble| self.error(trouble))?, guard))
    }

    /// Compiles and writes a new index with no lock on the database, then switches to it and
    /// makes `edits` in one transaction.
    fn commit(&self, edits: Vec<Edit>, index: Index) -> Result<()> {
        let queue = &self.0.queue;
        let compiled = match index {
            Index::Unchanged => None,
            Index::Replaced(entries) if entries.is_empty() => Some(None),
            Index::Replaced(entries) => Some(Some(Dictionary::compile(entries)?)),
        };
        let Some(files) = queue.files() else {
            queue.change_in_memory(|snapshot: &mut Snapshot| {
                edits.iter().for_each(|edit| drop(edit.apply(snapshot)));
                snapshot.index = compiled.unwrap_or(snapshot.index.take());
            });
            return Ok(());
        };
        let write = || {
            let epoch = self.state()?.epoch;
            // Every switch raises the epoch, so no number is used twice.
            let number = compiled.as_ref().map(|index| if index.is_some() { epoch + 1 } else { 0 });
            let written = match (&compiled, number) {
                (Some(Some(index)), Some(number)) => files.write_index(number, index.bytes()),
                _ => Ok(()),
            };
            let edits: Vec<_> = edits.iter().collect();
            let deadline = Instant::now() + LONG_WAIT;
            let outcome = queue.with_disk(deadline, |disk| {
                written?;
                retry(deadline, || disk.commit(&edits, number))
            });
            if let Some(number @ 1..) = number.filter(|_| outcome.is_err()) {
                let _ = std::fs::remove_file(files.index(number));
            }
            outcome
        };
        write().map_err(|trouble| self.error(trouble))
    }

    /// Takes removed text out of the files. An old index goes only once the switch from it is on
    /// the disk.
    fn wipe(&self) -> Result<()> {
        let queue = &self.0.queue;
        let Some(files) = queue.files() else { return Ok(()) };
        let wipe = || {
            queue.upkeep(Instant::now() + LONG_WAIT)?;
            Ok(files.remove_indexes_but(self.state()?.index)?)
        };
        wipe().map_err(|trouble| self.error(trouble))
    }

    fn state(&self) -> Attempt<State> {
        let mut state = State::default();
        self.0.queue.with_disk(Instant::now() + LONG_WAIT, |disk| {
            state = disk.mirror.state;
            Ok(())
        })?;
        Ok(state)
    }
}
