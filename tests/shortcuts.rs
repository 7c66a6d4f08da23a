//! Symbols, dates, numbers and components, by key presses, with tables from a few rows.
#![cfg(all(feature = "builtin-model", feature = "train", feature = "traditional"))]

mod common;

use fastrand::Rng;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use yinzi::composer::{CandidateKind, LocalTime};
use yinzi::internal::{ContainerWriter, Kind};
use yinzi::session::{Field, Key, Session};
use yinzi::train::{Corpus, Recipe, Training};
use yinzi::user::UserStore;
use yinzi::{Model, Result, Silent};

/// 06:13:20 on Wednesday, 15 November 2023, in Beijing.
const NOW: LocalTime = LocalTime { unix_seconds: 1_700_000_000, utc_offset: 8 * 3600 };

static MODEL: LazyLock<Model> = LazyLock::new(|| with_tables(&fixtures()).unwrap());

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/shortcuts")
}

fn with_tables(data: &Path) -> Result<Model> {
    let (recipe, base) = (&Recipe::read(&fixtures().join("recipe.toml"), data)?, Model::builtin()?);
    let (tuning, spill_folder) = (Corpus::default(), &std::env::temp_dir());
    Training { recipe, base: Some(&base), tuning, spill_folder }.run(&mut Silent)
}

/// A session, with options such as `script=taiwan emoji=off`.
struct Typist(Session);

impl Typist {
    fn new(options: &str) -> Self {
        Self::with_model(&MODEL, options)
    }

    fn with_model(model: &Model, options: &str) -> Self {
        let mut session = Session::new(model);
        for (name, value) in options.split(' ').filter_map(|option| option.split_once('=')) {
            session.set_option(name, value).unwrap();
        }
        session.composer().set_clock(Some(Arc::new(|| Some(NOW))));
        Self(session)
    }

    fn learning(options: &str) -> (Self, UserStore) {
        let (mut typist, store) = (Self::new(options), UserStore::in_memory());
        typist.0.composer().set_user(Some(&store));
        (typist, store)
    }

    /// Presses the keys, and returns what they commit.
    fn press(&mut self, keys: &str) -> String {
        keys.chars().for_each(|key| _ = self.0.press(key.into()));
        self.0.view().commit.to_string()
    }

    fn tap(&mut self, name: &str) {
        self.0.press(name.parse::<Key>().unwrap());
    }

    /// Starts afresh, and returns the first `count` candidates for `keys`.
    fn list(&mut self, keys: &str, count: usize) -> Vec<String> {
        self.0.reset();
        assert_eq!(self.press(keys), "", "{keys}");
        common::texts(self.0.composer(), count)
    }

    fn first(&mut self, keys: &str) -> String {
        self.list(keys, 1).remove(0)
    }

    fn place(&mut self, keys: &str, text: &str) -> Option<usize> {
        self.list(keys, 40).iter().position(|it| it == text)
    }

    /// Turns the pages to `text` and presses its label. Returns what that commits.
    fn pick(&mut self, text: &str) -> String {
        loop {
            let page = &self.0.view().candidates;
            if let Some(choice) = page.iter().find(|choice| choice.text.as_str() == text) {
                let label = choice.label.to_string();
                return self.press(&label);
            }
            assert!(self.0.turn_page(true), "{text}");
        }
    }

    fn commit(&mut self, keys: &str, text: &str) {
        self.list(keys, 0);
        assert_eq!(self.pick(text), text);
    }
}

