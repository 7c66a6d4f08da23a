//! Typing with the built-in model.
#![cfg(feature = "builtin-model")]

mod common;

use common::{choose, position, texts};
use fastrand::Rng;
use yinzi::Syllable;
use yinzi::composer::{MAX_KEYS, SegmentKind};
use yinzi::{Composer, ErrorKind, Model};

fn typed(keys: &str) -> Composer {
    let mut composer = Composer::new(&Model::builtin().unwrap());
    composer.type_keys(keys).unwrap();
    composer
}

#[test]
fn the_built_in_model_is_whole_and_small_enough() {
    let file = Model::builtin().unwrap().file().clone();
    file.verify().unwrap();
    assert!(file.bytes().len() <= 48_000_000);
    Model::from_file(file).unwrap();
}

#[test]
fn quality_cases() {
    let mut surprises = Vec::new();
    for line in include_str!("cases.tsv").lines().filter(|line| !line.starts_with('#')) {
        let [keys, text, rank, options, kind] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        if options.contains("traditional") && !cfg!(feature = "traditional") {
            continue;
        }
        let mut composer = typed(keys);
        for (name, value) in options.split(' ').filter_map(|option| option.split_once('=')) {
            match name {
                "context" => composer.set_context(value),
                _ => composer.set_option(name, value).unwrap(),
            }
        }
        let found = texts(&mut composer, rank.parse().unwrap());
        let passes = found.iter().any(|found| found == text.trim_start_matches('!'))
            != text.starts_with('!');
        if passes == kind.starts_with("known:") {
            surprises.push(format!("{line}: {:?}", &found[..found.len().min(5)]));
        }
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}

#[test]
fn every_character_can_be_typed_under_each_reading() {
    let model = Model::builtin().unwrap();
    let (lexicon, mut composer, mut count) = (model.lexicon(), typed(""), 0);
    for syllable in Syllable::all() {
        let Some(node) = lexicon.trie().find([syllable]) else { continue };
        composer.clear();
        composer.type_keys(syllable.as_str()).unwrap();
        let offered: std::collections::HashSet<_> =
            texts(&mut composer, usize::MAX).into_iter().collect();
        for entry in lexicon.trie().words(node..node + 1) {
            let character = String::from_iter(lexicon.text(entry));
            assert!(offered.contains(&character), "{character} {syllable}");
            count += 1;
        }
    }
    assert!(count > 8105);
}

#[test]
fn selecting_fixes_a_word_and_converts_the_rest() {
    let mut composer = typed("shijiehenda");
    let index = position(&mut composer, "师姐");
    assert_eq!(composer.candidate(index).unwrap().keys(), 0..6);
    composer.select(index).unwrap();
    assert_eq!(composer.preedit().text(), "师姐hen da");
    assert_eq!(composer.candidate(0).unwrap().keys(), 6..11);
    assert!(!composer.is_all_selected());
    assert!(composer.unselect());
    assert_eq!(composer.preedit().text(), "shi jie hen da");

    composer.select(index).unwrap();
    assert_eq!(composer.commit(), "师姐很大");
    assert_eq!((composer.keys(), composer.context()), ("", "师姐很大"));
    composer.reset();
    assert_eq!(composer.context(), "");
}

#[test]
fn one_character_can_be_picked_out_of_a_word() {
    let mut composer = typed("putao");
    assert_eq!(composer.select_character(0, 2).unwrap_err().kind(), ErrorKind::OutOfRange);
    composer.select_character(0, 1).unwrap();
    assert!(composer.is_all_selected());
    assert_eq!(composer.commit(), "萄");
}

#[test]
fn raw_letters_follow_the_selected_text() {
    let mut composer = typed("womenabc");
    choose(&mut composer, "我们");
    assert_eq!(composer.commit_raw(), "我们abc");
}

#[test]
fn the_cursor_moves_by_syllable_and_edits_anywhere() {
    let mut composer = typed("woxi'anzai");
    assert!(composer.move_by_syllables(-2));
    assert_eq!((composer.cursor(), composer.preedit().cursor()), (5, 6));
    assert!(composer.backspace());
    assert_eq!(composer.preedit().text(), "wo xian zai");
    let segments = Vec::from_iter(
        composer.preedit().segments().iter().map(|s| (s.kind, s.bytes.clone(), s.keys.clone())),
    );
    let kind = SegmentKind::Syllable;
    assert_eq!(segments, [(kind, 0..2, 0..2), (kind, 3..7, 2..6), (kind, 8..11, 6..9)]);
    assert!(composer.move_by_syllables(9) && !composer.move_by_keys(1) && !composer.delete());
}

#[test]
fn a_correction_tells_its_pinyin() {
    let mut composer = typed("pegnyou");
    let details = composer.details(0).unwrap();
    assert_eq!((details.pinyin.as_str(), details.is_correction), ("peng you", true));
    assert!(!typed("pengy").details(0).unwrap().is_correction);
}

#[test]
fn sentences_are_distinct_and_their_posteriors_fit_in_one() {
    let mut composer = typed("tashuodeshishenme");
    composer.set_option("sentences", "20").unwrap();
    let texts = texts(&mut composer, 20);
    assert_eq!(std::collections::HashSet::<&String>::from_iter(&texts).len(), 20);
    assert!((0..20).all(|index| composer.candidate(index).unwrap().keys().end == 17));
    let total: f64 = (0..20).map(|index| composer.probability(index).unwrap()).sum();
    assert!((0.9..1.0001).contains(&total), "{total}");
    let characters = composer.character_probabilities(0).unwrap();
    assert!(characters.len() == 6 && characters[0] < characters[5], "{characters:?}");
}

#[test]
fn prediction_follows_the_context() {
    let mut composer = typed("");
    assert!(composer.predictions().is_empty());
    composer.set_context("祝你生日");
    assert!(composer.predictions()[..3].iter().any(|word| word == "快乐"));
}

#[test]
fn private_mode_keeps_no_context() {
    let mut composer = typed("nihao");
    composer.set_context("以前");
    composer.set_option("private", "on").unwrap();
    assert_eq!(composer.commit(), "你好");
    composer.set_context("秘密");
    assert_eq!(['3', '.', '.'].map(|key| composer.punctuate(key)), [None, None, Some(c"。")]);
    assert_eq!(composer.context(), "");
}

#[test]
fn errors_change_nothing_and_list_what_is_valid() {
    let mut composer = typed("nihao");
    let before = texts(&mut composer, 9);
    assert_eq!(
        composer.type_keys(&"a".repeat(MAX_KEYS)).unwrap_err().kind(),
        ErrorKind::LimitExceeded
    );
    assert_eq!(composer.type_keys("a\n").unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(composer.select(1 << 30).unwrap_err().kind(), ErrorKind::OutOfRange);
    for (name, value, valid) in
        [("layout", "x", "xiaohe"), ("sentences", "0", "auto"), ("x", "", "fuzzy")]
    {
        assert!(composer.set_option(name, value).unwrap_err().to_string().contains(valid));
    }
    assert_eq!(texts(&mut composer, 9), before);
}

fn random_keys(rng: &mut Rng) -> String {
    let syllable = Syllable::all().nth(rng.usize(..400)).unwrap().as_str();
    match rng.u8(..10) {
        0 => rng.char(' '..='~').into(),
        1 => "'".into(),
        2 | 3 => rng.lowercase().into(),
        _ => syllable.into(),
    }
}

#[test]
fn edits_give_the_candidates_of_typing_afresh() {
    for seed in 0..40 {
        let (mut rng, mut composer) = (Rng::with_seed(seed), typed(""));
        // Each selection's text, and where its keys end.
        let mut selections: Vec<(String, usize)> = Vec::new();
        for _ in 0..30 {
            match rng.u8(..12) {
                0 | 1 => drop(composer.backspace()),
                2 => drop(composer.delete()),
                3 => composer.set_cursor(rng.usize(..=composer.keys().len())).unwrap(),
                4 => drop(composer.move_by_syllables(rng.isize(-2..3))),
                5 => drop(composer.unselect()),
                6 => {
                    let index = rng.usize(..8);
                    if let Some(candidate) = composer.candidate(index) {
                        selections.push((candidate.text().to_string(), candidate.keys().end));
                        composer.select(index).unwrap();
                    }
                }
                _ => composer.type_keys(&random_keys(&mut rng)).unwrap(),
            }
            selections.retain(|selection| selection.1 <= composer.selected_keys());
            if rng.bool() {
                continue;
            }
            // Selected text is context to what follows, which spares finding each selection again.
            let mut fresh = typed(&composer.keys()[composer.selected_keys()..]);
            fresh.set_context(&String::from_iter(
                selections.iter().map(|selection| &selection.0[..]),
            ));
            assert_eq!(texts(&mut composer, 12), texts(&mut fresh, 12), "seed {seed}");
        }
    }
}

/// A long input skips columns by the key after them, and keeps scores across edits.
#[test]
fn edits_in_a_long_input_give_what_typing_it_at_once_gives() {
    let (mut rng, mut composer) = (Rng::with_seed(1), typed(""));
    for key in "womenmingtianxiawuquchaoshimaishuiguo".repeat(4).chars() {
        composer.type_keys(&key.to_string()).unwrap();
        assert_eq!(texts(&mut composer, 8), texts(&mut typed(composer.keys()), 8));
    }
    for _ in 0..60 {
        composer.set_cursor(rng.usize(..=composer.keys().len())).unwrap();
        match rng.bool() {
            true => composer.type_keys(&rng.lowercase().to_string()).unwrap(),
            false => drop(composer.backspace()),
        }
        assert_eq!(texts(&mut composer, 8), texts(&mut typed(composer.keys()), 8));
    }
}

#[test]
fn late_in_an_input_a_swap_across_syllables_is_still_corrected() {
    for (keys, text) in [
        ("womenmingtianyiqiqushanbgan", "我们明天一起去上班"),
        ("womenmingtianzaijiamnian", "我们明天再见面"),
    ] {
        let found = texts(&mut typed(keys), 3);
        assert!(found.iter().any(|it| it == text), "{keys}: {found:?}");
    }
}

#[test]
fn a_first_syllable_with_a_slip_offers_its_own_characters_before_other_readings() {
    for (keys, meant, other) in [("zhognguo", "中", "之"), ("zhognguoren", "种", "做")] {
        let found = texts(&mut typed(keys), 12);
        let mut before_other = found.iter().take_while(|it| *it != other);
        assert!(before_other.any(|it| it == meant), "{keys}: {found:?}");
    }
}

#[test]
fn no_keys_are_a_dead_end_and_none_are_lost() {
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let keys = match seed {
            0..26 => char::from(b'a' + seed as u8).to_string().repeat(MAX_KEYS),
            26..80 => (0..rng.usize(1..30)).map(|_| rng.char(' '..='~')).collect(),
            _ => (0..rng.usize(1..12)).map(|_| random_keys(&mut rng)).collect(),
        };
        let mut composer = typed(&keys);
        assert_eq!(composer.candidate(0).unwrap().keys(), 0..keys.len(), "{keys}");
        assert_eq!(composer.preedit().text().replace(' ', ""), keys.replace(' ', ""));
        let is_kept = |key: &char| !key.is_ascii_lowercase() && !matches!(key, '\'' | ' ');
        let text = composer.commit().to_string();
        assert!(
            text.chars().filter(char::is_ascii).filter(is_kept).count()
                >= keys.chars().filter(is_kept).count(),
            "{keys}"
        );
    }
}

#[test]
fn converting_a_line_leaves_punctuation_as_it_was() {
    let mut composer = typed("");
    composer.set_context("3");
    composer.convert_line("ni, hao").unwrap();
    assert_eq!(composer.punctuate('.'), None);
}

#[test]
fn a_text_with_no_reading_has_its_keys_for_pinyin() {
    for (keys, text, pinyin) in
        [("v12", "十二", "v12"), ("KTVla", "KTV", "KTV"), ("kubern", "Kubernetes", "kubern")]
    {
        let composer = &mut typed(keys);
        let index = position(composer, text);
        assert_eq!(composer.details(index).unwrap().pinyin.as_str(), pinyin);
    }
}
