//! The counters by which a process tells what has happened to the file since it last looked.

use super::frame::{self, Frame, Tag};
use bytemuck::{Pod, Zeroable};
use std::hash::{BuildHasher, RandomState};

/// No counter gets this far, and none overflows from here.
const MAX_COUNT: i64 = 1 << 36;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct State {
    /// Random, and shared only with the file's copies.
    pub id: u64,
    /// Counts the transactions.
    pub serial: i64,
    /// Counts the lessons.
    pub clock: i64,
    /// Counts the transactions that changed more than the fixed pages.
    pub generation: i64,
    /// The last generation that removed rows from the table of records.
    pub removed_in: i64,
    /// The last generation that replaced the imported words.
    pub imported_in: i64,
    /// The size of the table of records.
    pub rows: i64,
    /// The number of a side file of schema 1 whose words are yet to be taken in, or 0.
    pub awaited_side_file: i64,
    /// That of one whose words are in, and that is yet to be removed, or 0.
    pub spent_side_file: i64,
}

impl State {
    /// For a file that follows no other.
    pub fn unrelated() -> Self {
        Self { id: RandomState::new().hash_one(0), ..Self::default() }
    }

    /// Whether this is `earlier`, or what became of it.
    pub fn follows(&self, earlier: &Self) -> bool {
        self.id == earlier.id
            && self.serial >= earlier.serial
            && self.generation >= earlier.generation
    }

    pub fn seal(&self) -> Vec<u8> {
        frame::seal(Tag::State, &[bytemuck::bytes_of(self)])
    }

    pub fn from_frame(frame: Frame) -> Option<Self> {
        let state: Self = bytemuck::try_pod_read_unaligned(frame.payload).ok()?;
        let counts = [state.serial, state.clock, state.generation];
        let is_plausible = counts.iter().all(|count| (0..MAX_COUNT).contains(count));
        (frame.tag == Tag::State && is_plausible).then_some(state)
    }
}
