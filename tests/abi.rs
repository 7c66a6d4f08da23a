//! The committed header is fresh, and the shared library exports exactly what it declares.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

static GENERATED: LazyLock<String> = LazyLock::new(|| {
    let mut config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let macros = concat!(
        "\n#define YINZI_VERSION \"",
        env!("CARGO_PKG_VERSION"),
        "\"",
        "\n#define YINZI_VERSION_MAJOR ",
        env!("CARGO_PKG_VERSION_MAJOR"),
        "\n#define YINZI_VERSION_MINOR ",
        env!("CARGO_PKG_VERSION_MINOR"),
        "\n#define YINZI_VERSION_PATCH ",
        env!("CARGO_PKG_VERSION_PATCH"),
        "\n",
    );
    config.after_includes = Some(macros.to_owned() + &config.after_includes.unwrap_or_default());
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/capi/mod.rs");
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    // cbindgen puts a space after every type, also after those renamed to pointers.
    String::from_utf8(header)
        .unwrap()
        .replace("char * ", "char *")
        .replace("const * ", "const *")
        .replace("void * ", "void *")
});

/// Each function's name, with the comment above it.
fn declarations() -> Vec<(&'static str, &'static str)> {
    let declaration = |block: &'static str| {
        let (comment, code) = block.split_once("*/")?;
        let name = code.split("/*").next()?.split_once('(')?.0.rsplit([' ', '*']).next()?;
        name.starts_with("yinzi_").then_some((name, comment))
    };
    GENERATED.split("\n\n").filter_map(declaration).collect()
}

#[test]
fn the_committed_header_is_fresh() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("include/yinzi.h");
    if std::env::var_os("YINZI_BLESS").is_some() {
        std::fs::write(&path, &*GENERATED).unwrap();
    }
    let committed = std::fs::read_to_string(&path).unwrap();
    assert!(
        committed.lines().eq(GENERATED.lines()),
        "include/yinzi.h is stale; run `YINZI_BLESS=1 cargo test --test abi`"
    );
}

#[test]
fn every_function_states_its_thread_rule() {
    let declarations = declarations();
    assert!(declarations.len() > 50);
    for (name, comment) in declarations {
        let comment = comment.replace("\n *", "");
        assert!(
            comment.contains("Any thread.") || comment.contains("One thread at a time."),
            "{name}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_library_exports_only_what_the_header_declares() {
    let library = std::env::current_exe().unwrap().with_file_name("libyinzi.so");
    let inspect = |tool: &str, flags: &[&str]| {
        let output = std::process::Command::new(tool).args(flags).arg(&library).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let symbols = inspect("nm", &["--dynamic", "--defined-only"]);
    let exported: BTreeSet<_> =
        symbols.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    assert_eq!(exported, declarations().into_iter().map(|(name, _)| name).collect());
    assert!(inspect("readelf", &["--dynamic"]).contains("[libyinzi.so.0]"));
}

/// A host that links the static library may have its own copies of these.
#[cfg(target_os = "linux")]
#[test]
fn the_static_library_defines_no_symbol_of_a_c_library() {
    let library = std::env::current_exe().unwrap().with_file_name("libyinzi.a");
    let mut command = std::process::Command::new("nm");
    let output = command.args(["--extern-only", "--defined-only"]).arg(library).output().unwrap();
    let symbols = String::from_utf8(output.stdout).unwrap();
    let names = Vec::from_iter(symbols.lines().filter_map(|line| line.split(' ').nth(2)));
    assert!(names.contains(&"yinzi_version"));
    for prefix in ["sqlite3", "ZSTD", "lzma_", "BZ2_", "inflate", "deflate"] {
        assert_eq!(names.iter().find(|name| name.starts_with(prefix)), None);
    }
}
