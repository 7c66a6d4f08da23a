//! The session's view, calls and options. What single keys do is in session-presses.tsv.
#![cfg(feature = "builtin-model")]

use fastrand::Rng;
use yinzi::Model;
use yinzi::composer::{CandidateKind, MAX_KEYS, SegmentKind};
use yinzi::session::{Field, Key, Offset, Session, View};
use yinzi::user::UserStore;

fn session(options: &[(&str, &str)]) -> Session {
    let mut session = Session::new(&Model::builtin().unwrap());
    options.iter().for_each(|(name, value)| session.set_option(name, value).unwrap());
    session
}

fn tap(session: &mut Session, name: &str) -> bool {
    let key: Key = name.parse().unwrap();
    let is_handled = session.press(key);
    session.press(key.released());
    is_handled
}

/// Types `keys`, and reads the view once at the end.
fn typed(session: &mut Session, keys: &str) -> View {
    keys.chars().for_each(|key| _ = session.press(key.into()));
    session.view().clone()
}

fn texts(view: &View) -> Vec<&str> {
    view.candidates.iter().map(|choice| choice.text.as_str()).collect()
}

fn labels(view: &View) -> String {
    view.candidates.iter().map(|choice| choice.label.as_str()).collect()
}

fn choose(session: &mut Session, text: &str) {
    loop {
        if let Some(place) = texts(session.view()).iter().position(|&it| it == text) {
            return session.select(place).unwrap();
        }
        assert!(session.turn_page(true), "{text}");
    }
}

#[test]
fn the_view_has_offsets_comments_and_pages() {
    let session = &mut session(&[]);
    let view = typed(session, "zhognguorenmin");
    let first = &view.candidates[0];
    assert_eq!(
        (first.comment.as_str(), first.kind),
        ("zhong guo ren min", CandidateKind::Sentence)
    );
    assert_eq!((labels(&view), view.page, view.has_next_page), ("12345".into(), 0, true));
    choose(session, "中国");
    tap(session, "Control+Left");
    let view = session.view().clone();
    assert_eq!(view.preedit.as_str(), "中国ren min");
    assert_eq!(view.cursor, Offset { bytes: 9, characters: 5 });
    let kinds = Vec::from_iter(view.segments.iter().map(|it| (it.kind, it.end.characters)));
    let syllable = SegmentKind::Syllable;
    assert_eq!(kinds, [(SegmentKind::Selected, 2), (syllable, 5), (syllable, 9)]);
    assert!(texts(&view).iter().all(|text| text.chars().count() == 1));

    while session.turn_page(true) {}
    assert!(session.move_highlight(false) && session.move_highlight(true));
    assert!(session.view().page > 0 && !session.view().has_next_page);
    assert!(session.select(5).is_err());
}

#[test]
fn latin_is_shown_whole_and_conversions_follow_it() {
    let session = &mut session(&[]);
    let view = typed(session, "woyongGoogle");
    assert_eq!((view.preedit.as_str(), texts(&view)[0]), ("wo yong Google", "我用Google"));
    assert_eq!(view.segments.last().unwrap().kind, SegmentKind::Literal);
    assert_eq!(labels(&view), "");
    tap(session, "Down");
    assert_eq!(labels(session.view()), "12345");
    assert_eq!(typed(session, "1").commit.as_str(), "我用Google");

    let view = typed(session, "www.example.com");
    assert_eq!((view.preedit.as_str(), texts(&view)), ("www.example.com", vec!["www.example.com"]));
    session.reset();
    assert!(texts(&typed(session, "xiexie@nimen")).contains(&"谢谢@你们"));
}

#[test]
fn a_click_moves_the_cursor_or_opens_a_selection() {
    let session = &mut session(&[]);
    typed(session, "beijingdaxue");
    session.click_preedit(8).unwrap();
    assert_eq!(texts(session.view())[0], "北京");
    choose(session, "背景");
    session.click_preedit(5).unwrap();
    assert_eq!(session.composer().cursor(), 9);
    session.click_preedit(1).unwrap();
    assert_eq!(session.view().preedit.as_str(), "bei jing da xue");
    assert_eq!(texts(session.view())[0], "北京");
    assert!(session.click_preedit(99).is_err());
}

