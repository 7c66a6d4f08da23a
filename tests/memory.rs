//! Training and adapting in little memory. Limits and peaks belong to a process, so each test runs
//! itself again in one of its own.
#![cfg(all(
    target_os = "linux",
    feature = "train",
    feature = "traditional",
    feature = "builtin-model"
))]

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::path::{Path, PathBuf};
use yinzi::internal::Templates;
use yinzi::train::{Corpus, FitOptions, Recipe, Training, adapt, train_pure};
use yinzi::{ErrorKind, Model, Result, Silent};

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
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "秋天的时候大家一起去摘水果。").unwrap();
        let (text, base) = ([file.path().into()], Model::builtin().unwrap());
        adapt(&base, Corpus::new(&text), &FitOptions::default(), &mut Silent).unwrap();
        assert!(status("VmHWM") < 256 * MIB, "{} MiB", status("VmHWM") / MIB);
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
