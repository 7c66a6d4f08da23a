//! Types the clauses of a test set into a composer.

use crate::accuracy::TOP;
use crate::test_set::Clause;
use xxhash_rust::xxh3::xxh3_64_with_seed;
use yinzi::internal::{Style, type_reading};
use yinzi::{Composer, Error, ErrorKind};

/// How the clauses are typed.
#[derive(clap::Args)]
pub struct Typing {
    /// Tell the converter the text before each clause
    #[arg(long)]
    pub context: bool,
    /// full, mixed (some syllables cut to a letter), initials, slip (one typo), unfinished or fuzzy
    #[arg(long, value_name = "NAME", default_value = "full")]
    style: Style,
    /// Varies the simulated typing
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// What came of typing one clause.
pub struct Attempt {
    pub keys: String,
    pub candidates: Vec<String>,
}

impl Typing {
    /// Types a clause in place of the composer's input, and leaves it there.
    pub fn attempt(&self, composer: &mut Composer, clause: &Clause) -> yinzi::Result<Attempt> {
        let keys = self.keys(composer, clause)?;
        composer.clear();
        composer.set_context(if self.context { &clause.context } else { "" });
        composer.type_keys(&keys)?;
        let text = |index| Some(composer.candidate(index)?.text().to_string());
        Ok(Attempt { keys, candidates: (0..TOP).map_while(text).collect() })
    }

    fn keys(&self, composer: &Composer, clause: &Clause) -> yinzi::Result<String> {
        let Some(layout) = composer.layout() else {
            // A clause is typed alike in whichever file it stands.
            let seed = xxh3_64_with_seed(clause.text.as_bytes(), self.seed);
            return Ok(type_reading(&clause.reading, self.style, seed));
        };
        if self.style != Style::Full {
            let message = "under a double-pinyin layout, the only style is full";
            return Err(Error::new(ErrorKind::InvalidArgument, message));
        }
        let mut keys = String::new();
        for syllable in &clause.reading {
            match layout.spellings().iter().find(|(_, spelt)| spelt == syllable) {
                Some((pair, _)) => keys.extend(pair.map(char::from)),
                None => keys.push_str(syllable.as_str()),
            }
        }
        Ok(keys)
    }
}
