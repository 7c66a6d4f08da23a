//! What the store keeps, and what it must not.

use crate::*;
use yinzi::ErrorKind;
use yinzi::internal::{Personal, WordKey};
use yinzi::user::{Counts, Import, ImportOptions};

fn name() -> Entry {
    entry("张梓涵", "zhang zi han")
}

fn sentence() -> Lesson {
    lesson([entry("明天", "ming tian"), name(), entry("请假", "qing jia")])
}

/// A store with some of everything, over several eras.
fn fill(store: &UserStore) {
    store.learn(&sentence());
    for number in 0..70 {
        store.learn(&lesson([numbered(number % 5), numbered(number % 3)]));
    }
    store.add((1000..3100).map(numbered).collect()).unwrap();
    store.add(vec![Entry { score: -4.25, ..entry("T恤衫", "T xu shan") }]).unwrap();
    store.hide("尼玛").unwrap();
}

#[test]
fn everything_outlives_the_handle() {
    let place = Place::new();
    let store = place.open();
    fill(&store);
    let before = exported(&store);
    drop(store);
    let store = place.open();
    assert_eq!(exported(&store), before);
    assert_eq!(store.snapshot().counts(), Counts { learned: 8, added: 2101, pairs: 15, hidden: 1 });
    assert_eq!(store.status(), Default::default());
}

