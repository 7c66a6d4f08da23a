//! How a reranker takes part in typing.

use crate::common::{choose, position};
use crate::tiny::favouring;
use yinzi::composer::CandidateKind;
use yinzi::user::UserStore;
use yinzi::{Composer, Model};

fn composer(favoured: &str) -> Composer {
    let mut composer = Composer::new(&Model::builtin().unwrap());
    composer.set_reranker(Some(&favouring(favoured)));
    composer
}

fn page(composer: &mut Composer) -> Vec<(String, f32)> {
    let entry = |index| composer.candidate(index).map(|it| (it.text().to_string(), it.score()));
    (0..5).map_while(entry).collect()
}

fn first(composer: &mut Composer, keys: &str) -> String {
    composer.clear();
    composer.type_keys(keys).unwrap();
    page(composer).swap_remove(0).0
}

#[test]
fn it_reorders_until_it_is_taken_away() {
    let mut composer = composer("它");
    assert_eq!(first(&mut composer, "tahenhao"), "它很好");
    assert!(composer.reranker_share(0).unwrap() > 0.0);
    composer.set_reranker(None);
    assert_ne!(page(&mut composer)[0].0, "它很好");
    assert_eq!(composer.reranker_share(0).unwrap(), 0.0);
}

#[test]
fn a_clear_winner_is_not_questioned() {
    let mut composer = composer("门");
    assert_eq!(first(&mut composer, "womenyiqi"), "我们一起");
    assert_eq!(composer.reranker_share(0).unwrap(), 0.0);
}

#[test]
fn it_works_however_the_keys_spell_and_in_either_script() {
    for (option, value, keys, text) in [
        ("typos", "on", "thenhao", "它很好"),
        ("typos", "on", "tahenhoa", "它很好"),
        ("typos", "on", "tayongWindows", "它用Windows"),
        ("layout", "xiaohe", "tahfhc", "它很好"),
        ("script", "traditional", "tamenlaile", "它們來了"),
    ] {
        let mut composer = composer("它");
        composer.set_option(option, value).unwrap();
        assert_eq!(first(&mut composer, keys), text);
    }
}

#[test]
fn a_rival_of_another_length_can_win() {
    assert_eq!(first(&mut composer("安"), "woxiangquxian"), "我想去西安");
    assert_eq!(first(&mut composer("先"), "woxiangquxian"), "我想去先");
}

#[test]
fn a_correction_stands_at_every_key_however_long_the_input() {
    let mut composer = composer("它");
    composer.type_keys("tahenhao").unwrap();
    for key in "zhongguoshiyigehendadeguojia".repeat(5).chars() {
        composer.type_keys(&key.to_string()).unwrap();
        let text = page(&mut composer).swap_remove(0).0;
        assert!(text.starts_with("它很好"), "{text}");
    }
    let text = first(&mut composer, &"zhongguoshiyigehendadeguojia,tahenhao,".repeat(13));
    assert_eq!(text, "中国是一个很大的国家,它很好,".repeat(13));
}

#[test]
fn the_same_keys_give_the_same_list_however_they_came() {
    let pieces = ["ta", "zai", "shi", "gong", "xian", "shu", "zh", "g", "'", "A", "3", "wei", "v"];
    let (mut edited, mut fresh) = (composer(""), composer(""));
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..250 {
        match rng.u8(..16) {
            0 => edited.set_cursor(rng.usize(..=edited.keys().len())).unwrap(),
            1..4 => edited.set_cursor(edited.keys().len()).unwrap(),
            4..7 => drop(edited.backspace()),
            _ if edited.keys().len() > 130 => edited.clear(),
            _ => edited.type_keys(pieces[rng.usize(..pieces.len())]).unwrap(),
        }
        fresh.clear();
        fresh.type_keys(edited.keys()).unwrap();
        assert_eq!(page(&mut edited), page(&mut fresh), "{}", fresh.keys());
    }
}

#[test]
fn the_context_and_the_selected_text_are_read() {
    let mut composer = composer("");
    let mut share = |context, selected: &str| {
        composer.reset();
        composer.set_context(context);
        composer.type_keys(&format!("{selected}tazai")).unwrap();
        if !selected.is_empty() {
            let index = position(&mut composer, "我们");
            assert!(index < 50);
            composer.select(index).unwrap();
        }
        composer.reranker_share(0).unwrap()
    };
    // The first pass sees no difference between these two.
    assert_ne!(share("书。", ""), share("树。", ""));
    assert_eq!(share("书。我们", ""), share("书。", "women"));
}

#[test]
fn what_the_user_taught_is_not_overruled() {
    let folder = tempfile::tempdir().unwrap();
    let mut composer = composer("它伟章");
    composer.set_user(Some(&UserStore::open(&folder.path().join("user.db")).unwrap()));
    let mut teach = |keys: &str, pieces: &[&str]| {
        composer.reset();
        composer.type_keys(keys).unwrap();
        pieces.iter().for_each(|piece| choose(&mut composer, piece));
        composer.commit();
        composer.reset();
    };
    teach("zhangwei", &["张", "炜"]);
    teach("zhangwei", &["张", "炜"]);
    teach("ta", &["他"]);
    assert_eq!(first(&mut composer, "zhangwei"), "张炜");
    assert_eq!(first(&mut composer, "ta"), "他");
    assert_eq!(first(&mut composer, "zhangweilaile"), "张炜来了");
}

#[test]
fn probabilities_follow_both_passes() {
    let mut composer = composer("它");
    composer.set_option("sentences", "8").unwrap();
    assert_eq!(first(&mut composer, "tahenhao"), "它很好");
    let before = page(&mut composer);
    let whole =
        (0..8).filter(|&at| composer.candidate(at).unwrap().kind() == CandidateKind::Sentence);
    let whole = Vec::from_iter(whole);
    let all = Vec::from_iter(whole.iter().map(|&at| composer.probability(at).unwrap()));
    assert!(all[0] > 0.8 && all.iter().sum::<f64>() < 1.001, "{all:?}");
    assert!(composer.character_probabilities(0).unwrap()[0] > 0.99);
    composer.type_keys("a").unwrap();
    page(&mut composer);
    composer.backspace();
    assert_eq!(page(&mut composer), before);
}

#[test]
fn one_reranker_serves_many_threads() {
    let (reranker, model) = (favouring("它"), Model::builtin().unwrap());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                let mut composer = Composer::new(&model);
                composer.set_reranker(Some(&reranker));
                assert_eq!(first(&mut composer, "tahenhao"), "它很好");
            });
        }
    });
}
