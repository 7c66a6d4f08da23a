//! The composer's handle, its options and its context.

use super::boundary::{
    Given, Lent, Outcome, Text, c_string, free, guard, offer, produce, required,
};
use super::model::YinziModel;
use super::status::{YINZI_INTERNAL, YinziStatus};
use crate::composer::Composer;
use std::ffi::CString;
use std::mem::MaybeUninit;

/// One input field's worth of typing. One thread uses it at a time.
///
/// The strings that it lends, and its candidate list, last "until the next change": a call that
/// succeeds in changing its keys, cursor, selections, options, context, dictionaries or user store,
/// or that converts a line. Reading never ends them, nor does what other threads teach the store.
pub struct YinziComposer {
    composer: Composer,
    /// Copies, for C, of strings that the composer keeps without a NUL.
    copies: Vec<CString>,
}

/// Runs `body` on the composer. What a panic left half done is thrown away.
#[inline]
fn enter(
    mut handle: Option<&mut YinziComposer>,
    body: impl FnOnce(&mut YinziComposer) -> Outcome,
) -> YinziStatus {
    let status = guard(|| body(required(handle.as_deref_mut(), "composer")?));
    if let (YINZI_INTERNAL, Some(handle)) = (status, handle) {
        clear_after_panic(handle);
    }
    status
}

fn clear_after_panic(handle: &mut YinziComposer) {
    guard(|| {
        handle.composer.clear();
        Ok(())
    });
}

/// The body of an export that reads a composer.
#[inline]
pub(super) fn read<T>(
    handle: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce(&mut Composer) -> Outcome<T>,
) -> YinziStatus {
    enter(handle, |handle| {
        required(out, "out")?.write(body(&mut handle.composer)?);
        Ok(())
    })
}

/// The body of an export that changes a composer. A string argument may be one that the composer
/// lent, so `body` copies it before it does anything that rewrites those.
#[inline]
pub(super) fn change(
    handle: Option<&mut YinziComposer>,
    body: impl FnOnce(&mut Composer) -> Outcome,
) -> YinziStatus {
    enter(handle, |handle| {
        body(&mut handle.composer)?;
        handle.copies.clear();
        Ok(())
    })
}

/// Like [`change`], for an edit that may find nothing to do and says so in `changed`, if given.
pub(super) fn edit(
    handle: Option<&mut YinziComposer>,
    changed: Option<&mut MaybeUninit<bool>>,
    body: impl FnOnce(&mut Composer) -> Outcome<bool>,
) -> YinziStatus {
    enter(handle, |handle| {
        let has_changed = body(&mut handle.composer)?;
        if has_changed {
            handle.copies.clear();
        }
        offer(changed, || has_changed);
        Ok(())
    })
}

/// Like [`read`], for a string that has to be copied. Reading it again takes no more memory.
pub(super) fn lend_copy(
    handle: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<Lent>>,
    body: impl FnOnce(&Composer) -> Outcome<String>,
) -> YinziStatus {
    enter(handle, |YinziComposer { composer, copies }| {
        let (out, text) = (required(out, "out")?, c_string(body(composer)?));
        let index = copies.iter().position(|copy| *copy == text).unwrap_or_else(|| {
            copies.push(text);
            copies.len() - 1
        });
        out.write(copies[index].as_c_str().into());
        Ok(())
    })
}

/// Makes a composer with the default options.
///
/// Free the result with yinzi_composer_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_new(
    model: Option<&YinziModel>,
    out: Option<&mut MaybeUninit<Box<YinziComposer>>>,
) -> YinziStatus {
    produce(out, || {
        let composer = Composer::new(&required(model, "model")?.0);
        Ok(Box::new(YinziComposer { composer, copies: Vec::new() }))
    })
}

/// Frees a composer and the strings that it lent. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_free(composer: Option<Box<YinziComposer>>) {
    free(composer);
}

/// Sets an option. The input stays, and is converted again. The first value is the default:
///
///   sentences     auto, or 1 to 100: how many conversions of the whole input lead the list
///   layout        full, xiaohe, ziranma, microsoft, abc, ziguang, jiajia, sogou, t9, zhuyin
///   layout_file   the path of a custom double-pinyin layout
///   fuzzy         none, or pairs such as z-zh,l-n,in-ing
///   typos         on, off
///   script        simplified, traditional, taiwan, hongkong
///   latin_spaces  off, on: put a space between Chinese and a Latin word
///   private       off, on: learn nothing and keep no context. Turning it off drops the input
///   features      all, dense, words: for measuring what each part of the model adds
///
/// These are on or off, and each offers a kind of candidate: english, emoji, dates, numbers,
/// components and phrases.
///
/// An unknown name or value gets a message that lists the valid ones. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_set_option(
    composer: Option<&mut YinziComposer>,
    name: Text,
    value: Text,
) -> YinziStatus {
    change(composer, |composer| {
        let (name, value) = (name.get("name")?.to_owned(), value.get("value")?.to_owned());
        Ok(composer.set_option(&name, &value)?)
    })
}

/// An option's value, lent until the next change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_option(
    composer: Option<&mut YinziComposer>,
    name: Text,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    lend_copy(composer, out, |composer| Ok(composer.option(name.get("name")?)?))
}

/// Sets the text before the input. Only its end is kept. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_set_context(
    composer: Option<&mut YinziComposer>,
    preceding_text: Text,
) -> YinziStatus {
    change(composer, |composer| {
        let text = preceding_text.get("preceding_text")?.to_owned();
        composer.set_context(&text);
        Ok(())
    })
}

/// Adds text that the host inserted itself, such as a prediction, to the context.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_append_context(
    composer: Option<&mut YinziComposer>,
    text: Text,
) -> YinziStatus {
    change(composer, |composer| {
        let text = text.get("text")?.to_owned();
        composer.append_context(&text);
        Ok(())
    })
}

/// The context, as it was given or shown, lent until the next change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_context(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    lend_copy(composer, out, |composer| Ok(composer.context().to_owned()))
}

/// Drops the input and keeps the context. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_clear(composer: Option<&mut YinziComposer>) -> YinziStatus {
    change(composer, |composer| {
        composer.clear();
        Ok(())
    })
}

/// Drops the input, the context and any open quotation, as when the focus moves. The options stay.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_reset(composer: Option<&mut YinziComposer>) -> YinziStatus {
    change(composer, |composer| {
        composer.reset();
        Ok(())
    })
}

/// Converts a line of pinyin as people write it ("Nǐ hǎo", "ni3 hao3", "lu:se") under the
/// composer's options and context. Digits and punctuation pass through. The input and the context
/// stay as they are, and nothing is learned.
///
/// Free the result with yinzi_string_free(). One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_convert(
    composer: Option<&mut YinziComposer>,
    pinyin: Text,
    out: Option<&mut MaybeUninit<Given>>,
) -> YinziStatus {
    change(composer, |composer| {
        let (out, pinyin) = (required(out, "out")?, pinyin.get("pinyin")?.to_owned());
        out.write(Given::new(composer.convert_line(&pinyin)?));
        Ok(())
    })
}
