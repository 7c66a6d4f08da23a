//! The real reranker, in the file that `YINZI_TEST_RERANKER` names. `.ci/run` fetches it.

use yinzi::internal::{Glyph, Rival};
use yinzi::{Composer, Model, Reranker};

fn reranker() -> Reranker {
    let path = std::env::var_os("YINZI_TEST_RERANKER").expect("set YINZI_TEST_RERANKER");
    Reranker::open(path.as_ref()).unwrap()
}

fn rival(text: &str, pinyin: &str, score: f32) -> Rival {
    let mut end = 0;
    let glyphs = text.chars().zip(pinyin.split(' ')).map(|(character, syllable)| {
        end += syllable.len();
        Glyph { character, syllable: None, keys: end - syllable.len()..end, is_corrected: false }
    });
    Rival { glyphs: glyphs.collect(), score }
}

#[test]
#[ignore = "needs the real model"]
fn eight_bits_agree_with_the_training_code() {
    let stored = &std::fs::read_to_string("tests/fixtures/reranker/logits.json").unwrap();
    let (reranker, mut errors, mut leads) = (reranker(), Vec::new(), Vec::new());
    for example in serde_json::from_str::<Vec<serde_json::Value>>(stored).unwrap() {
        let rows: Vec<(String, String, f32, f32)> =
            serde_json::from_value(example["rivals"].clone()).unwrap();
        let rivals = Vec::from_iter(rows.iter().map(|row| rival(&row.0, &row.1, row.2)));
        let logits = reranker.logits(example["context"].as_str().unwrap(), &rivals);
        // Only the differences between rivals count.
        for (row, logit) in rows.iter().zip(&logits).skip(1) {
            leads.push((row.3 - rows[0].3).abs());
            errors.push(((logit - logits[0]) - (row.3 - rows[0].3)).abs());
        }
    }
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    let worst = errors.iter().copied().fold(0.0, f32::max);
    println!(
        "{} leads of {}: errors of {}, at most {worst}",
        leads.len(),
        mean(&leads),
        mean(&errors)
    );
    assert!(errors.len() > 50 && mean(&errors) < 0.06 * mean(&leads) && worst < 4.0);
}

#[test]
#[ignore = "needs the real model"]
fn it_reads_what_an_ngram_cannot() {
    let mut composer = Composer::new(&Model::builtin().unwrap());
    composer.set_reranker(Some(&reranker()));
    for (context, keys, text) in [
        ("我姐姐是医生，", "tameitiandouhenmang", "她每天都很忙"),
        ("我哥哥是医生，", "tameitiandouhenmang", "他每天都很忙"),
        ("敌军在凌晨发动了新一轮", "gongshi", "攻势"),
    ] {
        composer.set_context(context);
        assert_eq!(composer.convert_line(keys).unwrap(), text);
    }
}
