//! The optional second pass.

use super::boundary::{Given, Text, free, produce};
use super::composer::{YinziComposer, change};
use super::status::YinziStatus;
use crate::{Error, ErrorKind, Reranker};
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// A second pass, which makes conversion more accurate and slower. It is immutable, and any number
/// of composers and threads may share it.
pub struct YinziReranker(Reranker);

/// Opens a file that `yinzi reranker fetch` wrote, and verifies its checksum.
///
/// Free the result with yinzi_reranker_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_reranker_open(
    path: Text,
    out: Option<&mut MaybeUninit<Box<YinziReranker>>>,
) -> YinziStatus {
    produce(out, || Ok(Box::new(YinziReranker(Reranker::open(path.path("path")?)?))))
}

/// The file that `yinzi reranker fetch` writes by default, or YINZI_NOT_FOUND if there is none.
///
/// Free the result with yinzi_string_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_reranker_find(out: Option<&mut MaybeUninit<Given>>) -> YinziStatus {
    produce(out, || {
        let path = Reranker::default_path().filter(|path| path.exists());
        let missing = || Error::new(ErrorKind::NotFound, "no reranker; run `yinzi reranker fetch`");
        Ok(Given::new(path.ok_or_else(missing)?.to_string_lossy().into_owned()))
    })
}

/// Sets the reranker that reorders the whole conversions, or none if `reranker` is NULL. For a
/// session, set it on yinzi_session_composer(). The composer keeps it open. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_set_reranker(
    composer: Option<&mut YinziComposer>,
    reranker: Option<NonNull<YinziReranker>>,
) -> YinziStatus {
    // SAFETY: the host passes a live handle. It isn't a reference only so as not to be const in C.
    let reranker = reranker.map(|reranker| unsafe { &reranker.as_ref().0 });
    change(composer, |composer| {
        composer.set_reranker(reranker);
        Ok(())
    })
}

/// Frees a reranker's handle. It stays set wherever it is. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_reranker_free(reranker: Option<Box<YinziReranker>>) {
    free(reranker);
}
