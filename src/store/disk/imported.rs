//! Imported words as frames. They are kept twice: compiled, which opens at once but only whole,
//! and as text, of which every frame stands alone.

use super::frame::{self, Frame, MAX_PAYLOAD_BYTES, Tag};
use crate::file::{Array, Container, Kind};
use crate::learning::{Dictionary, Entry, parse_spellings};
use crate::store::status::{Attempt, Trouble};
use crate::{Error, ErrorKind, memory};
use std::fs::File;
use std::io::Read;

/// A piece of the compiled dictionary begins with its offset and the dictionary's length.
type Place = [u32; 2];
const PIECE_BYTES: usize = MAX_PAYLOAD_BYTES - size_of::<Place>();
/// A dictionary keeps scores as a whole number of these.
const SCORE_STEP: f32 = -0.05;

/// Gives `write` every frame. The text comes first, since a file most often loses its end.
pub fn seal(words: &Dictionary, mut write: impl FnMut(&[u8]) -> Attempt<()>) -> Attempt<()> {
    let mut lines = String::new();
    for entry in words.entries() {
        let start = lines.len();
        push_line(&mut lines, &entry);
        if lines.len() > MAX_PAYLOAD_BYTES {
            write(&frame::seal(Tag::Words, &[&lines.as_bytes()[..start]]))?;
            lines.drain(..start);
        }
    }
    write(&frame::seal(Tag::Words, &[lines.as_bytes()]))?;
    let bytes = words.bytes();
    bytes.chunks(PIECE_BYTES).enumerate().try_for_each(|(number, piece)| {
        let place: Place = [(number * PIECE_BYTES) as u32, bytes.len() as u32];
        write(&frame::seal(Tag::Compiled, &[bytemuck::bytes_of(&place), piece]))
    })
}

/// The word, its score in steps and its syllables, with a tab, a tab and spaces between.
fn push_line(lines: &mut String, Entry { text, reading, score }: &Entry) {
    lines.extend([text, "\t", &((score / SCORE_STEP).round() as u8).to_string()]);
    for (at, syllable) in reading.iter().enumerate() {
        lines.extend([if at == 0 { "\t" } else { " " }, syllable.as_str()]);
    }
    lines.push('\n');
}

/// The words in the payloads of [`Tag::Words`] frames. A bad line costs only its own word.
pub fn parse_words(lines: &[u8]) -> impl Iterator<Item = Entry> {
    lines.split(|&byte| byte == b'\n').filter_map(|line| {
        let (text, rest) = str::from_utf8(line).ok()?.split_once('\t')?;
        let (steps, spellings) = rest.split_once('\t')?;
        let score = f32::from(steps.parse::<u8>().ok()?) * SCORE_STEP;
        let entry = Entry { text: text.into(), reading: parse_spellings(spellings, text)?, score };
        entry.check().is_ok().then_some(entry)
    })
}

/// A compiled dictionary that is being put together.
pub struct Pieces {
    /// Not bytes, for their alignment.
    buffer: Vec<u64>,
    length: usize,
    /// The size of the file that holds the pieces. No piece is believed that claims more.
    max_length: u64,
}

impl Pieces {
    pub fn in_file_of(max_length: u64) -> Self {
        Self { buffer: Vec::new(), length: 0, max_length }
    }

    /// Reads a file that is all of a dictionary.
    pub fn read_whole(file: &mut File) -> Attempt<Dictionary> {
        let mut whole = Self::in_file_of(file.metadata()?.len());
        whole.allocate(usize::try_from(whole.max_length).unwrap_or(usize::MAX))?;
        file.read_exact(whole.bytes_mut())?;
        whole.finish()
    }

    /// Takes a [`Tag::Compiled`] frame. One that doesn't fit shows when the whole is checked.
    pub fn add(&mut self, frame: Frame) -> Attempt<()> {
        let Some((place, piece)) = frame.payload.split_at_checked(size_of::<Place>()) else {
            return Ok(());
        };
        let [offset, length] = bytemuck::pod_read_unaligned::<Place>(place).map(|it| it as usize);
        if self.length == 0 && length as u64 <= self.max_length {
            self.allocate(length)?;
        }
        let room = self.bytes_mut().get_mut(offset..).and_then(|it| it.get_mut(..piece.len()));
        room.into_iter().for_each(|room| room.copy_from_slice(piece));
        Ok(())
    }

    fn allocate(&mut self, length: usize) -> Attempt<()> {
        let items = length.div_ceil(size_of::<u64>());
        self.buffer = memory::with_capacity(items)?;
        self.buffer.resize(items, 0);
        self.length = length;
        Ok(())
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        &mut bytemuck::cast_slice_mut(&mut self.buffer)[..self.length]
    }

    pub fn finish(self) -> Attempt<Dictionary> {
        let items = Array::from(self.buffer);
        let bytes = items.view::<u8>(0..items.len()).and_then(|all| all.view(0..self.length));
        let open = || {
            let file = Container::unverified(bytes.unwrap_or_default(), Kind::Dictionary)?;
            file.verify()?;
            Dictionary::from_container(file)
        };
        open().map_err(|error: Error| match error.kind() {
            ErrorKind::Corrupt | ErrorKind::Truncated => Trouble::damaged(),
            _ => error.into(),
        })
    }
}
