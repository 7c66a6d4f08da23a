//! The sentence scorer, through its public API.

mod common;

use proptest::prelude::*;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;
use yinzi::internal::Lines;
use yinzi::scorer::Form::Segmented;
use yinzi::scorer::Smoothing;
use yinzi::scorer::{CorpusOptions, Scorer, WordKind};
use yinzi::{ErrorKind, Progress, Silent};

const ARPA: &str = "\\data\\\nngram 1=5\nngram 2=3\n\n\\1-grams:\n-1.5\t<unk>\n-99\t<s>\t-0.25\n\
    -0.75\t</s>\n-0.5\t喝\t-0.125\n-0.625\t茶\t-0.375\n\n\\2-grams:\n-0.1\t<s> 喝\n-0.2\t喝 茶\n\
    -0.3\t茶 </s>\n\n\\end\\\n";
const BARE_UNIGRAMS: &str = "\\data\\\nngram 1=2\n\\1-grams:\n-0.5 喝\n-0.25 茶\n\\end\\";
const BARE_BIGRAMS: &str = "\\data\\\nngram 1=2\nngram 2=1\n\\1-grams:\n-0.5 喝 -0.1\n-0.25 茶 -0.2\n\
    \\2-grams:\n-0.125 喝 茶\n\\end\\";

fn options(order: usize, smoothing: Smoothing) -> CorpusOptions {
    CorpusOptions { order, smoothing, form: Segmented, ..Default::default() }
}

fn from_arpa(text: impl AsRef<[u8]>) -> yinzi::Result<Scorer> {
    Scorer::from_arpa(Lines::new(text.as_ref(), Path::new("test.arpa"), None)?)
}

fn log10(scorer: &Scorer, sentence: &str) -> f64 {
    scorer.score(sentence, Segmented).unwrap().log10
}

fn file(folder: &TempDir, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    path
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-6 * expected.abs(), "{found} is not {expected}");
}

/// Segmented sentences, with words that are spelt like markers among the commonest.
fn random_text(seed: u64, sentences: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut text = String::new();
    for _ in 0..sentences {
        for _ in 0..random.usize(1..9) {
            match 500f64.powf(random.f64()) as usize {
                rank @ 4..9 => text += ["<s>", "</s>", "<unk>", "\\<s>", "<UNK>"][rank - 4],
                rank => text += &format!("词{rank}"),
            }
            text.push(' ');
        }
        text.push('\n');
    }
    text
}

#[cfg(feature = "jieba")]
mod raw_text {
    use super::*;
    use yinzi::scorer::Form::Raw;

    const CORPUS: &str =
        "研究生物很有意思。他大学时代是研究生物的。生物专业是他的首选目标。他是研究生。";

    fn unsmoothed(corpus: &str) -> impl Fn(&str) -> f64 + use<> {
        let options = CorpusOptions { smoothing: Smoothing::None, ..Default::default() };
        let scorer = Scorer::from_text(corpus, &options).unwrap();
        move |text| scorer.score(text, Raw).unwrap().probability()
    }

    #[test]
    fn unsmoothed_probabilities_are_products_of_relative_frequencies() {
        let respelt =
            format!("\u{feff}{}", CORPUS.replacen('。', "！\r\n \r\n", 1).replace('。', "\r"));
        for probability in [unsmoothed(CORPUS), unsmoothed(&respelt)] {
            for (sentence, odds) in [
                ("研究生物专业是他的首选目标", 216.0),
                ("他是研究生物的", 108.0),
                ("他是研究生", 18.0),
                ("他 是\u{3000}研究生", 18.0),
                ("研究生物很有意思", 12.0),
                ("他是研究生？！研究生物很有意思\n他是研究生", 18.0 * 12.0 * 18.0),
                ("", 1.0),
            ] {
                assert_close(probability(sentence), 1.0 / odds);
                assert_close(probability(&format!("{sentence}。")), 1.0 / odds);
            }
            assert_eq!(probability("很有意思研究生物"), 0.0);
            assert_eq!(probability("他是学生"), 0.0);
        }
    }

    #[test]
    fn bos_is_an_ordinary_word() {
        let probability = unsmoothed("BOS来了。他来了。EOS");
        assert_close(probability("他来了"), 1.0 / 3.0);
        assert_close(probability("BOS来了"), 1.0 / 3.0);
        assert_eq!(probability("BOS他来了"), 0.0);
    }

