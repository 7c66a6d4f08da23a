//! What the built-in model knows beside words: names, tones, Traditional forms and what comes next.
#![cfg(all(feature = "builtin-model", feature = "traditional"))]

mod common;

use common::{choose, page};
use yinzi::composer::CandidateKind;
use yinzi::user::{Import, ImportOptions, UserStore};
use yinzi::{Composer, ErrorKind, Model, ToneStyle};

fn composer(script: &str, store: Option<&UserStore>) -> Composer {
    let mut composer = Composer::new(&Model::builtin().unwrap());
    composer.set_option("script", script).unwrap();
    composer.set_user(store);
    composer
}

fn best(composer: &mut Composer, keys: &str) -> String {
    page(composer, keys, 1).swap_remove(0)
}

/// Types `keys`, selects each of `pieces` in turn, and commits.
fn write(composer: &mut Composer, keys: &str, pieces: &[&str]) {
    page(composer, keys, 0);
    pieces.iter().for_each(|piece| choose(composer, piece));
    assert_eq!(composer.commit().as_str(), pieces.concat());
}

#[test]
fn a_name_that_the_lexicon_lacks_is_on_the_first_page_alone_and_in_a_clause() {
    let (mut composer, model) = (composer("simplified", None), Model::builtin().unwrap());
    for (keys, name) in [
        ("qiujianguo", "邱建国"),
        ("caiyuxuan", "蔡宇轩"),
        ("panxiulan", "潘秀兰"),
        ("tanlaoshi", "谭老师"),
    ] {
        assert_eq!(
            model.lexicon().find_word(name, &model.lexicon().read_text(name).unwrap()),
            None
        );
        for (keys, text) in [
            (keys.to_owned(), name.to_owned()),
            (format!("wogen{keys}shuole"), format!("我跟{name}说了")),
        ] {
            let page = page(&mut composer, &keys, 5);
            assert!(page.contains(&text), "{text} in {page:?}");
        }
    }
}

#[test]
fn tones_decide_when_they_are_given() {
    let mut composer = composer("simplified", None);
    for (written, text) in [
        ("wǒ yào mài", "我要卖"),
        ("wo3 yao4 mai3", "我要买"),
        ("shui3jiao3", "水饺"),
        ("shuìjiào", "睡觉"),
        // Sandhi, and a neutral tone given or left out.
        ("shui2jiao3", "水饺"),
        ("bú shì yí ge", "不是一个"),
        ("dong1xi5", "东西"),
        ("péngyou", "朋友"),
        // A wrong tone is costly, but no dead end.
        ("zhong1hua2ren2min2gong4he2guo3", "中华人民共和国"),
        ("wánr", "玩儿"),
        ("wanr2", "玩儿"),
        ("A4, O2O", "A4, O2O"),
        ("A4 zhi3 zhang1", "A4纸张"),
        ("mā, mǎ, mà", "妈,马,骂"),
    ] {
        assert_eq!(composer.convert_line(written).unwrap(), text);
    }
    // They last for their own line only.
    assert_eq!(composer.convert_line("shuijiao").unwrap(), "睡觉");
}

