//! Threads and handles on one store.

use crate::*;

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
fn a_reader_keeps_up_with_a_writer_across_eras_and_checkpoints() {
    let place = Place::new();
    let (writer, reader) = (place.open(), place.open());
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let mut lesson = lesson([numbered(random.usize(..9)), numbered(random.usize(..9))]);
        lesson.words[1].chosen = random.bool();
        if random.usize(..8) == 0 {
            // Enough to fill the recent pages every few times.
            let first = random.usize(9..3000);
            teach(&writer, first..first + 500);
        }
        let receipt = writer.learn(&lesson);
        match random.usize(..40) {
            9..15 => writer.undo(receipt),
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
    assert_eq!(exported(&place.open()), exported(&writer));
}