    #[test]
    fn a_tiny_corpus_is_smoothed_at_every_order() {
        for order in 1..=5 {
            let options = CorpusOptions { order, ..Default::default() };
            let scorer = Scorer::from_text(CORPUS, &options).unwrap();
            let report = scorer.report("他是学生", Raw).unwrap();
            assert_eq!(Vec::from_iter(report.unknown_words()), ["学生"]);
            assert!(report.score.probability() > 0.0);
            assert!(report.score.log10 < scorer.score("他是研究生", Raw).unwrap().log10);
        }
    }

    #[test]
    fn an_endless_run_is_refused_with_its_line() {
        let corpus = format!("他\n{}", "a".repeat(yinzi::scorer::MAX_RUN_BYTES + 1));
        let error = Scorer::from_text(&corpus, &CorpusOptions::default()).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        assert!(error.to_string().contains(":2:"), "{error}");
    }
}

mod models {
    use super::*;
    use yinzi::Model;
    use yinzi::internal::Parts;
    use yinzi::internal::parse_reading;
    use yinzi::internal::{Counter, PackedModel};
    use yinzi::internal::{Lexicon, Segmenter, WordEntry};
    use yinzi::scorer::Form::Raw;

    fn model() -> Model {
        let words = [
            ("我", "wo", 0.0),
            ("喝茶", "he cha", 0.0),
            ("行", "xing", -0.1),
            ("行", "hang", -0.7),
        ];
        let entries = words.map(|(text, reading, share)| {
            let reading = parse_reading(reading, None).unwrap();
            WordEntry { text: text.into(), reading, frequency: -1.0, share }
        });
        let lexicon = Lexicon::build(&entries).unwrap();
        let mut counter = Counter::new(3, usize::MAX, None).unwrap();
        for clause in ["我喝茶", "我喝茶3", "行"] {
            let mut segmenter = Segmenter::new(&lexicon);
            let tokens =
                segmenter.split(clause).iter().filter_map(|piece| piece.kind.token(&lexicon));
            counter.add_sentence(&Vec::from_iter(tokens)).unwrap();
        }
        let words = counter.estimate(lexicon.token_count(), Smoothing::KneserNey).unwrap();
        let words = Some(PackedModel::pack(&words, Some(10)).unwrap());
        let (about, characters, network, weights, sparse, beam) = Default::default();
        Model::assemble(&Parts {
            tables: Default::default(),
            about,
            lexicon,
            words,
            characters,
            network,
            weights,
            sparse,
            beam,
        })
        .unwrap()
    }

    #[test]
    fn a_model_scores_clauses_in_its_own_words_however_it_is_saved() {
        let (model, folder) = (model(), TempDir::new().unwrap());
        let scorer = Scorer::from_model(&model).unwrap();
        let text = "我“喝茶”3.5，，行。龘";
        let report = scorer.report(text, Raw).unwrap();
        let words = Vec::from_iter(report.words.iter().map(|word| word.word));
        assert_eq!(words, ["我", "喝茶", "3.5", "</s>", "行", "</s>", "龘", "</s>"]);
        assert_eq!(Vec::from_iter(report.unknown_words()), ["龘"]);

        let paths = ["model", "binary", "text.arpa"].map(|name| folder.path().join(name));
        model.save(&paths[0]).unwrap();
        paths[1..].iter().for_each(|path| scorer.save(path).unwrap());
        for path in &paths[..2] {
            assert_eq!(Scorer::open(path).unwrap().report(text, Raw).unwrap(), report);
        }
        for path in &paths {
            let opened = Scorer::open(path).unwrap();
            assert_close(log10(&opened, "我 喝茶 <number>\n行\n龘"), report.score.log10 + 5.0);
        }
    }

    #[test]
    fn each_kind_of_damage_has_its_own_error() {
        let (model, folder) = (model(), TempDir::new().unwrap());
        let path = folder.path().join("binary");
        from_arpa(ARPA).unwrap().save(&path).unwrap();
        for bytes in [model.file().bytes().to_vec(), std::fs::read(&path).unwrap()] {
            let kind =
                |bytes: &[u8]| Scorer::open(&file(&folder, "damaged", bytes)).err().unwrap().kind();
            let flipped = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
            assert_eq!(kind(&bytes[..bytes.len() - 1]), ErrorKind::Truncated);
            assert_eq!(kind(&flipped(0)), ErrorKind::Corrupt);
            assert_eq!(kind(&flipped(8)), ErrorKind::NewerVersion);
            assert_eq!(kind(&flipped(bytes.len() - 1)), ErrorKind::Corrupt);
        }
    }

