//! Writers that fork, copy their folder, and are killed.
#![allow(unsafe_code)]

use crate::*;
use std::collections::HashSet;
use std::io::{BufRead, BufReader, Lines};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Stdio};
use std::time::Duration;
use yinzi::user::Health;

/// The new words that one writer has to commit, and the rounds on one store. Together they stay
/// under the number of words at which the store would evict.
const WORDS_PER_WRITER: usize = 200;
const ROUNDS_PER_STORE: usize = 50;

/// A line on standard output, in one write and with no lock that a fork could inherit.
fn report(line: &str) {
    let line = format!("\n{line}\n");
    // SAFETY: the pointer and the length are those of a live string.
    unsafe { libc::write(libc::STDOUT_FILENO, line.as_ptr().cast(), line.len()) };
}

/// Opens, reads and closes every file beside the store, which drops the process's POSIX locks.
fn read_folder(store: &Path) {
    let files = store.parent().unwrap().read_dir().unwrap().flatten();
    files.for_each(|file| drop(std::fs::read(file.path())));
}

/// Commits new words, and reports the number of each once its commit has returned.
fn write_until_killed(argument: &str) {
    let (first, path) = argument.split_once(' ').unwrap();
    let (first, path): (usize, _) = (first.parse().unwrap(), PathBuf::from(path));
    let mut random = fastrand::Rng::with_seed(first as u64);
    report("opening");
    let store = UserStore::open(&path).unwrap();
    if random.usize(..4) == 0 {
        let path = path.clone();
        std::thread::spawn(move || (0..50).for_each(|_| read_folder(&path)));
    }
    let (mut numbers, fork_at) = (first..first + WORDS_PER_WRITER, first + random.usize(..12));
    while let Some(number) = numbers.next() {
        store.learn(&lesson([numbered(number)]));
        let status = store.status();
        match status.health {
            Health::Ok if status.waiting == 0 => report(&format!("returned {number}")),
            Health::Ok | Health::Busy => report("waiting"),
            _ => report(&format!("failed: {status:?}")),
        }
        if random.usize(..8) == 0 {
            read_folder(&path);
        }
        if number == fork_at {
            report("forking");
            let middle = numbers.start.midpoint(numbers.end);
            // SAFETY: the other threads hold no lock but the allocator's, which `fork` takes care of.
            match (unsafe { libc::fork() }, random.bool()) {
                (0, _) => numbers.start = middle,
                (_, true) => numbers.end = middle,
                // As the parent of a daemon does.
                (_, false) => break,
            }
        }
    }
    drop(store);
    loop {
        std::thread::sleep(Duration::from_secs(1));
    }
}

struct Writer {
    process: Child,
    lines: Lines<BufReader<ChildStdout>>,
    seen: Vec<String>,
}

impl Writer {
    fn start(test: &str, argument: &str) -> Self {
        let mut command = child(test, argument);
        let mut process = command.process_group(0).stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, lines, seen: Vec::new() }
    }

    fn wait_for(&mut self, signs: &[&str]) {
        while !self.seen.last().is_some_and(|line| signs.iter().any(|sign| line.starts_with(sign)))
        {
            self.seen.push(self.lines.next().expect("the writer failed").unwrap());
        }
    }

    /// Kills it and its child after up to `micros`, and returns all that they reported.
    fn kill(mut self, random: &mut fastrand::Rng, micros: u64) -> Vec<String> {
        std::thread::sleep(Duration::from_micros(random.u64(..micros)));
        // SAFETY: a plain system call, for the group that `start` made.
        assert_eq!(unsafe { libc::killpg(self.process.id() as i32, libc::SIGKILL) }, 0);
        assert_eq!(self.process.wait().unwrap().code(), None, "the writer failed");
        self.seen.into_iter().chain(self.lines.map(Result::unwrap)).collect()
    }
}

/// How many of the `words` a store lacks, and its health.
fn lost(place: &Place, words: &HashSet<String>) -> (usize, Health) {
    let store = place.open();
    (words.difference(&learned(&store).into_iter().collect()).count(), store.status().health)
}

