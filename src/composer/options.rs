//! A composer's options, by name.

use crate::candidates::{ListOptions, SentenceCount};
use crate::crf::FeatureSet;
use crate::script::Script;
use crate::spelling::{DoublePinyin, Fuzzy, Layout, Speller, SpellingRules};
use crate::{Error, Result};
use once_cell::sync::Lazy;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;

const NAMES: &str = "sentences, layout, layout_file, fuzzy, typos, script, features, private";
type ListSwitch = fn(&mut ListOptions) -> &mut bool;
/// The options that turn something in the list on or off.
const LIST_SWITCHES: [(&str, ListSwitch); 7] = [
    ("english", |list| &mut list.english),
    ("emoji", |list| &mut list.emoji),
    ("dates", |list| &mut list.dates),
    ("numbers", |list| &mut list.numbers),
    ("components", |list| &mut list.components),
    ("phrases", |list| &mut list.phrases),
    ("latin_spaces", |list| &mut list.latin_spaces),
];
const MAX_SENTENCES: u32 = 100;
pub(crate) const SWITCH: [(&str, bool); 2] = [("on", true), ("off", false)];
const SCRIPTS: [(&str, Script); 4] = [
    ("simplified", Script::Simplified),
    ("traditional", Script::Traditional),
    ("taiwan", Script::Taiwan),
    ("hongkong", Script::HongKong),
];
const FEATURES: [(&str, FeatureSet); 3] =
    [("all", FeatureSet::All), ("dense", FeatureSet::Dense), ("words", FeatureSet::Words)];

pub(super) struct Options {
    pub list: ListOptions,
    pub speller: Arc<Speller>,
    /// A built-in layout's name, `full`, or `custom`.
    layout: String,
    layout_file: String,
    pub features: FeatureSet,
    pub is_private: bool,
}

impl Default for Options {
    fn default() -> Self {
        static SPELLER: Lazy<Arc<Speller>> = Lazy::new(|| Speller::shared(Default::default()));
        Self {
            list: ListOptions::default(),
            speller: SPELLER.clone(),
            layout: "full".to_owned(),
            layout_file: String::new(),
            features: FeatureSet::All,
            is_private: false,
        }
    }
}

pub(crate) fn choose<T: Copy>(name: &str, value: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|choice| choice.0.eq_ignore_ascii_case(value));
    found.map(|choice| choice.1).ok_or_else(|| {
        let valid = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
        Error::invalid(format!("{name} takes one of: {valid}"))
    })
}

pub(crate) fn name_of<T: PartialEq>(value: T, choices: &[(&str, T)]) -> String {
    choices.iter().filter(|choice| choice.1 == value).map(|choice| choice.0).collect()
}

fn list_switch(name: &str) -> Result<ListSwitch> {
    LIST_SWITCHES.iter().find(|switch| switch.0 == name).map(|switch| switch.1).ok_or_else(|| {
        let switches = LIST_SWITCHES.map(|switch| switch.0).join(", ");
        Error::invalid(format!("unknown option; the options are: {NAMES}, {switches}"))
    })
}

impl Options {
    /// Changes nothing if it fails.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let rules = self.speller.rules().clone();
        match name {
            "sentences" if value.eq_ignore_ascii_case("auto") => {
                self.list.sentences = SentenceCount::Auto
            }
            "sentences" => {
                let count =
                    value.parse().ok().filter(|count: &NonZeroU32| count.get() <= MAX_SENTENCES);
                let invalid =
                    || Error::invalid(format!("sentences takes auto, or 1 to {MAX_SENTENCES}"));
                self.list.sentences = SentenceCount::Exactly(count.ok_or_else(invalid)?);
            }
            "layout" => {
                let value = value.to_ascii_lowercase();
                let layout = (value != "full").then(|| Layout::named(&value)).transpose()?;
                self.respell(SpellingRules { layout, ..rules });
                (self.layout, self.layout_file) = (value, String::new());
            }
            "layout_file" => {
                self.respell(SpellingRules {
                    layout: Some(Layout::Double(DoublePinyin::from_file(Path::new(value))?)),
                    ..rules
                });
                (self.layout, self.layout_file) = ("custom".to_owned(), value.to_owned());
            }
            "fuzzy" => self.respell(SpellingRules { fuzzy: Fuzzy::parse(value)?, ..rules }),
            "typos" => {
                self.respell(SpellingRules { typos: choose(name, value, &SWITCH)?, ..rules })
            }
            "script" => {
                let script = choose(name, value, &SCRIPTS)?;
                if script != Script::Simplified {
                    crate::script::check_traditional()?;
                }
                self.list.script = script;
            }
            "features" => self.features = choose(name, value, &FEATURES)?,
            "private" => self.is_private = choose(name, value, &SWITCH)?,
            _ => {
                let switch = list_switch(name)?;
                *switch(&mut self.list) = choose(name, value, &SWITCH)?;
            }
        }
        Ok(())
    }

    pub fn get(&self, name: &str) -> Result<String> {
        Ok(match (name, self.list.sentences) {
            ("sentences", SentenceCount::Auto) => "auto".to_owned(),
            ("sentences", SentenceCount::Exactly(count)) => count.to_string(),
            ("layout", _) => self.layout.clone(),
            ("layout_file", _) => self.layout_file.clone(),
            ("fuzzy", _) => self.speller.rules().fuzzy.to_string(),
            ("typos", _) => name_of(self.speller.rules().typos, &SWITCH),
            ("script", _) => name_of(self.list.script, &SCRIPTS),
            ("features", _) => name_of(self.features, &FEATURES),
            ("private", _) => name_of(self.is_private, &SWITCH),
            _ => name_of(*list_switch(name)?(&mut { self.list }), &SWITCH),
        })
    }

    fn respell(&mut self, rules: SpellingRules) {
        if rules != *self.speller.rules() {
            self.speller = Speller::shared(rules);
        }
    }
}
