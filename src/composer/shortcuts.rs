//! Input that is no pinyin.

use super::Composer;

impl Composer {
    /// Whether `key` goes on a shortcut that is under way.
    pub(super) fn shortcut_takes(&self, _key: char) -> bool {
        false
    }
}