#[test]
fn symbols_follow_their_words_within_two_pages() {
    for (options, keys, word, symbol) in [
        ("", "weixiao", "微笑", "😊"),
        ("", "weixiao", "微笑", "☺\u{FE0F}"),
        ("", "sheshidu", "摄氏度", "℃"),
        ("", "jiantou", "箭头", "↓"),
        ("", "mao", "猫", "🐱"),
        ("", "aixin", "爱心", "❤\u{FE0F}"),
        ("", "qiqiu", "气球", "🎈"),
        ("", "paidui", "派对", "🎈"),
        ("", "sheshid", "摄氏度", "℃"),
        ("script=traditional", "jiantou", "箭頭", "→"),
        ("script=hongkong", "mao", "貓", "🐱"),
        ("layout=xiaohe", "djgc", "蛋糕", "🎂"),
        ("layout=t9", "74374438", "摄氏度", "℃"),
    ] {
        let typist = &mut Typist::new(options);
        let [word, place] = [word, symbol].map(|text| typist.place(keys, text));
        assert!(word.is_some() && word < place && place < Some(10), "{keys}: {word:?} {place:?}");
        typist.commit(keys, symbol);
    }
}

#[test]
fn symbols_leave_the_words_their_order_and_one_syllable_its_first_page() {
    let (on, off) = (&mut Typist::new("english=off"), &mut Typist::new("english=off emoji=off"));
    for keys in ["ai", "mao", "gou", "dg", "jiantou", "dangao", "fuse", "woxiangchidangao"] {
        let (mut with, without) = (on.list(keys, 30), off.list(keys, 15));
        let kept = if keys.len() <= 3 { 7 } else { 1 };
        assert_eq!(with[..kept], without[..kept]);
        with.retain(|text| text.chars().all(char::is_alphanumeric));
        assert_eq!(with[..without.len()], without);
    }
    assert!(on.place("jiantou", "⇔").is_some());
    assert_eq!(on.place("fuse", "🏻"), None);
    assert!(on.place("wulian", "🤦") < Some(10) && on.place("ok", "👌").is_some());
}

#[test]
fn a_symbol_that_comes_before_its_word_has_it_as_a_comment() {
    let (mut typist, store) = Typist::learning("script=taiwan");
    store.hide("鳳梨").unwrap();
    let place = typist.place("fengli", "🍍").filter(|&place| place < 10).unwrap();
    let candidate = typist.0.composer().candidate(place).unwrap();
    assert_eq!(
        (candidate.kind(), candidate.comment().unwrap().as_str()),
        (CandidateKind::Symbol, "鳳梨")
    );
}

#[test]
fn a_symbol_is_first_only_while_the_user_keeps_picking_it() {
    for (options, keys, word, symbol) in [
        ("", "weixiao", "微笑", "☺\u{FE0F}"),
        ("script=traditional", "mao", "貓", "🐱"),
        ("layout=xiaohe", "pddv", "派对", "🎈"),
    ] {
        let (mut typist, store) = Typist::learning(options);
        let form_habit = |typist: &mut Typist| (0..3).for_each(|_| typist.commit(keys, symbol));
        typist.commit(keys, symbol);
        assert!((1..5).contains(&typist.place(keys, symbol).unwrap()), "{keys}");
        typist.commit(keys, symbol);
        typist.commit(keys, symbol);
        assert_eq!(typist.first(keys), symbol);
        assert!(typist.place(keys, word) < Some(5));
        assert_eq!(typist.press(" "), symbol);

        for _ in 0..6 {
            typist.commit(keys, word);
            typist.commit(keys, symbol);
        }
        assert_ne!(typist.first(keys), symbol, "picking both in turn is no habit");
        form_habit(&mut typist);
        assert_eq!(typist.first(keys), symbol);
        assert!(typist.0.composer().forget_candidate(0).unwrap());
        assert_ne!(typist.first(keys), symbol);

        form_habit(&mut typist);
        typist.first(keys);
        typist.0.composer().hide_candidate(0).unwrap();
        assert_eq!(typist.place(keys, symbol), None);
        assert!(store.unhide(symbol).unwrap());
        assert!(typist.place(keys, symbol) > Some(0));
    }
}

