//! Writes the C header into `OUT_DIR`, and says how to link the shared library.

use std::env::var;
use std::error::Error;
use std::fs;
use std::path::Path;

/// Changes only when the released ABI breaks.
const ABI_VERSION: u32 = 0;

fn main() -> Result<(), Box<dyn Error>> {
    for input in ["src/capi", "cbindgen.toml"] {
        println!("cargo::rerun-if-changed={input}");
    }
    fs::write(Path::new(&var("OUT_DIR")?).join("yinzi.h"), header()?)?;
    for argument in link_arguments(&var("CARGO_CFG_TARGET_OS")?) {
        println!("cargo::rustc-cdylib-link-arg=-Wl,{argument}");
    }
    Ok(())
}

fn header() -> Result<String, Box<dyn Error>> {
    let mut config = cbindgen::Config::from_file("cbindgen.toml")?;
    let mut macros = format!("\n#define YINZI_VERSION \"{}\"\n", var("CARGO_PKG_VERSION")?);
    for part in ["MAJOR", "MINOR", "PATCH"] {
        let number = var(format!("CARGO_PKG_VERSION_{part}"))?;
        macros += &format!("#define YINZI_VERSION_{part} {number}\n");
    }
    config.after_includes = Some(macros + &config.after_includes.unwrap_or_default());
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/capi/mod.rs");
    let mut header = Vec::new();
    builder.generate()?.write(&mut header);
    // cbindgen puts a space after every type, also after those renamed to pointers.
    Ok(String::from_utf8(header)?
        .replace("char * ", "char *")
        .replace("const * ", "const *")
        .replace("void * ", "void *"))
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
