//! Strings that the library lends to the host.

use std::ffi::{CStr, CString};
use std::ptr;

/// A string lent to the host, or NULL.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Lent(*const std::ffi::c_char);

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

/// `text` for C, without any NUL that would cut it short.
pub(super) fn c_string(text: impl Into<Vec<u8>>) -> CString {
    let mut bytes = text.into();
    bytes.retain(|&byte| byte != 0);
    CString::new(bytes).unwrap_or_default()
}
