//! Reading the phrase files of Rime, Sogou and fcitx5.

use crate::*;
use proptest::prelude::*;
use yinzi::user::{Format, Import, ImportOptions, MAX_PHRASE_BYTES, MAX_PHRASES, PhraseKind};
use yinzi::{ErrorKind, Result};

fn open(name: &str, bytes: impl AsRef<[u8]>) -> Result<Import> {
    Import::read(bytes.as_ref(), Path::new(name), &ImportOptions::default(), None)
}

/// The phrases, the format and the lines that were skipped.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> (Vec<String>, Format, Vec<usize>) {
    let store = UserStore::in_memory();
    let report = store.import(open(name, bytes).unwrap()).unwrap();
    assert_eq!(report.taken, store.snapshot().phrase_count());
    (phrases(&store), report.format, report.skipped.iter().map(|row| row.line).collect())
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(fixture("dictionaries").join(name)).unwrap()
}

/// `text` as it is, and as Windows saves it, with stray spaces.
fn as_saved(text: &str) -> [Vec<u8>; 3] {
    let windows = format!("\u{FEFF}{}", text.replace('\n', " \r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), windows.into(), wide]
}

#[test]
fn sogou_and_fcitx5_give_the_same_phrases() {
    for (name, format, hour, skipped) in [
        ("sogou-phrases.ini", Format::SogouPhrases, "$fullhour", vec![]),
        ("fcitx5-phrases.txt", Format::FcitxPhrases, "${fullhour_hh}", vec![6, 10]),
    ] {
        let expected = [
            "dz 1 phrase 青禾市听涛路 12 号",
            "ht 1 phrase #话题#",
            &format!("jt 2 dynamic $year年$month月$day_dd日 {hour}时"),
            "qm 1 phrase 此致\n\n敬礼！",
            "yx 1 phrase \"Me\" <me@example.org>",
            "yx 2 phrase me@example.org",
        ];
        for bytes in as_saved(&sample(name)) {
            assert_eq!(
                read("-", bytes),
                (expected.map(String::from).into(), format, skipped.clone())
            );
        }
    }
    assert_eq!(read("Phrases.ini", "a,1=\"C:\\new\"").0, ["a 1 phrase \"C:\\new\""]);
    assert_eq!(read("customphrase", "a,1=C:\\new").0, ["a 1 phrase C:\\new"]);
}

#[test]
fn a_text_of_several_lines_ends_at_the_next_phrase() {
    let (found, ..) = read("-", "a,1=\n# one\n  x, 2 = y\n; three\n\n\nb,1=c,2=d\n");
    assert_eq!(found, ["a 1 phrase # one\n  x, 2 = y\n; three", "b 1 phrase c,2=d"]);
}

#[test]
fn quick_phrases_leave_pinyin_its_first_candidate() {
    let (found, format, _) = read("QuickPhrase.mb", sample("quick-phrases.mb"));
    let expected = [
        "dz 1 phrase 青禾市听涛路 12 号",
        "qm 1 phrase 此致\n\n敬礼！",
        "xiao 2 phrase (^_^)",
        "xiao 3 phrase ¯\\_(ツ)_/¯",
    ];
    assert_eq!((found, format), (expected.map(String::from).into(), Format::QuickPhrases));
}

#[test]
fn rimes_weights_give_the_places() {
    let file = "# 注释\n地\td\t2\n的\td\t30\n得\td\t2\n一个\tyi ge\nsee #1, \"ok\"\tok\n\
                旧\tj\t-1\nthis row has no tab\n没有编码\n# no comment\n#话题\tht\n";
    let expected = [
        "d 1 phrase 的",
        "d 2 phrase 地",
        "d 3 phrase 得",
        "ht 1 phrase #话题",
        "ok 1 phrase see #1, \"ok\"",
        "yige 1 phrase 一个",
    ];
    for bytes in as_saved(file) {
        let expected = (expected.map(String::from).into(), Format::RimePhrases, vec![7, 8, 9]);
        assert_eq!(read("custom_phrase.txt", bytes), expected);
    }
    assert_eq!(read("custom_phrase.txt", "# no comment\n#1\ta\n").0, ["a 1 phrase #1"]);
    assert_eq!(read("custom_phrase.txt", "龍橋\tlq\n").0, ["lq 1 phrase 龍橋"]);
}

#[test]
fn a_bad_row_names_its_line_and_costs_nothing_else() {
    let long = "密".repeat(MAX_PHRASE_BYTES / 3 + 1);
    for bad in [
        "密码",
        "a,x=密码",
        "a,0=密码",
        "地址,1=密码",
        ",1=密码",
        "a,1=密\u{7}码",
        "a,1=",
        "z,2=末",
    ]
    .map(String::from)
    .into_iter()
    .chain([format!("a,1={long}"), format!("a,1=\n{}", long.repeat(9))])
    {
        for (file, line) in
            [(format!("{bad}\nb,1=首\nz,1=末"), 1), (format!("b,1=首\n{bad}\nz,1=末"), 2)]
        {
            let (found, _, skipped) = read("mine.txt", file);
            assert_eq!(
                (found.join("|"), skipped),
                ("b 1 phrase 首|z 1 phrase 末".into(), vec![line])
            );
        }
    }
    let message = open("mine.txt", "; 注释\na,0=密码\n").err().unwrap().to_string();
    assert!(
        message.starts_with("mine.txt") && message.contains("line 2") && !message.contains('密')
    );
}

#[test]
fn too_many_phrases_are_refused() {
    let error = open("-", "a,1=b\n".repeat(MAX_PHRASES + 1)).err().unwrap();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
}

#[test]
fn a_dictionary_takes_no_phrases() {
    let error = open("-", "a,1=b\n").unwrap().into_dictionary().err().unwrap();
    assert!(error.to_string().contains("into a user store"));
}

const TEXT: &str = "[a地 \t\n\r\\\\\"#$;=,n\u{FEFF}\u{3000}]{1,12}";

proptest! {
    #![proptest_config(common::seeded::seeded(256))]

    #[test]
    fn an_export_keeps_any_phrase(rows in prop::collection::vec(("[ab#\"]{1,2}", TEXT, 0..4u32), 1..9)) {
        let (store, copy) = (UserStore::in_memory(), UserStore::in_memory());
        for (code, text, place) in rows {
            let pin = Phrase { kind: PhraseKind::Pin, ..Phrase::new(&format!("{code} "), &text) };
            store.add_phrases(&[if place == 0 { pin } else { phrase(&code, place, &text) }]).unwrap();
        }
        for _ in 0..2 {
            copy.import(open("-", exported(&store)).unwrap()).unwrap();
            prop_assert_eq!(phrases(&copy), phrases(&store));
        }
    }

    #[test]
    fn a_text_that_fcitx5_quoted_comes_back(text in TEXT) {
        let text = format!("a{text}");
        let escaped = Phrase::new("a", &text).escaped_text().replace('"', "\\\"");
        prop_assert_eq!(read("-", format!("a,3=\"{escaped}\"\n")).0, [format!("a 3 phrase {text}")]);
    }

    #[test]
    fn no_row_goes_unaccounted(rows in prop::collection::vec("[ab]{0,2}[,\t ](1|-1|0|x|)[=\t][甲乙$]{1,2}", 1..9)) {
        for name in ["customphrase", "custom_phrase.txt", "a.mb"] {
            match open(name, rows.join("\n")) {
                Ok(file) => prop_assert_eq!(file.report().taken + file.report().skipped.len(), rows.len()),
                Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Parse),
            }
        }
    }
}
