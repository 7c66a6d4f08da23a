//! Puts a mutated file's checksums right, or no changed byte would get past them.
//! docs/file-formats.md has the layouts.

use std::ops::Range;
use xxhash_rust::xxh3::xxh3_64;

/// A container's header ends in the checksum of all that follows it.
pub fn seal_container(bytes: &[u8]) -> Vec<u8> {
    const HEADER_BYTES: usize = 32;
    let mut bytes = bytes.to_vec();
    if let Some((header, body)) = bytes.split_at_mut_checked(HEADER_BYTES) {
        header[HEADER_BYTES - size_of::<u64>()..].copy_from_slice(&xxh3_64(body).to_le_bytes());
    }
    bytes
}

/// A store's frames, each without its checksum: a marker, a tag, a length and that many bytes.
pub fn frames(bytes: &[u8]) -> Vec<Range<usize>> {
    const HEAD_BYTES: usize = 5;
    let frame_at = |start: usize| {
        let [0xF5, b'Y', _, low, high, ..] = bytes[start..] else { return None };
        let end = start + HEAD_BYTES + usize::from(u16::from_le_bytes([low, high]));
        (end + size_of::<u32>() <= bytes.len()).then_some(start..end)
    };
    (0..bytes.len()).filter_map(frame_at).collect()
}

pub fn seal_frames(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for frame in frames(&bytes) {
        let checksum = xxh3_64(&bytes[frame.clone()]) as u32;
        bytes[frame.end..][..size_of::<u32>()].copy_from_slice(&checksum.to_le_bytes());
    }
    bytes
}
