//! Reads untrusted bytes as each kind of input, then uses what was read. Errors are fine; panics,
//! hangs and runaway memory are not. `tests/hostile.rs` shares this file to replay old failures.

use crate::checks::{check_export, check_probability};
use crate::checksums::seal_container;
use crate::session::Host;
use std::path::Path;
use xxhash_rust::xxh3::xxh3_64;
use yinzi::internal::{Container, Kind, Lines};
use yinzi::scorer::{Form, Scorer};
use yinzi::user::{Dictionary, Import, ImportOptions, UserStore};
use yinzi::{Composer, Model, Reranker, Result};

/// Reads from every table of the model in fuzz/model.
const EVERY_TABLE: &str = "{draw off}{prediction=on}womenhecha{probability 0} {Escape}\
    zhangweiming{select 1}{commit}woyongGoogleapp{commit}hel{select 2}Txu{commit}zhognguo{commit}\
    weixiao{Page_Down}{commit}umumumu{commit}ushuih{commit}wei`wang{commit}\
    {script=taiwan}jieyuntoufahou{commit}fa{select 1}";

/// One session in this many types with the default model.
const DEFAULT_MODEL_SHARE: u64 = 64;
/// One imported file in this many is typed with.
const TYPED_SHARE: u64 = 8;

/// The models that targets type with. Each is opened only if it is asked for.
pub struct Models {
    /// The one that fuzz/model/recipe.toml builds.
    pub tiny: fn() -> &'static Model,
    pub default: fn() -> &'static Model,
}

/// The formats that share a target. The input's first byte picks one, as a digit from 0.
pub fn formats(target: &str) -> &'static [&'static str] {
    match target {
        "lists" => &["auto", "libime", "libpinyin", "qq", "jiajia", "gboard"],
        "rime" => &["rime", "rime-user"],
        "phrases" => &["rime-phrases", "sogou-phrases", "fcitx5-phrases", "fcitx5-quick"],
        _ => &[],
    }
}

/// Picks inputs for the slow steps by their hash, so that a replay takes the same way.
fn is_one_in(count: u64, data: &[u8]) -> bool {
    xxh3_64(data).is_multiple_of(count)
}

/// Runs the target of this name.
pub fn run(target: &str, data: &[u8], Models { tiny, default }: &Models) -> Result<()> {
    let (format, data) = match (formats(target), data) {
        (formats @ [_, ..], [digit, rest @ ..]) => {
            (formats[usize::from(digit.wrapping_sub(b'0')) % formats.len()], rest)
        }
        _ => ("auto", data),
    };
    let container = |kind| Container::from_bytes(&seal_container(data), kind);
    // Typing takes far longer than reading a short list.
    let typing_model = || is_one_in(TYPED_SHARE, data).then(tiny);
    match target {
        "session" => {
            play(data, if is_one_in(DEFAULT_MODEL_SHARE, data) { default() } else { tiny() });
            Ok(())
        }
        "model" => use_model(&Model::from_file(container(Kind::Model)?)?),
        "reranker" => use_reranker(Reranker::from_bytes(&seal_container(data))?, tiny()),
        "store" => crate::store::run(data, tiny()),
        "scorer" => use_scorer(&Scorer::from_container(&container(Kind::Scorer)?)?),
        "arpa" => use_scorer(&Scorer::from_arpa(Lines::new(data, Path::new("arpa"), None)?)?),
        "dictionary" => {
            let dictionary = Dictionary::from_container(container(Kind::Dictionary)?)?;
            use_dictionary(&dictionary, Some(tiny()))
        }
        "export" => use_store(import(data, "yinzi", tiny())?, typing_model()),
        "phrases" => use_store(import(data, format, tiny())?, typing_model()),
        "lists" | "rime" | "scel" | "zip" => {
            let (dictionary, report) = import(data, format, default())?.into_dictionary()?;
            assert_eq!(dictionary.len(), report.taken, "the report miscounts the words");
            use_dictionary(&dictionary, typing_model())
        }
        _ => panic!("there is no target {target}"),
    }
}

pub fn play(script: &[u8], model: &Model) {
    Host::new(model, UserStore::in_memory(), None)
        .play_and_compare(&String::from_utf8_lossy(script));
}

fn import(data: &[u8], format: &str, model: &Model) -> Result<Import> {
    let mut options = ImportOptions::default();
    options.set("format", format)?;
    Import::read(data, Path::new("words"), &options, Some(model))
}

fn type_and_commit(composer: &mut Composer, keys: &str) -> Result<()> {
    composer.type_keys(keys)?;
    composer.preedit();
    let offered = (0..8).take_while(|&index| composer.candidate(index).is_some()).count();
    if let Some(last) = offered.checked_sub(1) {
        composer.details(last)?;
        check_probability(composer.probability(last)?);
        composer.select(last)?;
    }
    composer.commit();
    composer.predictions();
    Ok(())
}

fn use_model(model: &Model) -> Result<()> {
    Host::new(model, UserStore::in_memory(), None).play(EVERY_TABLE);
    let mut composer = Composer::new(model);
    composer.convert_line("shui3jiao3 tou2fa4")?;
    // A model may have no tones.
    let _ = model.pinyin("我们喜欢长头发", yinzi::ToneStyle::Marks);
    use_scorer(&Scorer::from_model(model)?)
}

fn use_reranker(reranker: Reranker, model: &Model) -> Result<()> {
    let script = "{draw off}{context 我们在西安}tashi{probability 0}{select 1}zhangweizai";
    Host::new(model, UserStore::in_memory(), Some(reranker)).play(script);
    Ok(())
}

fn use_scorer(scorer: &Scorer) -> Result<()> {
    let report = scorer.report("我们 喝 茶\n他们 喜欢 喝 水 吗\n未知", Form::Segmented)?;
    assert!(report.score.log10 < f64::INFINITY, "a score of {}", report.score.log10);
    let folder = tempfile::tempdir().expect("a temporary folder");
    scorer.save_arpa(&folder.path().join("out.arpa"))?;
    scorer.score("我们喝茶。他们喜欢ABC", Form::Raw).map(drop)
}

fn use_dictionary(dictionary: &Dictionary, model: Option<&Model>) -> Result<()> {
    let entries = Vec::from_iter(dictionary.entries());
    let Some(model) = model else { return Ok(()) };
    let mut composer = Composer::new(model);
    composer.attach(dictionary)?;
    type_and_commit(&mut composer, "zzh")?;
    let Some(entry) = entries.last() else { return Ok(()) };
    dictionary.contains(&entry.text);
    dictionary.score(&entry.text, &entry.reading);
    type_and_commit(&mut composer, &entry.pinyin().replace(' ', "'"))
}

fn use_store(file: Import, model: Option<&Model>) -> Result<()> {
    let store = UserStore::in_memory();
    store.import(file)?;
    check_export(&store);
    let Some(model) = model else { return Ok(()) };
    let mut composer = Composer::new(model);
    composer.set_user(Some(&store));
    composer.set_context("我们");
    type_and_commit(&mut composer, "zihan")?;
    let phrases = store.snapshot().phrases();
    phrases.iter().take(3).try_for_each(|phrase| type_and_commit(&mut composer, &phrase.code))
}
