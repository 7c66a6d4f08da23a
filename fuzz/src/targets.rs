//! Reads untrusted bytes as each kind of input, then uses what was read. Errors are fine; panics,
//! hangs and runaway memory are not. `tests/hostile.rs` shares this file to replay old failures.

use crate::checks::check_export;
use crate::checksums::seal_container;
use crate::session::Host;
use std::path::Path;
use yinzi::internal::{Container, Kind, Lines};
use yinzi::scorer::{Form, Scorer};
use yinzi::user::{Dictionary, Import, ImportOptions, UserStore};
use yinzi::{Composer, Model, Reranker, Result};

/// Reads from every table of the model in fuzz/model.
const EVERY_TABLE: &str = "{draw off}{prediction=on}womenhecha{probability 0} {Escape}\
    zhangweiming{select 1}{commit}woyongGoogleapp{commit}hel{select 2}Txu{commit}zhognguo{commit}\
    weixiao{Page_Down}{commit}umumumu{commit}ushuih{commit}wei`wang{commit}\
    {script=taiwan}jieyuntoufahou{commit}fa{select 1}";

/// The models that targets type with. Each is opened only if it is asked for.
pub struct Models {
    /// The one that fuzz/model/recipe.toml builds.
    pub tiny: fn() -> &'static Model,
    pub default: fn() -> &'static Model,
}

/// Runs the target of this name.
pub fn run(target: &str, data: &[u8], Models { tiny, default }: &Models) -> Result<()> {
    let container = |kind| Container::from_bytes(&seal_container(data), kind);
    let play = |model| {
        Host::new(model, UserStore::in_memory(), None)
            .play_and_compare(&String::from_utf8_lossy(data));
        Ok(())
    };
    let use_list =
        |format| use_dictionary(&import(data, format, default())?.into_dictionary()?.0, default());
    match target {
        "session" => play(tiny()),
        "session-default" => play(default()),
        "model" => use_model(&Model::from_file(container(Kind::Model)?)?),
        "reranker" => use_reranker(Reranker::from_bytes(&seal_container(data))?, tiny()),
        "store" => crate::store::run(data, tiny()),
        "scorer" => use_scorer(&Scorer::from_container(&container(Kind::Scorer)?)?),
        "arpa" => use_scorer(&Scorer::from_arpa(Lines::new(data, Path::new("arpa"), None)?)?),
        "dictionary" => {
            use_dictionary(&Dictionary::from_container(container(Kind::Dictionary)?)?, tiny())
        }
        "export" => use_store(import(data, "yinzi", tiny())?, tiny()),
        "rime-phrases" | "sogou-phrases" | "fcitx5-phrases" | "fcitx5-quick" => {
            use_store(import(data, target, tiny())?, tiny())
        }
        "plain" | "zip" => use_list("auto"),
        "rime" | "rime-user" | "libime" | "libpinyin" | "scel" | "qq" | "jiajia" | "gboard" => {
            use_list(target)
        }
        _ => panic!("there is no target {target}"),
    }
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
    scorer.report("我们 喝 茶\n他们 喜欢 喝 水 吗\n未知", Form::Segmented)?;
    let folder = tempfile::tempdir().expect("a temporary folder");
    scorer.save_arpa(&folder.path().join("out.arpa"))?;
    scorer.score("我们喝茶。他们喜欢ABC", Form::Raw).map(drop)
}

fn use_dictionary(dictionary: &Dictionary, model: &Model) -> Result<()> {
    let entries = Vec::from_iter(dictionary.entries());
    let mut composer = Composer::new(model);
    composer.attach(dictionary)?;
    type_and_commit(&mut composer, "zzh")?;
    let Some(entry) = entries.last() else { return Ok(()) };
    dictionary.contains(&entry.text);
    dictionary.score(&entry.text, &entry.reading);
    type_and_commit(&mut composer, &entry.pinyin().replace(' ', "'"))
}

fn use_store(file: Import, model: &Model) -> Result<()> {
    let store = UserStore::in_memory();
    store.import(file)?;
    check_export(&store);
    let mut composer = Composer::new(model);
    composer.set_user(Some(&store));
    composer.set_context("我们");
    type_and_commit(&mut composer, "zihan")?;
    let phrases = store.snapshot().phrases();
    phrases.iter().take(3).try_for_each(|phrase| type_and_commit(&mut composer, &phrase.code))
}
