//! Conversion with OpenCC's tables of characters and phrases.

use crate::{Error, ErrorKind, Result};

/// The characters that the user reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Script {
    /// The mainland's.
    #[default]
    Simplified,
    /// Traditional ones in their everyday forms (為 and 裡, not 爲 and 裏).
    Traditional,
    /// The same, with Taiwan's words and readings too.
    Taiwan,
    /// Traditional ones in Hong Kong's forms (着 and 裏).
    HongKong,
}

#[derive(Clone, Copy)]
pub(super) enum Table {
    ToTaiwan,
    ToHongKong,
    FromTraditional,
    FromTaiwan,
    FromHongKong,
    TraditionalToHongKong,
}

impl Script {
    /// Simplified text in this script. Words are found by the longest match alone.
    pub fn show(self, text: &str) -> String {
        match self {
            Self::Simplified => text.to_owned(),
            Self::Traditional | Self::Taiwan => Table::ToTaiwan.convert(text),
            Self::HongKong => Table::ToHongKong.convert(text),
        }
    }

    /// Text of this script in Simplified characters.
    pub fn simplify(self, text: &str) -> String {
        match self {
            Self::Simplified => text.to_owned(),
            Self::Traditional | Self::Taiwan => Table::FromTaiwan.convert(text),
            Self::HongKong => Table::FromHongKong.convert(text),
        }
    }
}

/// Fails in a build without the `traditional` feature, where the conversions change nothing.
pub fn check_traditional() -> Result<()> {
    if cfg!(feature = "traditional") {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Unsupported, "this build of Yinzi has no Traditional tables"))
}

/// `text` in Traditional characters, in their everyday forms.
pub fn to_traditional(text: &str) -> String {
    Script::Traditional.show(text)
}

/// `text` in Simplified characters. Text that is so already stays as it is.
pub fn to_simplified(text: &str) -> String {
    Table::FromTraditional.convert(text)
}

impl Table {
    /// The tables are built into the library, and each is opened on first use.
    #[cfg(feature = "traditional")]
    pub fn convert(self, text: &str) -> String {
        use ferrous_opencc::OpenCC;
        use ferrous_opencc::config::BuiltinConfig::{Hk2s, S2hk, S2tw, T2hk, T2s, Tw2s};
        use once_cell::sync::OnceCell;

        static OPENED: [OnceCell<Option<OpenCC>>; 6] = [const { OnceCell::new() }; 6];
        let open = || OpenCC::from_config([S2tw, S2hk, T2s, Tw2s, Hk2s, T2hk][self as usize]).ok();
        let tables = OPENED[self as usize].get_or_init(open).as_ref();
        tables.map_or_else(|| text.to_owned(), |tables| tables.convert(text))
    }

    #[cfg(not(feature = "traditional"))]
    pub fn convert(self, text: &str) -> String {
        text.to_owned()
    }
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
    fn each_script_comes_back_to_simplified() {
        for (script, shown) in [(Script::Traditional, "看著這裡"), (Script::HongKong, "看着這裏")]
        {
            assert_eq!(script.show("看着这里"), shown);
            assert_eq!(script.simplify(shown), "看着这里");
        }
    }

    #[test]
    fn simplified_text_stays_as_it_is() {
        assert_eq!(to_simplified("著名的乾隆，什么"), "著名的乾隆，什么");
    }
}