#[test]
fn a_habit_is_kept_on_disk_and_obeys_the_switch() {
    let folder = tempfile::tempdir().unwrap();
    let open = |options| {
        let mut typist = Typist::new(options);
        let store = UserStore::open(&folder.path().join("user.db")).unwrap();
        typist.0.composer().set_user(Some(&store));
        typist
    };
    (0..3).for_each(|_| open("").commit("dangao", "🍰"));
    let typist = &mut open("");
    assert_eq!(typist.list("dangao", 2), ["🍰", "蛋糕"]);
    assert_eq!(typist.0.view().preedit.as_str(), "dan gao");
    assert_eq!(typist.first("dangaohenhaochi"), "蛋糕很好吃");
    let typist = &mut open("emoji=off");
    assert_eq!(typist.place("dangao", "🍰"), None);
    typist.press(" ");
    assert!(typist.0.composer().predictions().iter().all(|word| word.as_str() != "🍰"));
}

#[test]
fn a_private_field_keeps_nothing() {
    let (mut typist, store) = Typist::learning("");
    typist.0.set_field(Field::Private);
    for (keys, text) in [("dangao", "🎂"), ("uniuniuniu", "犇"), ("wei`wang", "玮"), ("v1", "壹")]
    {
        (0..3).for_each(|_| typist.commit(keys, text));
    }
    assert_eq!(store.snapshot().counts(), Default::default());
}

#[test]
fn dates_are_on_the_first_page_after_the_best_word() {
    for (options, keys, text) in [
        ("", "rq", "2023年11月15日"),
        ("", "rq", "2023-11-15"),
        ("", "riqi", "2023年11月15日"),
        ("", "sj", "06:13"),
        ("", "shijian", "06:13:20"),
        ("", "xq", "星期三"),
        ("", "xingqi", "周三"),
        ("script=traditional", "xq", "週三"),
        ("layout=xiaohe", "uijm", "06:13"),
        ("layout=microsoft", "xq", "星期三"),
    ] {
        let (on, off) =
            (&mut Typist::new(options), &mut Typist::new(&format!("{options} dates=off")));
        assert!((1..5).contains(&on.place(keys, text).unwrap()), "{keys}");
        assert_eq!(on.list(keys, 3), off.list(keys, 3));
        on.commit(keys, text);
        let mut kinds = (0..20).filter_map(|at| Some(off.0.composer().candidate(at)?.kind()));
        assert!(kinds.all(|kind| kind != CandidateKind::Shortcut));
    }
    let typist = &mut Typist::new("");
    assert!(typist.place("rq", "二〇二三年十一月十五日") < Some(10));
    assert!(typist.place("sj", "上午6:13").is_some());
}

#[test]
fn the_clock_gives_the_zone_and_may_say_anything() {
    let typist = &mut Typist::new("");
    for (unix_seconds, utc_offset, date) in [
        (NOW.unix_seconds, -5 * 3600, Some("2023-11-14")),
        (951_782_400, 0, Some("2000-02-29")),
        (0, -1, Some("1969-12-31")),
        (i64::MAX, i32::MAX, None),
        (i64::MIN, 0, None),
    ] {
        let time = LocalTime { unix_seconds, utc_offset };
        typist.0.composer().set_clock(Some(Arc::new(move || Some(time))));
        assert_eq!(typist.list("rq", 5).iter().find(|it| it.contains('-')).map(|it| &**it), date);
    }
}

#[cfg(all(target_os = "linux", feature = "cli"))]
#[test]
fn without_a_clock_the_date_is_that_of_the_system_s_zone() {
    let date_in = |zone| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_yinzi"));
        let output = command.args(["press", "rq5"]).env("TZ", zone).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    // These are more than a day apart.
    let (west, east) = (date_in("WWW12"), date_in("EEE-14"));
    assert!(west.starts_with("20") && west < east, "{west} {east}");
}

