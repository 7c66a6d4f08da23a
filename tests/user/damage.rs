//! Files that are damaged, cut, replaced or moved, and files that are no store.

use crate::*;
use std::fs;
use yinzi::ErrorKind;
use yinzi::user::{Counts, Health};

const PAGE: usize = 4096;

/// A closed store with 2,500 imported words and `learned` others.
fn filled(learned: usize) -> Place {
    let place = Place::new();
    let store = place.open();
    teach(&store, 0..learned);
    store.add((0..2500).map(numbered).collect()).unwrap();
    place
}

fn sizes(store: &UserStore) -> (usize, usize) {
    let Counts { learned, added, .. } = store.snapshot().counts();
    (learned, added)
}

#[test]
fn a_damaged_page_costs_its_own_rows_at_most_and_learning_goes_on() {
    let sound = fs::read(&filled(300).path).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    for page in 0..sound.len() / PAGE {
        let mut damaged = sound.clone();
        random.fill(&mut damaged[page * PAGE..][..PAGE]);
        let place = Place::holding(&damaged);
        let store = place.open();
        let (status, (learned, added)) = (store.status(), sizes(&store));
        assert!(learned >= 200 && added == 2500, "page {page}: {learned}, {added}");
        assert_eq!(fs::read(status.set_aside.unwrap()).unwrap(), damaged, "page {page}");
        assert_eq!(*listen(&store).lock().unwrap(), [(Health::Damaged, status.message)]);
        teach(&store, 999..1000);
        let again = place.open();
        assert_eq!((again.status().health, sizes(&again)), (Health::Ok, (learned + 1, 2500)));
    }
}

#[test]
fn a_store_that_lost_its_tail_keeps_what_is_left() {
    let sound = fs::read(&filled(300).path).unwrap();
    let kept = |length: usize| {
        let store = Place::holding(&sound[..length]).open();
        assert_eq!(store.status().health, Health::Damaged, "{length}");
        sizes(&store)
    };
    assert_eq!([kept(sound.len() - 1), kept(sound.len() * 19 / 20)], [(300, 2500); 2]);
    let kept: Vec<_> = (50..sound.len()).step_by(3 * PAGE).map(kept).collect();
    assert!(kept.is_sorted());
    assert!(kept.iter().any(|&(_, added)| (1..2500).contains(&added)));
}

/// Commits don't sync, so after a power cut each page may be from any moment since the last sync.
#[test]
fn any_mix_of_pages_from_between_commits_is_a_store() {
    let place = filled(300);
    let store = place.open();
    let mut moments = Vec::new();
    for number in 300..400 {
        moments.push(fs::read(&place.path).unwrap());
        store.learn(&lesson([numbered(number), numbered(number % 7)]));
    }
    assert!(moments.iter().all(|moment| moment.len() == moments[0].len()));
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..20 {
        let page = |page: usize| &moments[random.usize(..moments.len())][page * PAGE..][..PAGE];
        let pages: Vec<_> = (0..moments[0].len() / PAGE).map(page).collect();
        let mixed = Place::holding(&pages.concat());
        let store = mixed.open();
        let (learned, added) = sizes(&store);
        assert!(store.status().health == Health::Ok && learned >= 300 && added == 2500);
        assert!(
            !exported(&store).lines().any(|row| row.starts_with("learned") && row.contains("\t-"))
        );
    }
}

#[test]
fn whatever_befalls_the_file_of_an_open_store_nothing_is_lost() {
    type Mishap = fn(&Place) -> std::io::Result<()>;
    let mishaps: [Mishap; 8] = [
        |place| fs::remove_file(&place.path),
        |place| fs::rename(&place.path, place.file("moved")),
        |place| fs::write(&place.path, ""),
        |place| fs::write(&place.path, "something else"),
        |place| fs::write(&place.path, &fs::read(&place.path)?[..20 * PAGE]),
        |place| fs::rename(&filled(1).path, &place.path),
        |place| place.sql().execute_batch("DROP TABLE records").map_err(std::io::Error::other),
        |place| fs::copy(place.file("old"), &place.path).map(drop),
    ];
    for (number, mishap) in mishaps.iter().enumerate() {
        for types_on in [false, true] {
            let place = filled(5);
            fs::copy(&place.path, place.file("old")).unwrap();
            let (store, other) = (place.open(), place.open());
            teach(&store, 5..6);
            teach(&other, 6..7);
            mishap(&place).unwrap();
            if types_on {
                teach(&store, 7..8);
                assert_eq!(store.status().waiting, 0, "mishap {number}");
            }
            drop((store, other));
            let expected = (7 + usize::from(types_on), 2500);
            assert_eq!(sizes(&place.open()), expected, "mishap {number}, {types_on}");
        }
    }
}

#[test]
fn the_one_file_is_a_backup_even_while_it_is_open() {
    let place = filled(5);
    let store = place.open();
    teach(&store, 5..6);
    assert_eq!(place.names(), ["user.db"]);
    let copy = Place::holding(&fs::read(&place.path).unwrap());
    assert_eq!(exported(&copy.open()), exported(&store));
}

#[cfg(target_os = "linux")]
#[test]
fn an_open_store_holds_no_map_or_descriptor_even_of_a_file_left_in_log_mode() {
    let place = filled(5);
    place.sql().execute_batch("PRAGMA journal_mode = WAL").unwrap();
    let store = place.open();
    teach(&store, 5..6);
    assert_eq!((store.status(), place.names()), (Default::default(), vec!["user.db".into()]));
    let folder = place.path.parent().unwrap();
    assert!(!fs::read_to_string("/proc/self/maps").unwrap().contains(folder.to_str().unwrap()));
    let descriptors = fs::read_dir("/proc/self/fd").unwrap().flatten();
    assert!(descriptors.flat_map(|it| it.path().read_link()).all(|it| !it.starts_with(folder)));
}

#[test]
fn a_later_version_and_what_is_no_store_are_left_untouched() {
    let newer = filled(5);
    let archive = [&[b'x'; 512][..], &fs::read(&newer.path).unwrap()].concat();
    newer.sql().execute_batch("PRAGMA user_version = 3").unwrap();
    let mut refused = vec![(newer, ErrorKind::NewerVersion)];
    for mode in ["DELETE", "WAL"] {
        let foreign = Place::new();
        let sql = format!("PRAGMA journal_mode = {mode}; CREATE TABLE notes (text)");
        foreign.sql().execute_batch(&sql).unwrap();
        refused.push((foreign, ErrorKind::InvalidArgument));
    }
    let documents = ["一篇文章。\n".repeat(900).into_bytes(), b"S".to_vec(), archive];
    refused.extend(documents.map(|bytes| (Place::holding(&bytes), ErrorKind::InvalidArgument)));
    for (place, kind) in refused {
        let about = || (place.files(), place.path.metadata().unwrap().permissions());
        let before = about();
        assert_eq!(UserStore::open(&place.path).err().unwrap().kind(), kind);
        assert!(about() == before);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_a_store_that_is_not_there_yet_stays_a_link() {
    let place = Place::new();
    std::os::unix::fs::symlink("target.db", &place.path).unwrap();
    teach(&place.open(), 0..1);
    assert!(place.path.is_symlink() && place.file("target.db").is_file());
}
