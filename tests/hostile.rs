//! Hostile files: those that once failed under the fuzzers, and those that go past the limits.
#![cfg(all(feature = "builtin-model", feature = "cli", feature = "traditional"))]

#[path = "../fuzz/src/checks.rs"]
mod checks;
#[path = "../fuzz/src/checksums.rs"]
mod checksums;
#[path = "../fuzz/src/session.rs"]
mod session;
#[path = "../fuzz/src/store.rs"]
mod store;
#[path = "../fuzz/src/targets.rs"]
mod targets;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use targets::Models;
use yinzi::internal::{Container, Kind, Lines, PackedModel};
use yinzi::scorer::Scorer;
use yinzi::train::{Corpus, Recipe, Training};
use yinzi::user::{Entry, UserStore};
use yinzi::{ErrorKind, Model, Silent};

static TINY: LazyLock<Model> = LazyLock::new(|| {
    let folder = in_project("fuzz/model");
    let recipe = &Recipe::read(&folder.join("recipe.toml"), &folder).unwrap();
    let (tuning, spill_folder) = (Corpus::default(), &std::env::temp_dir());
    Training { recipe, base: None, tuning, spill_folder }.run(&mut Silent).unwrap()
});
static DEFAULT: LazyLock<Model> = LazyLock::new(|| Model::builtin().unwrap());
const MODELS: Models = Models { tiny: || &TINY, default: || &DEFAULT };

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_fuzz_targets_read_their_seeds() {
    // A seed that is refused would leave its target fuzzing only the refusal.
    let read = |path: &str| fs::read(in_project(path)).unwrap();
    for (target, seed) in [
        ("export", "fuzz/seeds/export/export.txt"),
        ("export", "fuzz/seeds/export/phrases.txt"),
        ("scel", "fuzz/seeds/scel/words.scel"),
        ("zip", "fuzz/seeds/zip/gboard.zip"),
        ("reranker", "tests/fixtures/reranker/tiny.yinzi"),
        ("store", "tests/fixtures/user-store-1/user.db"),
    ] {
        targets::run(target, &read(seed), &MODELS).unwrap();
    }
    for (target, seeds) in [
        ("lists", "plain.txt libime.txt libpinyin.txt qq.txt jiajia.txt gboard.txt"),
        ("rime", "names.dict.yaml rime.userdb.txt"),
        ("phrases", "rime-phrases.txt sogou-phrases.ini fcitx5-phrases.txt quick-phrases.mb"),
    ] {
        assert_eq!(seeds.split(' ').count(), targets::formats(target).len());
        for (seed, digit) in seeds.split(' ').zip(b'0'..) {
            let input =
                [vec![digit], read(&format!("tests/fixtures/dictionaries/{seed}"))].concat();
            targets::run(target, &input, &MODELS).unwrap();
        }
    }
    targets::run("model", TINY.file().bytes(), &MODELS).unwrap();
}

#[test]
fn the_tiny_model_has_every_table() {
    let tables = &TINY.parts().tables;
    assert!(tables.english.is_some() && tables.names.is_some() && tables.tones.is_some());
    assert!(tables.forms.is_some() && tables.taiwan_words.is_some());
    assert!(tables.symbols.is_some() && tables.components.is_some());
}

#[test]
fn a_model_with_unquantised_scores_is_refused() {
    let mut parts = TINY.parts().clone();
    parts.words = Some(PackedModel::pack(&parts.words.unwrap().unpack().unwrap(), None).unwrap());
    assert_eq!(Model::assemble(&parts).err().unwrap().kind(), ErrorKind::Corrupt);
}

#[test]
fn a_scorer_gives_a_number_whatever_bits_its_scores_have() {
    /// Where a shape has its lowest score.
    const LOWEST: Range<usize> = 12..16;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scorer");
    let arpa = "\\data\\\nngram 1=2\n\\1-grams:\n-1\t我们\n-1\t</s>\n\\end\\\n";
    Scorer::from_arpa(Lines::new(arpa.as_bytes(), &path, None).unwrap())
        .unwrap()
        .save(&path)
        .unwrap();
    let file = Container::open(&path, Kind::Scorer).unwrap();
    let shape = file.array::<u8>("ngrams.1.shape").unwrap();
    let start = file.bytes().element_offset(&shape[0]).unwrap();
    for score in [f32::NAN, f32::INFINITY, f32::MAX] {
        let mut bytes = file.bytes().to_vec();
        bytes[start..][LOWEST].copy_from_slice(&score.to_le_bytes());
        targets::run("scorer", &bytes, &MODELS).unwrap();
    }
}

