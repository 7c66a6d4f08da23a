//! Reading other engines' word lists. The libime and Rime user fixtures were written by
//! `libime_pinyindict` 1.0.16 and `rime_dict_manager` 1.8.5.

use crate::*;
use proptest::prelude::*;
use std::io::Read;
#[cfg(feature = "compression")]
use std::io::Write;
use yinzi::user::{Dictionary, Format, Import, ImportOptions, ImportReport};
use yinzi::{ErrorKind, Result};

fn read_with(
    bytes: impl Read + Send,
    settings: &[(&str, &str)],
) -> Result<(Vec<String>, ImportReport)> {
    let mut options = ImportOptions::default();
    settings.iter().try_for_each(|(name, value)| options.set(name, value))?;
    let (words, report) =
        Import::read(bytes, Path::new("list"), &options, None)?.into_dictionary()?;
    let mut entries: Vec<_> = words.entries().collect();
    entries.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ok((
        entries.iter().map(|it| format!("{} {} {}", it.text, it.pinyin(), it.score)).collect(),
        report,
    ))
}

fn read(bytes: impl AsRef<[u8]>) -> (Vec<String>, ImportReport) {
    read_with(bytes.as_ref(), &[]).unwrap()
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(fixture("dictionaries").join(name)).unwrap()
}

fn skipped(report: &ImportReport) -> Vec<usize> {
    report.skipped.iter().map(|skipped| skipped.line).collect()
}

#[test]
fn libime_weights_are_log10_offsets() {
    let (words, report) = read(sample("libime.txt"));
    assert_eq!((report.format, report.taken), (Format::Libime, 4));
    assert_eq!(words[0], "略略略 lve lve lve -3.85");
    assert_eq!(words[2..], ["张梓涵 zhang zi han -4.35", "量子比特 liang zi bi te -5.85"]);
}

#[test]
fn libpinyin_weights_are_counts_with_a_default_of_five() {
    let (words, report) = read(sample("libpinyin.txt"));
    assert_eq!(report.format, Format::Libpinyin);
    assert_eq!(
        words,
        ["张梓涵 zhang zi han -4.3", "量子比特 liang zi bi te -5.3", "略略略 lve lve lve -5.5"]
    );
}

#[test]
fn rime_user_weights_are_commits_and_deleted_words_stay_out() {
    let (words, report) = read(sample("rime-export.txt"));
    assert_eq!((report.format, skipped(&report)), (Format::RimeUser, vec![]));
    assert_eq!(
        words,
        ["张梓涵 zhang zi han -3.65", "量子比特 liang zi bi te -4.3", "略略略 lve lve lve -4.45"]
    );
    let (synced, report) = read(sample("rime.userdb.txt"));
    assert_eq!((synced, skipped(&report)), (words, vec![8]));
}

#[test]
fn rime_tables_have_counts_shares_and_columns() {
    let (words, report) = read(sample("names.dict.yaml"));
    assert_eq!((report.format, skipped(&report)), (Format::Rime, vec![7, 15]));
    let expected =
        ["张梓涵 zhang zi han -3.5", "量子比特 liang zi bi te -4.35", "略略略 lve lve lve -5.25"];
    assert_eq!(words, [&expected[..], &["长歌行 chang ge xing -5.35"]].concat());
    for columns in ["[weight, 'text', code]", "\n  - weight\n  - text # the word\n  - code"] {
        let table =
            format!("---\nname: a\ncolumns: {columns}\nsort: original\n...\n\t梓涵\tzi han\n");
        assert_eq!(read(table).0, ["梓涵 zi han -4"]);
    }
    let unended = read_with("---\nname: a\n梓涵\tzi han\n".as_bytes(), &[]).unwrap_err();
    assert_eq!(unended.to_string(), "list:3: the YAML header has no `...` line to end it");
}

