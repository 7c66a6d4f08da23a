//! Says how to link the shared library.

use std::env::{VarError, var};

/// Changes only when the released ABI breaks.
const ABI_VERSION: u32 = 0;

fn main() -> Result<(), VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    for argument in link_arguments(&var("CARGO_CFG_TARGET_OS")?) {
        println!("cargo::rustc-cdylib-link-arg=-Wl,{argument}");
    }
    Ok(())
}

fn link_arguments(system: &str) -> Vec<String> {
    let soname = match system {
        "macos" | "ios" => {
            return vec![format!("-install_name,@rpath/libyinzi.{ABI_VERSION}.dylib")];
        }
        // Windows has src/pin_dll.rs instead, and WebAssembly has no system.
        "windows" | "unknown" => return Vec::new(),
        // Android's loader takes no version in a name.
        "android" => "libyinzi.so".to_owned(),
        _ => format!("libyinzi.so.{ABI_VERSION}"),
    };
    vec![
        format!("-soname,{soname}"),
        // The C functions of dependencies are not ours to export.
        "--exclude-libs,ALL".to_owned(),
        // Tables opened on first use and workers still exiting would outlive an unloaded library.
        "-z,nodelete".to_owned(),
    ]
}
