//! Splitting text into sentences and words, the same way for counting and for scoring.

use crate::{Error, ErrorKind, Result};

/// The longest stretch of raw text without white space or the end of a sentence.
pub const MAX_RUN_BYTES: usize = 4 << 20;

/// How text is divided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// As people write it. Sentences end at 。！？ and line ends, and the scorer finds the words.
    #[default]
    Raw,
    /// A sentence a line, with white space between its words.
    Segmented,
}

/// Visits each word, and `None` after each sentence that has any.
pub(super) fn each_word<'a>(
    text: &'a str,
    form: Form,
    mut visit: impl FnMut(Option<&'a str>),
) -> Result<()> {
    let is_stop = |character| form == Form::Raw && matches!(character, '。' | '！' | '？');
    let (mut start, mut in_sentence) = (0, false);
    let characters = text.char_indices().chain([(text.len(), '\n')]);
    for (end, separator) in characters.filter(|&(_, found)| is_blank(found) || is_stop(found)) {
        if start < end {
            in_sentence = true;
            match form {
                Form::Raw => segment(&text[start..end], &mut |word| visit(Some(word)))?,
                Form::Segmented => visit(Some(&text[start..end])),
            }
        }
        start = end + separator.len_utf8();
        if in_sentence && (ends_line(separator) || is_stop(separator)) {
            in_sentence = false;
            visit(None);
        }
    }
    Ok(())
}

#[inline]
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control() || character == '\u{FEFF}'
}

fn ends_line(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn segment<'a>(run: &'a str, visit: &mut dyn FnMut(&'a str)) -> Result<()> {
    if run.len() > MAX_RUN_BYTES {
        let limit = MAX_RUN_BYTES >> 20;
        let message = format!("more than {limit} MiB of text has no space and no sentence end");
        return Err(Error::new(ErrorKind::LimitExceeded, message));
    }
    cut(run, visit)
}

#[cfg(feature = "jieba")]
fn cut<'a>(run: &'a str, visit: &mut dyn FnMut(&'a str)) -> Result<()> {
    use crate::memory::ensure;
    use once_cell::sync::OnceCell;
    /// The most memory that jieba takes: to unpack its dictionary, and for each byte that it cuts.
    const DICTIONARY_BYTES: usize = 64 << 20;
    const BYTES_PER_BYTE: usize = 64;
    static JIEBA: OnceCell<jieba_rs::Jieba> = OnceCell::new();

    let jieba =
        JIEBA.get_or_try_init(|| ensure(DICTIONARY_BYTES).map(|()| jieba_rs::Jieba::new()))?;
    ensure(run.len() * BYTES_PER_BYTE)?;
    jieba.cut(run, false).iter().for_each(|token| visit(token.word));
    Ok(())
}

#[cfg(not(feature = "jieba"))]
fn cut<'a>(_run: &'a str, _visit: &mut dyn FnMut(&'a str)) -> Result<()> {
    let message = "this build has no jieba dictionary; give segmented text, or score with a model";
    Err(Error::new(ErrorKind::Unsupported, message))
}
