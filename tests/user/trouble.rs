//! Locks, full disks, short memory and later versions.

use crate::*;
use yinzi::ErrorKind;
use yinzi::user::Health;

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
fn a_store_that_a_later_version_takes_over_is_no_longer_written() {
    let place = Place::new();
    let store = place.open();
    place.sql().execute_batch("PRAGMA user_version = 3").unwrap();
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
        limit_file_size(4096);
        (0..30).for_each(|number| teach(&store, number..number + 1));
        assert_eq!((store.status().waiting, store.status().health), (30, Health::DiskFull));
        assert_eq!(heard.lock().unwrap().len(), 1);
        limit_file_size(libc::RLIM_INFINITY);
        teach(&store, 30..31);
        assert_eq!(store.status(), Default::default());

        limit_file_size(200_000);
        assert!(store.add((0..30_000).map(numbered).collect()).is_err());
        assert_eq!(store.status().health, Health::DiskFull);
        let counts = place.open().snapshot().counts();
        assert_eq!((counts.learned, counts.added), (31, 0));
    }

    #[test]
    fn a_store_that_cannot_be_made_migrated_or_repaired_for_want_of_room_loses_nothing() {
        const TEST: &str =
            "a_store_that_cannot_be_made_migrated_or_repaired_for_want_of_room_loses_nothing";
        if !is_in_own_process(TEST) {
            return;
        }
        let cut = Place::new();
        teach(&cut.open(), 1..4);
        let bytes = std::fs::read(&cut.path).unwrap();
        std::fs::write(&cut.path, &bytes[..bytes.len() - 1]).unwrap();
        for (place, count) in [(Place::new(), 1), (Place::copy_of("user-store-1"), 10), (cut, 4)] {
            limit_file_size(50_000);
            let store = place.open();
            teach(&store, 0..1);
            assert_eq!((store.status().health, learned(&store).len()), (Health::DiskFull, count));
            limit_file_size(libc::RLIM_INFINITY);
            store.flush().unwrap();
            assert_eq!(learned(&place.open()).len(), count);
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn short_memory_is_an_error_that_loses_nothing() {
        if !is_in_own_process("short_memory_is_an_error_that_loses_nothing") {
            return;
        }
        let limit_data = |bytes| {
            let limit = libc::rlimit { rlim_cur: bytes, rlim_max: libc::RLIM_INFINITY };
            // SAFETY: a plain system call, with a pointer to a live value.
            assert_eq!(unsafe { libc::setrlimit(libc::RLIMIT_DATA, &limit) }, 0);
        };
        let place = Place::new();
        let store = place.open();
        store.add((0..100_000).map(numbered).collect()).unwrap();
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let used = status.split_once("VmData:").unwrap().1.split_whitespace().next().unwrap();
        limit_data((used.parse::<libc::rlim_t>().unwrap() << 10) + (1 << 20));
        // What the import freed may still be the allocator's to give.
        let ballast: Vec<_> = std::iter::from_fn(|| {
            let mut block = Vec::<u8>::new();
            block.try_reserve(1 << 20).ok().map(|()| block)
        })
        .collect();
        limit_data((used.parse::<libc::rlim_t>().unwrap() << 10) + (4 << 20));
        let errors = [UserStore::open(&place.path).err(), store.forget(&numbered(5).text).err()];
        limit_data(libc::RLIM_INFINITY);
        drop(ballast);
        assert_eq!(errors.map(|error| Some(error?.kind())), [Some(ErrorKind::OutOfMemory); 2]);
        assert_eq!(place.open().snapshot().counts().added, 100_000);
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