#[cfg(feature = "traditional")]
#[test]
fn a_traditional_rime_dictionary_is_simplified() {
    let rows = "張梓涵\tzhang zi han\t1\n";
    let export = format!("# Rime user dictionary export\n{rows}");
    assert_eq!(read(&export).0, ["张梓涵 zhang zi han -4"]);
    assert!(read(&export).1.simplified);
    assert_eq!(read_with(export.as_bytes(), &[("simplify", "off")]).unwrap().0, read(rows).0);
    assert_eq!(read(rows).0, ["張梓涵 zhang zi han -4"]);
}

#[test]
fn a_plain_list_reads_the_same_however_it_was_saved() {
    let clean = String::from_utf8(sample("plain.txt")).unwrap();
    let expected = read(&clean).0;
    assert_eq!(expected.len(), 5);
    let each_row = |row: fn(&str, &str, &str) -> String| {
        let rows = clean.lines().map(|line| line.split('\t').collect::<Vec<_>>());
        rows.map(|it| row(it[0], it[1], it[2]) + "\n").collect::<String>()
    };
    let utf16 = format!("\u{FEFF}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{FEFF}{}", clean.replace('\n', " \r\n\r\n")),
        clean.replace('\t', " "),
        clean.replace("1250", "1,250").replace("900", "９００"),
        clean.replace("1250", "1 250"),
        clean.replace('\t', "，"),
        clean.replace("zhang zi han", "Zhāng Zǐhán").replace("fang an zu", "FANG1'AN4ZU3"),
        format!("我的词库\n;;\n词语;拼音;词频\n{}", clean.replace('\t', ";")),
        each_row(|word, pinyin, count| format!("\"{word}\",\"{pinyin}\",\"{count}\",,")),
        each_row(|word, pinyin, count| format!("'{} {word} {count}", pinyin.replace(' ', "'"))),
        "Count,Note,Word,Pinyin\n".to_owned()
            + &each_row(|word, pinyin, count| format!("{count},\"备注, 2\",{word},{pinyin}")),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(read(&bytes).0, expected, "{}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn counts_read_the_same_in_any_locale() {
    let with = |counts: [&str; 4]| {
        let words = ["梓涵\tzi han", "子涵\tzi han", "紫菡\tzi han", "梓晗\tzi han"];
        let rows = words.iter().zip(counts).map(|(word, count)| format!("{word}\t{count}\n"));
        read(String::from_iter(rows)).0
    };
    let whole = with(["1250000", "2500", "980", "7"]);
    assert_eq!(with(["1.250.000", "2.500", "980", "7"]), whole);
    assert_eq!(with(["1,250,000", "2,500", "980", "7"]), whole);
    let fractions = with(["40", "2.5001", "0.5", "7"]);
    assert_eq!(with(["40", "2.500", "0.5", "7"]), fractions);
    assert_eq!(with(["40", "2,500", "0,5", "7"]), fractions);
    assert_ne!(with(["40", "2500", "0.5", "7"]), fractions);
}

#[test]
fn every_row_is_taken_or_reported() {
    let long = "长".repeat(33);
    let list = format!(
        "梓涵 zi han\n\n梓涵 zihan\n子涵 zi\nhello!\n子涵\n{long} chang\n甲 乙 jia\n子涵 zi han 1 2\n南 nan\n"
    );
    let (words, report) = read(list);
    assert_eq!((words.len(), report.taken, skipped(&report)), (2, 2, vec![3, 4, 5, 6, 7, 8, 9]));
    let reasons: std::collections::HashSet<_> = report.skipped.iter().map(|it| it.reason).collect();
    assert_eq!(reasons.len(), 7);
}

#[test]
fn taking_nothing_is_an_error_that_says_why() {
    let error = read_with("\n子涵 zi\n".as_bytes(), &[]).unwrap_err();
    let message =
        "list: there is no word to take; line 2: the pinyin is not one syllable for each character";
    assert_eq!((error.kind(), &*error.to_string()), (ErrorKind::Parse, message));
    assert_eq!(read_with(&b""[..], &[]).unwrap_err().kind(), ErrorKind::Parse);
}

#[test]
fn gbk_needs_the_option_that_the_message_names() {
    let clean = String::from_utf8(sample("plain.txt")).unwrap();
    let gbk = encoding_rs::GBK.encode(&clean).0;
    let message = read_with(&*gbk, &[]).unwrap_err().to_string();
    assert!(message.starts_with("list:1:") && message.contains("--encoding gbk"), "{message}");
    assert_eq!(read_with(&*gbk, &[("encoding", "GBK")]).unwrap().0, read(&clean).0);
    assert!(read_with(&*gbk, &[("format", "x")]).unwrap_err().to_string().contains("rime-user"));
}

fn scel() -> Vec<u8> {
    let numbers =
        |numbers: &[u16]| numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>();
    let field = |units: &[u16]| numbers(&[&[2 * units.len() as u16], units].concat());
    let text = |text: &str| field(&text.encode_utf16().collect::<Vec<_>>());
    let mut bytes = b"\x40\x15\0\0DCS\x01\x01".to_vec();
    bytes.resize(0x1540, 0);
    bytes.extend(numbers(&[4, 0]));
    for (index, spelling) in (0..).zip(["han", "lue", "xu", "zi"]) {
        bytes.extend([numbers(&[index]), text(spelling)].concat());
    }
    let groups: [(&[u16], &[&str]); 3] =
        [(&[3, 0], &["梓涵", "𣏌涵"]), (&[99], &["坏"]), (&[23, 2], &["T恤"])];
    bytes[0x120] = groups.len() as u8;
    for (code, words) in groups {
        bytes.extend([numbers(&[words.len() as u16]), field(code)].concat());
        words.iter().for_each(|word| bytes.extend([text(word), field(&[7, 0, 0, 0, 0])].concat()));
    }
    let phrases = [1, bytes.len() as u32].map(u32::to_le_bytes).concat();
    bytes[0x5C..0x64].copy_from_slice(&phrases);
    bytes.extend([vec![1; 17], field(&[1, 1]), text("略略")].concat());
    bytes
}

#[test]
fn scel_has_homophones_letters_and_phrases() {
    let bytes = scel();
    let (words, report) = read([&bytes[..], b"D\0E\0L\0T\0B\0L\0\0\0"].concat());
    assert_eq!((report.format, skipped(&report)), (Format::Scel, vec![3]));
    assert_eq!(
        words,
        ["T恤 T xu -4.35", "略略 lve lve -4.35", "梓涵 zi han -4.35", "𣏌涵 zi han -4.35"]
    );
    for length in (8..0x1540).step_by(97).chain(0x1540..bytes.len()) {
        assert_eq!(read_with(&bytes[..length], &[]).unwrap_err().kind(), ErrorKind::Truncated);
    }
}

#[test]
fn a_scel_with_no_table_has_the_usual_numbering() {
    let mut bytes = scel()[..0x1540].to_vec();
    bytes[0x5C..0x64].fill(0);
    bytes[0x120] = 1;
    let (code, word) = ([6, 38, 413, 31], [6, '重' as u16, 'A' as u16, '单' as u16]);
    let numbers = [&[0, 0, 1][..], &code, &word, &[0]].concat();
    bytes.extend(numbers.iter().flat_map(|it| it.to_le_bytes()));
    assert_eq!(read(bytes).0, ["重A单 chong A chan -4"]);
}

/// The words and their readings in order, as the built-in model helps to read them.
fn read_named(name: &str, bytes: impl AsRef<[u8]>) -> Result<(Vec<String>, ImportReport)> {
    let (model, options) = (yinzi::Model::builtin()?, ImportOptions::default());
    let import = Import::read(bytes.as_ref(), Path::new(name), &options, Some(&model))?;
    let (words, report) = import.into_dictionary()?;
    Ok((words.entries().map(|it| format!("{} {}", it.text, it.pinyin())).collect(), report))
}

fn words_of(text: &str) -> Vec<String> {
    read_named("list", text).unwrap().0
}

const EXPORTED: [&str; 4] = [
    "重山镇 chong shan zhen",
    "量子比特 liang zi bi te",
    "单小禾 shan xiao he",
    "张梓涵 zhang zi han",
];

#[test]
fn the_exports_of_other_keyboards_give_the_same_words() {
    for (format, skipped_lines) in [
        (Format::Qq, vec![]),
        (Format::Jiajia, vec![]),
        (Format::Gboard, vec![7]),
        (Format::RimePhrases, vec![9]),
    ] {
        let text = String::from_utf8(sample(&format!("{}.txt", format.name()))).unwrap();
        let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
        for bytes in
            [text.into(), Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes))]
        {
            let (words, report) = read_named("list", bytes).unwrap();
            assert_eq!(words, EXPORTED, "{format:?}");
            assert_eq!((report.format, &skipped(&report)), (format, &skipped_lines));
        }
    }
    for title in ["My words\n", "我的词库\n", "Words\n\n"] {
        let titled = [title.as_bytes(), &sample("gboard.txt")].concat();
        assert_eq!(read_named("list", titled).unwrap().0, EXPORTED);
    }
    let headerless = read_named("custom_phrase.txt", "重山镇\tcsz\n").unwrap();
    assert_eq!(headerless.0, EXPORTED[..1]);
    assert_eq!(words_of("重山镇(chong|shan|zhen) 20\n"), EXPORTED[..1]);
}