#[test]
fn keys_and_the_page_size_can_be_chosen() {
    let session = &mut session(&[
        ("page_size", "3"),
        ("selection_keys", "789"),
        ("previous_page_keys", "comma"),
        ("next_page_keys", ". Control+n"),
        ("next_candidate_keys", "Tab"),
        ("mode_keys", "Control_L"),
    ]);
    assert_eq!(labels(&typed(session, "shi")), "789");
    assert!(tap(session, "Control+n") && tap(session, "Tab"));
    assert_eq!((session.view().page, session.view().highlight), (1, 1));
    let view = typed(session, "..,");
    assert_eq!((view.page, typed(session, "9").commit.as_str()), (2, texts(&view)[2]));
    session.reset();
    assert_eq!(typed(session, "xiexie1xiexie=.").commit.as_str(), "谢谢1谢谢=。");
    tap(session, "Shift_L");
    assert!(!session.view().is_english);
    tap(session, "Control_L");
    assert_eq!(session.option("mode").unwrap(), "english");

    for (name, value) in [("page_size", "0"), ("selection_keys", "ab"), ("mode_keys", "Shfit")] {
        let before = session.option(name).unwrap();
        assert!(session.set_option(name, value).unwrap_err().to_string().contains(name));
        assert_eq!(session.option(name).unwrap(), before);
    }
}

#[test]
fn shift_switches_only_when_it_is_tapped_alone() {
    let (session, shift) = (&mut session(&[]), "Shift_L".parse::<Key>().unwrap());
    for key in [shift, 'A'.into(), Key::from('A').released(), shift.released()] {
        session.press(key);
    }
    assert!(!session.view().is_english);
    // A fast typist presses Shift before the last letter is up.
    for key in ['b'.into(), shift, Key::from('b').released(), shift.released()] {
        session.press(key);
    }
    let view = session.view();
    assert_eq!((view.is_english, view.commit.as_str()), (true, "Ab"));
}

#[test]
fn shortcuts_are_the_applications() {
    let session = &mut session(&[]);
    assert!(!["Return", "Tab", "Escape", "Left", "space", "1"].iter().any(|key| tap(session, key)));
    let before = typed(session, "nihao");
    assert!(!["Control+s", "F5", "Alt+Left", "Control+1"].iter().any(|key| tap(session, key)));
    assert!(!session.press(Key { keysym: 'e'.into(), modifiers: 1 << 26 }));
    assert_eq!(*session.view(), before);
}

#[test]
fn a_host_with_no_text_to_give_still_gets_pairs_and_numbers() {
    let session = &mut session(&[]);
    assert_eq!(typed(session, "\"3.5xiexie\"").commit.as_str(), "“3.5谢谢”");
    tap(session, "BackSpace");
    tap(session, "Right");
    assert_eq!(typed(session, "\"\"").commit.as_str(), "”“");
    session.focus_out();
    assert_eq!(typed(session, "\"").commit.as_str(), "“");
    typed(session, "nihao");
    session.focus_out();
    assert_eq!(session.view().commit.as_str(), "nihao");
}

#[test]
fn predictions_follow_a_commit_when_asked_for() {
    assert!(typed(&mut session(&[]), "women ").candidates.is_empty());
    let session = &mut session(&[("prediction", "on")]);
    let view = typed(session, "women ");
    session.set_context("我们");
    assert!(view.is_predicting && session.view().is_predicting);
    assert_eq!(typed(session, "2").commit.as_str(), texts(&view)[1]);
    session.set_context("别处");
    assert!(!session.view().is_predicting);

    session.set_option("prediction", "tab").unwrap();
    let view = typed(session, "women ");
    assert!(labels(&view).is_empty() && tap(session, "Tab"));
    assert_eq!(session.view().commit.as_str(), texts(&view)[0]);
    assert!(!tap(session, "2") && session.view().candidates.is_empty());
}

