//! Keeps the DLL loaded after `FreeLibrary`, as `build.rs` has the linker do elsewhere.
//!
//! Otherwise each unloading would leak the tables that are opened on first use, and a worker thread
//! that is still exiting would crash the host.
#![allow(unsafe_code, reason = "Windows has no linker flag for this, only a call")]

use std::ffi::c_void;

const GET_MODULE_HANDLE_EX_FLAG_PIN: u32 = 1;
const GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS: u32 = 4;

#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
}

/// The C runtime calls the functions in this section on loading. A `DllMain` would clash with the
/// host's own in the static library.
#[used]
#[unsafe(link_section = ".CRT$XCU")]
static ON_LOAD: extern "C" fn() = pin;

extern "C" fn pin() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS;
    // SAFETY: the address is in this module and is not read, and the result has a place to go.
    unsafe { GetModuleHandleExW(flags, pin as *const c_void, &mut std::ptr::null_mut()) };
}
