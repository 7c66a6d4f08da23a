//! The session's handle, and what a host tells it.

use super::boundary::{Lent, Outcome, Text, c_string, free, guard, offer, produce, required};
use super::composer::{YinziComposer, change, yinzi_composer_new};
use super::model::YinziModel;
use super::session_view::{LentView, YinziView};
use super::status::{YINZI_OK, YinziStatus};
use crate::Error;
use crate::session::{Editor, Field, Key, State};
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

/// Shift is down. The modifier bits are X11's, and those not named here are ignored.
pub const YINZI_MODIFIER_SHIFT: u32 = 1;
/// Caps Lock is on.
pub const YINZI_MODIFIER_CAPS_LOCK: u32 = 2;
/// Control is down.
pub const YINZI_MODIFIER_CONTROL: u32 = 4;
/// Alt is down.
pub const YINZI_MODIFIER_ALT: u32 = 8;
/// Super is down: the Windows or Command key.
pub const YINZI_MODIFIER_SUPER: u32 = 64;
/// The key is going up, not down. It is bit 30, as in IBus.
pub const YINZI_MODIFIER_RELEASE: u32 = 1073741824;
// cbindgen needs the numbers themselves.
const _: () = assert!(
    YINZI_MODIFIER_SHIFT == Key::SHIFT
        && YINZI_MODIFIER_CAPS_LOCK == Key::CAPS_LOCK
        && YINZI_MODIFIER_CONTROL == Key::CONTROL
        && YINZI_MODIFIER_ALT == Key::ALT
        && YINZI_MODIFIER_SUPER == Key::SUPER
        && YINZI_MODIFIER_RELEASE == Key::RELEASE
);

/// What a text field is for.
pub type YinziField = i32;

/// Ordinary text.
pub const YINZI_FIELD_NORMAL: YinziField = 0;
/// Keys are converted, but nothing is learned, kept or predicted.
pub const YINZI_FIELD_PRIVATE: YinziField = 1;
/// Every key goes to the application.
pub const YINZI_FIELD_PASSWORD: YinziField = 2;

/// An input method for one text field. One thread uses it, and its composer, at a time.
///
/// After each call that tells it something, read yinzi_session_view() and draw that.
pub struct YinziSession {
    composer: OwnedComposer,
    state: State,
    view: LentView,
    option: CString,
}

/// Not a `Box`, which would have to be the only pointer: the host may keep one too.
struct OwnedComposer(NonNull<YinziComposer>);

impl Drop for OwnedComposer {
    fn drop(&mut self) {
        // SAFETY: it came from a `Box`, and the host doesn't free a session's composer.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// The body of an export. It is a change of the composer, which drops its input after a panic.
fn with_editor(
    session: Option<&mut YinziSession>,
    body: impl FnOnce(&mut Editor, &mut LentView, &mut CString) -> Outcome,
) -> YinziStatus {
    let Some(YinziSession { composer, state, view, option }) = session else {
        return guard(|| required(None, "session"));
    };
    // SAFETY: the session owns it, and the host uses the two on one thread at a time.
    let composer = unsafe { composer.0.as_mut() };
    change(Some(composer), |composer| body(&mut Editor::new(composer, state), view, option))
}

/// Like [`with_editor`], for a call that lends nothing.
fn tell(
    session: Option<&mut YinziSession>,
    body: impl FnOnce(&mut Editor) -> Outcome,
) -> YinziStatus {
    with_editor(session, |editor, _, _| body(editor))
}

/// Like [`tell`], for a call that cannot fail, and has a result that the host may decline.
fn act<T>(
    session: Option<&mut YinziSession>,
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce(&mut Editor) -> T,
) -> YinziStatus {
    tell(session, |editor| {
        let result = body(editor);
        offer(out, || result);
        Ok(())
    })
}

/// Makes a session with the default options.
///
/// Free the result with yinzi_session_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_new(
    model: Option<&YinziModel>,
    out: Option<&mut MaybeUninit<Box<YinziSession>>>,
) -> YinziStatus {
    let mut made = MaybeUninit::uninit();
    let status = yinzi_composer_new(model, Some(&mut made));
    if status != YINZI_OK {
        return status;
    }
    // SAFETY: a call that succeeds writes its output.
    let composer = OwnedComposer(NonNull::from(Box::leak(unsafe { made.assume_init() })));
    produce(out, || {
        let (state, view, option) = Default::default();
        Ok(Box::new(YinziSession { composer, state, view, option }))
    })
}

/// Frees a session, its composer and what they lent. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_free(session: Option<Box<YinziSession>>) {
    free(session);
}

/// The session's composer, for the user store and dictionaries. It lasts as long as the session:
/// don't free it. Any other call on the session is a change of it. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_composer(
    session: Option<&mut YinziSession>,
    out: Option<&mut MaybeUninit<NonNull<YinziComposer>>>,
) -> YinziStatus {
    produce(out, || Ok(required(session, "session")?.composer.0))
}

/// Sets an option of the session, or of its composer. The first value is the default:
///
///   mode            chinese, english
///   width           half, full
///   punctuation     chinese, latin
///   prediction      off, on, tab: likely next words after a commit. With tab, only Tab takes one
///   page_size       5; 1 to 30
///   selection_keys  1234567890
///
/// Under the layout t9, where digits are input:
///
///   t9_selection_keys  asdfghjkl
///   syllable_keys      qwertyuiopzxcvbnm
///
/// These take names of keys, as yinzi_key_parse() reads them, with spaces between:
///
///   mode_keys                Shift_L Shift_R
///   width_keys               Shift+space
///   punctuation_keys         Control+period
///   previous_page_keys       minus Page_Up
///   next_page_keys           equal Page_Down
///   previous_candidate_keys  Up Shift+Tab
///   next_candidate_keys      Down
///   first_character_keys     bracketleft
///   last_character_keys      bracketright
///   forget_keys              Control+Delete
///   pin_keys                 Control+t
///
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_set_option(
    session: Option<&mut YinziSession>,
    name: Text,
    value: Text,
) -> YinziStatus {
    tell(session, |editor| {
        let (name, value) = (name.get("name")?.to_owned(), value.get("value")?.to_owned());
        Ok(editor.set_option(&name, &value)?)
    })
}

