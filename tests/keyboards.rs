//! The keypad and zhuyin, in the composer, the session and the command.
#![cfg(all(feature = "cli", feature = "builtin-model"))]

mod common;

use common::choose;
use fastrand::Rng;
use serde_json::{Value, json};
use yinzi::session::{Key, Session};
use yinzi::user::UserStore;
use yinzi::{Composer, Model};

fn composer(layout: &str, keys: &str) -> Composer {
    let mut composer = Composer::new(&Model::builtin().unwrap());
    composer.set_option("layout", layout).unwrap();
    composer.type_keys(keys).unwrap();
    composer
}

fn first(composer: &mut Composer) -> String {
    composer.candidate(0).unwrap().text().to_string()
}

fn preedit(composer: &mut Composer) -> String {
    composer.preedit().text().to_string()
}

fn syllables(composer: &mut Composer) -> Vec<String> {
    composer.syllables().iter().map(|it| it.to_string()).collect()
}

fn fix(composer: &mut Composer, syllable: &str) {
    let index = syllables(composer).iter().position(|it| it == syllable).expect(syllable);
    composer.select_syllable(index).unwrap();
}

fn digits(letters: &str) -> String {
    let digit =
        |letter: u8| b"22233344455566677778889999".get(usize::from(letter.wrapping_sub(b'a')));
    letters.bytes().map(|key| char::from(*digit(key).unwrap_or(&key))).collect()
}

fn yinzi(arguments: &[&str], input: &str) -> Vec<String> {
    common::command::printed(arguments, input).lines().map(str::to_owned).collect()
}

/// Checks the line that `command` prints for each input.
fn check(command: &str, layout: &str, rows: &[(&str, &str)]) {
    let setting = format!("layout={layout}");
    let inputs = rows.iter().map(|row| row.0);
    let arguments = Vec::from_iter([command, "--set", &setting, "--"].into_iter().chain(inputs));
    let printed = yinzi(&arguments, "");
    let found = rows.iter().zip(&printed).map(|(row, line)| (row.0, line.as_str()));
    assert_eq!(Vec::from_iter(found), rows);
}

#[test]
fn digits_convert_whole_clauses_and_are_shown_as_pinyin() {
    for (pinyin, text) in [
        ("jin tian tian qi hen hao", "今天天气很好"),
        ("wo men yi qi qu chi fan ba", "我们一起去吃饭吧"),
        ("zhong hua ren min gong he guo", "中华人民共和国"),
        ("zhong hua ren min gong he g", "中华人民共和国"),
    ] {
        let composer = &mut composer("t9", &digits(&pinyin.replace(' ', "")));
        assert_eq!((preedit(composer), first(composer)), (pinyin.into(), text.into()));
    }
    assert_eq!(preedit(&mut composer("t9", "94126")), "xi'an");

    let composer = &mut composer("t9", &digits("zongguorenmin"));
    composer.set_option("fuzzy", "z-zh").unwrap();
    fix(composer, "zong");
    assert_eq!(
        (preedit(composer), first(composer)),
        ("zong guo ren min".into(), "中国人民".into())
    );
}

#[test]
fn syllables_are_fixed_one_by_one_and_taken_back() {
    let composer = &mut composer("t9", "9426");
    let (before, mut all) = (preedit(composer), syllables(composer));
    assert_eq!(all[0], before);
    all.sort();
    assert_eq!(all.join(" "), "w x xi xia xian xiao y yi z zh zha zhan zhao zi");
    fix(composer, "xi");
    fix(composer, "an");
    assert_eq!((preedit(composer), first(composer)), ("xi an".into(), "西安".into()));
    assert!(composer.syllables().is_empty() && composer.select_syllable(0).is_err());
    assert!(composer.backspace() && composer.keys() == "9426");
    assert!(syllables(composer).contains(&"ao".to_owned()));
    assert!(composer.unselect_syllable() && !composer.unselect_syllable());
    assert_eq!(preedit(composer), before);

    // A fixed syllable outlasts more keys, a selection and a converted line, but no edit inside it.
    fix(composer, "zhao");
    composer.type_keys("7426").unwrap();
    fix(composer, "pian");
    choose(composer, "找");
    assert_eq!(composer.convert_line("64426").unwrap(), "你好");
    assert_eq!(preedit(composer), "找pian");
    composer.unselect();
    assert_eq!(preedit(composer), "zhao pian");
    composer.set_cursor(5).unwrap();
    composer.delete();
    assert!(preedit(composer).starts_with("zhao ") && !composer.syllables().is_empty());
    composer.clear();
    assert!(!composer.unselect_syllable());
}

