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

const FRAME_CHECKSUM_BYTES: usize = size_of::<u32>();

/// A store's frames, each without its checksum: a marker, a tag, a length and that many bytes.
///
/// The store's noise may look like one. No frame crosses a page, so such a one ends in the noise,
/// and sealing it spoils no other.
pub fn frames(bytes: &[u8]) -> Vec<Range<usize>> {
    const HEAD_BYTES: usize = 5;
    const PAGE_BYTES: usize = 4096;
    let frame_at = |start: usize| {
        let [0xF5, b'Y', _, low, high, ..] = bytes[start..] else { return None };
        let end = start + HEAD_BYTES + usize::from(u16::from_le_bytes([low, high]));
        let page_end = (start + 1).next_multiple_of(PAGE_BYTES).min(bytes.len());
        (end + FRAME_CHECKSUM_BYTES <= page_end).then_some(start..end)
    };
    (0..bytes.len()).filter_map(frame_at).collect()
}

/// The checksum that must follow a frame.
pub fn frame_checksum(frame: &[u8]) -> [u8; FRAME_CHECKSUM_BYTES] {
    (xxh3_64(frame) as u32).to_le_bytes()
}

pub fn seal_frame(bytes: &mut [u8], frame: Range<usize>) {
    let checksum = frame_checksum(&bytes[frame.clone()]);
    bytes[frame.end..][..FRAME_CHECKSUM_BYTES].copy_from_slice(&checksum);
}

pub fn seal_frames(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    frames(&bytes).into_iter().for_each(|frame| seal_frame(&mut bytes, frame));
    bytes
}