/// An option's value, lent until this is next called. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_option(
    session: Option<&mut YinziSession>,
    name: Text,
    out: Option<&mut MaybeUninit<Lent>>,
) -> YinziStatus {
    with_editor(session, |editor, _, option| {
        let out = required(out, "out")?;
        *option = c_string(editor.option(name.get("name")?)?);
        out.write(option.as_c_str().into());
        Ok(())
    })
}

/// Takes a key's press or release. `keysym` is X11's: a printable Latin-1 character is its own, and
/// any other is 0x1000000 plus its code point. Releases are needed only for a tap of Shift.
///
/// Read the view next, and insert its text to commit. Then, unless `handled`, which may be NULL,
/// give the key to the application. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_press(
    session: Option<&mut YinziSession>,
    keysym: u32,
    modifiers: u32,
    handled: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    act(session, handled, |editor| editor.press(Key { keysym, modifiers }))
}

/// Reads the name of a key, such as "a", "é", "Page_Up", "Control+period" or "0xff0d", for a host
/// that has no keysyms. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_key_parse(
    name: Text,
    keysym: Option<&mut MaybeUninit<u32>>,
    modifiers: Option<&mut MaybeUninit<u32>>,
) -> YinziStatus {
    guard(|| {
        let (keysym, modifiers) = (required(keysym, "keysym")?, required(modifiers, "modifiers")?);
        let key: Key = name.get("name")?.parse()?;
        keysym.write(key.keysym);
        modifiers.write(key.modifiers);
        Ok(())
    })
}

/// What to insert and what to draw. Text to commit is in one view only, so insert it each time.
/// The view and all that it points to are lent until this is next called. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_view(
    session: Option<&mut YinziSession>,
    out: Option<&mut MaybeUninit<*const YinziView>>,
) -> YinziStatus {
    with_editor(session, |editor, view, _| {
        required(out, "out")?.write(view.renew(editor));
        Ok(())
    })
}

/// Picks the candidate at `place` on the page, from 0, as a click does. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_select(
    session: Option<&mut YinziSession>,
    place: usize,
) -> YinziStatus {
    tell(session, |editor| Ok(editor.select(place)?))
}

/// Fixes the keypad's next digits as the one of the view's `syllables` at `index`.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_select_syllable(
    session: Option<&mut YinziSession>,
    index: usize,
) -> YinziStatus {
    tell(session, |editor| Ok(editor.select_syllable(index)?))
}

/// Takes back the syllable that was fixed last. `changed`, which may be NULL, tells whether there
/// was one. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_unselect_syllable(
    session: Option<&mut YinziSession>,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    act(session, changed, |editor| editor.unselect_syllable())
}

/// Shows the next page or the one before. `changed`, which may be NULL, tells whether there was
/// one. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_turn_page(
    session: Option<&mut YinziSession>,
    forward: bool,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    act(session, changed, |editor| editor.turn_page(forward))
}

/// Like yinzi_session_turn_page(), by one candidate. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_move_highlight(
    session: Option<&mut YinziSession>,
    forward: bool,
    changed: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    act(session, changed, |editor| editor.move_highlight(forward))
}

/// Puts the cursor after this many code points of the preedit. A click in selected text opens it
/// again. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_click_preedit(
    session: Option<&mut YinziSession>,
    characters: usize,
) -> YinziStatus {
    tell(session, |editor| Ok(editor.click_preedit(characters)?))
}

/// Commits the highlighted candidate and the best conversion of the rest. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_commit(session: Option<&mut YinziSession>) -> YinziStatus {
    act(session, None, |editor| editor.commit())
}

/// Commits the input as typed, or zhuyin as converted, and forgets the text before it. It is for when
/// the field loses the focus or the user switches to another input method. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_focus_out(session: Option<&mut YinziSession>) -> YinziStatus {
    act(session, None, |editor| editor.focus_out())
}

/// Drops the input and forgets the text before it. The options stay. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_reset(session: Option<&mut YinziSession>) -> YinziStatus {
    act(session, None, |editor| editor.reset())
}

/// Gives the field's text before the cursor, whenever it changes or before each key. It is ignored
/// while there is input. Without it, the session goes by what it has seen typed.
/// One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_set_context(
    session: Option<&mut YinziSession>,
    preceding_text: Text,
) -> YinziStatus {
    tell(session, |editor| {
        // It may be a string that the composer lent.
        let text = preceding_text.get("preceding_text")?.to_owned();
        editor.set_context(&text);
        Ok(())
    })
}

/// Says what kind of field this is. Leaving a private one drops the input. One thread at a time.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_session_set_field(
    session: Option<&mut YinziSession>,
    field: YinziField,
) -> YinziStatus {
    tell(session, |editor| {
        editor.set_field(match field {
            YINZI_FIELD_NORMAL => Field::Normal,
            YINZI_FIELD_PRIVATE => Field::Private,
            YINZI_FIELD_PASSWORD => Field::Password,
            _ => return Err(Error::invalid("field is none of the YINZI_FIELD values").into()),
        });
        Ok(())
    })
}
