//! The version of the library that is loaded.

use super::boundary::Lent;
use std::ffi::CStr;

/// The library's version, such as "1.2.3". The string is static. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_version() -> Lent {
    CStr::from_bytes_with_nul(concat!(env!("CARGO_PKG_VERSION"), "\0").as_bytes()).ok().into()
}

/// The library's `YINZI_VERSION_NUMBER`: 1002003 for 1.2.3. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_version_number() -> u32 {
    let parts = [
        env!("CARGO_PKG_VERSION_MAJOR"),
        env!("CARGO_PKG_VERSION_MINOR"),
        env!("CARGO_PKG_VERSION_PATCH"),
    ];
    parts.iter().fold(0, |number, part| number * 1000 + part.parse().unwrap_or(0))
}
