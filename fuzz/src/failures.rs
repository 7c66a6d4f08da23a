//! Lets a run go on after a panic, so that one build finds many faults.

use rustix::time::{ClockId, clock_gettime};
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::time::Duration;

/// An input that takes more CPU time has failed. Time on the clock says little on a busy machine.
const SLOW: Duration = Duration::from_secs(2);

thread_local! {
    /// The place and the message of the present input's first failure.
    static FAILURE: RefCell<Option<(String, String)>> = const { RefCell::new(None) };
}

/// Records a failure, unless the present input already has one.
pub fn note(place: String, message: String) {
    FAILURE.with_borrow_mut(|failure| _ = failure.get_or_insert((place, message)));
}

/// Replaces the hooks of libFuzzer, which aborts, and of the C API, which is silent.
pub fn listen() {
    panic::set_hook(Box::new(|info| {
        let place =
            info.location().map_or_else(String::new, |it| format!("{}-{}", it.file(), it.line()));
        let name = place.rsplit("src/").next().unwrap_or_default().replace('/', "-");
        note(name, info.to_string());
    }));
}

/// Returns the CPU time of `run`, unless it had a failure, even a caught panic. `folder` keeps the
/// shortest input for each line that has failed, and beside it the message.
pub fn watch(input: &[u8], folder: &Path, run: impl FnOnce()) -> Option<Duration> {
    let cpu_time = || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).expect("a time");
    let start = cpu_time();
    let outcome = panic::catch_unwind(AssertUnwindSafe(run));
    let took = cpu_time() - start;
    if took > SLOW {
        note("slow".to_owned(), format!("it took {took:?} of CPU time"));
    }
    let on_another_thread = || outcome.err().map(|_| ("thread".to_owned(), String::new()));
    let Some((name, message)) = FAILURE.take().or_else(on_another_thread) else {
        return Some(took);
    };
    let path = folder.join(&name);
    if !path.metadata().is_ok_and(|known| known.len() <= input.len() as u64) {
        std::fs::write(path, input).expect("saving a failure");
        std::fs::write(folder.join(name + ".txt"), message).expect("saving a failure");
    }
    None
}
