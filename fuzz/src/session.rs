//! Plays a script to a session that has a store in memory, and checks every view.
//!
//! As for `yinzi press`, a character is its own key and `{BackSpace}` names another. Braces also
//! hold `{option=value}`, or one of the host's calls, such as `{select 2}`.

use crate::checks::{check_against_fresh, check_export, check_probability, check_view};
use std::sync::{Arc, LazyLock};
use yinzi::composer::LocalTime;
use yinzi::session::{Field, Key, Session};
use yinzi::user::{Entry, Phrase, PhraseKind, UserStore};
use yinzi::{Composer, Model, Reranker, Result};

const TINY_RERANKER: &[u8] = include_bytes!("../../tests/fixtures/reranker/tiny.yinzi");
const NOW: LocalTime = LocalTime { unix_seconds: 1_700_000_000, utc_offset: 8 * 3600 };

/// Splits a script into characters and braced steps.
pub fn steps(mut script: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let first = script.chars().next()?;
        let brace = if first == '{' { script.find('}') } else { None };
        let step;
        (step, script) = script.split_at(brace.map_or(first.len_utf8(), |at| at + 1));
        Some(step)
    })
}

/// A session, and what its host has given it.
pub struct Host {
    session: Session,
    store: UserStore,
    reranker: Option<Reranker>,
    now: LocalTime,
    field: Field,
    /// A composer sees the store as it was when the input began, so a fresh one may differ.
    is_behind_store: bool,
    /// Whether the view is read after each step. A host need not do so.
    draws: bool,
}

impl Host {
    pub fn new(model: &Model, store: UserStore, reranker: Option<Reranker>) -> Self {
        let (session, field) = (Session::new(model), Field::Normal);
        let mut host =
            Self { session, store, reranker, now: NOW, field, is_behind_store: false, draws: true };
        host.equip_session();
        host
    }

    fn equip_session(&mut self) {
        equip(self.session.composer(), &self.store, self.reranker.as_ref(), self.now);
    }

    /// Plays the script, and then checks the input that is left and the store.
    pub fn play_and_compare(&mut self, script: &str) {
        self.play(script);
        self.compare();
        check_export(&self.store);
    }

    pub fn play(&mut self, script: &str) {
        for step in steps(script) {
            // Any step may be refused.
            let _ = self.perform(step);
            if self.draws {
                check_view(&mut self.session);
            }
            self.is_behind_store &= !self.session.composer().keys().is_empty();
        }
        check_view(&mut self.session);
    }

    fn perform(&mut self, step: &str) -> Result<()> {
        let Some(inside) = step.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
            step.chars().for_each(|character| self.press(character.into()));
            return Ok(());
        };
        match inside.split_once('=') {
            // It would open whatever file the script names.
            Some(("layout_file", _)) => Ok(()),
            Some((name, value)) => self.session.set_option(name, value),
            None => {
                let (call, argument) = inside.split_once(' ').unwrap_or((inside, ""));
                self.call(call, argument)
            }
        }
    }

    fn press(&mut self, key: Key) {
        let learned = |store: &UserStore| store.snapshot().counts().learned;
        let before = (self.field != Field::Normal).then(|| learned(&self.store));
        let is_handled = self.session.press(key);
        self.session.press(key.released());
        assert!(!is_handled || self.field != Field::Password, "a password field gets every key");
        assert!(before.is_none_or(|it| learned(&self.store) <= it), "learned in a private field");
    }

    fn call(&mut self, call: &str, argument: &str) -> Result<()> {
        static RERANKER: LazyLock<Reranker> =
            LazyLock::new(|| Reranker::from_bytes(TINY_RERANKER).unwrap());
        let (session, number) = (&mut self.session, argument.parse().unwrap_or(0));
        match call {
            "select" => session.select(number)?,
            "syllable" => session.select_syllable(number)?,
            "unselect_syllable" => _ = session.unselect_syllable(),
            "page" => _ = session.turn_page(argument == "next"),
            "highlight" => _ = session.move_highlight(argument == "next"),
            "click" => session.click_preedit(number)?,
            "commit" => session.commit(),
            "focus_out" => session.focus_out(),
            "reset" => session.reset(),
            "context" => session.set_context(argument),
            "field" => {
                self.field = match argument {
                    "private" => Field::Private,
                    "password" => Field::Password,
                    _ => Field::Normal,
                };
                session.set_field(self.field);
            }
            "probability" => {
                let probabilities = session.composer().character_probabilities(number)?;
                probabilities.into_iter().for_each(check_probability);
            }
            "convert" => _ = session.composer().convert_line(argument)?,
            "clock" => {
                self.now.unix_seconds = argument.parse().unwrap_or(0);
                self.equip_session();
            }
            "reranker" => {
                self.reranker = (argument == "on").then(|| RERANKER.clone());
                self.equip_session();
            }
            "store" => {
                self.is_behind_store = true;
                self.edit_store(argument)?;
            }
            "draw" => self.draws = argument == "on",
            "compare" => self.compare(),
            key => self.press(key.parse()?),
        }
        Ok(())
    }

    /// Takes an edit such as `add WORD READING`, `pin CODE TEXT` or, for a phrase, `PLACE CODE TEXT`.
    fn edit_store(&self, edit: &str) -> Result<()> {
        let mut parts = edit.splitn(3, ' ');
        let [verb, first, rest] = [(); 3].map(|()| parts.next().unwrap_or(""));
        let add_phrase = |kind, place| {
            self.store.add_phrases(&[Phrase { kind, place, ..Phrase::new(first, rest) }])
        };
        match verb {
            "dynamic" => add_phrase(PhraseKind::Dynamic, 1),
            "pin" => add_phrase(PhraseKind::Pin, 1),
            "remove" => self.store.remove_phrase(first, None).map(drop),
            "add" => self.store.add(vec![Entry::parse(first, Some(rest), None)?]),
            "hide" => self.store.hide(first),
            "forget" => self.store.forget(first).map(drop),
            "clear" => self.store.clear(),
            place => add_phrase(PhraseKind::Plain, place.parse().unwrap_or(1)),
        }
    }

    fn compare(&mut self) {
        if !self.is_behind_store {
            let mut fresh = Composer::new(self.session.composer().model());
            equip(&mut fresh, &self.store, self.reranker.as_ref(), self.now);
            check_against_fresh(self.session.composer(), fresh);
        }
    }
}

fn equip(composer: &mut Composer, store: &UserStore, reranker: Option<&Reranker>, now: LocalTime) {
    composer.set_user(Some(store));
    composer.set_reranker(reranker);
    composer.set_clock(Some(Arc::new(move || Some(now))));
}
