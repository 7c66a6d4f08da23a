//! Reads untrusted bytes as each kind of file, then uses what was read. Errors are fine; panics,
//! hangs and runaway memory are not. `tests/hostile.rs` shares this file to replay old failures.

use std::path::Path;
use yinzi::internal::{Array, Container, Kind, Lines};
use yinzi::scorer::{Form, Scorer};
use yinzi::user::{Dictionary, Import, ImportOptions, UserStore};
use yinzi::{Composer, Model, Result};

/// Runs the target of this name.
pub fn run(target: &str, data: &[u8]) -> Result<()> {
    // The checksum is bypassed, or no changed byte would get past it.
    let container = |kind| Container::unverified(Array::aligned_copy(data), kind);
    match target {
        "model" => use_model(&Model::from_file(container(Kind::Model)?)?),
        "scorer" => use_scorer(&Scorer::from_container(&container(Kind::Scorer)?)?),
        "arpa" => use_scorer(&Scorer::from_arpa(Lines::new(data, Path::new("arpa"), None)?)?),
        "dictionary" => use_dictionary(&Dictionary::from_container(container(Kind::Dictionary)?)?),
        "export" => use_export(data),
        "plain" | "zip" => use_dictionary(&import(data, "auto")?.into_dictionary()?.0),
        "rime-phrases" | "sogou-phrases" | "fcitx5-phrases" | "fcitx5-quick" => {
            use_phrases(import(data, target)?)
        }
        "rime" | "rime-user" | "libime" | "libpinyin" | "scel" | "qq" | "jiajia" | "gboard" => {
            use_dictionary(&import(data, target)?.into_dictionary()?.0)
        }
        _ => panic!("there is no target {target}"),
    }
}

fn import(data: &[u8], format: &str) -> Result<Import> {
    let mut options = ImportOptions::default();
    options.set("format", format)?;
    Import::read(data, Path::new("words"), &options, Some(&Model::builtin()?))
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
    let mut composer = Composer::new(model);
    composer.set_user(Some(&UserStore::in_memory()));
    for keys in ["womenhecha", "tmxhhs", "woOK'xihuna"] {
        type_and_commit(&mut composer, keys)?;
    }
    composer.type_keys("tahe")?;
    composer.probability(0)?;
    composer.character_probabilities(0)?;
    model.lexicon().read_text("我们喜欢茶");
    use_scorer(&Scorer::from_model(model)?)
}

fn use_scorer(scorer: &Scorer) -> Result<()> {
    scorer.report("我们 喝 茶\n他们 喜欢 喝 水 吗\n未知", Form::Segmented)?;
    let folder = tempfile::tempdir().expect("a temporary folder");
    scorer.save_arpa(&folder.path().join("out.arpa"))?;
    scorer.score("我们喝茶。他们喜欢ABC", Form::Raw).map(drop)
}

fn use_dictionary(dictionary: &Dictionary) -> Result<()> {
    let entries = Vec::from_iter(dictionary.entries());
    let mut composer = Composer::new(&Model::builtin()?);
    composer.attach(dictionary)?;
    type_and_commit(&mut composer, "zzh")?;
    let Some(entry) = entries.last() else { return Ok(()) };
    dictionary.contains(&entry.text);
    dictionary.score(&entry.text, &entry.reading);
    type_and_commit(&mut composer, &entry.pinyin().replace(' ', "'"))
}

fn use_phrases(file: Import) -> Result<()> {
    let (store, copy, mut exported) = (UserStore::in_memory(), UserStore::in_memory(), Vec::new());
    store.import(file)?;
    let phrases = store.snapshot().phrases();
    store.export_to(&mut exported).expect("writing to memory");
    copy.import(import(&exported, "auto")?)?;
    assert_eq!(copy.snapshot().phrases(), phrases, "an export must keep every phrase");
    let mut composer = Composer::new(&Model::builtin()?);
    composer.set_user(Some(&store));
    phrases.iter().take(3).try_for_each(|phrase| type_and_commit(&mut composer, &phrase.code))
}

fn use_export(data: &[u8]) -> Result<()> {
    let store = UserStore::in_memory();
    store.import(import(data, "yinzi")?)?;
    let mut composer = Composer::new(&Model::builtin()?);
    composer.set_user(Some(&store));
    composer.set_context("我们");
    type_and_commit(&mut composer, "zihan")?;
    let mut exported = Vec::new();
    store.export_to(&mut exported).expect("writing to memory");
    if let Ok(again) = import(&exported, "auto") {
        assert!(again.report().skipped.is_empty(), "an export must read back whole");
    }
    Ok(())
}
