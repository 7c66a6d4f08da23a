//! Typing custom phrases and pinning candidates, with the built-in model.

use crate::common::{choose, position, texts};
use crate::*;
use yinzi::composer::{CandidateKind, LocalTime};
use yinzi::session::{Field, Session};
use yinzi::user::{Counts, PhraseKind};
use yinzi::{Composer, Model};

const ADDRESS: &str = "青禾市听涛路 12 号\nRoom 3";

fn store_with(phrases: &[Phrase]) -> UserStore {
    let store = UserStore::in_memory();
    store.add_phrases(phrases).unwrap();
    store
}

fn composer(store: &UserStore) -> Composer {
    let mut composer = Composer::new(&Model::builtin().unwrap());
    composer.set_user(Some(store));
    composer
}

fn page(composer: &mut Composer, keys: &str) -> Vec<String> {
    common::page(composer, keys, 5)
}

/// What a session commits for `keys`, among which a name stands in braces.
fn press(session: &mut Session, keys: &str) -> String {
    for (index, part) in keys.split(['{', '}']).enumerate() {
        match index % 2 {
            0 => part.chars().for_each(|key| _ = session.press(key.into())),
            _ => _ = session.press(part.parse().unwrap()),
        }
    }
    session.view().commit.to_string()
}

fn session(store: &UserStore) -> Session {
    let mut session = Session::new(&Model::builtin().unwrap());
    session.composer().set_user(Some(store));
    session
}

#[test]
fn phrases_take_their_places_and_leave_the_rest_in_order() {
    let plain = &mut composer(&UserStore::in_memory());
    for keys in ["dz", "dizhi", "xian", "iiii"] {
        let own = [phrase(keys, 1, ADDRESS), phrase(keys, 2, "→ x"), phrase(keys, 999, "最后一条")];
        let composer = &mut composer(&store_with(&own));
        let (found, usual) = (page(composer, keys), page(plain, keys));
        assert_eq!(found[..2], [ADDRESS, "→ x"]);
        assert_eq!(
            found[2..found.len().min(usual.len() + 2)],
            usual[..usual.len().min(3)],
            "{keys}"
        );
        assert_eq!(composer.preedit().text(), plain.preedit().text());
        assert_eq!(composer.candidate(0).unwrap().kind(), CandidateKind::Phrase);
        assert_eq!(texts(composer, 999).last().unwrap(), "最后一条");

        assert!(!page(composer, &format!("{keys}a")).contains(&ADDRESS.into()));
        composer.set_option("phrases", "off").unwrap();
        assert_eq!(page(composer, keys), usual);
    }
    let composer =
        &mut composer(&store_with(&[phrase("shi", 3, "OK"), phrase("nihao", 1, "你好")]));
    assert_eq!(page(composer, "shi")[2], "OK");
    assert_eq!(page(composer, "nihao"), page(plain, "nihao"));
}

#[test]
fn phrases_work_under_every_layout_and_script() {
    let composer = &mut composer(&store_with(&[phrase("dz", 1, ADDRESS), phrase("wm", 1, "网名")]));
    for (layout, keys) in [("full", "dz"), ("xiaohe", "dz"), ("zhuyin", "dz"), ("zhuyin", "dz ")] {
        composer.set_option("layout", layout).unwrap();
        assert_eq!(page(composer, keys)[0], ADDRESS, "{layout}");
    }
    composer.set_option("layout", "t9").unwrap();
    assert_eq!(page(composer, "39")[0], ADDRESS);
    assert_eq!(page(composer, "96")[..2], ["我", "网名"]);
    composer.set_option("layout", "full").unwrap();
    assert_ne!(page(composer, "39")[0], ADDRESS);
    if composer.set_option("script", "taiwan").is_ok() {
        assert_eq!(page(composer, "dz")[0], ADDRESS);
    }
}

#[test]
fn a_phrase_follows_a_selection_and_teaches_nothing() {
    let store = store_with(&[phrase("dz", 1, ADDRESS), phrase("mm", 2, "python")]);
    let composer = &mut composer(&store);
    for (keys, text) in [("dz", ADDRESS), ("mm", "python")] {
        page(composer, keys);
        choose(composer, text);
        assert_eq!(composer.commit().as_str(), text);
    }
    assert_eq!(store.snapshot().counts(), Counts::default());

    page(composer, "songdaodz");
    choose(composer, "送到");
    assert_eq!(composer.commit().as_str(), format!("送到{ADDRESS}"));
    assert_eq!(learned(&store), ["送到"]);
}