/// Whatever is listed can be fixed, and is then what every candidate reads.
#[test]
fn any_listed_syllable_can_be_fixed() {
    let (mut random, composer) = (Rng::with_seed(1), &mut composer("t9", ""));
    for _ in 0..300 {
        let keys = String::from_iter((0..random.usize(1..14)).map(|_| random.char('2'..='9')));
        composer.clear();
        composer.type_keys(&keys).unwrap();
        let mut fixed = Vec::new();
        while let list @ [_, ..] = &syllables(composer)[..] {
            let shown = preedit(composer);
            assert_eq!(digits(&shown.replace(' ', "")), keys);
            assert!(!shown.contains(|it: char| it.is_ascii_digit()), "{shown}");
            assert!(shown.split(' ').take(fixed.len()).eq(&fixed), "{shown} {fixed:?}");
            let index = random.usize(..list.len());
            fixed.push(list[index].clone());
            composer.select_syllable(index).unwrap();
        }
        assert_eq!(preedit(composer), fixed.join(" "));
        assert!(!first(composer).contains(|it: char| it.is_ascii()), "{fixed:?}");
    }
}

#[test]
fn tones_choose_between_words() {
    for (keys, shown, text) in [
        ("su3cl3", "ㄋㄧˇ ㄏㄠˇ", "你好"),
        ("sucl", "ㄋㄧ ㄏㄠ", "你好"),
        ("a8 ", "ㄇㄚˉ", "妈"),
        ("a83", "ㄇㄚˇ", "马"),
        ("a84", "ㄇㄚˋ", "骂"),
        ("ji3ul4a93", "ㄨㄛˇ ㄧㄠˋ ㄇㄞˇ", "我要买"),
        ("jiula94", "ㄨㄛ ㄧㄠ ㄇㄞˋ", "我要卖"),
        ("gjo3rul3", "ㄕㄨㄟˇ ㄐㄧㄠˇ", "水饺"),
        ("gjo4rul4", "ㄕㄨㄟˋ ㄐㄧㄠˋ", "睡觉"),
        ("vu'0", "ㄒㄧ'ㄢ", "西安"),
        // Abbreviations, alone and beside tones.
        ("5cbaece", "ㄓ ㄏ ㄖ ㄇ ㄍ ㄏ ㄍ", "中华人民共和国"),
        ("5j/ ebp6a", "ㄓㄨㄥˉ ㄍ ㄖㄣˊ ㄇ", "中国人民"),
        // The tones of Taiwan, and of the mainland.
        ("fu4u,4", "ㄑㄧˋ ㄧㄝˋ", "企业"),
        ("fu3u,4", "ㄑㄧˇ ㄧㄝˋ", "企业"),
        ("su3A", "ㄋㄧˇ A", "你A"),
    ] {
        let composer = &mut composer("zhuyin", keys);
        assert_eq!((preedit(composer), first(composer)), (shown.into(), text.into()));
    }
}

/// A tone changes the scores of keys that came before it.
#[test]
fn editing_gives_what_typing_afresh_gives() {
    let mut random = Rng::with_seed(2);
    for (layout, keys) in [("zhuyin", &b"sucl5jg80a 3467'"[..]), ("t9", b"123456789")] {
        let (edited, fresh) = (&mut composer(layout, ""), &mut composer(layout, ""));
        for _ in 0..600 {
            match random.u8(..10) {
                _ if edited.keys().len() > 16 => edited.clear(),
                0 => _ = edited.backspace(),
                1 => edited.set_cursor(random.usize(..=edited.keys().len())).unwrap(),
                _ => {
                    let key = char::from(*random.choice(keys).unwrap());
                    edited.type_keys(&key.to_string()).unwrap();
                }
            }
            fresh.clear();
            fresh.type_keys(edited.keys()).unwrap();
            let [a, b] = [&mut *edited, &mut *fresh].map(|it| {
                (it.candidate(0).map(|best| (best.text().to_string(), best.score())), preedit(it))
            });
            assert_eq!(a, b, "{:?}", edited.keys());
        }
    }
}