#[test]
fn text_is_read_word_by_word() {
    let model = Model::builtin().unwrap();
    for (text, style, pinyin) in [
        ("银行的爱好者很好。", ToneStyle::Marks, "yín háng de ài hào zhě hěn hǎo。"),
        ("綠色的音樂", ToneStyle::Digits, "lv4 se4 de5 yin1 yue4"),
        ("买3件T恤, ok", ToneStyle::None, "mai 3 jian T xu, ok"),
        ("", ToneStyle::Marks, ""),
    ] {
        assert_eq!(model.pinyin(text, style).unwrap(), pinyin);
    }
    let old = Model::open("tests/fixtures/model-v1.yinzi".as_ref()).unwrap();
    assert_eq!(old.pinyin("银行", ToneStyle::None).unwrap(), "yin hang");
    assert_eq!(old.pinyin("银行", ToneStyle::Marks).unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(Composer::new(&old).convert_line("yín háng").unwrap(), "银行");
}

#[test]
fn traditional_follows_the_words_that_were_found() {
    for (script, keys, text) in [
        ("traditional", "xiaozhangfayan", "校長發言"),
        ("traditional", "haokunnan", "好困難"),
        ("traditional", "renyunyiyun", "人云亦云"),
        ("traditional", "fanlaoshi", "范老師"),
        ("traditional", "tadetoufahenchang", "的頭髮很長"),
        ("traditional", "kanzhezheli", "看著這裡"),
        ("hongkong", "kanzhezheli", "看着這裏"),
        ("taiwan", "lese", "垃圾"),
        ("taiwan", "jichengche", "計程車"),
    ] {
        let found = best(&mut composer(script, None), keys);
        assert!(found.ends_with(text), "{script}: {found}");
    }
}

#[test]
fn every_form_of_a_character_follows_it() {
    let mut composer = composer("traditional", None);
    for (keys, forms) in [
        ("fa", "發髮"),
        ("zhi", "只隻"),
        ("hou", "後后"),
        ("li", "裡里"),
        ("tai", "台臺颱檯"),
        ("fan", "範范"),
        ("gan", "幹乾干"),
    ] {
        let page = page(&mut composer, keys, 40);
        assert!(forms.chars().all(|form| page.contains(&form.to_string())), "{forms} in {page:?}");
    }
    let place = page(&mut composer, "fa", 5).iter().position(|text| text == "髮").unwrap();
    assert_eq!(composer.candidate(place).unwrap().kind(), CandidateKind::Form);
}

#[test]
fn a_picked_form_is_remembered_exported_and_forgotten() {
    let store = UserStore::in_memory();
    let mut typist = composer("traditional", Some(&store));
    for _ in 0..2 {
        write(&mut typist, "fa", &["髮"]);
        write(&mut typist, "ligaofa", &["里", "糕", "髮"]);
    }
    let mut export = Vec::new();
    store.export_to(&mut export).unwrap();
    let copy = UserStore::in_memory();
    copy.import(
        Import::read(&export[..], "export".as_ref(), &ImportOptions::default(), None).unwrap(),
    )
    .unwrap();
    for store in [&store, &copy] {
        let mut typist = composer("traditional", Some(store));
        assert_eq!(page(&mut typist, "fa", 2), ["髮", "發"]);
        assert_eq!(best(&mut typist, "ligaofa"), "里糕髮");
        assert_eq!(best(&mut typist, "wofageini"), "我發給你");
        assert_eq!(best(&mut composer("simplified", Some(store)), "ligaofa"), "里糕发");
    }
    write(&mut typist, "fa", &["發"]);
    assert_eq!(best(&mut typist, "fa"), "發");
    assert!(store.forget("里糕髮").unwrap());
    assert!(!page(&mut typist, "ligaofa", 5).contains(&"里糕髮".to_owned()));
}

#[test]
fn hiding_context_and_prediction_work_on_the_text_that_was_seen() {
    let store = UserStore::in_memory();
    let mut typist = composer("traditional", Some(&store));
    store.hide("電話").unwrap();
    assert!(!best(&mut typist, "zhegedianhuahaoduo").contains("電話"));
    store.hide("發").unwrap();
    let listed = page(&mut typist, "fa", 5);
    assert!(listed.contains(&"髮".to_owned()) && !listed.contains(&"發".to_owned()), "{listed:?}");
    assert_eq!(best(&mut composer("simplified", Some(&store)), "dianhua"), "电话");

    write(&mut typist, "shengri", &["生日"]);
    assert_eq!(typist.predictions()[0].as_str(), "快樂");
    typist.set_context("我買了一本");
    assert_eq!(typist.context(), "我買了一本");
    typist.type_keys("shu").unwrap();
    assert_eq!(typist.commit().as_str(), "書");
    assert_eq!(typist.context(), "我買了一本書");
}

#[test]
fn predictions_suit_a_message_or_stay_silent() {
    let mut composer = composer("simplified", None);
    let mut after = |context| {
        composer.set_context(context);
        Vec::from_iter(composer.predictions().iter().map(|word| word.to_string()))
    };
    let thanks = after("谢谢");
    assert!(
        thanks[..3].contains(&"你".to_owned()) && !thanks.contains(&"楼主".to_owned()),
        "{thanks:?}"
    );
    assert_eq!(after("晚安"), [""; 0]);
}

#[test]
fn initials_go_to_the_word_that_the_user_types_most() {
    let store = UserStore::in_memory();
    let mut typist = composer("simplified", Some(&store));
    (0..12).for_each(|_| write(&mut typist, "mt", &["明天"]));
    (0..2).for_each(|_| write(&mut typist, "matong", &["马桶"]));
    (0..2).for_each(|_| write(&mut typist, "muting", &["木", "亭"]));
    assert_eq!([best(&mut typist, "mt"), best(&mut typist, "muting")], ["明天", "木亭"]);
    (0..2).for_each(|_| write(&mut typist, "mt", &["木亭"]));
    assert_eq!(best(&mut typist, "mt"), "木亭");
}
