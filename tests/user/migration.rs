//! Stores of schema 1. The fixtures were written by version 0.1.0, and are never written again.

use crate::*;
use yinzi::user::{Dictionary, Health, Import, ImportOptions};

fn rows(export: &str, keep: impl Fn(&str) -> bool) -> Vec<&str> {
    export.lines().filter(|row| !row.starts_with('#') && keep(row)).collect()
}

/// Whether a row of an export is a pair of two words.
fn is_link(row: &str) -> bool {
    row.starts_with("pair\t") && row.split('\t').nth(2) != Some("")
}

#[test]
fn a_store_and_an_export_keep_their_words_and_lose_their_chains() {
    let path = fixture("user-store-1.txt");
    let old = std::fs::read_to_string(&path).unwrap();
    let imported = UserStore::in_memory();
    let report = imported.import(Import::open(&path, &ImportOptions::default(), None).unwrap());
    assert_eq!(report.unwrap().taken, rows(&old, |_| true).len());
    let place = Place::copy_of("user-store-1");
    for store in [imported, place.open(), place.open()] {
        let new = exported(&store);
        assert_eq!(rows(&new, |row| !is_link(row)), rows(&old, |row| !is_link(row)));
        // Of 长子 韩 事件 时间 我们 明天 见, two corrections that don't join are left.
        let links =
            ["pair\t事件\t韩\t-4.25\t1\t1\t0", "pair\t我们明天见\t时间\t-3.1000001\t1\t1\t0"];
        assert_eq!(rows(&new, is_link), links);
        assert_eq!(store.status(), Default::default());
    }
    assert!(place.names() == ["user.db"] && !place.holds("明天我们") && !place.holds("明天\t我们"));
    assert!(
        Dictionary::open(&fixture("user-store-1/user.db-words.1")).unwrap().contains("量子比特")
    );
}

#[test]
fn the_log_of_a_killed_host_is_taken_in() {
    let place = Place::copy_of("user-store-1-killed");
    let store = place.open();
    assert_eq!(learned(&store), ["喜欢", "汐芸", "汐芸斋", "熊猫", "苹果", "蝴蝶"]);
    assert_eq!((store.snapshot().counts().added, store.status().health), (4, Health::Ok));
    assert_eq!(place.names(), ["user.db"]);
}

#[test]
fn a_store_that_the_old_version_has_open_is_read_and_migrated_later() {
    let place = Place::copy_of("user-store-1");
    let old_version = place.sql();
    let insert = |word| {
        let sql = "INSERT INTO records VALUES (0, ?, 'zao', 1, 0, NULL, 0)";
        old_version.execute(sql, [word]).unwrap();
    };
    insert("早");
    let store = place.open();
    store.learn(&lesson([entry("晚", "wan")]));
    let status = store.status();
    assert_eq!((status.health, status.waiting), (Health::Busy, 1));
    assert!(status.message.contains("earlier version"));
    assert_eq!((learned(&store).len(), store.snapshot().counts().added), (11, 6));
    insert("枣");
    drop(old_version);
    store.flush().unwrap();
    assert_eq!(learned(&place.open()).len(), 12);
}

#[test]
fn a_missing_side_file_is_reported_until_it_is_back() {
    let place = Place::copy_of("user-store-1");
    let (side_file, away) = (place.file("user.db-words.1"), place.file("away"));
    std::fs::rename(&side_file, &away).unwrap();
    for _ in 0..2 {
        let status = place.open().status();
        assert!(status.health == Health::Damaged && status.message.contains("user.db-words.1"));
    }
    std::fs::rename(&away, &side_file).unwrap();
    let store = place.open();
    assert_eq!((store.status().health, store.snapshot().counts().added), (Health::Ok, 6));
}

#[test]
fn a_side_file_outlives_its_database() {
    let place = Place::copy_of("user-store-1");
    let away = place.file("away");
    std::fs::rename(&place.path, &away).unwrap();
    place.open().clear().unwrap();
    std::fs::rename(&away, &place.path).unwrap();
    assert_eq!(place.open().snapshot().counts().added, 6);

    for damage in ["", "overwritten"] {
        let place = Place::copy_of("user-store-1");
        std::fs::write(&place.path, damage).unwrap();
        let store = place.open();
        assert_eq!(store.status().health, Health::Damaged);
        assert!(store.snapshot().added_words().any(|word| word.text == "量子比特"));
    }
}

#[test]
fn a_store_that_lost_its_tail_keeps_the_rows_that_are_left() {
    let place = Place::copy_of("user-store-1");
    let mut numbers = Vec::from_iter(0..2000);
    fastrand::Rng::with_seed(1).shuffle(&mut numbers);
    let mut connection = place.sql();
    let transaction = connection.transaction().unwrap();
    for word in numbers.into_iter().map(numbered) {
        let sql = "INSERT INTO records VALUES (0, ?, ?, 1, 0, NULL, 0)";
        transaction.execute(sql, [&word.text, &word.pinyin()]).unwrap();
    }
    transaction.commit().unwrap();
    drop(connection);
    let bytes = std::fs::read(&place.path).unwrap();
    std::fs::write(&place.path, &bytes[..bytes.len() * 19 / 20]).unwrap();
    let store = place.open();
    assert_eq!(store.status().health, Health::Damaged);
    assert!(learned(&store).len() > 1500, "{}", learned(&store).len());
}