    #[test]
    fn damage_that_the_checksum_misses_causes_no_panic() {
        use yinzi::internal::{Array, Container, Kind};
        let folder = TempDir::new().unwrap();
        let (path, text) = (folder.path().join("binary"), random_text(7, 8));
        Scorer::from_text(&text, &options(3, Smoothing::KneserNey)).unwrap().save(&path).unwrap();
        let bytes = std::fs::read(&path).unwrap();
        let (mut random, mut opened) = (fastrand::Rng::with_seed(8), 0);
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1 << random.u8(0..8);
            let file = Container::unverified(Array::aligned_copy(&damaged), Kind::Scorer);
            let Ok(file) = file else { continue };
            let Ok(scorer) = Scorer::from_container(&file) else { continue };
            scorer.score(&text, Segmented).unwrap();
            if let Ok(model) = PackedModel::read(&file, "ngrams").unwrap().unpack() {
                let vocabulary = yinzi::internal::Vocabulary::read(&file).unwrap();
                yinzi::internal::write_arpa(&vocabulary, &model, &mut std::io::sink()).unwrap();
            }
            opened += 1;
        }
        assert!(opened > bytes.len() / 2);
    }
}

#[cfg(feature = "cli")]
mod command {
    use super::*;
    use std::io::{BufRead, BufReader};

    fn score(folder: &TempDir, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_yinzi"));
        command.current_dir(folder).args(["score", "--segmented"]).args(arguments.split(' '));
        command
    }

