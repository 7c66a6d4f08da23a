//! A training example: some keys and the text that they were meant to give.

use crate::lexicon::Label;

/// Keys with their right conversion.
#[derive(Clone, Debug, Default)]
pub struct Example {
    /// What was typed.
    pub keys: Vec<u8>,
    /// What was meant.
    pub text: Vec<char>,
    /// The label of each character; [`Label::NONE`] for a key that stays as typed.
    pub labels: Vec<Label>,
    /// Where each character's keys end.
    pub ends: Vec<u16>,
    /// The text before.
    pub context: String,
}
