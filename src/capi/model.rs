//! Models, and conversion in one call.

use super::boundary::{Bytes, Given, Text, free, produce, required};
use super::status::YinziStatus;
use crate::composer::Composer;
use crate::crf::Model;
use crate::{Error, ToneStyle};
use std::mem::MaybeUninit;
use std::path::Path;

/// A conversion model. It is immutable, and any number of threads may share it.
pub struct YinziModel(pub(super) Model);

/// The model that gives words their readings, where the host need not name one.
pub(super) fn or_builtin(model: Option<&YinziModel>) -> Option<Model> {
    model.map(|model| model.0.clone()).or_else(|| Model::builtin().ok())
}

/// Opens a model file, or the built-in model if `path` is NULL.
///
/// The file is read into memory, so it may then be replaced or deleted. One that only root can
/// rewrite is mapped instead, unless the process runs as root.
/// Free the result with yinzi_model_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_model_open(
    path: Text,
    out: Option<&mut MaybeUninit<Box<YinziModel>>>,
) -> YinziStatus {
    produce(out, || {
        let model = Model::open_or_builtin(path.optional("path")?.map(Path::new));
        Ok(Box::new(YinziModel(model?)))
    })
}

/// Like yinzi_model_open(), but always maps the file, so that processes share its memory.
///
/// While the model or anything made from it lives, writing into the file (as `cp` does) kills the
/// process. Renaming another file over it is safe. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_model_open_mapped(
    path: Text,
    out: Option<&mut MaybeUninit<Box<YinziModel>>>,
) -> YinziStatus {
    produce(out, || Ok(Box::new(YinziModel(Model::open_mapped(path.path("path")?)?))))
}

/// Opens a model from the `length` bytes of a model file.
///
/// The bytes are copied, and need no alignment. Free the result with yinzi_model_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_model_open_bytes(
    bytes: Bytes,
    length: usize,
    out: Option<&mut MaybeUninit<Box<YinziModel>>>,
) -> YinziStatus {
    produce(out, || {
        // SAFETY: the host passes the buffer's own length.
        let bytes = unsafe { bytes.get(length, "bytes") }?;
        Ok(Box::new(YinziModel(Model::from_bytes(bytes)?)))
    })
}

/// Frees a model's handle. What was made from it goes on working. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_model_free(model: Option<Box<YinziModel>>) {
    free(model);
}

/// Converts a line of pinyin with the default options, as yinzi_composer_convert() does.
///
/// Free the result with yinzi_string_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_convert(
    model: Option<&YinziModel>,
    pinyin: Text,
    out: Option<&mut MaybeUninit<Given>>,
) -> YinziStatus {
    produce(out, || {
        let mut composer = Composer::new(&required(model, "model")?.0);
        Ok(Given::new(composer.convert_line(pinyin.get("pinyin")?)?))
    })
}

/// How pinyin shows tones.
pub type YinziToneStyle = i32;

/// As marks: `lǜ sè de`.
pub const YINZI_TONES_MARKS: YinziToneStyle = 0;
/// As digits: `lv4 se4 de5`.
pub const YINZI_TONES_DIGITS: YinziToneStyle = 1;
/// Not at all: `lv se de`.
pub const YINZI_TONES_NONE: YinziToneStyle = 2;

/// The pinyin of Simplified or Traditional text, with readings and tones chosen by word.
///
/// Spaces part the syllables, and what has no reading stays as it is. Asking a model that has no
/// tones for them gives `YINZI_UNSUPPORTED`. Free the result with yinzi_string_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_pinyin(
    model: Option<&YinziModel>,
    text: Text,
    tones: YinziToneStyle,
    out: Option<&mut MaybeUninit<Given>>,
) -> YinziStatus {
    produce(out, || {
        let style = match tones {
            YINZI_TONES_MARKS => ToneStyle::Marks,
            YINZI_TONES_DIGITS => ToneStyle::Digits,
            YINZI_TONES_NONE => ToneStyle::None,
            _ => Err(Error::invalid("tones is YINZI_TONES_MARKS, _DIGITS or _NONE"))?,
        };
        Ok(Given::new(required(model, "model")?.0.pinyin(text.get("text")?, style)?))
    })
}
