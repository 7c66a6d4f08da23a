//! Sessions and workers on several threads that share all that can be shared. `fuzz/run threads` runs
//! this under ThreadSanitizer.
#![cfg(all(feature = "builtin-model", feature = "reranker", feature = "storage"))]

use std::path::Path;
use yinzi::internal::parallel_map;
use yinzi::user::{Dictionary, Health, Import, ImportOptions, Phrase, UserStore};
use yinzi::{Model, Reranker, Session};

fn dictionary() -> Dictionary {
    let list = "青禾坊\tqing he fang\n".as_bytes();
    let import = Import::read(list, Path::new("list"), &ImportOptions::default(), None);
    import.unwrap().into_dictionary().unwrap().0
}

fn press(session: &mut Session, keys: &str) -> String {
    keys.chars().for_each(|key| _ = session.press(key.into()));
    session.view().commit.to_string()
}

#[test]
fn sessions_share_a_model_a_reranker_a_dictionary_and_a_store() {
    let folder = tempfile::tempdir().unwrap();
    let store = UserStore::open(&folder.path().join("user.db")).unwrap();
    let reranker = include_bytes!("fixtures/reranker/tiny.yinzi");
    let (reranker, dictionary) = (Reranker::from_bytes(reranker).unwrap(), dictionary());
    let type_as = |layout: &str, keys: &str| {
        // The model and its lazy tables are first asked for by all threads at once.
        let mut session = Session::new(&Model::builtin().unwrap());
        session.composer().set_user(Some(&store));
        session.composer().set_reranker(Some(&reranker));
        session.composer().attach(&dictionary).unwrap();
        store.add_phrases(&[Phrase::new(&layout.replace('9', ""), layout)]).unwrap();
        press(&mut session, "weixiao tashi rq4");
        session.set_option("layout", layout).unwrap();
        for _ in 0..3 {
            assert_eq!(press(&mut session, keys), "你好");
        }
    };
    std::thread::scope(|scope| {
        let typists =
            [("full", "nihao "), ("xiaohe", "nihc "), ("t9", "64426 "), ("zhuyin", "su3cl3 ")];
        for (layout, keys) in typists {
            scope.spawn(move || type_as(layout, keys));
        }
    });
    store.flush().unwrap();
    assert_eq!((store.status().health, store.snapshot().phrases().len()), (Health::Ok, 4));
}

#[cfg(all(feature = "train", feature = "traditional"))]
#[test]
fn workers_train_as_one_thread_does() {
    use yinzi::train::{Corpus, Recipe, Training};
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/model");
    let train = |threads| {
        let mut recipe = Recipe::read(&folder.join("recipe.toml"), &folder).unwrap();
        recipe.threads = std::num::NonZero::new(threads);
        let (tuning, spill_folder) = (Corpus::default(), &std::env::temp_dir());
        let training = Training { recipe: &recipe, base: None, tuning, spill_folder };
        training.run(&mut yinzi::Silent).unwrap().file().bytes().to_vec()
    };
    assert!(train(3) == train(1));
}

#[test]
fn workers_convert_as_one_thread_does() {
    let convert =
        |line| yinzi::Composer::new(&Model::builtin().unwrap()).convert_line(line).unwrap();
    let lines = ["nihao", "shijie", "zhognguo", "yongGoogle"];
    assert_eq!(parallel_map(lines, convert), lines.map(convert));
}
