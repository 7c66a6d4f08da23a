//! Simplified and Traditional characters, converted by word with OpenCC's tables.

use crate::{Error, ErrorKind, Result};

/// Fails in a build without the `traditional` feature, where the conversions change nothing.
pub fn check_traditional() -> Result<()> {
    if cfg!(feature = "traditional") {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Unsupported, "this build of Yinzi has no Traditional tables"))
}

/// `text` in Traditional characters, in their everyday forms (為 and 裡, not 爲 and 裏).
pub fn to_traditional(text: &str) -> String {
    #[cfg(feature = "traditional")]
    if let Some(tables) = &*tables::TO_TRADITIONAL {
        return tables.convert(text);
    }
    text.to_owned()
}

/// `text` in Simplified characters.
pub fn to_simplified(text: &str) -> String {
    #[cfg(feature = "traditional")]
    if let Some(tables) = &*tables::TO_SIMPLIFIED {
        return tables.convert(text);
    }
    text.to_owned()
}

/// Built into the library, and opened on first use.
#[cfg(feature = "traditional")]
mod tables {
    use ferrous_opencc::OpenCC;
    use ferrous_opencc::config::BuiltinConfig;
    use once_cell::sync::Lazy;

    pub static TO_TRADITIONAL: Lazy<Option<OpenCC>> =
        Lazy::new(|| OpenCC::from_config(BuiltinConfig::S2tw).ok());
    pub static TO_SIMPLIFIED: Lazy<Option<OpenCC>> =
        Lazy::new(|| OpenCC::from_config(BuiltinConfig::T2s).ok());
}

#[cfg(all(test, feature = "traditional"))]
mod tests {
    use super::*;

    #[test]
    fn conversion_goes_by_word() {
        let (simplified, traditional) =
            ("因为头发的发展，皇后以后吃面条", "因為頭髮的發展，皇后以後吃麵條");
        assert_eq!(to_traditional(simplified), traditional);
        assert_eq!(to_simplified(traditional), simplified);
    }

    #[test]
    fn simplified_text_stays_as_it_is() {
        assert_eq!(to_simplified("著名的乾隆，什么"), "著名的乾隆，什么");
    }
}
