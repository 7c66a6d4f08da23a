//! What connects a composer to its user's words.

use super::Composer;
use crate::lexicon::Personal;

#[derive(Default)]
pub(super) struct Learning {}

impl Learning {
    /// What the search sees. It changes only in [`renew_view`](Self::renew_view).
    pub fn personal(&self) -> Option<&dyn Personal> {
        None
    }

    /// Takes in what has been taught since the last call. The lattice starts afresh after it.
    pub fn renew_view(&mut self) {}

    /// Looks for other processes' changes. Never called for a key press.
    pub fn refresh(&mut self) {}
}

impl Composer {
    /// Teaches the store the selections, which cover the input, before they join the context.
    pub(super) fn teach(&mut self) {}
}
