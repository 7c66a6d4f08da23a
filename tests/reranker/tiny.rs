//! A tiny random reranker, and its file.

use std::collections::HashMap;
use std::path::Path;
use yinzi::internal::{Container, ContainerWriter, Kind, Tensors, merge};
use yinzi::{ErrorKind, Reranker, Silent};

const WIDTH: usize = 64;
const CHARACTERS: &str = "他她它在再是事市时公工攻式势司示西安先现张章伟炜薇我们你的了书树数发门";
/// The other languages' tests use this copy of the one that favours 它.
pub const FIXTURE: &str = "tests/fixtures/reranker/tiny.yinzi";

#[derive(Default)]
struct Random(HashMap<String, Vec<f32>>);

impl Tensors for Random {
    fn get(&self, name: &str) -> Option<Vec<f32>> {
        self.0.get(name).cloned()
    }
}

impl Random {
    fn add(&mut self, name: String, count: usize, middle: f32) {
        let mut rng = fastrand::Rng::with_seed(self.0.len() as u64);
        self.0.insert(name, (0..count).map(|_| middle + (rng.f32() - 0.5) / 4.0).collect());
    }
}

/// Its opinions are noise, but for a strong liking for the characters in `favoured`.
pub fn file(favoured: &str) -> Container {
    let mut tokens = Vec::from(["[UNK]", "[CLS]", "[SEP]", "[MASK]", "##s"].map(String::from));
    tokens.extend(CHARACTERS.chars().map(String::from));
    let mut weights = Random::default();
    let layer = |part| format!("bert.encoder.layer.0.{part}");
    let parts = ["query", "key", "value"].map(|part| format!("attention.self.{part}"));
    let parts = parts
        .into_iter()
        .chain(["attention.output", "intermediate", "output"].map(|part| format!("{part}.dense")));
    for name in parts.map(layer).chain(["cls.predictions.transform.dense".into()]) {
        weights.add(format!("{name}.weight"), WIDTH * WIDTH, 0.0);
        weights.add(format!("{name}.bias"), WIDTH, 0.0);
    }
    let norms = ["bert.embeddings", "cls.predictions.transform"].map(String::from);
    for name in ["attention.output", "output"].map(|it| layer(it.into())).into_iter().chain(norms) {
        weights.add(format!("{name}.LayerNorm.gamma"), WIDTH, 1.0);
        weights.add(format!("{name}.LayerNorm.beta"), WIDTH, 0.0);
    }
    for (name, rows) in [("word", tokens.len()), ("position", 64), ("token_type", 2)] {
        weights.add(format!("bert.embeddings.{name}_embeddings.weight"), rows * WIDTH, 0.0);
    }
    for (name, outputs) in [("attend", 3), ("mix", 1), ("expand", 1), ("reduce", 1), ("head", 1)] {
        let name = if name == "head" { name.into() } else { format!("layers.0.{name}") };
        weights.add(format!("{name}.down"), 2 * WIDTH, 0.0);
        weights.add(format!("{name}.up"), 2 * outputs * WIDTH, 0.0);
    }
    for (name, rows) in [("shift", 1), ("signals", 5), ("kinds", 4)] {
        weights.add(name.into(), rows * WIDTH, 0.0);
    }
    let bias = |token: &String| if favoured.contains(token) { 30.0 } else { 0.0 };
    weights.0.insert("cls.predictions.bias".into(), tokens.iter().map(bias).collect());
    let (gate, sharpness) = (2.5, 0.8);
    weights.0.insert("mixing".into(), [&[0.2; 10][..], &[gate, sharpness]].concat());
    merge(&weights, &tokens.join("\n"), &weights, "For tests.", &mut Silent).unwrap()
}

pub fn favouring(favoured: &str) -> Reranker {
    Reranker::from_bytes(file(favoured).bytes()).unwrap()
}

#[test]
fn the_stored_file_is_current() {
    let file = file("它");
    if std::env::var_os("YINZI_BLESS").is_some() {
        file.save(Path::new(FIXTURE), false).unwrap();
    }
    assert!(std::fs::read(FIXTURE).unwrap() == file.bytes(), "run this with YINZI_BLESS=1");
}

#[test]
fn a_missing_or_damaged_file_is_an_error_at_opening() {
    let failure = |bytes: &[u8]| Reranker::from_bytes(bytes).err().map(|error| error.kind());
    let mut bytes = file("").bytes().to_vec();
    assert_eq!(failure(&bytes[..bytes.len() - 1]), Some(ErrorKind::Truncated));
    bytes[5000] ^= 1;
    assert_eq!(failure(&bytes), Some(ErrorKind::Corrupt));
    for (path, kind) in [("absent", ErrorKind::NotFound), ("Cargo.toml", ErrorKind::Corrupt)] {
        let error = Reranker::open(Path::new(path)).err().unwrap();
        assert!(error.kind() == kind && error.to_string().starts_with(path), "{error}");
    }
}

#[test]
fn nonsense_under_a_right_checksum_is_refused_or_harmless() {
    let (file, mut rng) = (file(""), fastrand::Rng::with_seed(0));
    let mut composer = yinzi::Composer::new(&yinzi::Model::builtin().unwrap());
    for (changed, _) in file.sections() {
        for is_cut in [true, false] {
            let mut writer = ContainerWriter::default();
            for (name, _) in file.sections() {
                let mut bytes = file.array::<u8>(name).unwrap().to_vec();
                match (name == changed, is_cut) {
                    (true, true) => bytes.truncate(bytes.len() / 8 * 4),
                    (true, false) => rng.fill(&mut bytes),
                    _ => {}
                }
                writer.add(name, &bytes);
            }
            match Reranker::from_bytes(writer.finish(Kind::Reranker).unwrap().bytes()) {
                Err(error) => assert_eq!(error.kind(), ErrorKind::Corrupt),
                Ok(reranker) => {
                    composer.set_reranker(Some(&reranker));
                    let found = composer.conversions("tazaixian", 3, true).unwrap().candidates;
                    let probability = found[0].analysis.as_ref().unwrap().probability;
                    assert!((0.0..=1.0).contains(&probability), "{changed}");
                }
            }
        }
    }
}