#[test]
fn what_stands_above_an_export_is_a_title_or_a_list_with_its_own_scores() {
    let export = "# Yinzi user data, version 1\nadded\t梓涵\tzi han\t-3\n";
    let (words, report) = read(format!("Backup\n{export}"));
    assert_eq!((words, skipped(&report)), (vec!["梓涵 zi han -3".to_owned()], vec![1]));
    let list = String::from_iter(
        (0..9).map(numbered).map(|it| it.text.clone() + " " + &it.pinyin() + "\n"),
    );
    let (words, report) = read(list + export);
    assert_eq!((&*words[0], report.taken), ("梓涵 zi han -3", 10));
    assert!(words[1..].iter().all(|word| word.ends_with(" -4.6")), "{words:?}");
}

#[test]
fn a_row_of_totals_is_no_word_but_its_name_alone_may_be() {
    let rows = "word,pinyin,count\n梓涵,zi han,3\n玮明,wei ming,4\n";
    for (name, pinyin) in [("Total", ""), ("合计", "he ji")] {
        let (words, report) = read(format!("{rows}{name},{pinyin},7\n"));
        assert_eq!((words.len(), skipped(&report)), (2, vec![1, 4]));
        assert_eq!(read(format!("{rows}{name},{pinyin},5\n")).0.len(), 3);
    }
}

