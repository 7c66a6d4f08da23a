//! What every export needs: C strings, null checks, outputs and the panic guard.
//!
//! Exports take handles and outputs as `Option<&T>` and the like, which have the ABI of a pointer,
//! so that the host's promises are in their types and their bodies are safe code.

use super::status::{
    Failure, YINZI_INTERNAL, YINZI_INVALID_UTF8, YINZI_NULL_ARGUMENT, YINZI_OK, YinziStatus,
};
use crate::Error;
use std::cell::Cell;
use std::ffi::{CStr, CString};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{ptr, thread};

pub(super) type Outcome<T = ()> = Result<T, Failure>;

/// A string argument. Only the host can make one: NULL, or NUL-terminated for the whole call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text<'call>(*const libc::c_char, PhantomData<&'call CStr>);

impl<'call> Text<'call> {
    pub(super) fn optional(self, name: &str) -> Outcome<Option<&'call str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: the type's own promise.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map(Some).map_err(|_| Failure::new(YINZI_INVALID_UTF8, format!("{name} is not UTF-8")))
    }

    pub(super) fn get(self, name: &str) -> Outcome<&'call str> {
        required(self.optional(name)?, name)
    }

    pub(super) fn path(self, name: &str) -> Outcome<&'call Path> {
        self.get(name).map(Path::new)
    }

    /// The pairs of `name=value,name=value`. NULL has none.
    pub(super) fn settings(self, name: &str) -> Outcome<Vec<(&'call str, &'call str)>> {
        let items = self.optional(name)?.unwrap_or_default().split(',');
        let pair = |item: &'call str| {
            let malformed =
                || Error::invalid(format!("{name} is a list of NAME=VALUE with commas"));
            let (name, value) = item.split_once('=').ok_or_else(malformed)?;
            Ok((name.trim(), value.trim()))
        };
        items.filter(|item| !item.trim().is_empty()).map(pair).collect()
    }
}

/// An argument like `argv`. Only the host can make one: NULL, or strings that end with a NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Texts<'call>(*const Text<'call>);

impl Texts<'_> {
    pub(super) fn paths(self, name: &str) -> Outcome<Vec<PathBuf>> {
        let first = required(Some(self.0).filter(|first| !first.is_null()), name)?;
        let mut paths = Vec::new();
        // SAFETY: the type's own promise, and no NULL has been passed yet.
        while let Some(path) = unsafe { *first.add(paths.len()) }.optional(name)? {
            paths.push(path.into());
        }
        Ok(paths)
    }
}

/// A string lent to the host, or NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Lent(*const libc::c_char);

impl From<&CStr> for Lent {
    fn from(text: &CStr) -> Self {
        Self(text.as_ptr())
    }
}

impl From<Option<&CStr>> for Lent {
    fn from(text: Option<&CStr>) -> Self {
        Self(text.map_or(ptr::null(), CStr::as_ptr))
    }
}

/// The host's own pointer, which only its callback uses.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct UserData(*mut libc::c_void);

// SAFETY: we only hand it back, on the threads that each callback's documentation names.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

/// `text` for C, without any NUL that would cut it short.
pub(super) fn c_string(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.retain(|&byte| byte != 0);
    CString::new(bytes).unwrap_or_default()
}

pub(super) fn required<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::new(YINZI_NULL_ARGUMENT, format!("{name} is NULL")))
}

thread_local! {
    static IS_IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// How many calls are waiting on worker threads.
static JOBS: AtomicUsize = AtomicUsize::new(0);

/// Rust's own hook prints a panic's message, which may quote typed text. A host in Rust shares
/// the hook with us, so its panics go on to the hook that it had.
fn silence_our_panics() {
    static HOOK: Once = Once::new();
    // A thread that is unwinding may not change the hook.
    if HOOK.is_completed() || thread::panicking() {
        return;
    }
    HOOK.call_once(|| {
        let hosts_hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let is_worker = match thread::current().name() {
                Some(name) => name.starts_with("yinzi-"),
                None => JOBS.load(Ordering::Relaxed) > 0,
            };
            if !IS_IN_CALL.get() && !is_worker {
                hosts_hook(info);
            }
        }));
    });
}

/// Runs the body of an export. No panic leaves it.
pub(super) fn guard(body: impl FnOnce() -> Outcome) -> YinziStatus {
    silence_our_panics();
    let was_in_call = IS_IN_CALL.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(body));
    IS_IN_CALL.set(was_in_call);
    match outcome {
        Ok(Ok(())) => YINZI_OK,
        Ok(Err(failure)) => failure.report(),
        Err(_) => Failure::new(YINZI_INTERNAL, "an internal error; please report it").report(),
    }
}

/// Like [`guard`], for a body with a result. It doesn't run if the result has nowhere to go.
pub(super) fn produce<T>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Outcome<T>,
) -> YinziStatus {
    guard(|| {
        required(out, "out")?.write(body()?);
        Ok(())
    })
}

/// Runs work that is shared out to other threads, whose panics are then ours too.
pub(super) fn with_workers<T>(work: impl FnOnce() -> T) -> T {
    struct Job;
    impl Drop for Job {
        fn drop(&mut self) {
            JOBS.fetch_sub(1, Ordering::Relaxed);
        }
    }
    JOBS.fetch_add(1, Ordering::Relaxed);
    let _job = Job;
    work()
}

pub(super) fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

/// Writes an output that the host may decline by passing NULL.
pub(super) fn offer<T>(out: Option<&mut MaybeUninit<T>>, value: impl FnOnce() -> T) {
    if let Some(out) = out {
        out.write(value());
    }
}

/// A string that the host owns, or NULL. Only [`Given::new`] makes one that is not NULL.
#[repr(transparent)]
pub struct Given(*mut libc::c_char);

impl Given {
    pub(super) fn new(text: String) -> Self {
        Self(c_string(text).into_raw())
    }
}

/// Frees a string that the library gave away as `char *`, which must be unchanged. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_string_free(string: Given) {
    if !string.0.is_null() {
        // SAFETY: it came from `CString::into_raw`, and the host frees it once.
        drop(unsafe { CString::from_raw(string.0) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The hook belongs to the process, so the test runs itself again in one of its own.
    #[test]
    fn our_panics_are_caught_in_silence_and_the_hosts_are_not() {
        if std::env::var_os("YINZI_TEST_PANICS").is_some() {
            assert_eq!(guard(|| panic!("typed text")), YINZI_INTERNAL);
            let in_worker = || thread::spawn(|| panic!("typed text")).join().unwrap();
            assert_eq!(guard(|| with_workers(in_worker)), YINZI_INTERNAL);
            assert!(panic::catch_unwind(|| panic!("the host's own")).is_err());
            return;
        }
        let output = std::process::Command::new(std::env::current_exe().unwrap())
            .args(["our_panics_are_caught", "--nocapture"])
            .env("YINZI_TEST_PANICS", "1")
            .output()
            .unwrap();
        let printed = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "{printed}");
        assert!(printed.contains("the host's own") && !printed.contains("typed text"), "{printed}");
    }
}