#[test]
fn a_word_learned_on_one_keyboard_is_known_on_the_others() {
    let folder = tempfile::tempdir().unwrap();
    let store = UserStore::open(&folder.path().join("user.db")).unwrap();
    let teacher = &mut composer("t9", "");
    teacher.set_user(Some(&store));
    for _ in 0..3 {
        teacher.reset();
        teacher.type_keys(&digits("qingluanfeng")).unwrap();
        for (syllable, character) in [("qing", "青"), ("luan", "鸾"), ("feng", "峰")] {
            fix(teacher, syllable);
            choose(teacher, character);
        }
        assert_eq!(teacher.commit(), "青鸾峰");
    }
    for (layout, keys) in
        [("t9", "746458263364"), ("zhuyin", "fu/ xj06z/ "), ("full", "qingluanfeng")]
    {
        let composer = &mut composer(layout, keys);
        composer.set_user(Some(&store));
        assert_eq!(first(composer), "青鸾峰", "{layout}");
    }
}

#[test]
fn the_keypad_is_typed_at_a_real_keyboard() {
    let rows = [
        ("64426{space}", "你好"),
        ("644260", "你好"),
        ("64426a,943943.", "你好，谢谢。"),
        ("{KP_6}{KP_4}{KP_4}{KP_2}{KP_6}{KP_0}", "你好"),
        ("94126{space}", "西安"),
        ("64426qq{BackSpace}{BackSpace}{Return}", "64426"),
        ("64426qq{BackSpace}{BackSpace}{BackSpace}{Return}", "6442"),
        ("64426lm{space}", "你好"),
        ("64426OK", "你好OK"),
        ("10 ok", "10 ok"),
    ];
    check("press", "t9", &rows);
}

#[test]
fn zhuyin_is_typed_as_its_users_know_it() {
    let rows = [
        ("su3cl3{Return}", "你好"),
        ("su3cl3{space}", "你好"),
        // Space is the first tone after one syllable, and picks after several with no tone.
        ("rup{space}wu0{space}", ""),
        ("rup{space}wu0{space}{space}", "今天"),
        ("sucl{space}", "你好"),
        ("a843{Return}", "马"),
        ("a84{BackSpace}3{Return}", "马"),
        ("su3cl3<vu,4vu,7>", "你好，谢谢。"),
        ("[su3cl3]'?", "「你好」、？"),
        ("su3cl3'", "你好、"),
        // Digits and the minus are symbols until the user turns to the list.
        ("-6y7{Return}", "儿子"),
        ("su3cl3{Down}1", "你好"),
        ("su3cl3=-1", "你好"),
        ("su3cl3{Down}{Escape}187{Return}", "你好吧"),
        ("1o3ru/ {Down}{Up}]", "京"),
        ("su3cl3{KP_1}{KP_Decimal}{KP_5}", "你好1.5"),
        ("su3cl3OK", "你好OK"),
        ("su3cl3{Shift_L}ok", "你好ok"),
        ("hello{Shift+Return}", "hello"),
        ("su3{Escape}3", "3"),
    ];
    check("press", "zhuyin", &rows);
}

