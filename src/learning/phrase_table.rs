//! A user's custom phrases, found by their codes or by the keypad's digits for them.

use super::phrase::{MAX_CODE_KEYS, MAX_PLACE, Phrase, PhraseKind};
use super::record::{Key, Record, Usage};
use crate::spelling::keypad;
use crate::{Error, ErrorKind, Result, sort};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::sync::Arc;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// The most phrases and pins in a store.
pub const MAX_PHRASES: usize = 200_000;
/// The most bytes in all their texts.
const MAX_TOTAL_BYTES: usize = 32 << 20;
/// A change copies one shard, and shares the others with older snapshots.
const SHARDS: usize = 32;
/// Tells a letter's digit from the digit itself. No key has this bit.
const LETTER_BIT: u8 = 0x80;

/// A code with each letter replaced by its digit on the keypad. Codes that the keypad
/// cannot tell apart have one group, and so lie together.
type Group = Box<[u8]>;
/// The group, a hash of the code, and one of the text and kind.
type Slot = (Group, u64, u64);
type Shard = BTreeMap<Slot, Arc<Record>>;

fn group(code: &str) -> Group {
    let mark = |key: u8| if key.is_ascii_lowercase() { LETTER_BIT } else { 0 };
    code.bytes().map(|key| keypad::digit(key) | mark(key)).collect()
}

fn slot(key: &Key) -> Slot {
    let (code, text) = (key.detail(), key.text().as_bytes());
    (group(&code), xxh3_64(code.as_bytes()), xxh3_64_with_seed(text, key.kind() as u64))
}

/// By the first two keys, so that the codes which continue them are in one shard.
fn shard_of(group: &[u8]) -> usize {
    xxh3_64(&group[..group.len().min(2)]) as usize % SHARDS
}

impl Phrase {
    pub(crate) fn key(&self) -> Key {
        let (text, code) = (self.text.as_str().into(), self.code.as_str().into());
        Key::Phrase { text, code, kind: self.kind }
    }

    /// A phrase is never counted, so its record has its place where others have their uses.
    pub(super) fn usage(&self) -> Usage {
        Usage { uses: self.place as f32, ..Usage::default() }
    }

    pub(crate) fn of_record(Record { key, usage }: &Record) -> Option<Self> {
        let Key::Phrase { text, code, kind } = key else { return None };
        let place = (usage.uses as u32).clamp(1, MAX_PLACE);
        Some(Self { place, kind: *kind, ..Self::new(code, text) })
    }
}

#[derive(Clone, Default)]
pub struct PhraseTable {
    shards: Arc<[Arc<Shard>; SHARDS]>,
    len: usize,
    text_bytes: usize,
}

impl PhraseTable {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &Record> {
        self.shards.iter().flat_map(|shard| shard.values()).map(|record| &**record)
    }

    pub fn get(&self, key: &Key) -> Option<&Record> {
        let slot = slot(key);
        self.shards[shard_of(&slot.0)].get(&slot).map(|record| &**record)
    }

    pub fn put(&mut self, record: Record) {
        let (slot, bytes) = (slot(&record.key), record.key.text().len());
        if self.shard_mut(&slot).insert(slot, record.into()).is_none() {
            (self.len, self.text_bytes) = (self.len + 1, self.text_bytes + bytes);
        }
    }

    pub fn remove(&mut self, key: &Key) {
        let slot = slot(key);
        if let Some(old) = self.shard_mut(&slot).remove(&slot) {
            (self.len, self.text_bytes) = (self.len - 1, self.text_bytes - old.key.text().len());
        }
    }

    fn shard_mut(&mut self, slot: &Slot) -> &mut Shard {
        Arc::make_mut(&mut Arc::make_mut(&mut self.shards)[shard_of(&slot.0)])
    }

    /// The phrases of one code, in the order of the list.
    pub fn with_code(&self, code: &str) -> Vec<Phrase> {
        if self.len == 0 || code.len() > MAX_CODE_KEYS {
            return Vec::new();
        }
        let (group, hash) = (group(code), xxh3_64(code.as_bytes()));
        let found = self.starting_at((group.clone(), hash, 0));
        let found = found.take_while(|(slot, _)| (&slot.0, slot.1) == (&group, hash));
        let mut phrases = Vec::from_iter(found.filter_map(|it| Phrase::of_record(it.1)));
        sort::by(&mut phrases, |a, b| a.order().cmp(&b.order()));
        phrases
    }

