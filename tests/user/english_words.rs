//! English words in stores, dictionaries and word lists.

use crate::*;
use yinzi::user::{Import, ImportOptions};

fn import(text: &str) -> yinzi::Result<Import> {
    Import::read(text.as_bytes(), Path::new("list"), &ImportOptions::default(), None)
}

/// The words with their readings, and the lines that were skipped.
fn read(text: &str) -> (Vec<String>, Vec<usize>) {
    let (words, report) = import(text).unwrap().into_dictionary().unwrap();
    let words = words.entries().map(|it| format!("{} {}", it.text, it.pinyin()));
    (words.collect(), report.skipped.iter().map(|it| it.line).collect())
}

const WORDS: [&str; 3] = ["iPhone I P H O N E", "kubectl K U B E C T L", "python P Y T H O N"];

#[test]
fn an_english_word_is_read_by_its_letters() {
    for code in [None, Some(""), Some("iphone"), Some("I P H O N E")] {
        assert_eq!(Entry::parse("iPhone", code, None).unwrap().pinyin(), "I P H O N E");
    }
    assert_eq!(Entry::parse("men", Some("men"), None).unwrap().pinyin(), "M E N");
    for (word, code) in [("iPhone", "ai feng"), ("hunter2", ""), ("a b", ""), ("café", "")] {
        assert!(Entry::parse(word, Some(code), None).is_err(), "{word}");
    }
}

#[test]
fn lists_of_every_shape_give_the_same_english_words() {
    for form in [
        "W",
        "W 3",
        "W C",
        "W C 3",
        ",W,3",
        "W,C,3",
        "W\t\t3",
        "\"W\";\"C\"",
        "W 3 a note",
        "W # 备注",
    ] {
        let row = |word: &str| form.replace('C', &word.to_lowercase()).replace('W', word) + "\n";
        let list = ["python", "iPhone", "kubectl"].map(row).concat();
        assert_eq!(read(&list), (WORDS.map(String::from).into(), vec![]), "{form}");
    }
    let table = std::fs::read_to_string(fixture("dictionaries/english.dict.yaml")).unwrap();
    assert_eq!(read(&table), (WORDS.map(String::from).into(), vec![10, 11]));
    for list in [
        "word,count\niPhone,3\n",
        "iphone \tiPhone\tc=3 d=0.5 t=9\n",
        "# Gboard Dictionary version:1\n\tiPhone\ten-US\n\tHandy\tde-DE\n",
        "# Gboard Dictionary version:1\niPhone\ten-US\n",
    ] {
        assert_eq!(read(list).0, WORDS[..1], "{list}");
    }
}

#[test]
fn prose_and_pinyin_without_its_word_are_not_english_words() {
    let (words, skipped) = read("My own words\n梓涵,zihan,3\n,limo,2\nzi han\npython\n");
    assert_eq!((words, skipped), (vec![WORDS[2].into(), "梓涵 zi han".into()], vec![1, 3, 4]));
}

#[test]
fn english_words_are_exported_hidden_and_forgotten() {
    let place = Place::new();
    let store = place.open();
    store.add(vec![entry("iPhone", "")]).unwrap();
    // A word that no model knows is kept from its second use.
    ["python", "on", "python", "on"]
        .into_iter()
        .for_each(|word| drop(store.learn(&lesson([entry(word, "")]))));
    store.hide("kubectl").unwrap();
    let copy = UserStore::in_memory();
    copy.import(import(&exported(&place.open())).unwrap()).unwrap();
    assert_eq!((exported(&copy), copy.snapshot().counts().hidden), (exported(&store), 1));

    assert!(copy.forget("on").unwrap());
    assert_eq!(learned(&copy), ["python"]);
    assert!(store.forget("python").unwrap() && store.forget("iPhone").unwrap());
    assert_eq!(learned(&store), ["on"]);
    assert!(!place.holds("python") && !place.holds("iPhone"));
}
