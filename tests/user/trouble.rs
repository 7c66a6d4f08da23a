//! Damage, locks, full disks and other versions.

use crate::*;
use std::sync::{Arc, Mutex};
use yinzi::ErrorKind;
use yinzi::user::Health;

fn listen(store: &UserStore) -> Arc<Mutex<Vec<(Health, String)>>> {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&heard);
    store.set_log(Some(Arc::new(move |health, text| {
        log.lock().unwrap().push((health, text.into()))
    })));
    heard
}

fn teach(store: &UserStore, numbers: std::ops::Range<usize>) {
    store.learn(&lesson(numbers.map(numbered)));
}

#[test]
fn a_damaged_store_is_set_aside_and_its_imports_survive() {
    let place = Place::new();
    place.open().add((0..3000).map(numbered).collect()).unwrap();
    for round in 1..=2 {
        let garbage = format!("round {round} ").repeat(500);
        std::fs::write(&place.path, &garbage).unwrap();
        let store = place.open();
        let status = store.status();
        assert_eq!(status.health, Health::Damaged);
        let aside = status.set_aside.unwrap();
        assert!(aside.ends_with(format!("user.db.damaged-{round}")));
        assert_eq!(std::fs::read_to_string(aside).unwrap(), garbage);
        assert_eq!(*listen(&store).lock().unwrap(), [(Health::Damaged, status.message)]);
        teach(&store, 0..1);
        drop(store);
        let store = place.open();
        let counts = store.snapshot().counts();
        assert_eq!((store.status().health, counts.learned, counts.added), (Health::Ok, 1, 3000));
    }
}

#[test]
fn whichever_page_is_damaged_learning_goes_on() {
    let sound = Place::new();
    teach(&sound.open(), 0..60);
    let bytes = std::fs::read(&sound.path).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let mut salvaged = 0;
    for page in 0..bytes.len() / 1024 {
        let mut scrambled = bytes.clone();
        random.fill(&mut scrambled[page * 1024..][..1024]);
        for damaged in [&scrambled[..], &bytes[..page * 1024 + 100]] {
            let place = Place::new();
            std::fs::write(&place.path, damaged).unwrap();
            let store = place.open();
            assert_eq!(
                std::fs::read(store.status().set_aside.unwrap()).unwrap(),
                damaged,
                "page {page}"
            );
            teach(&store, 99..100);
            drop(store);
            let words = learned(&place.open());
            assert!(words.contains(&numbered(99).text));
            salvaged = salvaged.max(words.len() - 1);
        }
    }
    assert_eq!(salvaged, 60);
}

#[test]
fn damage_found_while_typing_loses_nothing_and_others_follow() {
    let place = Place::new();
    let (store, other) = (place.open(), place.open());
    teach(&store, 0..5);
    place.sql().execute_batch("DROP TABLE records").unwrap();
    teach(&store, 5..6);
    assert_eq!((store.status().health, store.status().waiting), (Health::Damaged, 0));
    teach(&other, 6..7);
    assert_eq!(other.status().health, Health::Ok);
    drop((store, other));
    assert_eq!(learned(&place.open()).len(), 7);
}

#[test]
fn a_damaged_index_is_set_aside_and_the_lessons_stay() {
    let place = Place::new();
    let store = place.open();
    teach(&store, 0..5);
    store.add((0..3000).map(numbered).collect()).unwrap();
    drop(store);
    let (name, mut bytes) = place.files().into_iter().find(|it| it.0.ends_with("words.1")).unwrap();
    bytes[5000] ^= 1;
    std::fs::write(place.folder.path().join(name), &bytes).unwrap();
    let store = place.open();
    assert_eq!((store.status().health, learned(&store).len()), (Health::Damaged, 5));
    store.add((0..3000).map(numbered).collect()).unwrap();
    assert_eq!(std::fs::read(store.status().set_aside.unwrap()).unwrap(), bytes);
    assert_eq!(place.open().status().health, Health::Ok);
}

#[test]
fn a_lesson_waits_in_memory_for_a_lock() {
    let place = Place::new();
    let store = place.open();
    let heard = listen(&store);
    let rival = place.sql();
    rival.execute_batch("BEGIN IMMEDIATE").unwrap();
    teach(&store, 0..1);
    teach(&store, 1..2);
    let status = store.status();
    assert_eq!((status.health, status.waiting, learned(&store).len()), (Health::Busy, 2, 2));
    assert_eq!(heard.lock().unwrap().len(), 1);
    let late = place.open();
    assert_eq!((late.status().health, learned(&late).len()), (Health::Ok, 0));

    rival.execute_batch("COMMIT").unwrap();
    teach(&store, 2..3);
    assert_eq!(store.status(), Default::default());
    late.refresh();
    assert_eq!(learned(&late).len(), 3);
}