    /// The phrases whose letters are on these `digits` of the keypad, by place. Pins are left out,
    /// as they belong to the keys that were typed.
    pub fn on_keypad(&self, digits: &str) -> Vec<Phrase> {
        let group: Group = digits.bytes().map(|digit| digit | LETTER_BIT).collect();
        let found = self.starting_at((group.clone(), 0, 0)).take_while(|it| it.0.0 == group);
        let mut phrases = Vec::from_iter(found.filter_map(|it| Phrase::of_record(it.1)));
        phrases.retain(|phrase| phrase.kind != PhraseKind::Pin);
        sort::by(&mut phrases, |a, b| (a.place, a.order()).cmp(&(b.place, b.order())));
        phrases
    }

    /// Whether a code, other than a pin's, begins with these two or more `keys`.
    pub fn has_code_beginning(&self, keys: &str) -> bool {
        let group = group(keys);
        let found = self.starting_at((group.clone(), 0, 0));
        found.take_while(|(slot, _)| slot.0.starts_with(&group)).any(|(_, record)| {
            matches!(&record.key, Key::Phrase { code, kind, .. }
                if *kind != PhraseKind::Pin && code.starts_with(keys))
        })
    }

    fn starting_at(&self, slot: Slot) -> impl Iterator<Item = (&Slot, &Arc<Record>)> {
        self.shards[shard_of(&slot.0)].range(slot..)
    }

    /// Fails if adding `phrases` would pass a limit.
    pub fn check_room(&self, phrases: &[Phrase]) -> Result<()> {
        let new = phrases.iter().filter(|phrase| self.get(&phrase.key()).is_none());
        let (count, bytes) = new.fold((self.len, self.text_bytes), |(count, bytes), phrase| {
            (count + 1, bytes + phrase.text.len())
        });
        check_totals(count, bytes)
    }
}

/// Fails if a store cannot hold `count` phrases whose texts have so many `bytes`.
pub(crate) fn check_totals(count: usize, bytes: usize) -> Result<()> {
    if count <= MAX_PHRASES && bytes <= MAX_TOTAL_BYTES {
        return Ok(());
    }
    let mebibytes = MAX_TOTAL_BYTES >> 20;
    let message = format!("a user store holds at most {MAX_PHRASES} phrases, of {mebibytes} MiB");
    Err(Error::new(ErrorKind::LimitExceeded, message))
}

/// The phrases of one code once `new` have joined `old`. Each keeps its place, or moves down for a
/// newer one or an earlier one among the new. A text is there once, and so is a pin.
pub(super) fn arrange(new: &[&Phrase], old: &[Phrase]) -> Vec<Phrase> {
    let mut seen = FxHashSet::default();
    let all = new.iter().copied().chain(old);
    let unique = all.filter(|it| seen.insert((it.kind != PhraseKind::Pin).then_some(&it.text)));
    let mut phrases = Vec::from_iter(unique.cloned());
    sort::by_key(&mut phrases, |phrase| phrase.place);
    let mut taken = 0;
    for phrase in phrases.iter_mut().filter(|phrase| phrase.kind != PhraseKind::Pin) {
        taken = phrase.place.max(taken + 1).min(MAX_PLACE);
        phrase.place = taken;
    }
    phrases
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lookups_agree_with_a_plain_list() {
        let mut random = fastrand::Rng::with_seed(3);
        let (mut table, mut list) = (PhraseTable::default(), Vec::<Phrase>::new());
        let digits =
            |code: &str| code.replace(['a', 'c'], "2").replace('s', "7").replace(['w', 'z'], "9");
        for _ in 0..600 {
            let keys = (0..random.usize(1..4)).filter_map(|_| random.choice(*b"acswz2"));
            let code = String::from_iter(keys.map(char::from));
            let phrase = Phrase::new(&code, &random.char('甲'..='申').to_string());
            list.retain(|other| *other != phrase);
            if random.usize(..3) == 0 {
                table.remove(&phrase.key());
            } else {
                table.put(Record { key: phrase.key(), usage: phrase.usage() });
                list.push(phrase);
            }
            list.sort_by(|a, b| a.order().cmp(&b.order()));
            let those = |is_wanted: &dyn Fn(&str) -> bool| {
                Vec::from_iter(list.iter().filter(|it| is_wanted(&it.code)).cloned())
            };
            assert_eq!((table.len, table.text_bytes), (list.len(), 3 * list.len()));
            assert_eq!(table.with_code(&code), those(&|other| other == code));
            let is_alike = |other: &str| !other.contains('2') && digits(other) == digits(&code);
            assert_eq!(table.on_keypad(&digits(&code)), those(&is_alike));
            let longer = code + "2";
            let continued = those(&|other| other.starts_with(&longer));
            assert_eq!(table.has_code_beginning(&longer), !continued.is_empty());
        }
    }
}
