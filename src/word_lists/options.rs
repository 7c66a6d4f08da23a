//! How a word list is to be read.

use crate::text::{Encoding, encoding_named};
use crate::{Error, Result, script};

/// A kind of word list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// A word on each row, with or without pinyin and a count.
    #[default]
    Plain,
    /// Rime's `.dict.yaml`.
    Rime,
    /// Rime's user dictionary, as exported or as synced.
    RimeUser,
    /// Rime's `custom_phrase.txt`, whose rows are custom phrases.
    RimePhrases,
    /// libime's (fcitx5's) text form, whose weights are log10 offsets.
    Libime,
    /// libpinyin's (ibus-libpinyin's) text form, whose weights are counts.
    Libpinyin,
    /// Sogou's cell dictionary.
    Scel,
    /// QQ Pinyin's text export, from a desktop or a phone.
    Qq,
    /// Pinyin Jiajia's export, with pinyin after its characters.
    Jiajia,
    /// Gboard's personal dictionary, whose codes are shortcuts.
    Gboard,
    /// Yinzi's own export or compiled dictionary.
    Yinzi,
    /// Sogou's custom phrases: `code,place=text`.
    SogouPhrases,
    /// fcitx5's `customphrase`, which is Sogou's form with quoted texts.
    FcitxPhrases,
    /// fcitx5's quick phrases: `code text`, in `.mb` files.
    QuickPhrases,
}

const FORMATS: [(Format, &str); 14] = [
    (Format::Plain, "plain"),
    (Format::Rime, "rime"),
    (Format::RimeUser, "rime-user"),
    (Format::RimePhrases, "rime-phrases"),
    (Format::Libime, "libime"),
    (Format::Libpinyin, "libpinyin"),
    (Format::Scel, "scel"),
    (Format::Qq, "qq"),
    (Format::Jiajia, "jiajia"),
    (Format::Gboard, "gboard"),
    (Format::Yinzi, "yinzi"),
    (Format::SogouPhrases, "sogou-phrases"),
    (Format::FcitxPhrases, "fcitx5-phrases"),
    (Format::QuickPhrases, "fcitx5-quick"),
];

impl Format {
    /// The format's name as an option.
    pub fn name(self) -> &'static str {
        FORMATS.iter().find(|(format, _)| *format == self).map_or("", |(_, name)| name)
    }
}

/// The options of an import. By default the format is recognised from the contents.
#[derive(Clone, Debug, Default)]
pub struct ImportOptions {
    pub(super) format: Option<Format>,
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) simplify: Option<bool>,
}

impl ImportOptions {
    /// Sets an option:
    ///
    /// - `format`: `auto`, or the [name](Format::name) of a format.
    /// - `encoding`: `utf-8`, `gbk`, `big5`, or another label of the Encoding Standard.
    /// - `simplify`: `auto` (Rime's files, if they are all in Traditional characters), `on` or `off`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let refuse = |valid: &str| Error::invalid(format!("`{name}` is one of: {valid}"));
        match (name, value.to_ascii_lowercase().as_str()) {
            ("format", "auto") => self.format = None,
            ("format", value) => {
                let found = FORMATS.iter().find(|(_, name)| *name == value);
                let names = || format!("auto, {}", FORMATS.map(|(_, name)| name).join(", "));
                self.format = Some(found.ok_or_else(|| refuse(&names()))?.0);
            }
            ("encoding", label) => self.encoding = Some(encoding_named(label)?),
            ("simplify", "auto") => self.simplify = None,
            ("simplify", "off") => self.simplify = Some(false),
            ("simplify", "on") => {
                self.simplify = script::check_traditional().map(|()| Some(true))?
            }
            ("simplify", _) => return Err(refuse("auto, on, off")),
            _ => {
                return Err(Error::invalid("the import options are format, encoding and simplify"));
            }
        }
        Ok(())
    }
}
