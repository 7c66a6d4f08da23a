//! `yinzi try`: an input method in the terminal.

mod help;
mod keys;
mod screen;

use crate::sessions::SessionArgs;
use crate::text_field::TextField;
use crossterm::event::{self, Event, KeyEventKind};
use help::Help;
use screen::Screen;
use std::io::{self, IsTerminal, Write};
use xkeysym::key;
use yinzi::session::Key;

/// A terminal reports neither a tap of Shift, nor Shift or Control with most other keys.
const OPTIONS: [(&str, &str); 4] =
    [("prediction", "tab"), ("mode_keys", "F2"), ("punctuation_keys", "F3"), ("width_keys", "F4")];

/// Types Chinese in the terminal, with a preedit and a candidate bar.
///
/// What you typed is printed when you leave.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    sessions: SessionArgs,
    /// Don't use the reranker that `yinzi reranker fetch` installed
    #[arg(long, conflicts_with = "reranker")]
    no_reranker: bool,
}

pub fn run(args: Args) -> crate::Result {
    let mut sessions = args.sessions.open(&OPTIONS)?;
    if !args.no_reranker {
        sessions.engine.find_reranker();
    }
    let mut session = sessions.start()?;
    let help = Help::of_layout(&session.option("layout")?);
    let mut field = TextField::new(session, "");
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Err("try needs a terminal; for a pipe, use `yinzi convert`".into());
    }
    let outcome = type_until_done(&mut field, help);
    // The text is the user's even if the terminal failed.
    field.finish();
    if !field.text.is_empty() {
        writeln!(io::stdout(), "{}", field.text.trim_end_matches('\n'))?;
    }
    Ok(outcome?)
}

fn type_until_done(field: &mut TextField, help: Help) -> io::Result<()> {
    let screen = Screen::open(help)?;
    loop {
        screen.draw(&field.text, &field.view)?;
        if let Event::Key(event) = event::read()?
            && event.kind != KeyEventKind::Release
            && let Some(key) = keys::key_of(event)
            && !field.tap(key)
        {
            match (key.keysym, key.modifiers) {
                (key::Escape, _) | (key::c | key::d, Key::CONTROL) => return Ok(()),
                (key::Return, _) => field.text.push('\n'),
                _ => {}
            }
        }
    }
}
