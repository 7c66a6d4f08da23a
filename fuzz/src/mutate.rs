//! Mutations that keep the shape of an input, since most of libFuzzer's own get it refused at once.

use crate::checksums::frames;
use crate::session::steps;
use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use std::ops::Range;
use std::sync::LazyLock;
use yinzi::internal::{Array, Container, Kind};

/// What the text formats are made of, since changing a byte of Chinese text mostly spoils its UTF-8.
const TOKENS: &str = "\t¦\t¦\n¦\n¦\r\n¦ ¦ ¦,¦;¦|¦\"¦'¦#¦ #¦ //¦=¦，¦＝¦(¦)¦\\¦\\n¦$¦${year}¦$hour¦·¦・¦%¦-¦.¦\u{FEFF}¦\u{3000}¦\
    0¦1¦5¦-1¦999¦1,250¦１２¦1e38¦1e-45¦-99¦nan¦inf¦4294967295¦18446744073709551615¦\
    你好¦西安¦重¦行¦嗯¦儿¦頭髮¦𠮷¦〇¦T恤¦😊¦ni hao¦xian¦xi'an¦chong¦lü¦lue¦nǐ¦hao3¦ng¦r¦ㄋㄧˇ¦iPhone¦;sf¦nr¦\
    word¦pinyin¦weight¦词语¦拼音¦zh-CN¦en-US¦c=1 d=1 t=1¦---\n¦...\n¦columns:¦  - text\n¦import_tables:¦\
    # no comment\n¦# Rime table\n¦# Rime user dictionary\n¦# Gboard Dictionary\n¦;搜狗\n¦yx,1=¦\
    # Yinzi user data, version 1\n¦added¦learned¦pair¦form¦hidden¦phrase¦dynamic¦pin¦\
    <s>¦</s>¦<unk>¦ngram 4=1\n¦\\4-grams:\n¦\\end\\\n";

/// Mutates `data[..size]`, which may grow to all of `data`, and returns its new size.
pub fn mutate(target: &str, data: &mut [u8], size: usize, seed: u32) -> usize {
    static STEPS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        include_str!("../steps.txt").lines().flat_map(|it| it.split('|')).collect()
    });
    static REQUESTS: LazyLock<Vec<&str>> =
        LazyLock::new(|| include_str!("../seeds/serve/requests").split_inclusive('\n').collect());
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| TOKENS.split('¦').collect());
    let rng = &mut Rng::with_seed(seed.into());
    let text = || String::from_utf8_lossy(&data[..size]).into_owned();
    let is_binary = matches!(target, "store" | "scel") || Container::recognises(&data[..size]);
    match target {
        "session" if rng.u8(..8) > 0 => splice(steps(&text()).collect(), &STEPS, data, rng),
        "serve" if rng.bool() => {
            splice(text().split_inclusive('\n').collect(), &REQUESTS, data, rng)
        }
        "lists" | "rime" | "phrases" | "export" | "arpa"
            if rng.bool() && str::from_utf8(&data[..size]).is_ok() =>
        {
            splice(text().split_inclusive(|_| true).collect(), &WORDS, data, rng)
        }
        _ if is_binary && size > 0 && rng.u8(..32) > 0 => {
            change_in_place(&mut data[..size], rng);
            size
        }
        _ => fuzzer_mutate(data, size, data.len()),
    }
}

/// Replaces a few of `pieces`, or none, with one of `others`, or with nothing.
fn splice<'a>(
    mut pieces: Vec<&'a str>,
    others: &[&'a str],
    out: &mut [u8],
    rng: &mut Rng,
) -> usize {
    let start = rng.usize(..=pieces.len());
    let removed = if rng.bool() { 0 } else { rng.usize(1..8) };
    let added = rng.choice(others).copied().filter(|_| removed == 0 || rng.bool());
    pieces.splice(start..pieces.len().min(start + removed), added);
    let text = pieces.concat();
    let size = text.len().min(out.len());
    out[..size].copy_from_slice(&text.as_bytes()[..size]);
    size
}

/// Changes a few bytes and moves none.
fn change_in_place(file: &mut [u8], rng: &mut Rng) {
    const WINDOW: usize = 16;
    let part = some_section(file, rng).or_else(|| some_frame(file, rng));
    let part = part.filter(|_| rng.u8(..8) > 0).unwrap_or(0..file.len());
    // Most of a database is padding.
    let tries = std::iter::repeat_with(|| rng.usize(part.clone())).take(16);
    let start = tries.reduce(|at, next| if file[at] == 0 { next } else { at }).unwrap_or(0);
    if rng.u8(..4) == 0 {
        return write_extreme(&mut file[part.clone()], start - part.start, rng);
    }
    let window = start.saturating_sub(WINDOW / 2).max(part.start)..part.end.min(start + WINDOW / 2);
    let length = window.len();
    fuzzer_mutate(&mut file[window], length, length);
}

/// Replaces the number around `at` with one at the edge of its type's range.
fn write_extreme(numbers: &mut [u8], at: usize, rng: &mut Rng) {
    let size = 1 << rng.usize(..4);
    let sign = 1u64 << (8 * size - 1);
    let floats =
        [f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN].map(|it| it.to_bits().into());
    let extremes = [[0, u64::MAX, sign, sign - 1], floats].concat();
    let extreme = extremes[rng.usize(..if size == size_of::<f32>() { 8 } else { 4 })];
    let number = numbers[at - at % size..].iter_mut().take(size);
    number.zip(extreme.to_le_bytes()).for_each(|(byte, new)| *byte = new);
}

/// Most of a store's other bytes are the noise among which it counts sightings.
fn some_frame(bytes: &[u8], rng: &mut Rng) -> Option<Range<usize>> {
    rng.choice(frames(bytes)).filter(|_| rng.u8(..4) > 0)
}

/// Each section of a container is as likely as another, or the small tables would seldom be hit.
fn some_section(bytes: &[u8], rng: &mut Rng) -> Option<Range<usize>> {
    let file = Container::unverified(Array::aligned_copy(bytes), Kind::of(bytes)?).ok()?;
    let (name, _) = rng.choice(Vec::from_iter(file.sections()))?;
    let section = file.array::<u8>(name).ok()?;
    let start = file.bytes().element_offset(section.first()?)?;
    Some(start..start + section.len())
}