#[test]
fn a_later_version_or_another_programs_database_is_left_untouched() {
    let newer = Place::new();
    teach(&newer.open(), 0..5);
    newer.sql().execute_batch("PRAGMA user_version = 2").unwrap();
    let foreign = Place::new();
    foreign.sql().execute_batch("CREATE TABLE notes (text)").unwrap();
    for (place, kind) in [(newer, ErrorKind::NewerVersion), (foreign, ErrorKind::InvalidArgument)] {
        let before = place.files();
        assert_eq!(UserStore::open(&place.path).err().unwrap().kind(), kind);
        assert!(place.files() == before);
    }
}

#[test]
fn a_store_that_a_later_version_takes_over_is_no_longer_written() {
    let place = Place::new();
    let store = place.open();
    place.sql().execute_batch("PRAGMA user_version = 2").unwrap();
    teach(&store, 0..1);
    assert_eq!((store.status().health, learned(&store).len()), (Health::NewerVersion, 1));
    drop(store);
    assert!(!place.holds(&numbered(0).text));
}

#[test]
fn a_path_that_cannot_be_a_store_is_an_error() {
    let place = Place::new();
    let kind = |path: &Path| UserStore::open(path).err().unwrap().kind();
    assert_eq!(kind(&place.path.join("user.db")), ErrorKind::NotFound);
    assert_eq!(kind(place.folder.path()), ErrorKind::Io);
    assert!(place.files().is_empty());
}

/// Limits and rights belong to a whole process, so these run in one of their own.
#[cfg(unix)]
#[allow(unsafe_code)]
mod disk {
    use super::*;
    use std::os::unix::fs::PermissionsExt;

    fn is_in_own_process(test: &str) -> bool {
        if std::env::var_os("YINZI_TEST_CHILD").is_some() {
            return true;
        }
        let output = child(&format!("trouble::disk::{test}"), "").output().unwrap();
        let text =
            String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        assert!(text.contains("1 passed"), "{text}");
        false
    }

    fn limit_file_size(bytes: libc::rlim_t) {
        let limit = libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: plain system calls, with a pointer to a live value.
        unsafe {
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            assert_eq!(libc::setrlimit(libc::RLIMIT_FSIZE, &limit), 0);
        }
    }

    #[test]
    fn writes_that_fail_lose_nothing() {
        if !is_in_own_process("writes_that_fail_lose_nothing") {
            return;
        }
        let place = Place::new();
        let store = place.open();
        let heard = listen(&store);
        limit_file_size(40_000);
        (0..30).for_each(|number| teach(&store, number..number + 1));
        assert!(store.status().waiting > 0 && store.status().health != Health::Ok);
        assert_eq!(heard.lock().unwrap().len(), 1);
        limit_file_size(libc::RLIM_INFINITY);
        teach(&store, 30..31);
        assert_eq!(store.status(), Default::default());

        limit_file_size(200_000);
        let names = || place.files().into_iter().filter(|it| it.0.contains("words.1")).count();
        assert!(store.add((0..30_000).map(numbered).collect()).is_err());
        assert_eq!((store.status().health, names()), (Health::DiskFull, 0));
        let counts = place.open().snapshot().counts();
        assert_eq!((counts.learned, counts.added), (31, 0));
    }

    #[test]
    fn a_read_only_store_is_read_and_learns_in_memory() {
        if !is_in_own_process("a_read_only_store_is_read_and_learns_in_memory") {
            return;
        }
        // SAFETY: plain system calls. Permissions don't bind root.
        unsafe { assert!(libc::geteuid() != 0 || libc::seteuid(65534) == 0) };
        let place = Place::new();
        teach(&place.open(), 0..3);
        let set_modes = |folder, file| {
            std::fs::set_permissions(&place.path, PermissionsExt::from_mode(file)).unwrap();
            std::fs::set_permissions(&place.folder, PermissionsExt::from_mode(folder)).unwrap();
        };
        set_modes(0o500, 0o400);
        let new = UserStore::open(&place.folder.path().join("new.db")).unwrap();
        assert_eq!(new.status().health, Health::ReadOnly);
        drop(new);
        let store = place.open();
        teach(&store, 3..4);
        let status = store.status();
        assert_eq!(
            (status.health, status.waiting, learned(&store).len()),
            (Health::ReadOnly, 1, 4)
        );
        set_modes(0o700, 0o600);
        teach(&store, 4..5);
        assert_eq!(store.status(), Default::default());
        assert_eq!(learned(&place.open()).len(), 5);
    }
}