#[test]
fn v_writes_a_number_out() {
    let typist = &mut Typist::new("");
    for (keys, forms) in [
        ("v123", "一百二十三 壹佰贰拾叁 壹佰贰拾叁元整 一百二十三元整 一二三 壹贰叁 v123"),
        ("v0", "零 零元整 〇"),
        ("v10", "十 壹拾 壹拾元整"),
        ("v100010", "十万零一十 壹拾万零壹拾"),
        ("v10001000", "一千万一千"),
        ("v100001000", "一亿零一千"),
        ("v1000100000000", "一万零一亿"),
        ("v1000000000001", "一万亿零一"),
        ("v1409.50", "一千四百零九点五零 壹仟肆佰零玖点伍零 壹仟肆佰零玖元伍角"),
        ("v325.04", "三百二十五点零四 叁佰贰拾伍点零肆 叁佰贰拾伍元零肆分"),
        ("v0.05", "零点零五 零点零伍 伍分 五分"),
        ("v3.141", "三点一四一 叁点壹肆壹 v3.141"),
        ("v-8.", "负八 负捌 负捌元整"),
        ("v007", "〇〇七 七"),
        ("v12345678901234567", "一二三四五六七八九〇一二三四五六七"),
        ("v1.2.3", "v1.2.3"),
    ] {
        assert_eq!(typist.list(keys, forms.split(' ').count()).join(" "), forms);
    }
    typist.commit("v22000", "两万两千");
    let traditional = &mut Typist::new("script=taiwan");
    assert_eq!(traditional.list("v300020000.6", 3)[2], "參億零貳萬元陸角");
}

#[test]
fn letters_pick_a_number_and_other_input_keeps_its_keys() {
    for (options, keys, text) in [
        ("", "v123 ", "一百二十三"),
        ("", "v123c", "壹佰贰拾叁元整"),
        ("", "v12,", "十二，"),
        ("", "v2ray\n", "v2ray"),
        ("", "v-for\n", "v-for"),
        ("layout=xiaohe", "V12b", "壹拾贰"),
        ("", "V8 ", "V8"),
    ] {
        let (on, off) =
            (&mut Typist::new(options), &mut Typist::new(&format!("{options} numbers=off")));
        let [on, off] = [on, off].map(|typist| {
            let mut typed = typist.press(keys.trim_end_matches('\n'));
            if keys.ends_with('\n') {
                typist.tap("Return");
                typed += &typist.press("");
            }
            typed
        });
        assert_eq!(on, text);
        assert!(!off.contains(['十', '拾']));
    }
    for (options, keys) in [("", "lv"), ("layout=xiaohe", "v")] {
        let typist = &mut Typist::new(options);
        assert_eq!(typist.first(keys), typist.press("1"));
    }
}

#[test]
fn u_finds_a_character_by_its_components() {
    for (options, keys, text, reading) in [
        ("", "umumumu", "森", "sēn"),
        ("", "umulin", "森", "sēn"),
        ("", "umu'mu", "林", "lín"),
        ("", "ushuihu", "湖", "hú"),
        ("", "usandianshuiguyue", "湖", "hú"),
        ("", "uniuniun", "犇", "bēn"),
        ("", "ujinjinjin", "鑫", "xīn"),
        ("", "ugongzhang", "张", "zhāng"),
        ("script=traditional", "ugongchang", "張", "zhāng"),
        ("layout=xiaohe", "Unqnqnq", "犇", "bēn"),
    ] {
        let typist = &mut Typist::new(options);
        typist.list(keys, 0);
        let first = typist.0.view().candidates[0].clone();
        assert_eq!((first.text.as_str(), first.comment.as_str()), (text, reading), "{keys}");
        assert_eq!(typist.press("1"), text);
        assert_ne!(Typist::new(&format!("{options} components=off")).first(keys), text);
    }
    let (on, off) = (&mut Typist::new(""), &mut Typist::new("components=off"));
    assert_eq!(on.list("umumu", 2), ["林", "森"]);
    assert!(on.place("umu", "林") < on.place("umu", "梓") && on.place("um", "林") < Some(5));
    for keys in ["upan", "usb", "um", "uige", "mumumu"] {
        assert_eq!(on.first(keys), off.first(keys));
    }
}