#[test]
fn a_long_first_row_of_quoted_comment_marks_is_read_once() {
    let (words, report) = read(format!("\"{}\n梓涵 zi han\n", " #".repeat(2 << 20)));
    assert_eq!((words.len(), skipped(&report)), (1, vec![1]));
}

#[test]
fn letters_in_a_word_are_not_taken_for_jiajias_pinyin() {
    assert_eq!(words_of("维生素e\n很man\n"), ["很man hen M A N", "维生素e wei sheng su E"]);
}

#[cfg(feature = "compression")]
fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[cfg(feature = "compression")]
#[test]
fn a_zip_gives_its_one_list_or_says_what_it_holds() {
    let (gboard, qq) = (sample("gboard.txt"), sample("qq.txt"));
    let read = |files: &[(&str, &[u8])]| read_named("a.zip", zipped(files)).map(|it| it.0);
    assert_eq!(read(&[("README", b"hello"), ("dictionary.txt", &gboard)]).unwrap(), EXPORTED);
    assert_eq!(read(&[("a/qq.txt", &qq), ("__MACOSX/a/._qq.txt", b"\0")]).unwrap(), EXPORTED);
    assert_eq!(read(&[("a.scel", &scel())]).unwrap().len(), 4);
    let refusal = |files: &[(&str, &[u8])]| read(files).unwrap_err().to_string();
    assert!(refusal(&[("a", &qq), ("b", &qq)]).contains("has 2 files"));
    assert!(refusal(&[("[Content_Types].xml", b""), ("xl/a.xml", b"")]).contains("save it as CSV"));
    assert!(refusal(&[("b.zip", &zipped(&[("a", &qq)]))]).contains("unpack"));
    let whole = zipped(&[("a", &qq)]);
    assert!((4..whole.len()).all(|end| read_named("a.zip", &whole[..end]).is_err()));
}

