//! Frames: the checksummed pieces that everything in the file is made of.
//!
//! A frame never crosses a page, so it can be found in a file that SQLite no longer reads. It is a
//! marker, a tag, the payload's length, the payload and a checksum. Numbers are little-endian.

use crate::learning::{Key, Kind, MAX_CODE_KEYS, MAX_PHRASE_BYTES, Record, Usage};
use crate::store::status::{Attempt, Health, Trouble};
use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

pub const PAGE_BYTES: usize = 4096;
/// A row of this size has a page to itself, at its end, and needs no overflow page.
pub const ROW_BYTES: usize = 4000;
pub const MAX_PAYLOAD_BYTES: usize = ROW_BYTES - HEAD_BYTES - CHECKSUM_BYTES;

/// UTF-8 never has the first of these bytes, so no word can pass for a frame.
const MARKER: [u8; 2] = [0xF5, b'Y'];
const HEAD_BYTES: usize = MARKER.len() + size_of::<u8>() + size_of::<u16>();
const CHECKSUM_BYTES: usize = size_of::<u32>();

/// What a frame holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    State = 1,
    Record = 2,
    /// Some imported words, as text.
    Words = 3,
    /// A piece of the dictionary that was compiled from them.
    Compiled = 4,
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub tag: Tag,
    pub payload: &'a [u8],
    /// The whole frame.
    pub bytes: &'a [u8],
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

/// A frame whose payload is `parts`, end to end.
pub fn seal(tag: Tag, parts: &[&[u8]]) -> Vec<u8> {
    let length: usize = parts.iter().map(|part| part.len()).sum();
    let mut bytes = Vec::with_capacity(HEAD_BYTES + length + CHECKSUM_BYTES);
    bytes.extend(MARKER);
    bytes.push(tag as u8);
    bytes.extend((length as u16).to_le_bytes());
    parts.iter().for_each(|part| bytes.extend_from_slice(part));
    bytes.extend(checksum(&bytes));
    bytes
}

impl<'a> Frame<'a> {
    /// The frame that `bytes` begin with, if it is whole.
    pub fn at_start_of(bytes: &'a [u8]) -> Option<Self> {
        let (&[tag, low, high], rest) = bytes.strip_prefix(&MARKER)?.split_first_chunk()?;
        let mut tags = [Tag::State, Tag::Record, Tag::Words, Tag::Compiled].into_iter();
        let tag = tags.find(|&known| known as u8 == tag)?;
        let (payload, rest) = rest.split_at_checked(u16::from_le_bytes([low, high]).into())?;
        let end = HEAD_BYTES + payload.len();
        let is_whole = rest.starts_with(&checksum(&bytes[..end]));
        is_whole.then(|| Self { tag, payload, bytes: &bytes[..end + CHECKSUM_BYTES] })
    }

    /// Every whole frame in `bytes`, whatever lies between.
    pub fn all_in(mut bytes: &'a [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let (start, frame) =
                (0..bytes.len()).find_map(|at| Some((at, Self::at_start_of(&bytes[at..])?)))?;
            bytes = &bytes[start + frame.bytes.len()..];
            Some(frame)
        })
    }

    /// The [`key_bytes`] of a record.
    pub fn key_bytes(self) -> &'a [u8] {
        self.payload.get(size_of::<StoredUsage>()..).unwrap_or_default()
    }

    pub fn record(self) -> Attempt<Record> {
        let parts = self.payload.split_at_checked(size_of::<StoredUsage>());
        let Some((usage, [kind, fields @ ..])) = parts.filter(|_| self.tag == Tag::Record) else {
            return Err(Trouble::damaged());
        };
        let kind = Kind::numbered(*kind).ok_or_else(|| {
            let message = "the user store holds a newer kind of record; update Yinzi";
            Trouble::new(Health::NewerVersion, message)
        })?;
        let StoredUsage { uses, picks, base, era } = bytemuck::pod_read_unaligned(usage);
        let base = Some(base).filter(|base| !base.is_nan());
        let usage = Usage { uses, picks, base, era: era.into() };
        // A phrase's text may hold tabs, but no detail does.
        let fields = str::from_utf8(fields).ok().and_then(|fields| fields.rsplit_once('\t'));
        let key = fields.and_then(|(text, detail)| Key::from_parts(kind, text, detail));
        let key = key.filter(|_| usage.is_plausible()).ok_or_else(Trouble::damaged)?;
        Ok(Record { key, usage })
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct StoredUsage {
    uses: f32,
    picks: f32,
    /// NaN for none.
    base: f32,
    era: i32,
}

// The longest record, with its kind and a tab, fits in a frame.
const _: () =
    assert!(size_of::<StoredUsage>() + MAX_PHRASE_BYTES + MAX_CODE_KEYS + 2 <= MAX_PAYLOAD_BYTES);

/// A key as it is stored. A pair's word comes before its previous word, so the two never stand in
/// the file as they were typed.
pub fn key_bytes(key: &Key) -> Vec<u8> {
    [&[key.kind() as u8], key.text().as_bytes(), b"\t", key.detail().as_bytes()].concat()
}

/// The number of a record's row. It is a hash, so that the rows' order tells nothing.
pub fn row_id(key_bytes: &[u8]) -> i64 {
    xxh3_64(key_bytes).cast_signed()
}

pub fn seal_record(key_bytes: &[u8], Usage { uses, picks, base, era }: Usage) -> Vec<u8> {
    let era = era.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    let usage = StoredUsage { uses, picks, base: base.unwrap_or(f32::NAN), era };
    seal(Tag::Record, &[bytemuck::bytes_of(&usage), key_bytes])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_are_found_among_noise_and_no_changed_byte_passes() {
        let mut random = fastrand::Rng::with_seed(2);
        let (mut bytes, mut records) = (Vec::new(), Vec::new());
        for era in -50..50 {
            let mut word = || (0..3).map(|_| random.char('一'..='龥')).collect::<String>().into();
            let key = Key::Pair { text: word(), previous: word() };
            let base = random.bool().then(|| -random.f32());
            let usage = Usage { uses: random.f32(), picks: random.f32(), base, era };
            let mut frame = seal_record(&key_bytes(&key), usage);
            bytes.extend(&frame);
            let at = random.usize(..frame.len());
            frame[at] ^= random.u8(1..);
            bytes.extend(frame);
            records.push(Record { key, usage });
        }
        let found: Vec<_> = Frame::all_in(&bytes).map(|frame| frame.record().unwrap()).collect();
        assert_eq!(found, records);
    }
}
