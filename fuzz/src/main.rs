//! Every fuzz target in one program. `fuzz/run` sets the variables that it reads.
#![no_main]

mod checks;
mod checksums;
mod engine;
mod failures;
mod mutate;
mod serve;
mod session;
#[path = "../../src/cli/sessions.rs"]
mod sessions;
mod store;
mod targets;

use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use std::ffi::{CStr, CString, c_char};
use std::sync::LazyLock;
use std::time::Duration;
use targets::Models;
use yinzi::Model;

/// As the command has it.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

unsafe extern "C" {
    fn fuzz_api_open(model_path: *const c_char);
    fn fuzz_api(data: *const u8, size: usize) -> *const c_char;
}

fn setting(name: &str) -> String {
    std::env::var(format!("YINZI_FUZZ_{name}")).expect("run me with fuzz/run")
}

fn open_model(name: &str) -> Model {
    Model::open(setting(name).as_ref()).expect("a sound model")
}

static TARGET: LazyLock<String> = LazyLock::new(|| setting("TARGET"));
static FAILURES: LazyLock<String> = LazyLock::new(|| setting("FAILURES"));
static TINY: LazyLock<Model> = LazyLock::new(|| open_model("TINY_MODEL"));
static DEFAULT: LazyLock<Model> = LazyLock::new(|| open_model("DEFAULT_MODEL"));
/// Searching a damaged table of schema 1 takes longer, and such inputs would crowd out all others.
const QUICK_STORE: Duration = Duration::from_millis(40);
const MODELS: Models = Models { tiny: || &TINY, default: || &DEFAULT };

fn start() {
    let path = CString::new(setting("TINY_MODEL")).expect("a path");
    // SAFETY: the string outlives the call.
    unsafe { fuzz_api_open(path.as_ptr()) };
    // Only now, since the C API sets its hook in its first call.
    failures::listen();
}

fn run_api(data: &[u8]) {
    // SAFETY: it reads only the bytes that it is given, and returns a static string.
    let broken = unsafe { CStr::from_ptr(fuzz_api(data.as_ptr(), data.len())) };
    if let Some((line, promise)) = broken.to_string_lossy().split_once(' ') {
        failures::note(format!("api.c-{line}"), promise.to_owned());
    }
}

fn run(data: &[u8]) {
    match TARGET.as_str() {
        "api" => run_api(data),
        "serve" => serve::run(data).expect("serve ends only with its input"),
        target => drop(targets::run(target, data, &MODELS)),
    }
}

fuzz_target!(init: start(), |data: &[u8]| -> Corpus {
    match failures::watch(data, FAILURES.as_ref(), || run(data)) {
        Some(took) if *TARGET != "store" || took < QUICK_STORE => Corpus::Keep,
        _ => Corpus::Reject,
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate::mutate(&TARGET, &mut data[..max_size], size.min(max_size), seed)
});
