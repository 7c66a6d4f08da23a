//! Compiles the upstream crate's SQLite with a prefix on its symbols, and binds to those.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "bundled")]
    bundled::build()?;
    Ok(())
}

#[cfg(feature = "bundled")]
mod bundled {
    use std::collections::BTreeSet;
    use std::env::var;
    use std::error::Error;
    use std::fs;
    use std::path::PathBuf;

    const PREFIX: &str = "yinzi_";
    /// Upstream's options, without the search and geometry modules, which Yinzi doesn't use.
    const OPTIONS: [&str; 9] = [
        "HAVE_ISNAN",
        "HAVE_USLEEP",
        "SQLITE_CORE",
        "SQLITE_DEFAULT_FOREIGN_KEYS",
        "SQLITE_ENABLE_API_ARMOR",
        "SQLITE_ENABLE_COLUMN_METADATA",
        "SQLITE_THREADSAFE",
        "SQLITE_USE_URI",
        "_POSIX_THREAD_SAFE_FUNCTIONS",
    ];

    pub fn build() -> Result<(), Box<dyn Error>> {
        let out = PathBuf::from(var("OUT_DIR")?);
        let Ok(source) = var("DEP_SQLITE3_INCLUDE").map(PathBuf::from) else {
            // LIBSQLITE3_SYS_USE_PKG_CONFIG made the upstream crate take the system's SQLite.
            return Ok(fs::write(out.join("upstream.rs"), "pub use upstream::*;")?);
        };
        let code = fs::read_to_string(source.join("sqlite3.c"))?;
        let symbols = public_symbols(&code);
        let renames = symbols.iter().map(|name| format!("#define {name} {PREFIX}{name}\n"));
        fs::write(out.join("sqlite.c"), String::from_iter(renames) + "#include <sqlite3.c>\n")?;

        let mut build = cc::Build::new();
        for option in OPTIONS {
            build.define(option, "1");
        }
        if var("CARGO_CFG_TARGET_OS")? == "android" {
            // Android has no folder for temporary files.
            build.define("SQLITE_TEMP_STORE", "3");
        }
        build.file(out.join("sqlite.c")).include(&source).warnings(false);
        build.try_compile("yinzi_sqlite")?;

        let bindings = fs::read_to_string(source.join("bindgen_bundled_version.rs"))?;
        // The upstream crate's code includes this file by name.
        fs::write(out.join("bindgen.rs"), with_link_names(&bindings))?;
        let library = source.with_file_name("src").join("lib.rs");
        let module = format!("#[allow(warnings)]\n#[path = {library:?}]\nmod prefixed;\n");
        Ok(fs::write(out.join("upstream.rs"), module + "pub use prefixed::*;")?)
    }

    /// SQLite declares all that it exports on lines that begin with `SQLITE_API`.
    fn public_symbols(code: &str) -> BTreeSet<&str> {
        let declarations = code.lines().filter_map(|line| line.strip_prefix("SQLITE_API "));
        let names = declarations.filter_map(|line| line.split(['(', '[', '=', ';']).next());
        let names = names.filter_map(|name| name.trim_end().rsplit([' ', '*']).next());
        names.filter(|name| name.starts_with("sqlite3")).collect()
    }

    /// The bindings, with each function and variable linked to its prefixed name.
    fn with_link_names(bindings: &str) -> String {
        let mut linked = String::new();
        for line in bindings.lines() {
            let mut starts = ["    pub fn ", "    pub static mut ", "    pub static "].into_iter();
            let declared = starts.find_map(|start| line.strip_prefix(start));
            if let Some(name) = declared.and_then(|rest| rest.split(['(', ':']).next()) {
                linked += &format!("    #[link_name = \"{PREFIX}{name}\"]\n");
            }
            linked.extend([line, "\n"]);
        }
        linked
    }
}
