//! The user's data. It lives in memory, and JavaScript keeps it as an export.

use crate::reply::Reply;
use serde::Deserialize;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use yinzi::user::{
    Entry, Import, ImportOptions, ImportReport, Phrase, Skipped, Snapshot, UserStore,
};
use yinzi::{Error, Model, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    Add(String, Option<String>),
    Forget(String),
    Hide(String),
    Unhide(String),
    AddPhrase(String, String, u32),
    RemovePhrase(String, Option<String>),
    Unpin(String),
    Phrases,
    Clear,
    Counts,
    Words(usize),
    Export,
    Import { name: PathBuf, options: Vec<(String, String)> },
}

pub struct User {
    pub store: UserStore,
    /// The store when JavaScript last asked whether it had changed.
    seen: Arc<Snapshot>,
}

impl User {
    pub fn new() -> Self {
        let store = UserStore::in_memory();
        Self { seen: store.snapshot(), store }
    }

    pub fn take_change(&mut self) -> bool {
        let before = std::mem::replace(&mut self.seen, self.store.snapshot());
        !Arc::ptr_eq(&before, &self.seen)
    }

    pub fn answer(&self, request: Request, file: &[u8], model: &Model) -> Result<Reply> {
        let store = &self.store;
        match request {
            Request::Add(word, pinyin) => {
                Reply::of(store.add(vec![Entry::parse(&word, pinyin.as_deref(), Some(model))?])?)
            }
            Request::Forget(word) => Reply::of(store.forget(&word)?),
            Request::Hide(word) => Reply::of(store.hide(&word)?),
            Request::Unhide(word) => Reply::of(store.unhide(&word)?),
            Request::AddPhrase(code, text, place) => {
                Reply::of(store.add_phrases(&[Phrase { place, ..Phrase::new(&code, &text) }])?)
            }
            Request::RemovePhrase(code, text) => {
                Reply::of(store.remove_phrase(&code, text.as_deref())?)
            }
            Request::Unpin(code) => Reply::of(store.unpin(&code)?),
            Request::Phrases => phrases(&store.snapshot()),
            Request::Clear => Reply::of(store.clear()?),
            Request::Counts => {
                let it = store.snapshot().counts();
                Reply::of(json!({
                    "learned": it.learned, "added": it.added, "pairs": it.pairs, "hidden": it.hidden
                }))
            }
            Request::Words(count) => strongest_words(&store.snapshot(), count),
            Request::Export => {
                let mut text = Vec::new();
                store.export_to(&mut text).map_err(|it| Error::io(Path::new("export"), it))?;
                Reply::of(String::from_utf8_lossy(&text))
            }
            Request::Import { name, options } => {
                let mut settings = ImportOptions::default();
                options.iter().try_for_each(|(name, value)| settings.set(name, value))?;
                describe(&store.import(Import::read(file, &name, &settings, Some(model))?)?)
            }
        }
    }
}

fn strongest_words(snapshot: &Snapshot, count: usize) -> Result<Reply> {
    let mut words = Vec::from_iter(snapshot.learned_words());
    words.sort_unstable_by(|a, b| b.score.total_cmp(&a.score));
    let describe = |word: &Entry| json!({ "text": word.text, "pinyin": word.pinyin() });
    Reply::of(Vec::from_iter(words.iter().take(count).map(describe)))
}

fn phrases(snapshot: &Snapshot) -> Result<Reply> {
    let describe = |Phrase { code, text, place, kind }| json!({ "code": code, "text": text, "place": place, "kind": kind.name() });
    Reply::of(Vec::from_iter(snapshot.phrases().into_iter().map(describe)))
}

fn describe(report: &ImportReport) -> Result<Reply> {
    let describe = |Skipped { line, reason }: &Skipped| json!({ "line": line, "reason": reason });
    let skipped = Vec::from_iter(report.skipped.iter().map(describe));
    Reply::of(json!({ "format": report.format.name(), "taken": report.taken, "skipped": skipped }))
}
