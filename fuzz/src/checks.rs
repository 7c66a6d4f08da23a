//! What must hold after any input. Each function panics where it does not.

use std::path::Path;
use yinzi::Composer;
use yinzi::composer::MAX_KEYS;
use yinzi::session::{Offset, Session};
use yinzi::user::{Import, ImportOptions, UserStore};

/// Reaches the second page, whose last places go to symbols and dates.
const COMPARED_CANDIDATES: usize = 12;
const COMPOSER_OPTIONS: &str = "sentences layout fuzzy typos script features private english emoji \
    dates numbers components phrases latin_spaces";

/// The view is safe to draw.
pub fn check_view(session: &mut Session) {
    let keys = session.composer().keys().len();
    assert!(keys <= MAX_KEYS && session.composer().cursor() <= keys, "the cursor is past the keys");
    let view = session.view();
    let is_place = |at: Offset| {
        view.preedit.get(..at.bytes).is_some_and(|before| before.chars().count() == at.characters)
    };
    assert_eq!(view.preedit.is_empty(), keys == 0, "a preedit goes with input: {view:?}");
    assert!(!view.preedit.contains(char::is_control), "the preedit is one line: {view:?}");
    assert!(is_place(view.cursor), "the cursor is at no character: {view:?}");
    let mut end = 0;
    for segment in &view.segments {
        assert!(is_place(segment.start) && is_place(segment.end), "a bad offset: {view:?}");
        assert!(end <= segment.start.bytes, "segments overlap: {view:?}");
        end = segment.end.bytes;
        assert!(segment.start.bytes < end, "an empty segment: {view:?}");
    }
    assert!(view.highlight < view.candidates.len().max(1), "nothing is highlighted: {view:?}");
    for (place, choice) in view.candidates.iter().enumerate() {
        assert!(!choice.text.is_empty(), "an empty candidate: {view:?}");
        let mut earlier = view.candidates[..place].iter();
        let is_own = choice.label.is_empty() || earlier.all(|it| it.label != choice.label);
        assert!(is_own, "a label is used twice: {view:?}");
    }
}

/// However the keys came to be, they give what typing them into `fresh` gives.
pub fn check_against_fresh(edited: &mut Composer, mut fresh: Composer) {
    // Selections and fixed syllables are choices that the keys alone don't repeat.
    while edited.unselect() || edited.unselect_syllable() {}
    if edited.keys().is_empty() {
        return;
    }
    for name in COMPOSER_OPTIONS.split(' ') {
        let value = edited.option(name).unwrap();
        if fresh.option(name).unwrap() != value {
            fresh.set_option(name, &value).unwrap();
        }
    }
    fresh.set_context(edited.context());
    fresh.type_keys(edited.keys()).unwrap();
    fresh.set_cursor(edited.cursor()).unwrap();
    fresh.convert_to_cursor(edited.converted_end() < edited.keys().len());
    let shown = |composer: &mut Composer| {
        let candidates = Vec::from_iter((0..COMPARED_CANDIDATES).map_while(|index| {
            composer.candidate(index).map(|it| (it.text().to_string(), it.keys()))
        }));
        (composer.preedit().text().to_string(), composer.syllables().to_vec(), candidates)
    };
    assert_eq!(shown(edited), shown(&mut fresh), "editing (left) and typing afresh differ");
    check_probability(edited.probability(0).expect("any keys have a candidate"));
}

pub fn check_probability(probability: f64) {
    assert!((0.0..1.001).contains(&probability), "a probability of {probability}");
}

pub fn exported(store: &UserStore) -> String {
    let mut bytes = Vec::new();
    store.export_to(&mut bytes).expect("writing to memory");
    String::from_utf8(bytes).expect("an export is UTF-8")
}

/// The store's export reads back whole.
pub fn check_export(store: &UserStore) {
    let export = exported(store);
    if export.lines().all(|row| row.starts_with('#')) {
        return;
    }
    let copy = UserStore::in_memory();
    let file =
        Import::read(export.as_bytes(), Path::new("export"), &ImportOptions::default(), None);
    let report = file.and_then(|file| copy.import(file));
    let is_whole = report.as_ref().is_ok_and(|it| it.skipped.is_empty());
    assert!(is_whole, "an export must read back whole: {report:?}\n{export}");
    assert_eq!(copy.snapshot().phrases(), store.snapshot().phrases(), "an export lost a phrase");
}

/// `serve` answered each line with one object, which is a view or an error.
pub fn check_answers(requests: &[u8], answers: &str) {
    assert_eq!(answers.lines().count(), requests.split_inclusive(|&it| it == b'\n').count());
    for line in answers.lines() {
        let answer: serde_json::Value = serde_json::from_str(line).expect("an answer is JSON");
        assert!(answer["error"].is_string() != answer["preedit"].is_string(), "{line}");
    }
}
