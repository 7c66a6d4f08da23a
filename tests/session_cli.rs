//! `yinzi press` and `yinzi serve`, run as a user runs them.
#![cfg(all(feature = "cli", feature = "builtin-model"))]

mod common;

use common::command::{printed, run, spawn};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};

fn press(arguments: &[&str]) -> Result<String, String> {
    let output = run(&[&["press"], arguments].concat(), "");
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

#[test]
fn the_table_of_presses_holds() {
    let mut by_context = BTreeMap::<_, Vec<_>>::new();
    let rows = include_str!("session-presses.tsv").lines();
    for row in rows.filter(|row| !row.is_empty() && !row.starts_with('#')) {
        let [presses, context, text] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        by_context.entry(context).or_default().push((presses, text));
    }
    let mut wrong = String::new();
    for (context, rows) in by_context {
        let arguments =
            ["--context", context, "--"].into_iter().chain(rows.iter().map(|row| row.0));
        let printed = press(&Vec::from_iter(arguments)).unwrap();
        assert_eq!(printed.lines().count(), rows.len());
        for ((presses, text), got) in
            rows.iter().zip(printed.lines()).filter(|(row, got)| row.1 != *got)
        {
            wrong += &format!("{presses} after {context:?} gave {got:?}, not {text:?}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn press_takes_options_and_names_a_bad_key() {
    let options = ["--set", "layout=microsoft", "--set", "punctuation=latin"];
    assert_eq!(press(&[&options[..], &["bzj;,", "{ {}"]].concat()).unwrap(), "北京,\n{ {}\n");
    assert!(press(&["--set", "colour=red", "a"]).unwrap_err().contains("page_size"));
    let complaint = press(&["a", "ni{secret}"]).unwrap_err();
    assert!(
        complaint.contains("sequence 2, key 3") && !complaint.contains("secret"),
        "{complaint}"
    );
}

#[test]
fn press_reads_standard_input_in_the_encoding_that_is_named() {
    let in_gbk = encoding_rs::GBK.encode("他说nihao{space}\n").0;
    assert_eq!(printed(&["press", "--encoding", "gbk"], in_gbk), "他说你好\n");
}

#[test]
fn serve_answers_each_line_and_outlasts_bad_ones() {
    let mut child = spawn(&["serve"]);
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut send = |line: &[u8]| -> Value {
        input.write_all(&[line, b"\r\n"].concat()).unwrap();
        serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(
        send("\u{feff}{\"key\": \"s\", \"context\": \"我买了一本\"}".as_bytes())["handled"],
        true
    );
    send(br#"{"keysym": 104, "modifiers": 16}"#);
    let too_long = vec![b' '; 17 << 20];
    for bad in [
        &b"secret"[..],
        b"",
        b"[]",
        b"\xff",
        &too_long,
        br#"{"secret": 1}"#,
        br#"{"key": "secret"}"#,
        br#"{"select": "secret"}"#,
        br#"{"select": 99}"#,
        br#"{"keysym": -1}"#,
        br#"{"key": "a", "select": 0}"#,
        br#"{"set": {"page_size": 0}}"#,
    ] {
        assert!(!send(bad)["error"].as_str().unwrap().contains("secret"));
    }
    send(br#"{"set": {"page_size": 3}}"#);
    let view = send(br#"{"key": "u", "id": 7}"#);
    assert_eq!((&view["id"], &view["preedit"]), (&json!(7), &json!("shu")));
    assert_eq!(view["cursor"], json!({ "bytes": 3, "characters": 3 }));
    assert_eq!(view["candidates"].as_array().unwrap().len(), 3);
    let first = json!({ "label": "1", "text": "书", "comment": "", "kind": "sentence" });
    assert_eq!(view["candidates"][0], first);
    assert_eq!(send(br#"{"page": "previous"}"#)["handled"], false);
    assert_eq!(send(br#"{"select": 0}"#)["commit"], "书");
    assert_eq!(send(b"{}")["commit"], "");
    assert_eq!(send(br#"{"key": "Shift_L"}"#)["is_english"], true);
    drop(input);
    assert!(child.wait().unwrap().success());
}
