//! Models, and conversion in one call.

use super::boundary::{Given, Text, free, produce, required};
use super::status::YinziStatus;
use crate::composer::Composer;
use crate::crf::Model;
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
/// The file is mapped: replace it by renaming another over it, never by writing into it.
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