    fn printed(command: &mut Command) -> String {
        let output = command.output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn it_builds_saves_and_reports() {
        let folder = TempDir::new().unwrap();
        file(&folder, "corpus", "喝 茶\n喝\n茶\n茶");
        assert_eq!(
            printed(&mut score(&folder, "--corpus corpus --smoothing none --save saved")),
            ""
        );
        assert_eq!(
            printed(score(&folder, "--model saved --words 喝").arg("喝 水")),
            "0.250000\tlog10 -0.60206\tperplexity 2.000\twords 喝 -0.30103 </s> -0.30103\n\
             0\tlog10 -inf\tperplexity inf\tunknown 水\twords 喝 -0.30103 水 -inf </s> -0.35218\n"
        );
        let json = printed(&mut score(&folder, "--model saved --json 茶 \"水\\"));
        let json: Vec<serde_json::Value> = json.lines().map(|line| line.parse().unwrap()).collect();
        assert_close(json[0]["probability"].as_f64().unwrap(), 0.5);
        assert!(json[1]["probability"] == 0.0 && json[1]["log10"].is_null());
        assert_eq!(json[1]["unknown"][0], "\"水\\");

        let total = printed(score(&folder, "--model saved --total 喝").arg("茶\n".repeat(2000)));
        let total = total.lines().last().unwrap();
        assert!(total.starts_with("total 2.177") && total.contains("e-603\t"), "{total}");
        for refused in ["--corpus corpus --save corpus", "--model saved --order 3", "--order 3"] {
            assert!(!score(&folder, refused).output().unwrap().status.success(), "{refused}");
        }
    }

    #[test]
    fn it_answers_a_file_in_order_and_a_pipe_line_by_line() {
        let (folder, text) = (TempDir::new().unwrap(), random_text(9, 2000));
        let corpus = std::fs::File::open(file(&folder, "corpus", &text)).unwrap();
        let answers = printed(score(&folder, "--corpus corpus").stdin(corpus));
        assert_eq!(answers.lines().count(), 2000);

        let mut command = score(&folder, "--corpus corpus");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
        for (line, answer) in text.lines().zip(answers.lines()) {
            writeln!(child.stdin.as_ref().unwrap(), "{line}").unwrap();
            assert_eq!(replies.next().unwrap().unwrap(), answer);
        }
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn a_report_gives_each_share() {
    let report = from_arpa(ARPA).unwrap().report("喝 水 茶", Segmented).unwrap();
    let expected = [
        ("喝", WordKind::Known, -0.1),
        ("水", WordKind::Unknown, -0.125 - 1.5),
        ("茶", WordKind::Known, -0.625),
        ("</s>", WordKind::End, -0.3),
    ];
    assert_eq!((report.words.len(), report.score.tokens, report.score.unknown_words), (4, 4, 1));
    for (found, (word, kind, log10)) in report.words.iter().zip(expected) {
        assert_eq!((found.word, found.kind), (word, kind));
        assert_close(found.log10, log10);
    }
    assert_close(report.score.perplexity(), 10f64.powf(2.65 / 4.0));
}

#[test]
fn long_text_does_not_underflow() {
    let score = from_arpa(ARPA).unwrap().score(&"喝 茶\n".repeat(50_000), Segmented).unwrap();
    assert_eq!(score.probability(), 0.0);
    assert_close(score.log10, -30_000.0);
    assert_close(score.perplexity(), 10f64.powf(0.2));
}

#[test]
fn words_spelt_like_markers_are_words() {
    let scorer = Scorer::from_text("<s> a\n</s>\n<unk>\na", &options(2, Smoothing::None)).unwrap();
    for sentence in ["<s> a", "</s>", "<unk>", "a"] {
        assert_close(log10(&scorer, sentence), 0.25f64.log10());
    }
    assert_eq!(log10(&scorer, "b"), f64::NEG_INFINITY);
}

#[test]
fn every_way_of_saving_keeps_every_score() {
    let folder = TempDir::new().unwrap();
    let corpus = random_text(1, 200);
    let text = [&corpus[..], &random_text(2, 50), "喝 茶\n茶 喝"].concat();
    let built = [(1, Smoothing::KneserNey), (3, Smoothing::None), (5, Smoothing::KneserNey)]
        .map(|(order, smoothing)| Scorer::from_text(&corpus, &options(order, smoothing)).unwrap());
    let read = [BARE_UNIGRAMS, BARE_BIGRAMS].map(|arpa| from_arpa(arpa).unwrap());
    for scorer in built.iter().chain(&read) {
        for (name, magic) in [
            ("a.scorer", &b"YINZI"[..]),
            ("a.ARPA", b"\\data\\"),
            ("a.arpa.gz", b"\x1f\x8b"),
            ("a.arpa.bz2", b"BZh"),
            ("a.arpa.xz", b"\xfd7zXZ"),
            ("a.arpa.zst", b"\x28\xb5\x2f\xfd"),
        ] {
            scorer.save(&folder.path().join(name)).unwrap();
            let bytes = std::fs::read(folder.path().join(name)).unwrap();
            assert!(bytes.starts_with(magic), "{name}");
            #[cfg(unix)]
            {
                use std::os::unix::fs::MetadataExt;
                assert_eq!(folder.path().join(name).metadata().unwrap().mode() & 0o777, 0o600);
            }
            let opened = Scorer::open(&file(&folder, "whole", &bytes)).unwrap();
            assert_eq!(opened.order(), scorer.order());
            assert!(
                opened.report(&text, Segmented).unwrap()
                    == scorer.report(&text, Segmented).unwrap()
            );

            let cut = Scorer::open(&file(&folder, "cut", &bytes[..bytes.len() / 2]));
            assert!(cut.is_err(), "{name}");
        }
    }
}

#[test]
fn arpa_is_read_as_people_write_it() {
    let utf16 = format!("\u{feff}{ARPA}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        ARPA.replace('\t', "  ").into_bytes(),
        ARPA.replace('\n', " \r\n\r\n").into_bytes(),
        ARPA.replace("\n\n", "\n").replace('=', " = ").into_bytes(),
        ARPA.replace("-99", "-inf")
            .replace("<unk>", "<UNK>")
            .replace("-0.1\t", "-1E-1\t")
            .into_bytes(),
        format!("\u{feff}Made by another toolkit\n\n{ARPA}").into_bytes(),
        utf16,
    ];
    let text = "喝 茶\n茶 水 喝";
    for variant in variants {
        assert_eq!(
            log10(&from_arpa(variant).unwrap(), text),
            log10(&from_arpa(ARPA).unwrap(), text)
        );
    }
    let bare = from_arpa(BARE_UNIGRAMS).unwrap();
    assert_eq!(bare.score("喝 茶", Segmented).unwrap().tokens, 2);
    assert_eq!((log10(&bare, "喝 茶"), log10(&bare, "水")), (-0.75, f64::NEG_INFINITY));
}

#[test]
fn only_spaces_and_tabs_part_arpas_fields() {
    for word in ["\u{c}", "\u{b}", "\u{3000}", "\u{a0}"] {
        let scorer = from_arpa(ARPA.replace('茶', word)).unwrap();
        assert_eq!(log10(&scorer, "喝"), log10(&from_arpa(ARPA).unwrap(), "喝"));
    }
}

#[test]
fn iarpa_gets_the_share_that_backing_off_adds() {
    let [half, quarter] = [0.5f64, 0.25].map(f64::log10);
    let iarpa = format!(
        "iARPA\n\n\\data\\\nngram 1=4\nngram 2=2\nngram 3=1\n\\1-grams:\n-99 <s> {half}\n\
         {quarter} 喝 {half}\n{quarter} 茶\n{half} </s>\n\\2-grams:\n{half} <s> 喝 {half}\n\
         {quarter} 喝 茶\n\\3-grams:\n{half} <s> 喝 茶\n\\end\\\n"
    );
    let (first, bigram) = (0.5 + 0.5 * 0.25, 0.25 + 0.5 * 0.25);
    let expected: f64 = first * (0.5 + 0.5 * bigram) * 0.5;
    assert_close(log10(&from_arpa(iarpa).unwrap(), "喝 茶"), expected.log10());
}

#[test]
fn what_is_not_arpa_in_utf_8_is_called_what_it_is() {
    let refusal = |bytes: &[u8]| from_arpa(bytes).err().unwrap().to_string();
    assert!(refusal(format!("qARPA 2 256 256\n{ARPA}").as_bytes()).contains("qARPA"));
    assert!(refusal(b"mmap lm format version 5\n\0\0").contains("binary"));
    let commented = format!("# 模型\n{ARPA}");
    assert!(refusal(&encoding_rs::GBK.encode(&commented).0).contains("--encoding gbk"));
}

#[cfg(feature = "cli")]
#[test]
fn every_text_that_a_command_reads_can_be_in_gbk() {
    let folder = TempDir::new().unwrap();
    for (arguments, text, expected) in [
        ("score --segmented --smoothing none --corpus input 茶", "茶\n水\n", "0.500000"),
        ("score --segmented --model input 茶", BARE_UNIGRAMS, "log10 -0.25000"),
        ("score --words", "喝茶\n", "茶"),
        ("convert", "shu\t我买了一本\n", "书"),
        ("convert --dictionary input lanxige", "岚汐阁 lan xi ge\n", "岚汐阁"),
        ("eval input", "ni hao\t你好\n", "100.0"),
        ("eval --replay input", "你好。谢谢。\n", "100.0"),
    ] {
        let input = file(&folder, "input", encoding_rs::GBK.encode(text).0);
        let run = |flags: &[&str]| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_yinzi"));
            command.args(arguments.split(' ')).args(flags).current_dir(&folder);
            command.stdin(std::fs::File::open(&input).unwrap()).output().unwrap()
        };
        let complaint = String::from_utf8(run(&[]).stderr).unwrap();
        assert!(complaint.contains("--encoding gbk"), "{arguments}: {complaint}");
        let answer = String::from_utf8(run(&["--encoding", "gbk"]).stdout).unwrap();
        assert!(answer.contains(expected), "{arguments}: {answer}");
    }
}

#[test]
fn a_bad_arpa_file_is_refused_with_its_line() {
    let too_many_orders = "ngram 2=3\nngram 3=1\nngram 4=1\nngram 5=1\nngram 6=1";
    for (good, bad, kind, line) in [
        ("\\data\\", "data", ErrorKind::Corrupt, 17),
        ("\\end\\\n", "", ErrorKind::Truncated, 16),
        ("2=3", "2=4", ErrorKind::Parse, 17),
        ("2=3", "2=2", ErrorKind::Parse, 15),
        ("2=3", "2=99999999999999999999", ErrorKind::LimitExceeded, 3),
        ("ngram 2=3", too_many_orders, ErrorKind::LimitExceeded, 7),
        ("\\2-grams", "\\3-grams", ErrorKind::Parse, 12),
        ("-0.5\t", "NaN\t", ErrorKind::Parse, 9),
        ("-0.5\t", "0.5\t", ErrorKind::Parse, 9),
        ("-0.125", "inf", ErrorKind::Parse, 9),
        ("\t茶\t", "\t喝\t", ErrorKind::Parse, 10),
        ("\t茶\t", &format!("\t{}\t", "茶".repeat(400)), ErrorKind::LimitExceeded, 10),
        ("喝 茶", "喝 水", ErrorKind::Parse, 14),
        ("茶 </s>", "<s> 喝", ErrorKind::Parse, 17),
        ("喝 茶", "喝", ErrorKind::Parse, 14),
        ("\\end", &"\n".repeat(20_000), ErrorKind::LimitExceeded, 10_016),
    ] {
        let error = from_arpa(ARPA.replace(good, bad)).err().unwrap();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().starts_with(&format!("test.arpa:{line}: ")), "{error}");
    }
}

#[test]
fn a_corpus_file_can_spill_be_cancelled_or_be_refused() {
    struct Cancel;
    impl Progress for Cancel {
        fn update(&mut self, _: &str, _: u64, _: u64) -> bool {
            false
        }
    }
    let folder = TempDir::new().unwrap();
    let (text, roomy) = (random_text(3, 100_000), options(3, Smoothing::KneserNey));
    let path = file(&folder, "corpus.txt", &text);
    let spill_folder = Some(folder.path().to_owned());
    let tight = CorpusOptions { memory_budget: 1 << 20, spill_folder, ..roomy.clone() };
    let (spilt, whole) =
        (Scorer::from_corpus(&path, &tight, &mut Silent), Scorer::from_text(&text, &roomy));
    let held_out = random_text(4, 100);
    assert_eq!(log10(&spilt.unwrap(), &held_out), log10(&whole.unwrap(), &held_out));

    let failure =
        |path: &Path| Scorer::from_corpus(path, &roomy, &mut Cancel).err().unwrap().kind();
    assert_eq!(failure(&path), ErrorKind::Cancelled);
    assert_eq!(failure(&folder.path().join("absent")), ErrorKind::NotFound);
    assert_eq!(failure(&file(&folder, "gbk.txt", b"\xba\xc8 \xb2\xe8")), ErrorKind::InvalidUtf8);
    for (corpus, order) in [(" \n", 2), ("茶", 0), ("茶", 6)] {
        let error = Scorer::from_text(corpus, &options(order, Smoothing::None)).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::InvalidArgument);
    }
}