#[test]
fn the_view_counts_zhuyin_in_bytes_and_characters() {
    let mut session = Session::from(composer("zhuyin", "su3cl3a87"));
    session.click_preedit(5).unwrap();
    let view = session.view();
    assert_eq!((&view.preedit[..view.cursor.bytes], view.cursor.characters), ("ㄋㄧˇ ㄏ", 5));
    let ends = view.segments.iter().map(|it| (it.end.bytes, it.end.characters));
    assert_eq!(Vec::from_iter(ends), [(8, 3), (17, 7), (26, 11)]);
    assert!(view.candidates.iter().all(|choice| choice.label.is_empty()));
    session.press("Down".parse::<Key>().unwrap());
    assert_eq!(session.view().candidates[1].label.as_str(), "2");
    session.focus_out();
    assert_eq!(session.view().commit.as_str(), "你好吗");
}

#[test]
fn lines_are_converted() {
    check("convert", "t9", &[("64426, 943943!", "你好, 谢谢!"), ("94 26", "西安"), ("0", "0")]);
    let rows = [
        ("su3cl3", "你好"),
        ("su cl", "你好"),
        ("a8 ", "妈"),
        ("ㄋㄧˇ ㄏㄠˇ ˙ㄇㄚ？", "你好吗？"),
        ("ㄋㄧ ㄏㄠ，Tom 2025", "你好，Tom 2025"),
        ("ㄨㄛˇㄧㄡˇ3ㄍㄜˋ", "我有3个"),
        ("ㄊㄚ ㄏㄣˇ ㄇㄤˊ", "他很忙"),
    ];
    check("convert", "zhuyin", &rows);
}

#[test]
fn press_prints_a_phrase_of_several_lines_on_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("user.db");
    let store = path.to_str().unwrap();
    yinzi(&["user", "--store", store, "phrase", "add", "qm", "此致\n敬礼"], "");
    assert_eq!(yinzi(&["convert", "--user", store, "qm"], ""), ["此致\\n敬礼"]);
    let printed = yinzi(&["press", "--user", store, "qm{space}", "xiexie{space}"], "");
    assert_eq!(printed, ["此致{Return}敬礼", "谢谢"]);
}

#[test]
fn serve_lists_and_fixes_syllables() {
    let keys = "94664".chars().map(|key| json!({ "key": key }));
    let others = [json!(1), json!("undo"), json!("undo"), json!(99)];
    let requests = keys.chain(others.map(|value| json!({ "syllable": value })));
    let input = String::from_iter(requests.map(|request| format!("{request}\n")));
    let answers = yinzi(&["serve", "--set", "layout=t9", "--set", "syllable_keys=zx"], &input);
    let answers = Vec::from_iter(answers.iter().map(|line| line.parse::<Value>().unwrap()));
    let [.., listed, fixed, undone, unchanged, refused] = &answers[..] else { panic!() };
    assert_eq!(
        (&listed["syllables"][0], &listed["syllable_keys"]),
        (&json!("zhong"), &json!("zx"))
    );
    assert_eq!(listed["candidates"][1]["label"], "s");
    assert_eq!(
        fixed["preedit"].as_str().unwrap().split(' ').next(),
        listed["syllables"][1].as_str()
    );
    assert_eq!((undone, &unchanged["handled"]), (listed, &json!(false)));
    assert!(refused["error"].is_string());
}

#[test]
fn eval_types_on_both_keyboards() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("set.tsv");
    // No model converts this so, which has its keys listed.
    std::fs::write(&path, "xi an ma\t溪岸马\n").unwrap();
    for (flags, keys) in [
        ("--style t9", "942662"),
        ("--style initials --set layout=t9", "926"),
        ("--style zhuyin", "vu0a8"),
        ("--style zhuyin-splits", "vu'0a8"),
        ("--style zhuyin-tones", "vu 04a83"),
    ] {
        let arguments =
            ["eval", "--json", path.to_str().unwrap()].into_iter().chain(flags.split(' '));
        let report: Value = yinzi(&Vec::from_iter(arguments), "")[0].parse().unwrap();
        assert_eq!(report["errors"][0]["keys"], keys, "{flags}");
    }
}

#[test]
fn a_tone_after_a_symbol_that_has_no_reading_is_no_text() {
    for (keys, text) in [(",3", ","), ("su3,4", "你,"), (",3su3", ",你")] {
        assert_eq!(first(&mut composer("zhuyin", keys)), text);
    }
}
