//! `yinzi user phrase`.

use clap::Subcommand;
use serde_json::json;
use std::io::{self, Write};
use yinzi::user::{Phrase, PhraseKind, UserStore};

#[derive(Subcommand)]
pub enum Action {
    /// Adds a phrase, or moves it to another place
    Add {
        /// The keys that bring it up
        code: String,
        /// Any text, of one line or several
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Its place among the candidates
        #[arg(long, default_value_t = 1)]
        place: u32,
        /// Fill in variables for the date and time, such as $year
        #[arg(long)]
        dynamic: bool,
    },
    /// Puts a text first for some keys, ahead of their phrases
    Pin {
        keys: String,
        #[arg(allow_hyphen_values = true)]
        text: String,
    },
    /// Lets the candidates of some keys take their own order again
    Unpin { keys: String },
    /// Removes a phrase, and wipes it from the file
    Remove {
        code: String,
        /// [default: every phrase of the code]
        #[arg(allow_hyphen_values = true)]
        text: Option<String>,
    },
    /// Lists phrases and pins: each with its code, place and kind
    List {
        /// Only those of this code
        code: Option<String>,
    },
}

impl Action {
    /// Whether it may be the first thing done to a store.
    pub fn creates_store(&self) -> bool {
        matches!(self, Self::Add { .. } | Self::Pin { .. })
    }

    pub fn run(&self, store: &UserStore, out: &mut impl Write, json: bool) -> crate::Result {
        let mut add = |phrase: Phrase| {
            store.add_phrases(std::slice::from_ref(&phrase))?;
            Ok(print(out, &phrase, json)?)
        };
        let expect = |was_found: bool, complaint: &str| match was_found {
            true => Ok(()),
            false => Err(complaint.into()),
        };
        match self {
            Self::Add { code, text, place, dynamic } => {
                let kind = if *dynamic { PhraseKind::Dynamic } else { PhraseKind::Plain };
                add(Phrase { place: *place, kind, ..Phrase::new(code, text) })
            }
            Self::Pin { keys, text } => {
                add(Phrase { kind: PhraseKind::Pin, ..Phrase::new(keys, text) })
            }
            Self::Unpin { keys } => expect(store.unpin(keys)?, "nothing is pinned for those keys"),
            Self::Remove { code, text } => {
                expect(store.remove_phrase(code, text.as_deref())?, "the store has no such phrase")
            }
            Self::List { code } => {
                let mut phrases = store.snapshot().phrases();
                phrases.retain(|phrase| code.as_ref().is_none_or(|code| *code == phrase.code));
                Ok(phrases.iter().try_for_each(|phrase| print(out, phrase, json))?)
            }
        }
    }
}

pub fn print(out: &mut impl Write, phrase: &Phrase, json: bool) -> io::Result<()> {
    let (Phrase { code, text, place, .. }, kind) = (phrase, phrase.kind.name());
    match json {
        true => {
            writeln!(out, "{}", json!({"text": text, "code": code, "place": place, "kind": kind}))
        }
        false => writeln!(out, "{}\t{code}\t{place}\t{kind}", phrase.escaped_text()),
    }
}
