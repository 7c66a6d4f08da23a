//! English among Chinese: what is offered, what is learned, and what is never kept.
#![cfg(feature = "builtin-model")]

mod common;

use common::page;
use yinzi::user::UserStore;
use yinzi::{Composer, Model};

fn composer(store: Option<&UserStore>) -> Composer {
    let mut composer = Composer::new(&Model::builtin().unwrap());
    composer.set_user(store);
    composer
}

fn pick(composer: &mut Composer, keys: &str, text: &str) {
    let index = page(composer, keys, 30).iter().position(|it| it == text).expect(text);
    composer.select(index).unwrap();
    assert_eq!(composer.commit().as_str(), text);
}

fn commit_as_typed(composer: &mut Composer, keys: &str) {
    page(composer, keys, 0);
    composer.commit_raw();
}

fn learned_english(store: &UserStore) -> Vec<String> {
    let words = store.snapshot().learned_words().map(|word| word.text).collect::<Vec<_>>();
    words.into_iter().filter(|word| word.is_ascii()).collect()
}

#[test]
fn a_new_word_is_kept_from_its_second_use_and_then_joins_clauses() {
    let store = UserStore::in_memory();
    let mut composer = composer(Some(&store));
    assert!(!page(&mut composer, "wozaiyongzentrixkaifa", 5).contains(&"我在用Zentrix开发".into()));
    commit_as_typed(&mut composer, "Zentrix");
    assert!(learned_english(&store).is_empty());
    commit_as_typed(&mut composer, "Zentrix");
    assert_eq!(page(&mut composer, "zentrix", 1), ["Zentrix"]);
    assert_eq!(page(&mut composer, "wozaiyongzentrixkaifa", 1), ["我在用Zentrix开发"]);
    assert!(page(&mut composer, "zentr", 5).contains(&"Zentrix".into()));
    assert_eq!(page(&mut composer, "ZENTRIX", 1), ["ZENTRIX"]);

    page(&mut composer, "zentrix", 1);
    assert!(composer.forget_candidate(0).unwrap());
    assert!(learned_english(&store).is_empty());
}

#[test]
fn a_word_or_its_capitals_move_up_when_they_are_picked() {
    let store = UserStore::in_memory();
    let mut composer = composer(Some(&store));
    for (keys, word) in [("like", "like"), ("youtube", "YouTube")] {
        assert_ne!(page(&mut composer, keys, 1), [word]);
        (0..3).for_each(|_| pick(&mut composer, keys, word));
        assert_eq!(page(&mut composer, keys, 1), [word]);
    }
    assert_eq!(page(&mut composer, "wolikeguolai", 1), ["我立刻过来"]);
    assert_eq!(page(&mut composer, "zaiyoutubeshangkan", 1), ["在YouTube上看"]);
}

#[test]
fn passwords_codes_and_addresses_are_never_kept() {
    let store = UserStore::in_memory();
    let mut composer = composer(Some(&store));
    let secrets = "hunter2 Tr0ub4dor xkqzvwpt qwertyui asdfgh abcdef aaaaaa woaini zhangsan \
        correcthorsebattery mypassword iloveyou hElLoWoRlD KXQP secret_key lisi@example.org \
        sk-mango 6monkey";
    for secret in secrets.split_whitespace() {
        (0..3).for_each(|_| commit_as_typed(&mut composer, secret));
        assert_eq!(learned_english(&store), [""; 0], "{secret}");
    }
    composer.set_context("账号 88");
    composer.type_keys("monkey").unwrap();
    composer.commit_raw();
    assert!(learned_english(&store).is_empty());
}

#[test]
fn no_english_is_learned_in_private_or_when_it_is_off() {
    for (option, value) in [("private", "on"), ("english", "off")] {
        let store = UserStore::in_memory();
        let mut composer = composer(Some(&store));
        composer.set_option(option, value).unwrap();
        (0..3).for_each(|_| commit_as_typed(&mut composer, "meeting"));
        assert!(learned_english(&store).is_empty());
    }
}

#[test]
fn a_hidden_word_is_in_no_clause() {
    let store = UserStore::in_memory();
    let mut composer = composer(Some(&store));
    assert_eq!(page(&mut composer, "mingtianyougemeeting", 1), ["明天有个meeting"]);
    store.hide("meeting").unwrap();
    assert_ne!(page(&mut composer, "mingtianyougemeeting", 1), ["明天有个meeting"]);
}

#[test]
fn a_latin_beginning_can_be_selected_by_itself() {
    let mut composer = composer(None);
    let index = page(&mut composer, "B5zhi", 5).iter().position(|it| it == "B5").unwrap();
    composer.select(index).unwrap();
    assert!((0..9).any(|index| composer.candidate(index).unwrap().text() == "只"));
}

#[test]
fn spaces_can_part_chinese_from_latin_words() {
    let mut composer = composer(None);
    composer.set_option("latin_spaces", "on").unwrap();
    assert_eq!(composer.convert_line("wo yong python xie le 3 ge").unwrap(), "我用 python 写了3个");
    let analysed = composer.conversions("yongMP3tingge", 1, true).unwrap().candidates.remove(0);
    assert_eq!(analysed.text, "用 MP3 听歌");
    assert_eq!(analysed.analysis.unwrap().character_probabilities.len(), 8);
    for (keys, text) in [("dakai", "打开"), ("chrome", " chrome"), ("kankan", " 看看")] {
        composer.type_keys(keys).unwrap();
        assert_eq!(composer.commit().as_str(), text);
    }
}

#[test]
fn editing_gives_what_typing_afresh_gives() {
    let store = UserStore::in_memory();
    let (mut edited, mut fresh) = (composer(Some(&store)), composer(Some(&store)));
    (0..2).for_each(|_| commit_as_typed(&mut edited, "Zentrix"));
    let pieces =
        ["wo", "yong", "de", "bug", "python", "Go", "zentrix", "'", " ", "A4", "zhi", "ee"];
    let mut random = fastrand::Rng::with_seed(14);
    for _ in 0..40 {
        edited.reset();
        for _ in 0..6 {
            edited.set_cursor(random.usize(..=edited.keys().len())).unwrap();
            edited.type_keys(random.choice(pieces).unwrap()).unwrap();
            edited.candidate(0);
            (0..random.u8(..2)).for_each(|_| _ = edited.backspace());
        }
        let listed = (0..8).map_while(|index| Some(edited.candidate(index)?.text().to_string()));
        let listed = Vec::from_iter(listed);
        assert_eq!(listed, page(&mut fresh, edited.keys(), 8), "{}", edited.keys());
    }
}
