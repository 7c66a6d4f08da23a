//! Threads and processes on one store, and processes that die.

use crate::*;
use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;
use yinzi::user::Health;

#[test]
fn threads_and_handles_count_every_commit() {
    let place = Place::new();
    let handles = [place.open(), place.open()];
    std::thread::scope(|scope| {
        for thread in 0..4 {
            let store = &handles[thread % 2];
            scope.spawn(move || {
                for number in 0..7 {
                    store.learn(&lesson([
                        entry("共用", "gong yong"),
                        numbered(thread * 7 + number),
                    ]));
                    store.refresh();
                }
                let first = thread * 2100;
                store.add((first..first + 2100).map(numbered).collect()).unwrap();
            });
        }
    });
    handles.iter().for_each(|store| store.flush().unwrap());
    let [first, second] = handles.each_ref().map(exported);
    assert_eq!(first, second);
    assert!(first.contains("learned\t共用\tgong yong\t\t28\t"));
    let counts = handles[0].snapshot().counts();
    assert_eq!((counts.learned, counts.added), (29, 8400));
}

#[test]
fn a_reader_keeps_up_with_a_writer_across_eras() {
    let place = Place::new();
    let (writer, reader) = (place.open(), place.open());
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut lesson = lesson([numbered(random.usize(..9)), numbered(random.usize(..9))]);
        lesson.words[1].chosen = random.bool();
        let receipt = writer.learn(&lesson);
        match random.usize(..40) {
            0 => writer.undo(receipt),
            1 => writer.hide(&numbered(random.usize(..9)).text).unwrap(),
            2 => writer.add(vec![numbered(random.usize(..9))]).unwrap(),
            3..9 => {
                writer.flush().unwrap();
                reader.refresh();
                assert_eq!(exported(&reader), exported(&writer));
            }
            _ => {}
        }
    }
}

/// The most commits of one writer before it is killed. All of them together stay under the number
/// of words at which the store would evict.
const COMMITS: usize = 70;

/// Commits new words, and prints the number of each once its commit has returned.
fn write_until_killed(argument: &str) {
    let (first, path) = argument.split_once(' ').unwrap();
    let first: usize = first.parse().unwrap();
    let report =
        |line: String| std::io::stdout().write_all(format!("\n{line}\n").as_bytes()).unwrap();
    report("opening".into());
    let store = UserStore::open(Path::new(path)).unwrap();
    for number in first.. {
        // Past its share, a writer goes on with words that it has written.
        let number = first + (number - first) % COMMITS;
        store.learn(&lesson([numbered(number)]));
        let status = store.status();
        assert!(matches!(status.health, Health::Ok | Health::Busy), "{status:?}");
        report(if status.waiting == 0 { format!("returned {number}") } else { "waiting".into() });
    }
}

#[test]
fn killing_two_writers_loses_no_returned_commit() {
    const TEST: &str = "concurrency::killing_two_writers_loses_no_returned_commit";
    if let Ok(argument) = std::env::var("YINZI_TEST_CHILD") {
        return write_until_killed(&argument);
    }
    let place = Place::new();
    let mut random = fastrand::Rng::with_seed(9);
    let (mut returned, mut commits, mut waiting) = (HashSet::new(), 0, 0);
    for round in 0..200 {
        let writers = [0, 1].map(|writer| {
            let argument = format!("{} {}", (round * 2 + writer) * COMMITS, place.path.display());
            let mut process = child(TEST, &argument).stdout(Stdio::piped()).spawn().unwrap();
            let lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
            (process, lines, Vec::new())
        });
        let [mut first, mut second] = writers;
        // One round in five kills while the store is being opened or recovered.
        let sign = if round % 5 == 0 { "opening" } else { "returned" };
        for (_, lines, seen) in [&mut first, &mut second] {
            seen.push(lines.find(|line| line.starts_with(sign)).expect("the writer failed"));
        }
        for (process, ..) in [&mut first, &mut second] {
            std::thread::sleep(Duration::from_micros(random.u64(..4000)));
            assert_eq!(process.try_wait().unwrap(), None, "the writer failed");
            process.kill().unwrap();
        }
        for (mut process, lines, seen) in [first, second] {
            process.wait().unwrap();
            for line in seen.into_iter().chain(lines) {
                waiting += usize::from(line == "waiting");
                if let Some(number) = line.strip_prefix("returned ") {
                    returned.insert(numbered(number.parse().unwrap()).text);
                    commits += 1;
                }
            }
        }
    }
    let store = place.open();
    assert_eq!(store.status(), Default::default());
    let kept: HashSet<_> = learned(&store).into_iter().collect();
    assert_eq!(returned.difference(&kept).count(), 0);
    assert!(returned.len() >= 320);
    assert!(place.files().iter().all(|(name, _)| !name.contains("damaged")));
    println!("{commits} commits of {} words returned; {waiting} more had to wait", returned.len());
}

#[test]
fn a_killed_import_leaves_all_or_nothing() {
    const TEST: &str = "concurrency::a_killed_import_leaves_all_or_nothing";
    const WORDS: usize = 2500;
    if let Ok(path) = std::env::var("YINZI_TEST_CHILD") {
        let store = UserStore::open(Path::new(&path)).unwrap();
        println!("\nimporting");
        loop {
            let first = store.snapshot().counts().added;
            store.add((first..first + WORDS).map(numbered).collect()).unwrap();
        }
    }
    let place = Place::new();
    let mut random = fastrand::Rng::with_seed(4);
    let mut added = 0;
    for _ in 0..15 {
        let mut process =
            child(TEST, place.path.to_str().unwrap()).stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap() == "importing"));
        std::thread::sleep(Duration::from_micros(random.u64(..60_000)));
        process.kill().unwrap();
        process.wait().unwrap();
        let store = place.open();
        let now = store.snapshot().counts().added;
        assert!(store.status().health == Health::Ok && now.is_multiple_of(WORDS) && now >= added);
        added = now;
    }
    place.open().clear().unwrap();
    assert!(!place.holds(&numbered(1).text));
}