#[test]
fn a_binary_dictionary_that_is_not_read_is_named() {
    for (name, start, maker) in [
        ("a", &b"mschxudp"[..], "Microsoft"),
        ("a", b"\x55\xAA\x88\x81", "Microsoft"),
        ("a", b"SGPU", "Sogou"),
        ("a", b"biptbdsw", "Baidu"),
        ("a", b"\x09\xA6\x1E\x7D", "QQ"),
        ("a", b"Rime::Table/4.0", ".dict.yaml"),
        ("a.UWL", b"\x94\x19", "Ziguang"),
        ("a", b"\xF1\n\x02", "binary"),
    ] {
        let message = read_named(name, [start, &[0; 99]].concat()).unwrap_err().to_string();
        assert!(message.contains(maker) && !message.contains("gbk"), "{message}");
    }
}

#[test]
fn rimes_other_forms_give_the_same_word() {
    for text in [
        "---\nname: a\n...\n重山镇\tchóng;pl;qt; shān;ss; zhèn;jv\t3\n",
        "---\nname: a\nversion: '1'\n---\n重山镇\tchong shan zhen\t3\n",
        "name: a\n... # rows follow\n重山镇\tchong shan zhen\t小镇\n",
        "chong shan zhen \t重山镇\tc=3 d=0.5 t=9\nzi han \t梓涵\tc=-1 d=0 t=9\n",
        "chóng;pl shān;ss zhèn;jv \t重山镇\tc=3 d=0.5 t=9\n",
    ] {
        let (words, report) = read_named("list", text).unwrap();
        assert_eq!(words, EXPORTED[..1], "{text}");
        assert_eq!(
            report.format,
            if text.contains("c=") { Format::RimeUser } else { Format::Rime }
        );
    }
}

#[test]
fn codes_that_only_happen_to_be_pinyin_are_not_readings() {
    let wubi = "---\nname: wubi\n...\n工\ta\n有\te\n我\tq\n你好\twqvb\n中国\tkhlg\n";
    assert_eq!(read_named("list", wubi).unwrap_err().kind(), ErrorKind::Parse);
}

#[test]
fn notes_after_a_row_are_left_out() {
    for header in ["", "---\nname: a\n...\n", "word\tpinyin\tweight\n"] {
        for note in [" # 小镇; 3", "\t# 小镇", "\t3 // a town", "\t3\t小镇 2", "\t3\ta town\t2"]
        {
            let text = format!("{header}重山镇\tchong shan zhen{note}\n");
            assert_eq!(words_of(&text), EXPORTED[..1], "{text}");
        }
    }
    for text in [
        "重山镇 chong shan zhen （小镇）",
        "重山镇,chongshanzhen,a town",
        "word,note,pinyin\n重山镇,\"小镇\n山下\n河边\",chong shan zhen",
    ] {
        assert_eq!(words_of(text), EXPORTED[..1], "{text}");
    }
    assert_eq!(words_of("量子比特 3 physics"), EXPORTED[1..2]);
    assert_eq!(words_of("梓涵,zi han,\"a stray quote\n量子比特\n").len(), 2);
    assert_eq!(words_of("zi'hen 梓涵 5 Z, zi'hen 5"), ["梓涵 zi hen"]);
    for ambiguous in ["梓涵 zi han 量子 liang zi", "真的 nice\tzhen de N I C E"] {
        assert!(read_named("list", ambiguous).is_err(), "{ambiguous}");
    }
}

