//! Reading a recipe's TOML, over that of the recipe which it extends.

use crate::text::Lines;
use crate::{Error, ErrorKind, Result, memory};
use serde::de::DeserializeOwned;
use std::path::Path;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

const MAX_RECIPE_BYTES: usize = 1 << 20;
/// The most memory that a byte of TOML takes while it is parsed.
const PARSING_BYTES: usize = 256;

pub(super) fn parse<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let text = read(path)?;
    let mut own = parse_table(&text, path)?;
    let Some(name) = own.get_mut().remove("extends") else { return convert(own, &text, path) };
    let name = name.get_ref();
    // Then the paths of both are beside one folder.
    let Some(name) = name.as_str().filter(|name| !name.contains(std::path::is_separator)) else {
        return Err(Error::invalid("extends names a recipe in the same folder").in_file(path));
    };
    let base_path = path.with_file_name(name);
    let base_text = read(&base_path)?;
    let mut merged = parse_table(&base_text, &base_path)?;
    // By itself first, so that any later fault is in the recipe that extends it.
    convert::<T>(merged.clone(), &base_text, &base_path)?;
    merge(merged.get_mut(), own.into_inner());
    convert(merged, &text, path)
}

fn read(path: &Path) -> Result<String> {
    let (mut lines, mut text) = (Lines::open(path)?, String::new());
    while let Some(line) = lines.next_line()? {
        if text.len() + line.len() >= MAX_RECIPE_BYTES {
            return Err(lines.error(ErrorKind::LimitExceeded, "a recipe is at most 1 MiB"));
        }
        text.extend([line, "\n"]);
    }
    Ok(text)
}

fn parse_table<'a>(text: &'a str, path: &Path) -> Result<Spanned<DeTable<'a>>> {
    memory::ensure(text.len() * PARSING_BYTES)?;
    DeTable::parse(text).map_err(|error| locate(&error, text, path))
}

fn convert<T: DeserializeOwned>(table: Spanned<DeTable>, text: &str, path: &Path) -> Result<T> {
    T::deserialize(Deserializer::from(table)).map_err(|error| locate(&error, text, path))
}

fn locate(error: &toml::de::Error, text: &str, path: &Path) -> Error {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    Error::new(ErrorKind::Parse, error.message()).at_line(path, before.matches('\n').count() + 1)
}

/// Tables are merged key by key. Any other value replaces the base's.
fn merge<'a>(base: &mut DeTable<'a>, own: DeTable<'a>) {
    for (key, mut value) in own {
        match (base.get_mut(&key).map(Spanned::get_mut), value.get_mut()) {
            (Some(DeValue::Table(base)), DeValue::Table(own)) => merge(base, std::mem::take(own)),
            _ => _ = base.insert(key, value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use toml::Table;

    #[test]
    fn a_recipe_changes_only_what_it_names() {
        let folder = tempfile::tempdir().unwrap();
        let (base, own) = (folder.path().join("base.toml"), folder.path().join("own.toml"));
        std::fs::write(base, "a = [1, 2]\n[words]\norder = 3\nbits = 7").unwrap();
        std::fs::write(&own, "extends = 'base.toml'\na = [3]\n[words]\nbits = 5").unwrap();
        let expected: Table = "a = [3]\n[words]\norder = 3\nbits = 5".parse().unwrap();
        assert_eq!(parse::<Table>(&own).unwrap(), expected);

        std::fs::write(&own, "extends = '../base.toml'").unwrap();
        assert!(parse::<Table>(&own).unwrap_err().to_string().contains("same folder"));
    }
}
