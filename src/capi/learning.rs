//! What connects a composer to a user store and to dictionaries.

use super::boundary::required;
use super::composer::{YinziComposer, change, edit};
use super::dictionary::YinziDictionary;
use super::status::YinziStatus;
use super::user::YinziUser;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// Sets the store that commits teach and conversions draw on, or none if `user` is NULL. With none,
/// nothing is written anywhere. The composer keeps the store open. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_set_user(
    composer: Option<&mut YinziComposer>,
    user: Option<NonNull<YinziUser>>,
) -> YinziStatus {
    // SAFETY: the host passes a live handle. It isn't a reference only so as not to be const in C.
    let user = user.map(|user| unsafe { user.as_ref() });
    change(composer, |composer| {
        composer.set_user(user.map(|user| &user.0));
        Ok(())
    })
}

/// Adds a dictionary's words to the search. The composer keeps it open. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_attach(
    composer: Option<&mut YinziComposer>,
    dictionary: Option<&YinziDictionary>,
) -> YinziStatus {
    change(composer, |composer| Ok(composer.attach(&required(dictionary, "dictionary")?.0)?))
}

/// Takes a dictionary's words out of the search. `changed`, which may be NULL, tells whether it was
/// attached. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_detach(
    composer: Option<&mut YinziComposer>,
    dictionary: Option<&YinziDictionary>,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.detach(&required(dictionary, "dictionary")?.0)))
}

/// Takes back what the last commit taught. `changed`, which may be NULL, tells whether it had taught
/// anything. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_undo_lesson(
    composer: Option<&mut YinziComposer>,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, changed, |composer| Ok(composer.undo_lesson()))
}

/// Makes the user store forget the candidate at `index`, or the learned phrases in it. `found`,
/// which may be NULL, tells whether there were any. It counts as a change even if there were none,
/// or if the store's file cannot be written. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_forget_candidate(
    composer: Option<&mut YinziComposer>,
    index: usize,
    found: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    edit(composer, found, |composer| Ok(composer.forget_candidate(index)?))
}

/// Makes the user store hide the candidate at `index`. It counts as a change even if the store's
/// file cannot be written. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_composer_hide_candidate(
    composer: Option<&mut YinziComposer>,
    index: usize,
) -> YinziStatus {
    change(composer, |composer| Ok(composer.hide_candidate(index)?))
}