#[test]
fn the_dot_in_a_name_has_no_syllable() {
    for text in ["洛岚·汐泊\tluo lan xi bo", "洛岚•汐泊 Luòlán·Xībó", "洛岚・汐泊bo"]
    {
        assert_eq!(words_of(text), ["洛岚·汐泊 luo lan xi bo"], "{text}");
    }
    assert_eq!(words_of("马克·林"), ["马克·林 ma ke lin"]);
    assert!(read_named("list", "·洛岚 luo lan").is_err());
}

#[cfg(feature = "traditional")]
#[test]
fn a_table_that_lists_both_scripts_keeps_both() {
    let table = |rows: &str| words_of(&format!("---\nname: a\n...\n{rows}"));
    assert_eq!(table("雲閣\tyun ge\n龍橋\tlong qiao\n听涛\tting tao\n")[0], "龍橋 long qiao");
    let traditional =
        String::from_iter("一二三四五六七八九十".chars().map(|it| format!("龍{it}\tlong yi\n")));
    let words = table(&format!("{traditional}雲閣\tyun ge\n云阁\tyun ge\n"));
    assert!(words[0].starts_with('龙'));
    assert_eq!(words[10..], ["云阁 yun ge", "雲閣 yun ge"]);
}

#[test]
fn a_compiled_dictionary_is_opened_or_imported() {
    let place = Place::new();
    let options = ImportOptions::default();
    let (compiled, _) =
        Dictionary::load(&fixture("dictionaries/plain.txt"), &options, None).unwrap();
    compiled.save(&place.path).unwrap();
    let (opened, report) = Dictionary::load(&place.path, &options, None).unwrap();
    assert_eq!((report.format, report.taken), (Format::Yinzi, 5));
    assert!(opened.entries().eq(compiled.entries()));
    assert_eq!(read(std::fs::read(&place.path).unwrap()).0, read(sample("plain.txt")).0);
}

#[cfg(feature = "compression")]
#[test]
fn endless_input_is_refused_compressed_or_not() {
    assert_eq!(
        read_with(std::io::repeat(b'\n'), &[]).unwrap_err().kind(),
        ErrorKind::LimitExceeded
    );
    let mut member = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    member.write_all(format!("#{}\n", "a".repeat(1 << 20)).as_bytes()).unwrap();
    let bomb = member.finish().unwrap().repeat(1000);
    assert_eq!(read_with(&bomb[..], &[]).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

proptest! {
    #![proptest_config(common::seeded::seeded(256))]

    #[test]
    fn no_row_goes_unaccounted(rows in prop::collection::vec("[子涵]{0,2}[ \t,](zi|han| |'|-1|7|%){0,4}a?", 1..9)) {
        let has_content = |row: &&String| row.contains(|it| !" \t,".contains(it));
        match read_with(rows.join("\n").as_bytes(), &[]) {
            Ok((words, report)) => {
                prop_assert_eq!(words.len(), report.taken);
                prop_assert_eq!(report.taken + report.skipped.len(), rows.iter().filter(has_content).count());
            }
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::Parse),
        }
    }

    #[test]
    fn a_damaged_scel_gives_sound_words_or_an_error(changes: [(prop::sample::Index, u8); 3]) {
        let mut bytes = scel();
        changes.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes[0x1540..]) = *byte);
        match read_with(&bytes[..], &[]) {
            Ok((words, report)) => prop_assert_eq!(words.len(), report.taken),
            Err(error) => prop_assert_ne!(error.kind(), ErrorKind::InvalidArgument),
        }
    }
}
