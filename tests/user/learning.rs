//! What a composer learns, with the built-in model.

use crate::*;
use yinzi::user::{Counts, Dictionary, Health, ImportOptions};
use yinzi::{Composer, Model};

/// Names and terms that no model has, each with its pinyin.
const PHRASES: [(&str, &str); 8] = [
    ("章梓晗", "zhang zi han"),
    ("李墨", "li mo"),
    ("吴茗", "wu ming"),
    ("欧阳靖琦", "ou yang jing qi"),
    ("石珈", "shi jia"),
    ("青柚科技", "qing you ke ji"),
    ("柚梓猫凉", "you zi mao liang"),
    ("王一舸", "wang yi ge"),
];

struct User {
    composer: Composer,
    store: UserStore,
}

impl User {
    fn new() -> Self {
        Self::with(UserStore::in_memory())
    }

    fn with(store: UserStore) -> Self {
        let mut composer = Composer::new(&Model::builtin().unwrap());
        composer.set_user(Some(&store));
        Self { composer, store }
    }

    /// Types `keys` afresh, and returns the first page.
    fn page(&mut self, keys: &str) -> Vec<String> {
        common::page(&mut self.composer, &keys.replace(' ', ""), 5)
    }

    fn best(&mut self, keys: &str) -> String {
        self.page(keys).swap_remove(0)
    }

    /// Types `keys`, selects the longest fitting candidates until they spell `text`, and commits.
    fn write(&mut self, keys: &str, text: &str) {
        self.page(keys);
        let mut rest = text;
        while !rest.is_empty() {
            let offered = (0..1000)
                .map_while(|at| Some((at, self.composer.candidate(at)?.text().to_string())));
            let fitting = offered.filter(|(_, offered)| rest.starts_with(offered));
            let (index, offered) = fitting.max_by_key(|(_, offered)| offered.len()).expect(text);
            self.composer.select(index).unwrap();
            rest = &rest[offered.len()..];
        }
        assert_eq!(self.composer.commit().as_str(), text);
    }
}

fn initials(pinyin: &str) -> String {
    pinyin.split(' ').map(|syllable| &syllable[..1]).collect()
}

#[test]
fn a_phrase_is_on_the_first_page_after_one_commit_and_first_after_two() {
    for (text, pinyin) in PHRASES {
        let mut user = User::new();
        assert_ne!(user.best(pinyin), text);
        user.write(pinyin, text);
        for keys in [pinyin, &initials(pinyin)] {
            let page = user.page(keys);
            assert!(page.iter().any(|offered| offered == text), "{text} in {page:?}");
        }
        user.write(pinyin, text);
        assert_eq!(user.best(pinyin), text);
        assert_eq!(user.best(&initials(pinyin)), text);
        assert_eq!(user.best(&format!("wo xi huan {pinyin}")), format!("我喜欢{text}"));
        assert!(user.best(&format!("{pinyin} zai na li")).starts_with(text));
        assert!(user.best(&format!("ni jue de {pinyin} zen me yang")).contains(text));
    }
}

#[test]
fn a_name_is_learned_from_inside_sentences() {
    for (text, pinyin) in PHRASES {
        let mut user = User::new();
        user.write(
            &format!("ming tian wo men qu zhao {pinyin} ba"),
            &format!("明天我们去找{text}吧"),
        );
        user.write(
            &format!("ni zhi dao {pinyin} de qing kuang ma"),
            &format!("你知道{text}的情况吗"),
        );
        assert_eq!(user.best(pinyin), text, "{:?}", learned(&user.store));
        assert!(learned(&user.store).iter().all(|word| word.chars().count() <= 8));
    }
}

#[test]
fn one_stray_pick_unseats_nothing_elsewhere() {
    let cases = [
        ("shi", "市", ["wo shi xue sheng", "shi de", "shi bu shi"]),
        ("de", "德", ["wo de shu", "hao de", "zhen de ma"]),
        ("zai", "载", ["wo zai jia", "zai na li", "zai ma"]),
        ("shi jian", "实践", ["mei you shi jian", "shi jian bu duo le", "shen me shi jian"]),
        ("yi jing", "意境", ["wo yi jing dao le", "yi jing hen wan le", "ta yi jing zou le"]),
        ("wo men", "沃门", ["wo men zou ba", "gei wo men", "wo men de"]),
    ];
    for (keys, stray, others) in cases {
        let mut user = User::new();
        let before = others.map(|keys| user.best(keys));
        user.write(keys, stray);
        assert_eq!(others.map(|keys| user.best(keys)), before, "{stray}");
    }
}

#[test]
fn two_picks_change_a_habit_and_two_change_it_back() {
    let mut user = User::new();
    for (keys, habit, other) in
        [("shi jian", "时间", "实践"), ("zhang zi han", "章梓晗", "张紫菡"), ("shi", "是", "诗")]
    {
        (0..20).for_each(|_| user.write(keys, habit));
        user.write(keys, other);
        assert_eq!(user.best(keys), habit);
        user.write(keys, other);
        assert_eq!(user.best(keys), other);
        (0..2).for_each(|_| user.write(keys, habit));
        assert_eq!(user.best(keys), habit);
    }
}

#[test]
fn a_pair_holds_in_its_own_context_and_is_predicted() {
    let mut user = User::new();
    let elsewhere = user.best("ta de shi jian hen duo");
    (0..2).for_each(|_| {
        user.write("jin wan wo men tao lun xiao zu shi jian", "今晚我们讨论小组试件")
    });
    assert_eq!(user.best("zhe shi xiao zu shi jian"), "这是小组试件");
    assert_eq!(user.best("ta de shi jian hen duo"), elsewhere);
    user.composer.reset();
    user.composer.set_context("小组");
    assert!(user.composer.predictions().iter().take(5).any(|word| word.as_str() == "试件"));
}

