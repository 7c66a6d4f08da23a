//! Draws the text and the view on standard error, which leaves standard output for the text.

use super::help::Help;
use crossterm::cursor::{Hide, MoveTo, Show};
use crossterm::style::{ContentStyle, PrintStyledContent, Stylize};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};
use std::io::{self, Write};
use unicode_width::UnicodeWidthChar;
use yinzi::session::View;

/// A longer candidate, which only a custom phrase or a long input is, loses its middle.
const MAX_CANDIDATE_CHARS: usize = 36;

/// The terminal in raw mode, put back when this is dropped.
pub struct Screen {
    help: Help,
}

impl Screen {
    pub fn open(help: Help) -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let screen = Self { help };
        execute!(io::stderr(), EnterAlternateScreen)?;
        Ok(screen)
    }

    pub fn draw(&self, text: &str, view: &View) -> io::Result<()> {
        // A terminal that was never given a size reports zeros.
        let size = terminal::size().ok().filter(|&(width, height)| width > 0 && height > 0);
        let (width, height) = size.unwrap_or((80, 24));
        let mut page = Page::new(width.into());
        let cursor = lay_out(text, view, self.help, &mut page);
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
fn lay_out(text: &str, view: &View, help: Help, page: &mut Page) -> (usize, usize) {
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

    let mut keys = view.syllable_keys.chars();
    for syllable in &view.syllables {
        page.make_room(syllable.len() + " q  ".len());
        page.write(plain.dim(), &format!(" {} ", keys.next().unwrap_or(' ')));
        page.write(plain, &format!("{syllable} "));
    }
    page.write(plain, if view.syllables.is_empty() { "" } else { "\n" });

    for (place, choice) in view.candidates.iter().enumerate() {
        let gap = if choice.label.is_empty() { "" } else { " " };
        let mut item = format!(" {}{gap}{} ", choice.label, one_line(&choice.text));
        if !choice.comment.is_empty() {
            item += &format!("({}) ", one_line(&choice.comment));
        }
        page.make_room(item.chars().filter_map(UnicodeWidthChar::width).sum());
        page.write(if place == view.highlight { plain.reverse() } else { plain }, &item);
    }
    page.write(plain.dim(), if view.page > 0 { " ‹" } else { "" });
    page.write(plain.dim(), if view.has_next_page { " ›\n\n" } else { "\n\n" });

    page.write(plain.dim(), help.line(view));
    cursor
}

/// `text` as it fits in a row of candidates.
fn one_line(text: &str) -> String {
    let text = Vec::from_iter(text.lines()).join("↵").replace(char::is_control, " ");
    let mut characters = Vec::from_iter(text.chars());
    if characters.len() > MAX_CANDIDATE_CHARS {
        let kept = MAX_CANDIDATE_CHARS / 2;
        characters.splice(kept..=characters.len() - kept, ['…']);
    }
    characters.into_iter().collect()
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
            if character == '\n' {
                self.break_row();
                continue;
            }
            // A custom phrase may have a tab, or a character that the terminal would obey.
            let (character, columns) = character.width().map_or((' ', 1), |it| (character, it));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_keeps_to_its_row() {
        assert_eq!(one_line("此致\r\n敬礼\t\u{1b}[2J"), "此致↵敬礼  [2J");
        let cut = one_line(&format!("始{}终", "中".repeat(500)));
        assert_eq!(cut.chars().count(), MAX_CANDIDATE_CHARS);
        assert!(cut.starts_with('始') && cut.contains('…') && cut.ends_with('终'));
    }

    #[test]
    fn only_a_line_end_breaks_the_text() {
        let mut page = Page::new(80);
        page.write(ContentStyle::new(), "a\tb\u{1b}\nc");
        assert_eq!(Vec::from_iter(page.rows.iter().map(|row| row[0].1.as_str())), ["a b ", "c"]);
    }
}
