//! The user store, its dictionaries, and what a composer learns.
#![cfg(feature = "storage")]

#[cfg(all(feature = "cli", feature = "builtin-model"))]
mod cli;
#[path = "../common/mod.rs"]
mod common;
mod concurrency;
mod damage;
mod english_words;
mod imports;
#[cfg(unix)]
mod kills;
#[cfg(feature = "builtin-model")]
mod learning;
mod migration;
mod phrase_files;
mod phrase_store;
#[cfg(feature = "builtin-model")]
mod phrase_typing;
mod store;
mod trouble;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tempfile::TempDir;
use yinzi::Syllable;
use yinzi::internal::{Lesson, LessonWord};
use yinzi::user::{Entry, Health, Phrase, UserStore};

/// A place for a store, which goes with the test.
struct Place {
    folder: TempDir,
    path: PathBuf,
}

impl Place {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: folder.path().canonicalize().unwrap().join("user.db"), folder }
    }

    fn holding(bytes: &[u8]) -> Self {
        let place = Self::new();
        std::fs::write(&place.path, bytes).unwrap();
        place
    }

    /// With the files of a folder of fixtures.
    fn copy_of(name: &str) -> Self {
        let place = Self::new();
        for file in fixture(name).read_dir().unwrap().flatten() {
            let bytes = std::fs::read(file.path()).unwrap();
            std::fs::write(place.folder.path().join(file.file_name()), bytes).unwrap();
        }
        place
    }

    /// The path of a file beside the store.
    fn file(&self, name: &str) -> PathBuf {
        self.path.with_file_name(name)
    }

    fn names(&self) -> Vec<String> {
        self.files().into_iter().map(|(name, _)| name).collect()
    }

    fn open(&self) -> UserStore {
        UserStore::open(&self.path).unwrap()
    }

    fn sql(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(&self.path).unwrap()
    }

    /// Every file's name and bytes.
    fn files(&self) -> Vec<(String, Vec<u8>)> {
        let read = |entry: std::fs::DirEntry| {
            (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
        };
        let mut files: Vec<_> =
            self.folder.path().read_dir().unwrap().flatten().map(read).collect();
        // On Windows the empty lock file stays.
        #[cfg(windows)]
        files.retain(|(name, _)| !name.ends_with("-lock"));
        files.sort();
        files
    }

    /// Whether any file holds `text`, as a record or as a compiled dictionary would.
    fn holds(&self, text: &str) -> bool {
        let wide: Vec<u8> = text.chars().flat_map(|it| u32::from(it).to_le_bytes()).collect();
        let holds = |bytes: &[u8], form: &[u8]| bytes.windows(form.len()).any(|it| it == form);
        self.files().iter().any(|(_, bytes)| holds(bytes, text.as_bytes()) || holds(bytes, &wide))
    }
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn entry(text: &str, pinyin: &str) -> Entry {
    Entry::parse(text, Some(pinyin), None).unwrap()
}

/// A three-character word that differs for each `number`.
fn numbered(number: usize) -> Entry {
    let digits = [number % 400, number / 400 % 400, number / 160_000];
    let character = |digit: usize| char::from_u32(0x6000 + digit as u32).unwrap();
    let reading = digits.map(|digit| Syllable::all().nth(digit).unwrap()).into();
    Entry { text: digits.map(character).iter().collect(), reading, score: -6.0 }
}

/// A commit of words that were accepted as offered.
fn lesson(words: impl IntoIterator<Item = Entry>) -> Lesson {
    let word =
        |Entry { text, reading, .. }| LessonWord { text, syllables: reading, ..Default::default() };
    Lesson { words: words.into_iter().map(word).collect(), ..Lesson::default() }
}

fn listen(store: &UserStore) -> Arc<Mutex<Vec<(Health, String)>>> {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&heard);
    store.set_log(Some(Arc::new(move |health, text| {
        log.lock().unwrap().push((health, text.into()))
    })));
    heard
}

fn teach(store: &UserStore, numbers: std::ops::Range<usize>) {
    store.learn(&lesson(numbers.map(numbered)));
}

fn learned(store: &UserStore) -> Vec<String> {
    let mut texts: Vec<_> = store.snapshot().learned_words().map(|entry| entry.text).collect();
    texts.sort();
    texts
}

fn phrase(code: &str, place: u32, text: &str) -> Phrase {
    Phrase { place, ..Phrase::new(code, text) }
}

/// The store's phrases, each as `code place kind text`.
fn phrases(store: &UserStore) -> Vec<String> {
    let row = |it: Phrase| format!("{} {} {} {}", it.code, it.place, it.kind.name(), it.text);
    store.snapshot().phrases().into_iter().map(row).collect()
}

fn exported(store: &UserStore) -> String {
    let mut bytes = Vec::new();
    store.export_to(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Runs one test of this binary in a process of its own, where it finds `argument` in
/// `YINZI_TEST_CHILD`.
fn child(test: &str, argument: &str) -> std::process::Command {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args([test, "--exact", "--nocapture"]).env("YINZI_TEST_CHILD", argument);
    command
}