proptest! {
    #![proptest_config(common::seeded::seeded(2000))]

    #[test]
    fn a_garbled_arpa_file_is_refused_or_gives_numbers(
        edits in prop::collection::vec((0..ARPA.len(), prop::sample::select(&b"019-.e \n\\<"[..])), 1..4),
    ) {
        let mut bytes = ARPA.as_bytes().to_vec();
        edits.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        match from_arpa(bytes) {
            Ok(scorer) => prop_assert!(log10(&scorer, "喝 茶 水 喝") < f64::INFINITY),
            Err(error) => prop_assert!(error.to_string().starts_with("test.arpa:")),
        }
    }
}

/// KenLM's score for each line of `text`.
fn kenlm_scores(arpa: &Path, text: &str) -> Vec<f64> {
    const SCRIPT: &str = "import kenlm, sys
model = kenlm.Model(sys.argv[1])
for line in sys.stdin.buffer.readlines(): print(model.score(line))";
    let mut python = Command::new("python3");
    python.args(["-c", SCRIPT]).arg(arpa);
    python.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = python.spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn kenlm_loads_our_arpa_and_agrees() {
    let probe = Command::new("python3").args(["-c", "import kenlm"]).output();
    if !probe.is_ok_and(|output| output.status.success()) {
        assert_ne!(std::env::var("CI").as_deref(), Ok("true"), "CI needs Python's kenlm");
        // Unlike `eprintln!`, this is not captured.
        writeln!(std::io::stderr(), "SKIPPED: the KenLM comparison (pip install kenlm)").unwrap();
        return;
    }
    let folder = TempDir::new().unwrap();
    let (path, corpus) = (folder.path().join("ours.arpa"), random_text(5, 2000));
    let text = [&random_text(5, 100), &random_text(6, 100), "喝 茶\n茶 喝\n茶"].concat();
    let escaped = text.replace('<', "\\<");
    let settings = (1..=5)
        .flat_map(|order| [Smoothing::None, Smoothing::KneserNey].map(|s| options(order, s)));
    let built = settings.map(|options| Scorer::from_text(&corpus, &options));
    for scorer in built.chain([ARPA, BARE_UNIGRAMS, BARE_BIGRAMS].map(from_arpa)) {
        let scorer = scorer.unwrap();
        scorer.save(&path).unwrap();
        let theirs = kenlm_scores(&path, &escaped);
        assert_eq!(theirs.len(), text.lines().count());
        for (line, theirs) in text.lines().zip(theirs) {
            let ours = log10(&scorer, line);
            let agrees =
                if ours.is_finite() { (ours - theirs).abs() < 1e-4 } else { theirs <= -99.0 };
            assert!(agrees, "{line}: {ours} against {theirs}");
        }
    }
}