/// Enough to be kept as an import: as text, and compiled.
const IMPORTED_WORDS: usize = 2500;
const WORDS_TAG: u8 = 3;
const COMPILED_TAG: u8 = 4;
/// The compiled words' length follows a frame's head and its piece's offset.
const LENGTH_IN_PIECE: Range<usize> = 9..13;

/// Saves a store of imported words, whose compiled copy claims an impossible length.
fn save_store_with_forged_length(path: &Path) {
    let word = |it: char| Entry::parse(&it.to_string(), Some("yi"), None).unwrap();
    UserStore::open(path).unwrap().add(('一'..).take(IMPORTED_WORDS).map(word).collect()).unwrap();
    forge_frame(path, COMPILED_TAG, |frame| frame[LENGTH_IN_PIECE].fill(0xFF));
}

/// Changes the first frame that has `tag`, and puts its checksum right.
fn forge_frame(store: &Path, tag: u8, change: impl FnOnce(&mut [u8])) {
    let mut bytes = fs::read(store).unwrap();
    // Every store has other noise, and only the checksum tells that from a frame.
    let is_wanted = |frame: &Range<usize>| {
        let checksum = checksums::frame_checksum(&bytes[frame.clone()]);
        bytes[frame.start + 2] == tag && bytes[frame.end..].starts_with(&checksum)
    };
    let frame = checksums::frames(&bytes).into_iter().find(is_wanted).unwrap();
    change(&mut bytes[frame.clone()]);
    checksums::seal_frame(&mut bytes, frame);
    fs::write(store, bytes).unwrap();
}

#[test]
fn a_bad_line_in_a_damaged_store_loses_only_its_word() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("user.db");
    save_store_with_forged_length(&path);
    forge_frame(&path, WORDS_TAG, |frame| frame[frame.len() - 2] = 0xFF);
    assert_eq!(UserStore::open(&path).unwrap().snapshot().counts().added, IMPORTED_WORDS - 1);
}

/// The stored inputs of a target: its seeds, and those that once failed.
fn inputs_of(target: &str) -> impl Iterator<Item = PathBuf> {
    let folders = ["fuzz/seeds", "fuzz/regressions"].map(|it| in_project(it).join(target));
    folders.into_iter().flat_map(|folder| files_in(&folder)).inspect(|it| println!("{it:?}"))
}

#[test]
fn sessions_pass_their_checks_under_both_models() {
    for file in inputs_of("session") {
        for model in [&TINY, &DEFAULT] {
            targets::play(&fs::read(&file).unwrap(), model);
        }
    }
}

#[test]
fn serve_answers_every_line() {
    for file in inputs_of("serve") {
        let mut serve = Command::new(env!("CARGO_BIN_EXE_yinzi"));
        let output = serve.arg("serve").stdin(fs::File::open(&file).unwrap()).output().unwrap();
        assert!(output.status.success());
        checks::check_answers(&fs::read(file).unwrap(), str::from_utf8(&output.stdout).unwrap());
    }
}

#[test]
fn the_readers_survive_their_old_failures() {
    for folder in files_in(&in_project("fuzz/regressions")) {
        let target = folder.file_name().unwrap().to_str().unwrap();
        // ctest replays those of the C API.
        if !["api", "serve", "session"].contains(&target) {
            inputs_of(target)
                .for_each(|it| _ = targets::run(target, &fs::read(it).unwrap(), &MODELS));
        }
    }
}