#[test]
fn a_backtick_narrows_the_syllable_before_it() {
    for (options, keys, text) in [
        ("", "wei`wang", "玮"),
        ("", "wei`wa", "玮"),
        ("", "wei`wangzipang", "玮"),
        ("", "wei`danrenpang", "伟"),
        ("", "wei`wei`wang", "玮"),
        ("", "hu`gu`shui", "湖"),
        ("", "yiyi`yan", "异议"),
        ("", "han`shui", "汉"),
        ("", "lihan`shui", "李涵"),
        ("", "zhangwei`wangming", "张玮明"),
        ("", "zi`muqi`wang", "梓琪"),
        ("", "xin`jingongsi", "鑫公司"),
        ("", "nihao`", "你好"),
        ("", "nihao`niu", "你好"),
        ("script=traditional", "zhangwei`wang", "張瑋"),
        ("layout=xiaohe", "ww`wh", "玮"),
    ] {
        assert_eq!(Typist::new(options).press(&format!("{keys} ")), text, "{keys}");
    }
    assert_eq!(Typist::new("components=off").press("nihao`"), "你好·");
    assert_eq!(Typist::new("").press("nihao `"), "你好·");
}

#[test]
fn a_name_that_was_narrowed_is_learned() {
    for steps in [
        &["liwei`wangqi`wang", "+李", " "][..],
        &["liwei`wangqi", "+李", "+玮", "+琪"],
        &["liweiqi", "+李", "`wang", "+玮", "`wang", "+琪"],
        &["liweiqi", "+李", "Left", "Left", "`wang", "+玮", "+琪"],
    ] {
        let (mut typist, _store) = Typist::learning("");
        assert_ne!(typist.first("liweiqi"), "李玮琪");
        typist.0.reset();
        let mut typed = String::new();
        for step in steps {
            match step.strip_prefix('+') {
                Some(text) => typed += &typist.pick(text),
                None if *step == "Left" => typist.tap(step),
                None => typed += &typist.press(step),
            }
        }
        assert_eq!(typed, "李玮琪");
        assert_eq!(typist.first("liweiqi"), "李玮琪", "{steps:?}");
    }
    let (mut typist, _store) = Typist::learning("");
    assert_eq!(typist.press("zhangwei`wangming "), "张玮明");
    assert_eq!(typist.first("zhangweiming"), "张玮明");
}

#[test]
fn written_lines_keep_a_date_s_space_and_a_version_s_digits() {
    let composer = &mut yinzi::Composer::new(&MODEL);
    composer.set_clock(Some(Arc::new(|| Some(NOW))));
    let times = composer.conversions("sj", 15, true).unwrap().candidates;
    assert!(times.iter().any(|time| time.text == "2023-11-15 06:13:20"));
    assert!(composer.convert_line("ni hao, v2").unwrap().ends_with('2'));
}

#[test]
fn the_default_model_has_the_tables() {
    let typist = &mut Typist::with_model(&Model::builtin().unwrap(), "");
    for (keys, symbol) in [("dianzan", "👍"), ("duigou", "✓"), ("xiongmao", "🐼"), ("ouyuan", "€")]
    {
        assert!((1..10).contains(&typist.place(keys, symbol).unwrap()), "{keys}");
    }
    for (keys, text) in [("umumumu", "森"), ("ubaogaitoumu", "宋"), ("zhe`ji", "喆")] {
        assert_eq!(typist.first(keys), text);
    }
}

