//! The records that changed lately, in a few pages that commits overwrite in place.
//!
//! A record's page depends on a hash of its key, and each page is sorted. Unlike a log, this keeps
//! no trace of which records came together or in what order.

use super::frame::{self, Frame, ROW_BYTES};
use crate::learning::Change;
use std::sync::Arc;

/// They hold the records of a few hundred commits.
pub const RECENT_PAGES: usize = 16;

/// Each page is frames end to end, without its padding.
#[derive(Clone, Default)]
pub struct Recent(pub [Arc<[u8]>; RECENT_PAGES]);

impl Recent {
    /// The frames of a stored page, unless it is damaged.
    pub fn without_padding(page: &[u8]) -> Option<&[u8]> {
        let mut rest = page;
        while let Some(frame) = Frame::at_start_of(rest) {
            rest = &rest[frame.bytes.len()..];
        }
        rest.iter().all(|&byte| byte == 0).then(|| &page[..page.len() - rest.len()])
    }

    pub fn frames(&self) -> impl Iterator<Item = Frame<'_>> {
        self.0.iter().flat_map(|page| Frame::all_in(page))
    }

    /// These records with `changes` made, unless a page has no room for that.
    pub fn with(&self, changes: &[Change]) -> Option<Self> {
        let mut changed = self.clone();
        for Change { key, after, .. } in changes {
            let key = frame::key_bytes(key);
            let page = &mut changed.0[frame::row_id(&key).rem_euclid(RECENT_PAGES as i64) as usize];
            let mut frames: Vec<_> = Frame::all_in(page).collect();
            frames.retain(|frame| frame.key_bytes() != key);
            let at = frames.partition_point(|frame| *frame.key_bytes() < *key);
            let mut parts: Vec<_> = frames.iter().map(|frame| frame.bytes).collect();
            let record = after.map(|usage| frame::seal_record(&key, usage)).unwrap_or_default();
            parts.insert(at, &record);
            *page = Some(parts.concat()).filter(|bytes| bytes.len() <= ROW_BYTES)?.into();
        }
        Some(changed)
    }
}