#[cfg(all(target_os = "linux", feature = "cli", feature = "compression"))]
mod under_a_memory_cap {
    use super::{IMPORTED_WORDS, save_store_with_forged_length};
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};
    use std::io::Write;
    use std::path::Path;
    use std::process::{Command, Output};
    use yinzi::user::UserStore;

    const CAP_KIB: usize = 400 << 10;
    const ARPA: &str = "score --model input 你好";
    const WORD_LIST: &str = "user compile input --out output";
    const LAYOUT: &str = "convert --set layout_file=input ni";
    const READERS: [&str; 9] = [
        ARPA,
        WORD_LIST,
        LAYOUT,
        "score --corpus input 你好",
        "eval input",
        "train input --out output",
        "train --recipe input --out output",
        "train --pure /dev/null --templates input --out output",
        "adapt input --out output",
    ];

    enum Format {
        Gzip,
        Bzip,
        Lzma,
        Zstd,
    }

    /// About 4 GiB of `unit`, as compressed members of 1 MiB.
    fn bomb(format: Format, unit: &str) -> Vec<u8> {
        let text = unit.repeat((1 << 20) / unit.len());
        let (text, mut member) = (text.as_bytes(), Vec::new());
        match format {
            Format::Gzip => {
                flate2::write::GzEncoder::new(&mut member, Default::default()).write_all(text)
            }
            Format::Bzip => {
                bzip2::write::BzEncoder::new(&mut member, Default::default()).write_all(text)
            }
            Format::Lzma => lzma_rust2::XzWriter::new(&mut member, Default::default())
                .and_then(|writer| writer.auto_finish().write_all(text)),
            Format::Zstd => member.write_all(&compress_to_vec(text, CompressionLevel::Fastest)),
        }
        .unwrap();
        member.repeat(4096)
    }

    fn run_capped(arguments: &str, folder: &Path, cap_kib: usize) -> Output {
        let script = format!("ulimit -d {cap_kib} && ulimit -t 60 && exec \"$0\" {arguments}");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_yinzi")]);
        command.current_dir(folder).output().unwrap()
    }

    /// The command must end by itself, with a message about the file that has `reason` in it.
    fn check_refused(arguments: &str, input: &[u8], reason: &str) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("input"), input).unwrap();
        let output = run_capped(arguments, folder.path(), CAP_KIB);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {message}");
        assert!(message.contains("input") && message.contains(reason), "{arguments}: {message}");
        assert!(!folder.path().join("output").exists());
    }

    #[test]
    fn every_reader_refuses_an_endless_line() {
        let input = bomb(Format::Zstd, "a");
        READERS.iter().for_each(|reader| check_refused(reader, &input, "longer than"));
    }

    #[test]
    fn every_compression_is_streamed_past_its_first_member() {
        for format in [Format::Gzip, Format::Bzip, Format::Lzma] {
            check_refused(WORD_LIST, &bomb(format, "a"), "longer than");
        }
    }

    #[test]
    fn endless_blank_lines_are_refused() {
        let input = bomb(Format::Zstd, "\n");
        [ARPA, WORD_LIST, LAYOUT].iter().for_each(|reader| check_refused(reader, &input, ""));
    }

    #[test]
    fn a_job_too_large_for_the_memory_fails_with_a_message() {
        let folder = tempfile::tempdir().unwrap();
        let word = |number: u32| {
            let han = |offset| char::from_u32(0x4E00 + offset).unwrap();
            format!("{}{}", han(number / 1000), han(number % 1000))
        };
        let list = String::from_iter((0..300_000).map(|number| word(number) + "\tyi ding\n"));
        std::fs::write(folder.path().join("input"), list).unwrap();
        for arguments in [WORD_LIST, "score --corpus input --order 3 --save output"] {
            // Each cap is larger, until the job fits.
            let fits = |cap_mib: usize| {
                let output = run_capped(arguments, folder.path(), cap_mib << 10);
                let message = String::from_utf8_lossy(&output.stderr);
                let is_refused = output.status.code() == Some(1) && message.contains("memory");
                assert!(output.status.success() || is_refused, "{arguments}, {cap_mib}: {message}");
                output.status.success()
            };
            assert!((16..400).step_by(16).position(fits).is_some_and(|failures| failures > 0));
        }
    }

    #[test]
    fn a_length_in_a_store_reserves_no_memory() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("user.db");
        save_store_with_forged_length(&path);
        let output = run_capped("user export --store user.db output", folder.path(), CAP_KIB);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(message.contains("was damaged"), "{message}");
        assert_eq!(UserStore::open(&path).unwrap().snapshot().counts().added, IMPORTED_WORDS);
    }

    #[test]
    fn a_count_in_a_header_reserves_no_memory() {
        let arpa = |count| format!("\\data\\\nngram 1={count}\n\\1-grams:\n-1\t你好\n\\end\\\n");
        check_refused(ARPA, arpa(30_000_000u64).as_bytes(), "30000000");
        check_refused(ARPA, arpa(u64::MAX).as_bytes(), "limit");
        let mut scel = std::fs::read(super::in_project("fuzz/seeds/scel/words.scel")).unwrap();
        scel[0x120..0x124].fill(0xFF);
        check_refused(WORD_LIST, &scel, "ends early");
    }
}
