//! Keeping Yinzi's panics out of the host's logs, since a panic's message may quote typed text.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// Whether this thread is working for a call of the C API.
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Runs a call of the C API. A panic in it prints nothing, and gives `None`.
pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Option<T> {
    let (mut call, mut output) = (Some(call), None);
    run_silently(&mut || output = call.take().map(|call| call()));
    output
}

/// Not generic, or every export would have its own copy.
fn run_silently(call: &mut dyn FnMut()) {
    install_hook();
    let was_in_call = IS_IN_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_IN_CALL.set(was_in_call);
    drop(outcome);
}

/// Wraps the body of a new thread, so that its panics are as silent as this thread's are now.
pub(crate) fn inherit<T>(body: impl FnOnce() -> T + Send) -> impl FnOnce() -> T + Send {
    let is_in_call = IS_IN_CALL.get();
    move || {
        IS_IN_CALL.set(is_in_call);
        body()
    }
}

/// A host in Rust shares the hook with us, so its own panics go on to the hook that it had.
fn install_hook() {
    static HOOK: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if HOOK.is_completed() || std::thread::panicking() {
        return;
    }
    HOOK.call_once(|| {
        let hosts_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_IN_CALL.get() {
                hosts_hook(info);
            }
        }));
    });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parallel;

    fn panic_as_the_host(name: Option<&str>, message: &'static str) {
        let thread = std::thread::Builder::new();
        let thread = name.into_iter().fold(thread, |thread, name| thread.name(name.into()));
        assert!(thread.spawn(move || panic!("{message}")).unwrap().join().is_err());
    }

    /// The hook belongs to the process, so the test runs itself again in one of its own.
    #[test]
    fn our_panics_are_caught_in_silence_and_the_hosts_are_not() {
        if std::env::var_os("YINZI_TEST_PANICS").is_some() {
            assert_eq!(catch(|| panic!("typed text")), None::<()>);
            assert_eq!(catch(|| parallel::for_each(0..8, |_| panic!("typed text"))), None);
            assert_eq!(catch(|| panic_as_the_host(None, "during a call")), Some(()));
            panic_as_the_host(Some("yinzi-host"), "named like ours");
            assert!(panic::catch_unwind(|| panic!("after a call")).is_err());
            return;
        }
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["our_panics_are_caught", "--nocapture"])
            .env("YINZI_TEST_PANICS", "1")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !printed.contains("typed text"), "{printed}");
        for message in ["during a call", "named like ours", "after a call"] {
            assert!(printed.contains(message), "{printed}");
        }
    }
}
