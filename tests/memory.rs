//! Training and adapting in little memory. Limits and peaks belong to a process, so each test runs
//! itself again in one of its own.
#![cfg(all(
    target_os = "linux",
    feature = "train",
    feature = "traditional",
    feature = "builtin-model"
))]

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;
use yinzi::internal::Templates;
use yinzi::train::{Corpus, FitOptions, Recipe, Training, adapt, train_pure};
use yinzi::{ErrorKind, Model, Progress, Result, Silent};

const MIB: u64 = 1 << 20;

fn in_own_process(test: impl FnOnce()) {
    if std::env::var_os("YINZI_TEST_ALONE").is_some() {
        return test();
    }
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap(), "--nocapture"])
        .env("YINZI_TEST_ALONE", "1")
        // A backtrace needs memory too, and hangs without it.
        .env("RUST_BACKTRACE", "0")
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(String::from_utf8_lossy(&output.stdout).contains("1 passed"));
}

/// A size in `/proc/self/status`, in bytes.
fn status(field: &str) -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let value = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    value.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u64>().unwrap() << 10
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/training").join(name)
}

/// Raises a limit until `build` has room. Until then it must fail for want of memory, and then it
/// must give the model that it gives with no limit.
fn check_every_limit(build: impl Fn() -> Result<Model>) {
    let unlimited = getrlimit(Resource::Data);
    let (mut spare, mut failures) = (MIB, 0);
    let model = loop {
        setrlimit(Resource::Data, Rlimit { current: Some(status("VmData") + spare), ..unlimited })
            .unwrap();
        let outcome = build();
        setrlimit(Resource::Data, unlimited).unwrap();
        match outcome {
            Ok(model) => break model,
            Err(error) => assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}"),
        }
        (spare, failures) = (spare + spare / 2, failures + 1);
    };
    assert!(failures > 0 && model.file().bytes() == build().unwrap().file().bytes());
}

fn train(recipe: &Recipe) -> Result<Model> {
    let (tuning, spill_folder) = (Corpus::default(), &std::env::temp_dir());
    Training { recipe, base: None, tuning, spill_folder }.run(&mut Silent)
}

#[test]
fn adapting_the_builtin_model_to_a_line_peaks_under_256_mib() {
    in_own_process(|| {
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, "秋天的时候大家一起去摘水果。").unwrap();
        let (text, base) = ([file.path().into()], Model::builtin().unwrap());
        adapt(&base, Corpus::new(&text), &FitOptions::default(), &mut Silent).unwrap();
        assert!(status("VmHWM") < 256 * MIB, "{} MiB", status("VmHWM") / MIB);
    });
}

/// Lines of the test recipe's characters at random, which have ever new n-grams.
fn write_random_text(path: &Path, lines: usize) {
    let list = std::fs::read_to_string(fixture("characters.tsv")).unwrap();
    let characters = Vec::from_iter(list.chars().filter(|&it| yinzi::internal::is_han(it)));
    let (mut file, mut random) = (File::create(path).unwrap(), fastrand::Rng::with_seed(1));
    for _ in 0..lines {
        let line = (0..1000).map(|_| characters[random.usize(..characters.len())]);
        writeln!(file, "{}", String::from_iter(line)).unwrap();
    }
}

/// Watches a run, in whose folder no file may ever show.
struct Watcher<'a> {
    folder: &'a Path,
    notes: String,
}

impl Progress for Watcher<'_> {
    fn update(&mut self, _stage: &str, _done: u64, _total: u64) -> bool {
        assert_eq!(self.folder.read_dir().unwrap().count(), 0);
        true
    }

    fn note(&mut self, message: &str) {
        self.notes += message;
    }
}

#[test]
fn more_ngrams_than_fit_are_trained_within_the_limit_and_in_files_with_no_name() {
    in_own_process(|| {
        let (text, spill_folder) = (NamedTempFile::new().unwrap(), tempfile::tempdir().unwrap());
        write_random_text(text.path(), 600);
        let base = train(&Recipe::read(&fixture("recipe.toml"), &fixture("")).unwrap()).unwrap();
        let mut recipe = Recipe::for_text(Corpus::new(&[text.path().into()]));
        recipe.memory_mib = 96;
        let (tuning, spill_folder) = (Corpus::default(), spill_folder.path());
        let mut watcher = Watcher { folder: spill_folder, notes: String::new() };
        let training = Training { recipe: &recipe, base: Some(&base), tuning, spill_folder };
        let model = training.run(&mut watcher).unwrap();
        assert!(status("VmHWM") < 96 * MIB, "{} MiB", status("VmHWM") / MIB);
        assert!(watcher.notes.contains("memory_mib has room for"), "{}", watcher.notes);
        assert_eq!(yinzi::Composer::new(&model).convert_line("beijing").unwrap(), "北京");
    });
}

#[test]
fn what_must_be_held_stops_the_run_before_it_passes_the_limit() {
    in_own_process(|| {
        let mut text = NamedTempFile::new().unwrap();
        let part = "好".repeat(1 << 16);
        (0..300).for_each(|_| text.write_all(part.as_bytes()).unwrap());
        let base = train(&Recipe::read(&fixture("recipe.toml"), &fixture("")).unwrap()).unwrap();
        let mut recipe = Recipe::for_text(Corpus::new(&[text.path().into()]));
        recipe.memory_mib = 96;
        let (tuning, spill_folder) = (Corpus::default(), &std::env::temp_dir());
        let training = Training { recipe: &recipe, base: Some(&base), tuning, spill_folder };
        let error = training.run(&mut Silent).err().unwrap();
        assert!(error.to_string().contains("memory_mib is 96"), "{error}");
        assert!(status("VmHWM") < 96 * MIB, "{} MiB", status("VmHWM") / MIB);
    });
}

#[test]
fn training_and_adapting_fail_cleanly_under_any_limit() {
    in_own_process(|| {
        let paths = [fixture("text.txt")];
        let (text, options) = (Corpus::new(&paths), FitOptions::PURE);
        check_every_limit(|| train(&Recipe::read(&fixture("recipe.toml"), &fixture(""))?));
        check_every_limit(|| train_pure(text, Templates::default(), &options, None, &mut Silent));
        check_every_limit(|| train(&Recipe::for_text(text)));
        let base = train(&Recipe::for_text(text)).unwrap();
        check_every_limit(|| adapt(&base, text, &FitOptions::default(), &mut Silent));
    });
}
