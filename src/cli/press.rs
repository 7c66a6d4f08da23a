//! `yinzi press`.

use crate::encoding::standard_input;
use crate::sessions::{SessionArgs, parse_key};
use crate::text_field::TextField;
use std::io::{self, Write};
use xkeysym::key;
use yinzi::session::Key;

/// Replays key presses, and prints the text that they add to a text field.
///
/// A character is its own key. Others are named by keysym, in braces, and are pressed and released:
/// nihao{space}, {Return}, {Control+s}, {Shift_L}. Input that is not committed is not printed, and
/// a line break in the text is printed as {Return}.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sessions: SessionArgs,
    /// The text before the cursor
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    #[arg(allow_hyphen_values = true)]
    context: String,
    /// Key presses, each in a new field [default: each line of standard input]
    #[arg(value_name = "SEQUENCE")]
    sequences: Vec<String>,
}

pub fn run(args: Args) -> crate::Result {
    let sessions = args.sessions.open(&[])?;
    // In order and on one thread, since each sequence may teach the store what the next one uses.
    let mut count = 0;
    let mut replay = |sequence: &str| -> crate::Result {
        count += 1;
        let keys =
            parse_sequence(sequence).map_err(|error| format!("sequence {count}, {error}"))?;
        let mut field = TextField::new(sessions.start()?, &args.context);
        keys.into_iter().for_each(|key| _ = field.tap(key));
        let line = field.added().replace("\r\n", "\n").replace(['\n', '\r'], "{Return}");
        Ok(writeln!(io::stdout(), "{line}")?)
    };
    if args.sequences.is_empty() {
        let mut lines = standard_input(sessions.engine.encoding)?;
        while let Some(line) = lines.next_line()? {
            replay(line)?;
        }
    }
    args.sequences.iter().try_for_each(|sequence| replay(sequence))
}

fn parse_sequence(sequence: &str) -> Result<Vec<Key>, String> {
    let (mut keys, mut characters, mut is_locked) = (Vec::new(), sequence.chars(), false);
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        let mut key = match name_at(rest).filter(|_| character == '{') {
            Some(name) => {
                characters = rest[name.len() + 1..].chars();
                parse_key(name).map_err(|error| format!("key {}: {error}", keys.len() + 1))?
            }
            None if is_locked => character.to_ascii_uppercase().into(),
            None => character.into(),
        };
        key.modifiers |= if is_locked { Key::CAPS_LOCK } else { 0 };
        is_locked ^= key.keysym == key::Caps_Lock;
        keys.push(key);
    }
    Ok(keys)
}

/// The name that `text` begins with, if a closing brace ends it.
fn name_at(text: &str) -> Option<&str> {
    const LONGEST_NAME: usize = 64;
    let (end, brace) = text.char_indices().take(LONGEST_NAME).find(|it| "{} ".contains(it.1))?;
    (brace == '}' && end > 0).then_some(&text[..end])
}
