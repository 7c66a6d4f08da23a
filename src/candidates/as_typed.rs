//! The keys as typed. If they are no clean pinyin, they may be a name or an English word.

use super::{Candidate, Query, Source, UNSCORED_PENALTY};
use crate::spelling::find_addresses;

#[derive(Default)]
pub(super) struct AsTyped {
    was_asked: bool,
}

impl Source for AsTyped {
    fn restart(&mut self) {
        self.was_asked = false;
    }

    fn propose(&mut self, query: &mut Query, listed: &[Candidate], draft: &mut Candidate) -> bool {
        if std::mem::replace(&mut self.was_asked, true) {
            return false;
        }
        let lattice = query.search.lattice();
        let is_unclean = |best: &Candidate| best.steps().any(|step| lattice.is_irregular(step));
        let is_wanted = listed.first().is_none_or(is_unclean);
        if is_wanted {
            draft
                .set_keys(query, listed.last().map_or(0.0, |last| last.score() - UNSCORED_PENALTY));
        }
        is_wanted
    }
}

/// Whether all the keys are a web or e-mail address, or a file's name.
pub(super) fn is_address(query: &Query) -> bool {
    let keys = query.search.lattice().keys();
    let is_mark = |key: &u8| b".:".contains(key) && !query.scorer.speller.takes(*key);
    keys.iter().any(is_mark)
        && str::from_utf8(keys)
            .is_ok_and(|keys| find_addresses(keys).first() == Some(&(0..keys.len())))
}
