//! Stands for the store's file in a build without the `storage` feature.

use super::queue::Queue;
use super::status::Attempt;
use crate::learning::{Edit, Snapshot};
use crate::{Error, ErrorKind, Result};
use std::path::Path;
use std::time::Duration;

/// There is never one.
pub enum Disk {}

impl Disk {
    pub fn at(path: &Path) -> Result<Self> {
        let message = "this build keeps user stores in memory only; it lacks the feature `storage`";
        Err(Error::new(ErrorKind::Unsupported, message).in_file(path))
    }

    pub fn path(&self) -> &Path {
        match *self {}
    }

    pub fn flush(&self, _: &Queue, _: Duration) -> Attempt<()> {
        match *self {}
    }

    pub fn write_if_unchanged(
        &self,
        _: &Queue,
        _: &Snapshot,
        _: &[Edit],
        _: Duration,
    ) -> Attempt<bool> {
        match *self {}
    }
}

#[cfg(test)]
mod tests {
    use super::super::UserStore;
    use super::*;

    #[test]
    fn a_store_lives_in_memory_only() {
        let refusal = UserStore::open(Path::new("user.db")).err().unwrap();
        assert_eq!(refusal.kind(), ErrorKind::Unsupported);
        let store = UserStore::in_memory();
        store.hide("尼玛").unwrap();
        assert_eq!(store.snapshot().counts().hidden, 1);
    }
}