#[test]
fn only_normal_fields_teach() {
    let session = &mut session(&[("prediction", "on")]);
    session.composer().set_user(Some(&UserStore::in_memory()));
    let teach = |session: &mut Session| {
        typed(session, "zhangzihan");
        ["樟", "籽", "晗"].iter().for_each(|text| choose(session, text));
    };
    let is_taught = |session: &mut Session| {
        session.reset();
        session.composer().convert_line("zhangzihan").unwrap() == "樟籽晗"
    };
    session.set_field(Field::Private);
    session.set_option("private", "off").unwrap();
    teach(session);
    assert!(session.view().candidates.is_empty() && session.composer().context().is_empty());
    typed(session, "mima");
    session.set_field(Field::Password);
    assert!(!tap(session, "a") && !tap(session, ",") && session.view().preedit.is_empty());
    session.set_field(Field::Normal);
    assert!(!is_taught(session));

    teach(session);
    tap(session, "BackSpace");
    assert!(!is_taught(session));
    teach(session);
    assert!(is_taught(session));
    typed(session, "zhangzihan");
    tap(session, "Control+Delete");
    assert!(!is_taught(session));

    session.set_option("private", "on").unwrap();
    session.set_field(Field::Private);
    session.set_field(Field::Normal);
    assert_eq!(session.option("private").unwrap(), "on");
}

#[test]
fn a_full_input_is_committed_to_make_room() {
    let session = &mut session(&[]);
    let address = format!("https://example.org/{}", "nihao".repeat(MAX_KEYS / 4));
    assert_eq!(typed(session, &format!("{address} ")).commit.as_str(), address);
    let count = MAX_KEYS / 2 + 9;
    assert_eq!(typed(session, &("wo".repeat(count) + " ")).commit.chars().count(), count);
}

/// A field that types the keys which the session passes on, and checks each view.
struct Application {
    session: Session,
    text: String,
}

impl Application {
    fn press(&mut self, name: &str) {
        let is_handled = tap(&mut self.session, name);
        let view = self.session.view();
        self.text += &view.commit;
        self.text.extend(name.parse::<Key>().unwrap().character().filter(|_| !is_handled));
        let ends = view.segments.iter().flat_map(|segment| [segment.start, segment.end]);
        assert!(ends.clone().is_sorted_by_key(|offset| offset.bytes));
        for offset in ends.chain([view.cursor]) {
            assert_eq!(view.preedit[..offset.bytes].chars().count(), offset.characters);
        }
        assert_eq!(view.preedit.is_empty(), view.candidates.is_empty());
        assert!(view.highlight < view.candidates.len().max(1));
    }
}

/// Each syllable becomes one Chinese character or stays as typed, and all else arrives as itself,
/// in order. Marks are compared under Latin punctuation, and no key that deletes is pressed.
#[test]
fn random_presses_lose_double_and_reorder_nothing() {
    const SYLLABLES: [&str; 8] = ["wo", "shi", "zhong", "hao", "peng", "kuai", "ren", "jing"];
    const OTHER_TEXT: &str = ", . ? / @ _ : \" é € 😀 KP_1 KP_Add Q Z";
    const NO_TEXT: &str =
        "Return KP_Enter Tab Shift_L Control+s F5 Alt+x Down Up Page_Down Page_Up";
    let names = |list: &'static str| Vec::from_iter(list.split(' '));
    let (other_text, no_text) = (names(OTHER_TEXT), names(NO_TEXT));
    let mut random = Rng::with_seed(1);
    for _ in 0..300 {
        let options = [("punctuation", "latin"), ("typos", "off")];
        let mut application = Application { session: session(&options), text: String::new() };
        let (mut sent, mut pressed) = (Vec::new(), Vec::new());
        for _ in 0..random.usize(1..25) {
            let keys = match random.u8(..10) {
                0..4 => {
                    sent.push(random.choice(SYLLABLES).unwrap().to_owned());
                    sent[sent.len() - 1].chars().map(String::from).collect()
                }
                4..7 => {
                    let name = *random.choice(&other_text).unwrap();
                    sent.extend(name.parse::<Key>().unwrap().character().map(String::from));
                    vec![name.to_owned()]
                }
                _ => vec![random.choice(&no_text).unwrap().to_string()],
            };
            keys.iter().for_each(|key| application.press(key));
            pressed.extend(keys);
        }
        application.press("Return");
        assert!(accounts_for(&application.text, &sent), "{pressed:?} gave {}", application.text);
    }
}

