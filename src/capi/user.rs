//! The user store.

use super::boundary::{
    Given, Lent, Text, UserData, c_string, free, guard, offer, produce, required,
};
use super::model::{YinziModel, or_builtin};
use super::status::YinziStatus;
use super::words::{
    YINZI_WORD_ADDED, YINZI_WORD_HIDDEN, YINZI_WORD_LEARNED, YinziWordKind, YinziWords,
};
use crate::user::{Entry, Health, Log, UserStore};
use crate::{Error, memory};
use std::mem::MaybeUninit;
use std::sync::Arc;

/// What a listed word's two strings take, at most.
const WORD_BYTES: usize = 400;

/// What one user has taught and added. Any number of threads may share it, and any number of
/// processes may open its file. A child of a host with one thread may go on using it after fork().
pub struct YinziUser(pub(super) UserStore);

impl Drop for YinziUser {
    /// A composer may keep the store open, but the host can no longer unset the log.
    fn drop(&mut self) {
        self.0.set_log(None);
    }
}

/// How the last use of a store's file went. Typing goes on whatever it is.
pub type YinziHealth = i32;

/// All is well.
pub const YINZI_HEALTH_OK: YinziHealth = 0;
/// Another writer held the lock for too long.
pub const YINZI_HEALTH_BUSY: YinziHealth = 1;
/// The store's file was damaged, or something of it is missing. What could be read is in use.
pub const YINZI_HEALTH_DAMAGED: YinziHealth = 2;
/// The disk is full.
pub const YINZI_HEALTH_DISK_FULL: YinziHealth = 3;
/// The disk or the store's file cannot be written.
pub const YINZI_HEALTH_READ_ONLY: YinziHealth = 4;
/// A later version of Yinzi has taken the store over.
pub const YINZI_HEALTH_NEWER_VERSION: YinziHealth = 5;
/// Any other failure.
pub const YINZI_HEALTH_FAILED: YinziHealth = 6;

/// A store's condition.
#[repr(C)]
pub struct YinziUserStatus {
    /// Lessons that are in effect, but wait in memory for the next write.
    pub waiting: usize,
    /// Lessons that were not learned because too many were waiting.
    pub dropped: usize,
    /// The present trouble, if any.
    pub health: YinziHealth,
}

/// Hears of a store's trouble. `message` lasts for the call, and never holds typed text.
pub type YinziLog = Option<extern "C" fn(data: UserData, health: YinziHealth, message: Lent)>;

fn health_code(health: Health) -> YinziHealth {
    match health {
        Health::Ok => YINZI_HEALTH_OK,
        Health::Busy => YINZI_HEALTH_BUSY,
        Health::Damaged => YINZI_HEALTH_DAMAGED,
        Health::DiskFull => YINZI_HEALTH_DISK_FULL,
        Health::ReadOnly => YINZI_HEALTH_READ_ONLY,
        Health::NewerVersion => YINZI_HEALTH_NEWER_VERSION,
        Health::Failed => YINZI_HEALTH_FAILED,
    }
}

/// Opens the store at `path`, or creates it in a folder that exists.
///
/// A damaged store is set aside, and one that cannot be written is used in memory: both succeed,
/// and yinzi_user_status() tells. A store of a later version, and a file that is no store, are
/// refused and left untouched. A build without the feature `storage` gives `YINZI_UNSUPPORTED`.
/// Free the result with yinzi_user_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_open(
    path: Text,
    out: Option<&mut MaybeUninit<Box<YinziUser>>>,
) -> YinziStatus {
    produce(out, || Ok(Box::new(YinziUser(UserStore::open(path.path("path")?)?))))
}

/// Makes a store that learns but writes nothing.
///
/// Free the result with yinzi_user_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_in_memory(
    out: Option<&mut MaybeUninit<Box<YinziUser>>>,
) -> YinziStatus {
    produce(out, || Ok(Box::new(YinziUser(UserStore::in_memory()))))
}

/// Frees a store's handle, and ends calls to its log. The store closes once no composer has it.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_free(user: Option<Box<YinziUser>>) {
    free(user);
}

/// The store's condition. `message`, which may be NULL, gets the trouble in words, or "".
///
/// Free the message with yinzi_string_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_status(
    user: Option<&YinziUser>,
    out: Option<&mut MaybeUninit<YinziUserStatus>>,
    message: Option<&mut MaybeUninit<Given>>,
) -> YinziStatus {
    produce(out, || {
        let status = required(user, "user")?.0.status();
        offer(message, || Given::new(status.message));
        let (waiting, dropped) = (status.waiting, status.dropped);
        Ok(YinziUserStatus { waiting, dropped, health: health_code(status.health) })
    })
}

