//! English.

use super::{Candidate, Query, Source};

#[derive(Default)]
pub(super) struct English;

impl Source for English {
    fn restart(&mut self) {}

    fn propose(&mut self, _: &mut Query, _: &[Candidate], _: &mut Candidate) -> bool {
        false
    }
}