#[test]
fn taking_the_conversion_behind_a_phrase_is_no_correction() {
    let [with, without] = [store_with(&[phrase("dizhi", 1, ADDRESS)]), UserStore::in_memory()];
    for (store, index) in [(&with, 1), (&without, 0)] {
        let composer = &mut composer(store);
        page(composer, "dizhi");
        composer.select(index).unwrap();
        composer.commit();
    }
    with.remove_phrase("dizhi", None).unwrap();
    assert_eq!(exported(&with), exported(&without));
}

#[test]
fn a_pinned_candidate_is_first_until_it_is_unpinned() {
    let store = UserStore::in_memory();
    let composer = &mut composer(&store);
    let usual = page(composer, "shi");
    for (keys, text) in [("shi", "狮"), ("shi'jie", "诗")] {
        page(composer, keys);
        let index = position(composer, text);
        composer.pin_candidate(index).unwrap();
    }
    assert_eq!(phrases(&store), ["shi 1 pin 诗"]);
    assert_eq!(page(composer, "shi")[..2], ["诗", &usual[0]]);
    assert_eq!(composer.details(0).unwrap().pinyin.as_str(), "shi");
    assert!(composer.is_pinned(0).unwrap() && !composer.unpin_candidate(1).unwrap());
    assert!(composer.unpin_candidate(0).unwrap());
    assert_eq!(texts(composer, 5), usual);
}

#[test]
fn a_dynamic_phrase_follows_the_clock_and_no_date_is_pinned() {
    let store = store_with(&[Phrase {
        kind: PhraseKind::Dynamic,
        ..Phrase::new("rq", "$year/$day $fullhour时")
    }]);
    let composer = &mut composer(&store);
    composer
        .set_clock(Some(Arc::new(|| Some(LocalTime { unix_seconds: 86_400, utc_offset: 28_800 }))));
    assert_eq!(page(composer, "rq")[0], "1970/2 8时");
    let date = position(composer, "1970年1月2日");
    assert!(composer.pin_candidate(0).is_err() && composer.pin_candidate(date).is_err());
    composer.set_clock(Some(Arc::new(|| None)));
    assert!(page(composer, "rq").iter().all(|text| !text.contains('/')));
}

#[test]
fn a_pinned_word_is_learned_like_any_other() {
    let store = store_with(&[Phrase { kind: PhraseKind::Pin, ..Phrase::new("mo", "墨") }]);
    let composer = &mut composer(&store);
    page(composer, "limo");
    choose(composer, "李");
    assert_eq!(composer.commit().as_str(), "李墨");
    assert!(learned(&store).contains(&"李墨".into()));
}

#[test]
fn a_key_pins_and_unpins_but_not_in_private() {
    let store = store_with(&[phrase("dz", 1, "甲方"), phrase("dz", 2, ADDRESS)]);
    let (before, session) = (phrases(&store), &mut session(&store));
    assert_eq!(press(session, "dz{Down}{Control+t}{space}dz{space}"), ADDRESS.repeat(2));
    let pinned = exported(&store);
    session.set_field(Field::Private);
    assert_eq!(press(session, "dz{Control+t}{space}shi{Down}{Control+t}{Escape}"), ADDRESS);
    assert_eq!(exported(&store), pinned);
    session.set_field(Field::Normal);
    assert_eq!(press(session, "dz{Control+t}{space}"), "甲方");
    assert_eq!(phrases(&store), before);
    assert!(!session.press("Control+t".parse().unwrap()));
}

#[test]
fn a_session_types_codes_with_capitals_digits_and_marks() {
    let own = [phrase("RnD", 1, "研发部"), phrase("dz2", 1, ADDRESS), phrase("a.b", 1, "甲乙")];
    let session = &mut session(&store_with(&own));
    for Phrase { code, text, .. } in own {
        assert_eq!(press(session, &format!("{code}{{space}}")), text);
    }
    assert_eq!(press(session, "nihao1"), "你好");
}
