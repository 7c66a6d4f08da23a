//! Types the clauses of a test set into a composer.

use super::accuracy::TOP;
use super::test_set::Clause;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use yinzi::internal::{Layout, Style, Tone, type_reading, zhuyin};
use yinzi::{Composer, Error, ErrorKind, Syllable, ToneStyle};

/// How the clauses are typed.
#[derive(clap::Args)]
pub struct Typing {
    /// Tell the converter the text before each clause
    #[arg(long)]
    pub context: bool,
    /// full, mixed (some syllables cut to a letter), initials, slip (one typo), unfinished, fuzzy,
    /// t9, zhuyin, zhuyin-splits or zhuyin-tones
    #[arg(long, value_name = "NAME", default_value = "full", value_parser = parse_style)]
    style: Manner,
    /// Varies the simulated typing
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// A style, with the layout that its name may also choose.
#[derive(Clone, Copy)]
struct Manner {
    style: Style,
    layout: Option<&'static str>,
    endings: Endings,
}

/// What is typed at the end of a syllable of zhuyin.
#[derive(Clone, Copy, PartialEq)]
enum Endings {
    Nothing,
    /// An apostrophe, where the next syllable would otherwise run on, as in full pinyin's xi'an.
    Splits,
    Tones,
}

/// The styles that choose a layout, with its name.
const LAYOUT_STYLES: [(&str, &str, Endings); 4] = [
    ("t9", "t9", Endings::Nothing),
    ("zhuyin", "zhuyin", Endings::Nothing),
    ("zhuyin-splits", "zhuyin", Endings::Splits),
    ("zhuyin-tones", "zhuyin", Endings::Tones),
];

fn parse_style(name: &str) -> Result<Manner, String> {
    if let Some(found) = LAYOUT_STYLES.iter().find(|it| it.0.eq_ignore_ascii_case(name)) {
        return Ok(Manner { style: Style::Full, layout: Some(found.1), endings: found.2 });
    }
    let others = LAYOUT_STYLES.map(|it| it.0).join(", ");
    let style = name.parse().map_err(|error| format!("{error}, {others}"))?;
    Ok(Manner { style, layout: None, endings: Endings::Nothing })
}

/// What came of typing one clause.
pub struct Attempt {
    pub keys: String,
    pub candidates: Vec<String>,
}

impl Typing {
    /// Types a clause in place of the composer's input, and leaves it there.
    pub fn attempt(&self, composer: &mut Composer, clause: &Clause) -> yinzi::Result<Attempt> {
        if let Some(layout) = self.style.layout {
            composer.set_option("layout", layout)?;
        }
        let keys = self.keys(composer, clause)?;
        composer.clear();
        composer.set_context(if self.context { &clause.context } else { "" });
        composer.type_keys(&keys)?;
        let text = |index| Some(composer.candidate(index)?.text().to_string());
        Ok(Attempt { keys, candidates: (0..TOP).map_while(text).collect() })
    }

    fn keys(&self, composer: &Composer, clause: &Clause) -> yinzi::Result<String> {
        // A clause is typed alike in whichever file it stands.
        let seed = xxh3_64_with_seed(clause.text.as_bytes(), self.seed);
        let Manner { style, endings, .. } = self.style;
        let Some(layout) = composer.layout() else {
            return Ok(type_reading(&clause.reading, style, seed));
        };
        check_style(layout, style)?;
        let tones = if endings == Endings::Tones { tones_of(composer, clause)? } else { vec![] };
        let (mut keys, mut last) = (Vec::new(), Vec::new());
        for (place, &syllable) in clause.reading.iter().enumerate() {
            let mut spelling = layout.keys_of(syllable);
            let letters = type_reading(&[syllable], style, seed.wrapping_add(place as u64));
            if letters.len() < syllable.as_str().len() {
                spelling.truncate(1);
            }
            if endings == Endings::Splits
                && place > 0
                && begins_syllable(layout, &last, spelling[0])
            {
                keys.push(b'\'');
            }
            keys.extend(&spelling);
            keys.extend(tones.get(place).copied().flatten().map(zhuyin::tone_key));
            last = spelling;
        }
        Ok(keys.into_iter().map(char::from).collect())
    }
}

/// Whether some syllable begins with `keys` and then `next`.
fn begins_syllable(layout: &Layout, keys: &[u8], next: u8) -> bool {
    let joined = [keys, &[next]].concat();
    Syllable::all().any(|syllable| layout.keys_of(syllable).starts_with(&joined))
}

fn check_style(layout: &Layout, style: Style) -> yinzi::Result<()> {
    let message = match style {
        Style::Full => return Ok(()),
        _ if !layout.has_digits() => "under a double-pinyin layout, the only style is full",
        Style::Mixed | Style::Initials => return Ok(()),
        _ => "under t9 and zhuyin, the styles are full, mixed and initials",
    };
    Err(Error::new(ErrorKind::InvalidArgument, message))
}

/// The tone of each syllable by the model's own table, where that reads it as the clause does.
fn tones_of(composer: &Composer, clause: &Clause) -> yinzi::Result<Vec<Option<Tone>>> {
    let pinyin = composer.model().pinyin(&clause.text, ToneStyle::Digits)?;
    let tones = pinyin.split(' ').zip(&clause.reading).map(|(written, syllable)| {
        Tone::new(written.strip_prefix(syllable.as_str())?.parse().ok()?)
    });
    Ok(tones.collect())
}