#[test]
fn undoing_and_forgetting_bring_the_old_candidates_back() {
    for (text, pinyin) in PHRASES {
        let mut user = User::new();
        let before = user.page(pinyin);
        user.write(pinyin, text);
        assert!(user.composer.undo_lesson() && !user.composer.undo_lesson());
        assert_eq!(user.store.snapshot().counts(), Counts::default());

        (0..3).for_each(|_| user.write(pinyin, text));
        assert_eq!(user.best(&format!("wo xi huan {pinyin}")), format!("我喜欢{text}"));
        assert!(user.composer.forget_candidate(0).unwrap());
        assert_eq!(user.page(pinyin), before, "{:?}", exported(&user.store));
    }
}

#[test]
fn only_the_last_commit_can_be_undone() {
    let mut user = User::new();
    user.write("ni hao", "你好");
    user.page("zaijian");
    user.composer.commit_raw();
    assert!(!user.composer.undo_lesson());
    assert_ne!(user.store.snapshot().counts().learned, 0);
}

#[test]
fn a_hidden_word_is_not_offered() {
    let mut user = User::new();
    user.write("shi jian", "时间");
    assert_eq!(user.best("shi jian"), "时间");
    user.composer.hide_candidate(0).unwrap();
    assert_ne!(user.composer.candidate(0).unwrap().text().as_str(), "时间");
    assert!(!user.page("shi jian").contains(&"时间".to_owned()));
    assert!(!user.best("shi jian guo de hen kuai").contains("时间"));
    assert!(user.store.unhide("时间").unwrap());
    assert_eq!(user.best("shi jian"), "时间");
}

#[test]
fn private_typing_leaves_nothing() {
    let place = Place::new();
    let mut user = User::with(place.open());
    (0..2).for_each(|_| user.write("li mo", "李墨"));
    let before = place.files();
    user.composer.set_option("private", "on").unwrap();
    user.write("zhang zi han", "章梓晗");
    assert_eq!(user.composer.context(), "");
    assert!(!user.composer.undo_lesson());
    assert_eq!(user.best("li mo"), "李墨");
    user.composer.set_option("private", "off").unwrap();
    user.composer.commit();
    assert!(place.files() == before);
}

#[test]
fn letters_digits_and_the_hosts_context_are_not_kept() {
    let mut user = User::new();
    user.composer.set_context("口令hunter2");
    user.composer.type_keys("nihaoQ9871shijie").unwrap();
    assert!(user.composer.commit().contains("9871"));
    let rows = exported(&user.store);
    assert!(
        rows.contains("\t你好\t")
            && !["hunter", "口令", "9871", "pair"].iter().any(|it| rows.contains(it))
    );
}

#[test]
fn a_locked_store_costs_no_text_and_another_handle_catches_up() {
    let place = Place::new();
    let (mut user, mut other) = (User::with(place.open()), User::with(place.open()));
    let rival = place.sql();
    rival.execute_batch("BEGIN IMMEDIATE").unwrap();
    (0..2).for_each(|_| user.write("li mo", "李墨"));
    assert_eq!((user.store.status().health, user.best("li mo")), (Health::Busy, "李墨".into()));
    assert_ne!(other.best("li mo"), "李墨");
    drop(rival);
    user.composer.clear();
    assert_eq!(other.best("li mo"), "李墨");
}

#[test]
fn candidates_stay_as_they_are_while_others_teach() {
    let mut user = User::new();
    let page = user.page("li mo");
    let mut other = User::with(user.store.clone());
    (0..2).for_each(|_| other.write("li mo", "李墨"));
    assert_eq!(user.composer.candidate(0).unwrap().text().as_str(), page[0]);
    assert_eq!(user.best("li mo"), "李墨");
}

#[test]
fn traditional_output_teaches_the_same_words() {
    let mut user = User::new();
    if user.composer.set_option("script", "traditional").is_ok() {
        (0..2).for_each(|_| user.write("wu ming", "吳茗"));
        user.composer.set_option("script", "simplified").unwrap();
        assert_eq!(user.best("wu ming"), "吴茗");
    }
}

#[test]
fn added_and_attached_words_are_offered() {
    let (mut user, place) = (User::new(), Place::new());
    let model = user.composer.model().clone();
    std::fs::write(&place.path, "章梓晗\n长安重器\n错行 cuo\n西安锦 xianjin\n").unwrap();
    let (dictionary, report) =
        Dictionary::load(&place.path, &ImportOptions::default(), Some(&model)).unwrap();
    assert_eq!((report.taken, report.skipped[0].line), (3, 3));
    user.composer.set_user(None);
    user.composer.attach(&dictionary).unwrap();
    assert_eq!(user.best("wo jiao zhang zi han"), "我叫章梓晗");
    user.composer.commit();
    assert!(user.composer.detach(&dictionary) && !user.composer.detach(&dictionary));
    assert_ne!(user.best("zhang zi han"), "章梓晗");
    assert_eq!(place.files().len(), 1);

    user.composer.set_user(Some(&user.store));
    for (text, pinyin) in [
        ("青柚科技", "qing you ke ji"),
        ("李墨", "li mo"),
        ("𠮷田屋", "ji tian wu"),
        ("小Q包", "xiao Q bao"),
    ] {
        user.store.add(vec![entry(text, pinyin)]).unwrap();
        assert_eq!(user.best(&pinyin.to_lowercase()), text);
    }
}
