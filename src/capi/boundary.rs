//! What every export needs: C strings, null checks, outputs and the panic guard.
//!
//! Exports take handles and outputs as `Option<&T>` and the like, which have the ABI of a pointer,
//! so that the host's promises are in their types and their bodies are safe code.

use super::status::{
    Failure, YINZI_INTERNAL, YINZI_INVALID_UTF8, YINZI_NULL_ARGUMENT, YINZI_OK, YinziStatus,
};
pub(super) use super::strings::{Lent, c_string};
use crate::{Error, panics};
use std::ffi::{CStr, CString};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::path::{Path, PathBuf};

pub(super) type Outcome<T = ()> = Result<T, Failure>;

/// A string argument. Only the host can make one: NULL, or NUL-terminated for the whole call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Text<'call>(*const std::ffi::c_char, PhantomData<&'call CStr>);

impl<'call> Text<'call> {
    pub(super) const NULL: Self = Self(std::ptr::null(), PhantomData);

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

/// A buffer argument. Only the host can make one: NULL, or unchanged for the whole call.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Bytes<'call>(*const std::ffi::c_void, PhantomData<&'call [u8]>);

impl<'call> Bytes<'call> {
    /// # Safety
    /// The buffer holds at least `length` bytes.
    pub(super) unsafe fn get(self, length: usize, name: &str) -> Outcome<&'call [u8]> {
        let first = required(Some(self.0).filter(|first| !first.is_null()), name)?;
        if isize::try_from(length).is_err() {
            return Err(Error::invalid(format!("the length of {name} is impossible")).into());
        }
        // SAFETY: the type's own promise, and the caller's.
        Ok(unsafe { std::slice::from_raw_parts(first.cast(), length) })
    }
}

/// The host's own pointer, which only its callback uses.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct UserData(*mut std::ffi::c_void);

// SAFETY: we only hand it back, on the threads that each callback's documentation names.
unsafe impl Send for UserData {}
// SAFETY: as above.
unsafe impl Sync for UserData {}

pub(super) fn required<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| Failure::new(YINZI_NULL_ARGUMENT, format!("{name} is NULL")))
}

/// Runs the body of an export. No panic leaves it.
pub(super) fn guard(body: impl FnOnce() -> Outcome) -> YinziStatus {
    status_of(panics::catch(body))
}

/// `None` stands for a panic.
fn status_of(outcome: Option<Outcome>) -> YinziStatus {
    match outcome {
        Some(Ok(())) => YINZI_OK,
        Some(Err(failure)) => failure.report(),
        None => Failure::new(YINZI_INTERNAL, "an internal error; please report it").report(),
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
pub struct Given(*mut std::ffi::c_char);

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

    #[test]
    fn a_panic_becomes_a_status() {
        assert_eq!(guard(|| panic!("a bug")), YINZI_INTERNAL);
    }
}
