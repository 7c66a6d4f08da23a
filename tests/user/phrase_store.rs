//! Custom phrases in a store and its file.

use crate::*;
use std::io::{BufRead, BufReader};
use yinzi::ErrorKind;
use yinzi::user::{MAX_CODE_KEYS, MAX_PHRASE_BYTES, PhraseKind};

fn pin(code: &str, text: &str) -> Phrase {
    Phrase { kind: PhraseKind::Pin, ..Phrase::new(code, text) }
}

fn many(numbers: std::ops::Range<usize>) -> Vec<Phrase> {
    numbers.map(|it| phrase(&format!("c{it}"), 2, &format!("第{it}条\n\t短语"))).collect()
}

#[test]
fn a_new_phrase_takes_its_place_and_moves_the_others_down() {
    let store = UserStore::in_memory();
    let add = |phrase| store.add_phrases(&[phrase]).unwrap();
    [phrase("a", 1, "甲"), phrase("a", 2, "乙"), phrase("a", 5, "丙"), phrase("a", 1, "丁")]
        .into_iter()
        .for_each(add);
    assert_eq!(
        phrases(&store),
        ["a 1 phrase 丁", "a 2 phrase 甲", "a 3 phrase 乙", "a 5 phrase 丙"]
    );
    [phrase("a", 4, "甲"), pin("a", "乙"), pin("a", "丙")].into_iter().for_each(add);
    assert!(store.remove_phrase("a", Some("丁")).unwrap());
    assert_eq!(phrases(&store), ["a 1 pin 丙", "a 3 phrase 乙", "a 4 phrase 甲", "a 5 phrase 丙"]);
    assert!(store.unpin("a").unwrap() && !store.unpin("a").unwrap());
    assert_eq!(store.snapshot().phrase_count(), 3);
    assert!(store.remove_phrase("a", None).unwrap() && !store.remove_phrase("a", None).unwrap());
}

#[test]
fn a_bad_phrase_adds_nothing_and_is_not_quoted() {
    let store = UserStore::in_memory();
    for bad in [
        phrase("", 1, "secret"),
        phrase("se cret", 1, "secret"),
        phrase(&"secret".repeat(11), 1, "secret"),
        phrase("a", 0, "secret"),
        phrase("a", 1000, "secret"),
        phrase("a", 1, ""),
        phrase("a", 1, "secret\0"),
        phrase("a", 1, &"secret".repeat(651)),
        Phrase { kind: PhraseKind::Dynamic, ..phrase("a", 1, "$secret") },
    ] {
        let error = store.add_phrases(&[phrase("b", 1, "好"), bad]).unwrap_err();
        assert!(error.kind() == ErrorKind::InvalidArgument && !error.to_string().contains("cret"));
    }
    assert_eq!(store.snapshot().phrase_count(), 0);
}

#[test]
fn phrases_last_and_reach_other_handles() {
    let place = Place::copy_of("user-store-1");
    let (store, other) = (place.open(), place.open());
    let counts = store.snapshot().counts();
    let longest = phrase(&"a".repeat(MAX_CODE_KEYS), 9, &"长".repeat(MAX_PHRASE_BYTES / 3));
    for (round, batch) in
        [vec![longest], many(0..1), many(1..3000), vec![pin("shi", "时")]].iter().enumerate()
    {
        store.add_phrases(batch).unwrap();
        other.refresh();
        assert_eq!(phrases(&other), phrases(&store), "{round}");
    }
    assert!(other.remove_phrase("c7", None).unwrap());
    assert_eq!(place.open().snapshot().counts(), counts);
    (0..400).for_each(|number| teach(&store, number..number + 1));
    assert_eq!((phrases(&place.open()), store.snapshot().phrase_count()), (phrases(&other), 3001));
}

#[test]
fn removing_forgetting_and_clearing_wipe_the_text() {
    for others in [0, 1000] {
        let place = Place::new();
        let store = place.open();
        let own = [
            phrase("a", 1, "听涛路"),
            phrase("b", 1, "章梓晗"),
            phrase("c", 1, "章梓晗的家"),
            pin("d", "找章梓晗"),
        ];
        store.add_phrases(&[&own[..], &many(0..others)].concat()).unwrap();
        assert!(place.holds("听涛路") && store.remove_phrase("a", None).unwrap());
        assert!(!place.holds("听涛路") && store.forget("章梓晗").unwrap());
        assert!(!place.holds("找章梓晗") && place.holds("章梓晗的家"));
        assert_eq!(store.snapshot().phrase_count(), others + 1);
        store.clear().unwrap();
        assert!(!place.holds("章梓晗") && phrases(&place.open()).is_empty());
    }
}

#[test]
fn a_damaged_or_removed_file_keeps_its_phrases() {
    let place = Place::new();
    let store = place.open();
    store.add_phrases(&many(0..2000)).unwrap();
    store.add_phrases(&[phrase("c1", 1, "第1条\n\t短语"), pin("shi", "时")]).unwrap();
    let mut bytes = std::fs::read(&place.path).unwrap();
    bytes[..4096].fill(7);
    let salvaged = Place::holding(&bytes).open();
    assert_eq!((salvaged.status().health, phrases(&salvaged)), (Health::Damaged, phrases(&store)));

    std::fs::remove_file(&place.path).unwrap();
    store.flush().unwrap();
    assert_eq!(phrases(&place.open()), phrases(&salvaged));
}

#[test]
fn killed_writers_lose_no_phrase_that_was_added() {
    if let Ok(argument) = std::env::var("YINZI_TEST_CHILD") {
        let (first, path) = argument.split_once(' ').unwrap();
        let store = UserStore::open(path.as_ref()).unwrap();
        for number in (first.parse().unwrap()..).take(1000) {
            store.add_phrases(&many(number..number + 1)).unwrap();
            println!("\nadded {number}");
        }
        return;
    }
    let (place, mut added) = (Place::new(), Vec::new());
    for round in 0..5 {
        let writers = [0, 1000].map(|offset| {
            let argument = format!("{} {}", 2000 * round + offset, place.path.display());
            let test = "phrase_store::killed_writers_lose_no_phrase_that_was_added";
            child(test, &argument).stdout(std::process::Stdio::piped()).spawn().unwrap()
        });
        for mut writer in writers {
            let mut lines =
                BufReader::new(writer.stdout.take().unwrap()).lines().map_while(Result::ok);
            let numbers =
                lines.by_ref().filter_map(|it| it.strip_prefix("added ")?.parse::<usize>().ok());
            added.extend(numbers.take(3 + 7 * round));
            writer.kill().unwrap();
            writer.wait().unwrap();
        }
    }
    let store = place.open();
    let kept = store.snapshot().phrases();
    assert_eq!((store.status().health, added.len()), (Health::Ok, 170));
    assert!(added.iter().all(|&number| kept.contains(&many(number..number + 1)[0])));
}
