//! Puts a mutated file's checksums right, or no changed byte would get past them.
//! docs/file-formats.md has the layouts.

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

/// A store's frame is a marker, a tag, a length, that many bytes and their checksum.
pub fn seal_frames(bytes: &[u8]) -> Vec<u8> {
    const HEAD_BYTES: usize = 5;
    let mut bytes = bytes.to_vec();
    for start in 0..bytes.len() {
        let [0xF5, b'Y', _, low, high, ..] = bytes[start..] else { continue };
        let end = start + HEAD_BYTES + usize::from(u16::from_le_bytes([low, high]));
        if end + size_of::<u32>() <= bytes.len() {
            let checksum = xxh3_64(&bytes[start..end]) as u32;
            bytes[end..][..size_of::<u32>()].copy_from_slice(&checksum.to_le_bytes());
        }
    }
    bytes
}
