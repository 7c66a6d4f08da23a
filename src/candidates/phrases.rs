//! Phrases.

use super::{Candidate, Query, Source};

#[derive(Default)]
pub(super) struct Phrases;

impl Source for Phrases {
    fn restart(&mut self) {}

    fn propose(&mut self, _: &mut Query, _: &[Candidate], _: &mut Candidate) -> bool {
        false
    }
}
