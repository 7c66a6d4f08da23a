//! The line that says what the keys do.

use yinzi::session::View;

const ENGLISH: &str = "F2 Chinese  Esc quits";
const PREDICTING: &str = "Tab takes the next word   ↑ ↓ choose   or just type on";

/// The lines that depend on the layout.
#[derive(Clone, Copy)]
pub struct Help {
    idle: &'static str,
    composing: &'static str,
}

impl Help {
    pub fn of_layout(layout: &str) -> Self {
        let (idle, composing) = match layout {
            "t9" => (
                "Type the keypad's digits, such as 64426 for ni hao.  F2 English  Esc quits",
                "Space or a s d picks   q w e fixes a syllable   1 splits   - = page",
            ),
            "zhuyin" => (
                "Type zhuyin, such as su3cl3 for ㄋㄧˇ ㄏㄠˇ.  F2 English  Esc quits",
                "Space 6 3 4 7 tones   Enter commits   ↓ then 1-5 picks   < > punctuate",
            ),
            _ => (
                "Type pinyin, such as nihaoshijie or zhrmghg.  F2 English  Esc quits",
                "Space or 1-5 picks   - = page   ← → edit   Enter keeps the letters",
            ),
        };
        Self { idle, composing }
    }

    pub fn line(self, view: &View) -> &'static str {
        match () {
            () if !view.preedit.is_empty() => self.composing,
            () if view.is_predicting => PREDICTING,
            () if view.is_english => ENGLISH,
            () => self.idle,
        }
    }
}
