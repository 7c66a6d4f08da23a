//! The ways a snapshot changes.

use super::editor::{Changes, Editor};
use super::{Dictionary, Key, Lesson, Phrase, Record, Snapshot};

/// Something done to a store. It is worked out against whatever the store holds when it is
/// written, which other processes may have changed since it was asked for.
pub enum Edit {
    Learn(Vec<Lesson>),
    Undo(Changes),
    Forget(String),
    Hide(String),
    /// Removes these records.
    Remove(Vec<Key>),
    /// Adds records from a store that was in the given era. Of two usages for one key, the
    /// stronger stays.
    Merge(Vec<Record>, i64),
    /// Adds phrases that were checked. Those in their places move down.
    AddPhrases(Vec<Phrase>),
    /// Replaces all the imported words.
    Import(Option<Box<Dictionary>>),
    Evict,
    Clear,
}

impl Edit {
    pub fn apply(&self, snapshot: &mut Snapshot) -> Changes {
        let mut editor = Editor::new(snapshot);
        match self {
            Self::Learn(lessons) => {
                editor.snapshot.set_clock(editor.snapshot.clock() + 1);
                lessons.iter().for_each(|lesson| lesson.teach(&mut editor));
            }
            Self::Undo(changes) => editor.undo(changes),
            Self::Forget(text) => editor.forget(text),
            Self::Hide(text) => editor.hide(text),
            Self::Remove(keys) => keys.iter().for_each(|key| editor.set(key.clone(), None)),
            Self::Merge(records, era) => editor.merge(records, *era),
            Self::AddPhrases(phrases) => editor.add_phrases(phrases),
            Self::Import(words) => editor.snapshot.imported = words.as_deref().cloned(),
            Self::Evict => editor.evict(),
            Self::Clear => editor.clear(),
        }
        editor.finish()
    }
}