/// Sets the function that hears of trouble, or none if it is NULL, and tells it of any so far.
///
/// It runs inside calls on the store or its composers, on their threads, and must not use a
/// composer. `data` is passed to it, and must last until it is replaced or this handle is freed,
/// and until the calls then under way have returned. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_set_log(
    user: Option<&YinziUser>,
    log: YinziLog,
    data: UserData,
) -> YinziStatus {
    guard(|| {
        required(user, "user")?.0.set_log(log.map(|log| -> Log {
            Arc::new(move |health, message| {
                log(data, health_code(health), c_string(message).as_c_str().into());
            })
        }));
        Ok(())
    })
}

/// Writes the lessons that wait in memory, and picks up other processes' words. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_flush(user: Option<&YinziUser>) -> YinziStatus {
    guard(|| Ok(required(user, "user")?.0.flush()?))
}

/// Adds a word, which never fades. `pinyin` may be written in any usual way. If it is NULL, `model`
/// gives the reading, or the built-in model if that is NULL too. An English word is all ASCII
/// letters, and needs no `pinyin`. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_add(
    user: Option<&YinziUser>,
    model: Option<&YinziModel>,
    word: Text,
    pinyin: Text,
) -> YinziStatus {
    guard(|| {
        let (store, model) = (&required(user, "user")?.0, or_builtin(model));
        Ok(store.add(vec![Entry::parse(
            word.get("word")?,
            pinyin.optional("pinyin")?,
            model.as_ref(),
        )?])?)
    })
}

/// Removes a word that was learned, added or hidden, and wipes it from the file.
/// `found`, which may be NULL, tells whether the store had it. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_forget(
    user: Option<&YinziUser>,
    word: Text,
    found: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    guard(|| {
        let was_known = required(user, "user")?.0.forget(word.get("word")?)?;
        offer(found, || was_known);
        Ok(())
    })
}

/// Stops a word from being offered, a built-in one too. An added word stays in the store.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_hide(user: Option<&YinziUser>, word: Text) -> YinziStatus {
    guard(|| Ok(required(user, "user")?.0.hide(word.get("word")?)?))
}

/// Lets a word be offered again. `found`, which may be NULL, tells whether it was hidden.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_unhide(
    user: Option<&YinziUser>,
    word: Text,
    found: Option<&mut MaybeUninit<bool>>,
) -> YinziStatus {
    guard(|| {
        let was_hidden = required(user, "user")?.0.unhide(word.get("word")?)?;
        offer(found, || was_hidden);
        Ok(())
    })
}

/// Removes everything, and wipes it from the file. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_clear(user: Option<&YinziUser>) -> YinziStatus {
    guard(|| Ok(required(user, "user")?.0.clear()?))
}

/// The store's words of one kind: `YINZI_WORD_ADDED`, `YINZI_WORD_LEARNED` or `YINZI_WORD_HIDDEN`.
///
/// Free the result with yinzi_words_free(). Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_words(
    user: Option<&YinziUser>,
    kind: YinziWordKind,
    out: Option<&mut MaybeUninit<Box<YinziWords>>>,
) -> YinziStatus {
    produce(out, || {
        let store = &required(user, "user")?.0;
        store.refresh();
        let (snapshot, mut words) = (store.snapshot(), Box::<YinziWords>::default());
        let mut push = |entry: Entry| {
            memory::ensure(WORD_BYTES)?;
            words.reserve_one()?;
            words.push(kind, &entry.text, &entry.pinyin(), entry.score.into());
            Ok::<_, Error>(())
        };
        match kind {
            YINZI_WORD_ADDED => snapshot.added_words().try_for_each(&mut push)?,
            YINZI_WORD_LEARNED => snapshot.learned_words().try_for_each(&mut push)?,
            YINZI_WORD_HIDDEN => {
                snapshot.hidden_words().for_each(|word| words.push(kind, word, "", 0.0));
            }
            _ => Err(Error::invalid("kind is YINZI_WORD_ADDED, _LEARNED or _HIDDEN"))?,
        }
        Ok(words)
    })
}

/// Writes everything to a text file that only its owner can read, all or nothing.
/// yinzi_user_import() reads it back without loss. Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn yinzi_user_export(user: Option<&YinziUser>, path: Text) -> YinziStatus {
    guard(|| Ok(required(user, "user")?.0.export(path.path("path")?)?))
}