#[test]
fn an_export_comes_back_without_loss() {
    let (from, to) = (Place::new(), Place::new());
    let (old, new) = (from.open(), to.open());
    fill(&old);
    let path = from.folder.path().join("export.txt");
    old.export(&path).unwrap();
    for _ in 0..2 {
        let report =
            new.import(Import::open(&path, &ImportOptions::default(), None).unwrap()).unwrap();
        assert_eq!((report.taken, report.skipped), (8 + 2101 + 15 + 1, vec![]));
        assert_eq!(exported(&new), exported(&old));
    }
    assert_eq!(old.export(&from.path).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn whatever_was_typed_and_picked_comes_back_from_the_file_and_from_an_export() {
    let (place, mut random) = (Place::new(), fastrand::Rng::with_seed(11));
    let store = place.open();
    for _ in 0..300 {
        let mut word = || Entry {
            reading: numbered(random.usize(..4)).reading,
            ..numbered(random.usize(..9))
        };
        let mut lesson = lesson([word(), word(), word()]);
        for word in &mut lesson.words {
            (word.chosen, word.model_score) = (random.usize(..3) == 0, Some(-3.0));
        }
        store.learn(&lesson);
    }
    let (export, copy) = (exported(&store), UserStore::in_memory());
    store.export(&place.file("export.txt")).unwrap();
    let import = Import::open(&place.file("export.txt"), &ImportOptions::default(), None);
    copy.import(import.unwrap()).unwrap();
    assert_eq!([exported(&place.open()), exported(&copy)], [export.as_str(); 2]);
}

#[test]
fn a_snapshot_never_changes() {
    let store = UserStore::in_memory();
    store.learn(&sentence());
    let snapshot = store.snapshot();
    store.clear().unwrap();
    assert_eq!(snapshot.counts().learned, 3);
    assert!(snapshot.pair(WordKey::of("明天".chars()), WordKey::of("张梓涵".chars())).is_some());
    assert_eq!(store.snapshot().counts(), Counts::default());
}

#[test]
fn older_use_fades() {
    let store = UserStore::in_memory();
    let [old, new] = [entry("子涵", "zi han"), entry("梓涵", "zi han")];
    (0..3).for_each(|_| drop(store.learn(&lesson([old.clone()]))));
    (0..2).for_each(|_| drop(store.learn(&lesson([new.clone()]))));
    let best = || store.snapshot().learned_words().next().unwrap().text;
    assert_eq!(best(), "子涵");
    store.forget("梓涵").unwrap();
    (0..8000).for_each(|_| drop(store.learn(&Lesson::default())));
    (0..2).for_each(|_| drop(store.learn(&lesson([new.clone()]))));
    assert_eq!(best(), "梓涵");
}

#[test]
fn undo_restores_what_was_there_and_keeps_what_came_since() {
    let place = Place::new();
    let store = place.open();
    fill(&store);
    let before = exported(&store);
    store.undo(store.learn(&lesson([name(), entry("秘密", "mi mi")])));
    assert_eq!(exported(&store), before);

    let receipt = store.learn(&lesson([entry("口令", "kou ling"), entry("秘密", "mi mi")]));
    store.learn(&lesson([entry("口令", "kou ling")]));
    store.undo(receipt);
    assert!(exported(&store).contains("learned\t口令\tkou ling\t\t1\t0\t0\n"));
    assert!(!place.holds("秘密"));

    // An import moves the lesson from the recent pages to the table.
    let receipt = store.learn(&lesson([entry("秘密", "mi mi")]));
    store.add((5000..7100).map(numbered).collect()).unwrap();
    store.undo(receipt);
    assert!(!place.holds("秘密"));
}

#[test]
fn what_is_forgotten_leaves_the_bytes() {
    let place = Place::new();
    let (store, other) = (place.open(), place.open());
    fill(&store);
    // Enough rows to split pages, which leaves stale copies of their neighbours.
    for number in 0..300 {
        store.learn(&lesson([numbered(number), name(), entry("张梓涵家", "zhang zi han jia")]));
    }
    other.refresh();
    for text in ["张梓涵", "T恤衫", "尼玛", &numbered(2000).text] {
        assert!(place.holds(text));
        assert!(store.forget(text).unwrap());
        assert!(!place.holds(text), "{text}");
        assert!(!exported(&other).contains(text));
        assert!(!store.forget(text).unwrap());
    }
    assert!(!place.holds("zhang zi han"));
    assert_eq!(other.snapshot().counts().added, 2099);
    assert!(learned(&other).contains(&"请假".to_owned()));

    store.clear().unwrap();
    assert!(!place.holds("请假") && !place.holds(&numbered(2001).text));
    other.refresh();
    assert_eq!(other.snapshot().counts(), Counts::default());
}

fn pairs(store: &UserStore) -> Vec<String> {
    let pair = |row: &str| match row.split('\t').collect::<Vec<_>>()[..] {
        ["pair", word, previous, ..] if !previous.is_empty() => Some(format!("{previous} {word}")),
        _ => None,
    };
    exported(store).lines().filter_map(pair).collect()
}

#[test]
fn a_pair_has_text_only_from_its_second_use_in_whichever_process() {
    let place = Place::new();
    let store = place.open();
    (0..100).for_each(|message| teach(&store, message * 6..message * 6 + 6));
    store.learn(&sentence());
    assert!(pairs(&store).is_empty() && place.holds("张梓涵"));
    assert!(!place.holds("明天张梓涵") && !place.holds("张梓涵\t明天"));
    let other = place.open();
    let keys = ["明天", "张梓涵"].map(|word| WordKey::of(word.chars()));
    let counts = |store: &UserStore| store.snapshot().pair(keys[0], keys[1]).is_some();
    assert!(counts(&store) && !counts(&other));
    let receipt = other.learn(&sentence());
    assert_eq!(pairs(&other), ["明天 张梓涵", "张梓涵 请假"]);
    other.undo(receipt);
    assert!(pairs(&store).is_empty() && !place.holds("张梓涵\t明天"));
}

#[test]
fn the_file_does_not_show_the_order_of_messages_or_of_their_words() {
    let offsets = |messages: [[usize; 3]; 2]| {
        let place = Place::new();
        let store = place.open();
        messages.iter().for_each(|words| drop(store.learn(&lesson(words.map(numbered)))));
        let bytes = std::fs::read(&place.path).unwrap();
        let find = |text: String| bytes.windows(text.len()).position(|it| it == text.as_bytes());
        Vec::from_iter((0..6).map(|number| find(numbered(number).text).unwrap()))
    };
    assert_eq!(offsets([[0, 1, 2], [3, 4, 5]]), offsets([[5, 2, 0], [1, 4, 3]]));
}

#[test]
fn corrections_count_at_once_but_form_no_chain() {
    let store = UserStore::in_memory();
    for number in 1..5 {
        let mut words = lesson([numbered(number - 1), numbered(number)]).words;
        let picked = LessonWord { chosen: true, ..words.pop().unwrap() };
        store.learn(&Lesson { previous: words.pop(), words: vec![picked], ..Lesson::default() });
    }
    let pair = |first: usize| format!("{} {}", numbered(first).text, numbered(first + 1).text);
    assert_eq!(pairs(&store), [pair(0), pair(2)]);
}

#[test]
fn a_short_message_with_a_correction_is_a_phrase_only_from_its_second_use() {
    let store = UserStore::in_memory();
    let mut message =
        lesson([entry("明天", "ming tian"), entry("去", "qu"), entry("复查", "fu cha")]);
    message.words.iter_mut().for_each(|word| word.model_score = Some(-2.5));
    message.words[2].chosen = true;
    let is_kept = || {
        store.learn(&message);
        exported(&store).contains("明天去复查")
    };
    assert_eq!([is_kept(), is_kept()], [false, true]);
}

#[test]
fn an_added_word_outlives_being_hidden() {
    let place = Place::new();
    place.open().add(vec![name()]).unwrap();
    place.open().hide("张梓涵").unwrap();
    assert!(place.open().unhide("张梓涵").unwrap());
    assert_eq!(Vec::from_iter(place.open().snapshot().added_words()), [name()]);
}

#[test]
fn growth_is_bounded_and_added_words_stay() {
    let place = Place::new();
    let store = place.open();
    store.add(vec![name()]).unwrap();
    let habit = lesson([entry("明天", "ming tian"), entry("请假", "qing jia")]);
    (0..5).for_each(|_| drop(store.learn(&habit)));
    for batch in 0..43 {
        store.learn_all(&vec![lesson((batch * 1000..(batch + 1) * 1000).map(numbered)); 2]);
    }
    drop(store);
    let store = place.open();
    let Counts { learned, pairs, added, .. } = store.snapshot().counts();
    assert!((28_000..=30_000).contains(&learned) && (38_000..=40_000).contains(&pairs));
    assert_eq!(added, 1);
    assert!(exported(&store).contains("pair\t请假\t明天\t"));
    assert!(place.files().iter().map(|file| file.1.len()).sum::<usize>() < 8 << 20);
}

#[test]
fn adding_again_changes_the_score_and_adds_no_copy() {
    let store = UserStore::in_memory();
    for count in [1, 3000] {
        store.add((0..count).map(numbered).collect()).unwrap();
        store.add(vec![Entry { score: -7.5, ..numbered(0) }]).unwrap();
        let snapshot = store.snapshot();
        assert_eq!(snapshot.counts().added, count);
        assert_eq!(
            snapshot.added_words().find(|it| it.text == numbered(0).text).unwrap().score,
            -7.5
        );
    }
    let bad = Entry { reading: Vec::new(), ..name() };
    assert!(store.add(vec![name(), bad]).is_err());
    assert_eq!(store.snapshot().counts().added, 3000);
}

#[test]
fn text_that_looks_like_sql_stays_text() {
    let place = Place::new();
    let text = "');DROP TABLE records;--";
    place.open().hide(text).unwrap();
    assert_eq!(place.open().snapshot().hidden_words().collect::<Vec<_>>(), [text]);
}

#[cfg(unix)]
#[test]
fn only_the_owner_can_read_the_files() {
    use std::os::unix::fs::PermissionsExt;
    let place = Place::new();
    let modes = || {
        let files = place.folder.path().read_dir().unwrap().flatten();
        files.map(|file| file.metadata().unwrap().permissions().mode() & 0o777).collect::<Vec<_>>()
    };
    let store = place.open();
    fill(&store);
    store.export(&place.folder.path().join("export.txt")).unwrap();
    assert_eq!(modes(), [0o600; 2]);
    drop(store);
    std::fs::set_permissions(&place.path, PermissionsExt::from_mode(0o644)).unwrap();
    let _store = place.open();
    assert_eq!(modes(), [0o600; 2]);
}
