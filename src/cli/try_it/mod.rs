//! `yinzi try`: an input method in the terminal.

mod screen;
mod session;

use crate::engine::EngineArgs;
use crossterm::event::{self, Event, KeyEventKind};
use screen::Screen;
use session::Session;
use std::io::{self, IsTerminal, Write};

/// Types Chinese in the terminal, with a preedit and a candidate bar.
///
/// What you typed is printed when you leave.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args) -> crate::Result {
    let mut session = Session::new(args.engine.open_to_learn()?.composer()?);
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Err("try needs a terminal; for a pipe, use `yinzi convert`".into());
    }
    let outcome = type_until_done(&mut session);
    // The text is the user's even if the terminal failed.
    let text = session.into_text();
    if !text.is_empty() {
        writeln!(io::stdout(), "{}", text.trim_end_matches('\n'))?;
    }
    Ok(outcome?)
}

fn type_until_done(session: &mut Session) -> io::Result<()> {
    let screen = Screen::open()?;
    loop {
        screen.draw(session)?;
        if let Event::Key(key) = event::read()?
            && key.kind != KeyEventKind::Release
            && session.press(key).is_break()
        {
            return Ok(());
        }
    }
}
