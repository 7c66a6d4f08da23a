//! A composer's keys, cursor and preedit.

use super::boundary::{Lent, Text, required};
use super::composer::{YinziComposer, change, edit, lend_copy, read};
use super::status::{Failure, YinziStatus};
use crate::composer::{MAX_KEYS, SegmentKind};
use std::mem::MaybeUninit;

/// The most keys that a composer holds.
pub const YINZI_MAX_KEYS: usize = 512;
// cbindgen needs the number itself.
const _: () = assert!(YINZI_MAX_KEYS == MAX_KEYS);

/// What a segment of the preedit shows.
pub type YinziSegmentKind = i32;

/// The text of one selection.
pub const YINZI_SEGMENT_SELECTED: YinziSegmentKind = 0;
/// The keys of one syllable.
pub const YINZI_SEGMENT_SYLLABLE: YinziSegmentKind = 1;
/// Keys that stay as typed.
pub const YINZI_SEGMENT_LITERAL: YinziSegmentKind = 2;

pub(super) fn segment_kind(kind: SegmentKind) -> YinziSegmentKind {
    match kind {
        SegmentKind::Selected => YINZI_SEGMENT_SELECTED,
        SegmentKind::Syllable => YINZI_SEGMENT_SYLLABLE,
        SegmentKind::Literal => YINZI_SEGMENT_LITERAL,
    }
}

/// A stretch of the preedit.
#[repr(C)]
pub struct YinziSegment {
    /// The offset of its first byte in the preedit.
    pub start: usize,
    /// The offset after its last byte.
    pub end: usize,
    /// The offset of its first key in yinzi_composer_keys().
    pub key_start: usize,
    /// The offset after its last key.
    pub key_end: usize,
    /// What it shows.
    pub kind: YinziSegmentKind,
}

/// Inserts keys at the cursor: any printable ASCII, up to `YINZI_MAX_KEYS` in all. An apostrophe
/// forces a split, and what is not pinyin stays as typed. On an error no key is inserted.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_type(
    composer: Option<&mut YinziComposer>,
    keys: Text,
) -> YinziStatus {
    // No copy is needed: lent strings are rewritten by the next read, not by typing.
    change(composer, |composer| Ok(composer.type_keys(keys.get("keys")?)?))
}

/// Whether `key`, a Unicode code point, is pinyin under the layout in use and at this point of the
/// input. The host handles other keys itself. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_takes_key(
    composer: Option<&mut YinziComposer>,
    key: u32,
    out: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    read(composer, out, |composer| {
        Ok(char::from_u32(key).is_some_and(|key| composer.takes_key(key)))
    })
}

/// The Chinese mark for `key`, a Unicode code point, or NULL where the key should stand as it is,
/// as the point of 3.14 does. Quotes come in pairs.
///
/// Call it, once the input is committed, for every printable key that isn't pinyin, digits too:
/// the mark or the key joins the context. The string is static. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_punctuate(
    composer: Option<&mut YinziComposer>,
    key: u32,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    change(composer, |composer| {
        let key =
            char::from_u32(key).ok_or_else(|| crate::Error::invalid("key is no character"))?;
        required(out, "out")?.write(composer.punctuate(key).into());
        Ok(())
    })
}

/// All the keys, selected or not, lent until the next change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_keys(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    lend_copy(composer, out, |composer| Ok(composer.keys().to_owned()))
}

/// Deletes the key before the cursor or, if that key is selected, undoes its selection. Straight
/// after a syllable was fixed, takes that back. `changed`, which may be NULL, tells whether there
/// was any of these. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_backspace(
    composer: Option<&mut YinziComposer>,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.backspace()))
}

/// Deletes the key after the cursor. `changed`, which may be NULL, tells whether there was one.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_delete(
    composer: Option<&mut YinziComposer>,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.delete()))
}

/// How many keys are before the cursor. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_cursor(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<usize>>,
) -> YinziStatus {
    read(composer, out, |composer| Ok(composer.cursor()))
}

/// Puts the cursor after `position` keys, and undoes the selections that reach past it.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_set_cursor(
    composer: Option<&mut YinziComposer>,
    position: usize,
) -> YinziStatus {
    change(composer, |composer| Ok(composer.set_cursor(position)?))
}

/// Moves the cursor by `count` keys, leftwards if negative, stopping at either end of the keys that
/// are not selected. `changed`, which may be NULL, tells whether it moved. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_move_by_keys(
    composer: Option<&mut YinziComposer>,
    count: i32,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.move_by_keys(count as isize)))
}

/// Like yinzi_composer_move_by_keys(), by the syllables of the preedit. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_move_by_syllables(
    composer: Option<&mut YinziComposer>,
    count: i32,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.move_by_syllables(count as isize)))
}

/// What to show while the user types: the selected text, then the other keys by syllable.
/// It is lent until the next change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_preedit(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    read(composer, out, |composer| Ok(composer.preedit().text().as_c_str().into()))
}

/// The cursor, as a byte offset in the preedit. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_preedit_cursor(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<usize>>,
) -> YinziStatus {
    read(composer, out, |composer| Ok(composer.preedit().cursor()))
}

/// How many segments the preedit has. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_segment_count(
    composer: Option<&mut YinziComposer>,
    out: Option<&mut MaybeUninit<usize>>,
) -> YinziStatus {
    read(composer, out, |composer| Ok(composer.preedit().segments().len()))
}

/// The preedit's segment at `index`. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_segment(
    composer: Option<&mut YinziComposer>,
    index: usize,
    out: Option<&mut MaybeUninit<YinziSegment>>,
) -> YinziStatus {
    read(composer, out, |composer| {
        let segments = composer.preedit().segments();
        let segment = segments.get(index).ok_or_else(|| Failure::no("segment", index))?;
        Ok(YinziSegment {
            start: segment.bytes.start,
            end: segment.bytes.end,
            key_start: segment.keys.start,
            key_end: segment.keys.end,
            kind: segment_kind(segment.kind),
        })
    })
}

/// Under the layout t9, the one at `index` of the syllables and initials that the first digits
/// which are not fixed can mean, likeliest first. It is NULL past the end and under other layouts,
/// and lent until the next change. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_syllable(
    composer: Option<&mut YinziComposer>,
    index: usize,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    read(composer, out, |composer| {
        Ok(composer.syllables().get(index).map(|syllable| syllable.as_c_str()).into())
    })
}

/// Fixes those digits as the syllable at `index`, until they are edited. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_select_syllable(
    composer: Option<&mut YinziComposer>,
    index: usize,
) -> YinziStatus {
    change(composer, |composer| Ok(composer.select_syllable(index)?))
}

/// Takes back the syllable that was fixed last, unless its keys are selected. `changed`, which may
/// be NULL, tells whether there was one. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_unselect_syllable(
    composer: Option<&mut YinziComposer>,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.unselect_syllable()))
}