#[test]
fn after_one_syllable_a_symbol_comes_before_its_word_only_at_the_end_of_a_page() {
    let composer = &mut yinzi::Composer::new(&Model::builtin().unwrap());
    let mut early = Vec::new();
    for keys in ["shi", "yi", "hu", "ji", "yu"] {
        common::page(composer, keys, 0);
        early.extend((0..20).filter(|&place| {
            let candidate = composer.candidate(place).unwrap();
            candidate.kind() == CandidateKind::Symbol && candidate.comment().is_some()
        }));
    }
    assert!(early.contains(&9) && early.iter().all(|place| place % 5 == 4), "{early:?}");
}

/// Presses random pieces of shortcuts, and reads all that a host could.
fn press_at_random(typist: &mut Typist, rng: &mut Rng, presses: usize) {
    const PIECES: &str = "u U v V ` ` ' . - 0 1 2 mu wang wei shui w a rq mao dangao [ ] , A \
        Left Left Right BackSpace Delete Home Down space Escape";
    let pieces = Vec::from_iter(PIECES.split_whitespace());
    for _ in 0..presses {
        match *rng.choice(&pieces).unwrap() {
            name if name == "space" || (name.len() > 1 && name.starts_with(char::is_uppercase)) => {
                typist.tap(name)
            }
            keys => _ = typist.press(keys),
        }
        typist.0.view();
        let composer = typist.0.composer();
        let all = composer.selected_keys()..composer.converted_end();
        assert!(
            all.is_empty() || composer.candidate(0).unwrap().keys() == all,
            "{}",
            composer.keys()
        );
        let index = rng.usize(..12);
        if let Some(length) = composer.candidate(index).map(|it| it.text().chars().count()) {
            assert_eq!(composer.character_probabilities(index).unwrap().len(), length);
        }
    }
}

#[test]
fn any_mix_of_shortcuts_has_a_first_candidate_for_all_the_keys() {
    let rng = &mut Rng::with_seed(14);
    for options in ["", "script=taiwan sentences=5", "layout=microsoft", "layout=zhuyin"] {
        press_at_random(&mut Typist::learning(options).0, rng, 1500);
    }
}

#[test]
fn damaged_tables_cannot_crash() {
    let (file, rng) = (MODEL.file(), &mut Rng::with_seed(3));
    for odds in [1, 4, 16, 64] {
        let mut writer = ContainerWriter::default();
        for (name, _) in file.sections() {
            let mut bytes = file.array::<u8>(name).unwrap().to_vec();
            if name.starts_with("symbols") || name.starts_with("components") {
                for byte in &mut bytes {
                    *byte = if rng.u8(..odds) == 0 { rng.u8(..) } else { *byte };
                }
            }
            writer.add(name, &bytes);
        }
        let model = Model::from_bytes(writer.finish(Kind::Model).unwrap().bytes()).unwrap();
        press_at_random(&mut Typist::with_model(&model, ""), rng, 400);
    }
}

#[test]
fn lists_as_people_save_them_give_the_same_tables_and_a_bad_row_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["symbols.tsv", "annotations.tsv", "splits.tsv", "names.tsv"] {
        let rows = std::fs::read_to_string(fixtures().join(name)).unwrap();
        let saved = format!("\u{FEFF}My list\n\nfirst column\tsecond column\n{rows}\t\t\n");
        std::fs::write(folder.path().join(name), saved.replace('\t', ",").replace('\n', "\r\n"))
            .unwrap();
    }
    let typist = &mut Typist::with_model(&with_tables(folder.path()).unwrap(), "");
    for keys in ["weixiao", "paidui", "usandianshuihu"] {
        assert_eq!(typist.list(keys, 10), Typist::new("").list(keys, 10));
    }
    std::fs::write(folder.path().join("symbols.tsv"), "猫\t🐱\n🐶\t狗\n").unwrap();
    let error = with_tables(folder.path()).err().unwrap().to_string();
    assert!(error.contains("symbols.tsv") && error.contains('2'), "{error}");
}
