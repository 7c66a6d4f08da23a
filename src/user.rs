//! What the user taught and imported: the store, custom phrases, dictionaries and word lists.
//!
//! ```
//! use yinzi::user::{Dictionary, Entry, Health, Import, ImportOptions, UserStore};
//!
//! let store = UserStore::in_memory();
//! store.add(vec![Entry::parse("岚汐阁", Some("lan xi ge"), None)?])?;
//!
//! let list = "青禾坊\tqing he fang\n听涛轩\tting tao xuan\n";
//! let read = || Import::read(list.as_bytes(), "list.txt".as_ref(), &ImportOptions::default(), None);
//! let report = store.import(read()?)?;
//! assert_eq!((report.taken, report.skipped.len()), (2, 0));
//! assert_eq!((store.snapshot().counts().added, store.status().health), (3, Health::Ok));
//!
//! // A dictionary is attached to a composer, and never joins the store.
//! let (dictionary, _): (Dictionary, _) = read()?.into_dictionary()?;
//! assert!(dictionary.contains("青禾坊"));
//! # Ok::<(), yinzi::Error>(())
//! ```

pub use crate::learning::{Counts, Dictionary, Entry, MAX_WORDS, Snapshot};
pub use crate::learning::{
    MAX_CODE_KEYS, MAX_PHRASE_BYTES, MAX_PHRASES, MAX_PLACE, Phrase, PhraseKind,
};
pub use crate::store::{Health, Log, Status, UserStore};
pub use crate::word_lists::{Format, Import, ImportOptions, ImportReport, Skipped};