/// `YINZI_TEST_KILLS` sets the number of kills.
#[test]
fn killing_two_writers_loses_no_returned_commit() {
    const TEST: &str = "kills::killing_two_writers_loses_no_returned_commit";
    if let Ok(argument) = std::env::var("YINZI_TEST_CHILD") {
        return write_until_killed(&argument);
    }
    let kills: usize = std::env::var("YINZI_TEST_KILLS").map_or(60, |it| it.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(9);
    let (mut commits, mut waiting, mut forks, mut copies, mut short_copies) = (0, 0, 0, 0, 0);
    for rounds in Vec::from_iter(0..kills / 2).chunks(ROUNDS_PER_STORE) {
        let (place, mut returned) = (Place::new(), HashSet::new());
        for round in rounds {
            let mut writers = [0, 1].map(|writer| {
                let first = (round * 2 + writer) * WORDS_PER_WRITER;
                Writer::start(TEST, &format!("{first} {}", place.path.display()))
            });
            // One round in five kills while the store is being made, opened or rolled back.
            let signs =
                if round % 5 == 0 { &["opening"][..] } else { &["returned", "waiting", "failed"] };
            writers.iter_mut().for_each(|writer| writer.wait_for(signs));
            for line in writers.into_iter().flat_map(|writer| writer.kill(&mut random, 15_000)) {
                assert!(!line.starts_with("failed"), "{line}");
                waiting += usize::from(line == "waiting");
                forks += usize::from(line == "forking");
                let number = line.strip_prefix("returned ").map(|number| number.parse().unwrap());
                returned.extend(number.map(|number| numbered(number).text));
            }
            // The file by itself, without any journal that the kill left.
            let copy = Place::new();
            if round % 2 == 0 && std::fs::copy(&place.path, &copy.path).is_ok() {
                let (lost, health) = lost(&copy, &returned);
                assert!(lost == 0 || health == Health::Damaged);
                (copies, short_copies) = (copies + 1, short_copies + usize::from(lost > 0));
            }
        }
        assert_eq!(lost(&place, &returned), (0, Health::Ok));
        teach(&place.open(), 0..1);
        assert_eq!(place.names(), ["user.db"]);
        commits += returned.len();
    }
    assert!(commits >= kills / 2);
    println!(
        "{kills} kills, {forks} forks: none of {commits} commits lost; {waiting} more had to wait"
    );
    println!("{short_copies} of {copies} copies of the file alone lacked any");
}

#[test]
fn a_killed_import_leaves_all_or_nothing() {
    const TEST: &str = "kills::a_killed_import_leaves_all_or_nothing";
    const WORDS: usize = 2500;
    if let Ok(path) = std::env::var("YINZI_TEST_CHILD") {
        let store = UserStore::open(Path::new(&path)).unwrap();
        report("importing");
        loop {
            let first = store.snapshot().counts().added;
            store.add((first..first + WORDS).map(numbered).collect()).unwrap();
        }
    }
    let (place, mut random, mut added) = (Place::new(), fastrand::Rng::with_seed(4), 0);
    for _ in 0..15 {
        let mut writer = Writer::start(TEST, place.path.to_str().unwrap());
        writer.wait_for(&["importing"]);
        writer.kill(&mut random, 60_000);
        let store = place.open();
        let now = store.snapshot().counts().added;
        assert!(store.status().health == Health::Ok && now.is_multiple_of(WORDS) && now >= added);
        added = now;
    }
    place.open().clear().unwrap();
    assert!(!place.holds(&numbered(1).text));
}

#[test]
fn a_killed_migration_loses_nothing() {
    const TEST: &str = "kills::a_killed_migration_loses_nothing";
    if let Ok(path) = std::env::var("YINZI_TEST_CHILD") {
        report("opening");
        let _store = UserStore::open(Path::new(&path)).unwrap();
        loop {
            std::thread::sleep(Duration::from_secs(1));
        }
    }
    let mut random = fastrand::Rng::with_seed(6);
    for name in ["user-store-1", "user-store-1-killed"] {
        let whole = exported(&Place::copy_of(name).open());
        for _ in 0..20 {
            let place = Place::copy_of(name);
            let mut writer = Writer::start(TEST, place.path.to_str().unwrap());
            writer.wait_for(&["opening"]);
            writer.kill(&mut random, 25_000);
            let store = place.open();
            assert_eq!((store.status().health, exported(&store)), (Health::Ok, whole.clone()));
            teach(&store, 0..1);
            assert_eq!(place.names(), ["user.db"]);
        }
    }
}