fn accounts_for(text: &str, sent: &[String]) -> bool {
    let Some((first, rest)) = sent.split_first() else { return text.is_empty() };
    // A candidate far down the list may read a syllable as two, or only its first keys.
    let is_chinese = |character: char| character.is_alphabetic() && character.len_utf8() > 2;
    let converted = text.strip_prefix(is_chinese).filter(|_| first.starts_with(char::is_lowercase));
    let as_typed = text.strip_prefix(first.as_str());
    let unread = |letters: usize| [&[first[letters..].to_owned()], rest].concat();
    as_typed.is_some_and(|text| accounts_for(text, rest))
        || converted.filter(|_| first.is_ascii()).is_some_and(|text| {
            accounts_for(text, rest)
                || (1..first.len()).any(|read| accounts_for(text, &unread(read)))
        })
}

/// Editing keys act on the input as they would on plain text.
#[test]
fn random_edits_match_a_plain_text_field() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let mut application = Application { session: session(&[]), text: String::new() };
        let (mut text, mut cursor) = (String::new(), 0_usize);
        for _ in 0..random.usize(1..40) {
            let edits = ["Left", "Right", "Home", "End", "BackSpace", "Delete", "Down"];
            let letter = random.choice(b"aeinghosuzwAG").map(|&key| char::from(key)).unwrap();
            let name =
                if random.bool() { &letter.to_string() } else { random.choice(edits).unwrap() };
            application.press(name);
            match name {
                "Left" => cursor = cursor.saturating_sub(1),
                "Right" => cursor = text.len().min(cursor + 1),
                "Home" => cursor = 0,
                "End" => cursor = text.len(),
                "BackSpace" if cursor > 0 => {
                    cursor -= 1;
                    text.remove(cursor);
                }
                "Delete" if cursor < text.len() => _ = text.remove(cursor),
                "BackSpace" | "Delete" | "Down" => {}
                _ => {
                    text.insert(cursor, letter);
                    cursor += 1;
                }
            }
            let view = application.session.view();
            assert_eq!(view.preedit[..view.cursor.bytes].replace(' ', ""), text[..cursor]);
        }
        application.press("Return");
        assert_eq!(application.text, text);
    }
}

#[test]
fn any_key_event_is_safe() {
    let mut random = Rng::with_seed(3);
    for layout in ["full", "microsoft", "t9", "zhuyin"] {
        let session = &mut session(&[("layout", layout), ("prediction", "on"), ("mode_keys", "")]);
        for _ in 0..5000 {
            let keysym = match random.u8(..10) {
                0..4 => random.lowercase().into(),
                4..7 => random.u32(0x20..0x7f),
                7 => random.u32(0xff50..0xff58),
                8 => random.u32(0xff00..=0xffff),
                _ => random.u32(..),
            };
            let modifiers = if random.u8(..8) == 0 { random.u32(..) & random.u32(..) } else { 0 };
            session.press(Key { keysym, modifiers });
            let length = session.view().preedit.chars().count();
            if random.u8(..20) == 0 {
                session.click_preedit(random.usize(..=length)).unwrap();
            }
            let view = session.view();
            assert!(view.preedit.is_char_boundary(view.cursor.bytes));
            assert!(view.preedit.is_empty() || !view.candidates.is_empty());
        }
    }
}
