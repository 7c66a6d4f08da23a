//! Draws the text and the view on standard error, which leaves standard output for the text.

use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{ContentStyle, PrintStyledContent, Stylize};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use std::io::{self, Write};
use unicode_width::UnicodeWidthChar;
use yinzi::session::View;

const HELP_IDLE: &str = "Type pinyin, such as nihaoshijie or zhrmghg.  F2 English  Esc quits";
const HELP_ENGLISH: &str = "F2 Chinese  Esc quits";
const HELP_COMPOSING: &str = "Space or 1-5 picks   - = page   ← → edit   Enter keeps the letters";
const HELP_PREDICTING: &str = "Tab takes the next word   ↑ ↓ choose   or just type on";

/// The terminal in raw mode, put back when this is dropped.
pub struct Screen(());

impl Screen {
    pub fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self(());
        execute!(io::stderr(), EnterAlternateScreen)?;
        Ok(screen)
    }

    pub fn draw(&self, text: &str, view: &View) -> io::Result<()> {
        // A terminal that was never given a size reports zeros.
        let size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = size.unwrap_or((80, 24));
        let mut page = Page::new(width.into());
        let cursor = lay_out(text, view, &mut page);
        // The end of a long text stays in view, and the cursor with it.
        let first = page.rows.len().saturating_sub(height.into()).min(cursor.1);

        let mut frame = Vec::new();
        queue!(frame, Hide)?;
        for y in 0..height {
            queue!(frame, MoveTo(0, y), Clear(ClearType::CurrentLine))?;
            for (style, text) in page.rows.get(first + usize::from(y)).into_iter().flatten() {
                queue!(frame, PrintStyledContent(style.apply(text)))?;
            }
        }
        queue!(frame, MoveTo(cursor.0 as u16, (cursor.1 - first) as u16), Show)?;
        io::stderr().write_all(&frame)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        let _ = execute!(io::stderr(), LeaveAlternateScreen, Show);
        let _ = terminal::disable_raw_mode();
    }
}

/// Returns the cursor's column and row.
fn lay_out(text: &str, view: &View, page: &mut Page) -> (usize, usize) {
    let plain = ContentStyle::new();
    page.write(plain.bold().cyan(), "音字 Yinzi");
    for (is_on, name) in [
        (view.is_english, "  English"),
        (view.has_latin_punctuation, "  Latin punctuation"),
        (view.is_full_width, "  Full width"),
    ] {
        page.write(plain.dim(), if is_on { name } else { "" });
    }
    page.write(plain, "\n\n");
    page.write(plain, text);
    let (before, after) = view.preedit.split_at(view.cursor.bytes);
    page.write(plain.underlined(), before);
    page.make_room(1);
    let cursor = (page.column, page.rows.len() - 1);
    page.write(plain.underlined(), after);
    page.write(plain, "\n\n");

    for (place, choice) in view.candidates.iter().enumerate() {
        let mut item = format!(" {} ", format!("{} {}", choice.label, choice.text).trim_start());
        if !choice.comment.is_empty() {
            item += &format!("({}) ", choice.comment);
        }
        page.make_room(item.chars().filter_map(UnicodeWidthChar::width).sum());
        page.write(if place == view.highlight { plain.reverse() } else { plain }, &item);
    }
    page.write(plain.dim(), if view.page > 0 { " ‹" } else { "" });
    page.write(plain.dim(), if view.has_next_page { " ›\n\n" } else { "\n\n" });

    let help = match () {
        () if !view.preedit.is_empty() => HELP_COMPOSING,
        () if view.is_predicting => HELP_PREDICTING,
        () if view.is_english => HELP_ENGLISH,
        () => HELP_IDLE,
    };
    page.write(plain.dim(), help);
    cursor
}

/// Styled text, wrapped to a width.
struct Page {
    rows: Vec<Vec<(ContentStyle, String)>>,
    width: usize,
    column: usize,
}

impl Page {
    fn new(width: usize) -> Self {
        Self { rows: vec![Vec::new()], width, column: 0 }
    }

    fn break_row(&mut self) {
        self.rows.push(Vec::new());
        self.column = 0;
    }

    fn make_room(&mut self, columns: usize) {
        if self.column > 0 && self.column + columns > self.width {
            self.break_row();
        }
    }

    fn write(&mut self, style: ContentStyle, text: &str) {
        for character in text.chars() {
            // Only a line end, of the control characters, gets this far.
            let Some(columns) = character.width() else {
                self.break_row();
                continue;
            };
            self.make_room(columns);
            self.column += columns;
            let last = self.rows.len() - 1;
            match self.rows[last].last_mut() {
                Some((same, text)) if *same == style => text.push(character),
                _ => self.rows[last].push((style, character.into())),
            }
        }
    }
}
