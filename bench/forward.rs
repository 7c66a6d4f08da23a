//! Times the reranker's forward pass, for forward.py: `forward FILE TOKENS PASSES` prints the
//! median in milliseconds.

use std::time::Instant;
use yinzi::Reranker;
use yinzi::internal::{Glyph, Rival};

/// The slots for the start, for what follows, and for the end.
const MARKERS: usize = 3;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [file, tokens, passes] = &arguments[..] else {
        return Err("usage: forward FILE TOKENS PASSES".into());
    };
    let (reranker, length) = (Reranker::open(file.as_ref())?, tokens.parse::<usize>()? - MARKERS);
    // Every character is disputed, which is the most work.
    let rivals = ['是', '事'].map(|character| {
        let glyph = |at| Glyph { character, syllable: None, keys: at..at + 1, is_corrected: false };
        Rival { glyphs: (0..length).map(glyph).collect(), score: 0.0 }
    });
    let mut times = Vec::from_iter((0..passes.parse()?).map(|_: u32| {
        let start = Instant::now();
        std::hint::black_box(reranker.logits("", &rivals));
        start.elapsed()
    }));
    times.sort();
    println!("{}", times[times.len() / 2].as_secs_f64() * 1e3);
    Ok(())
}
