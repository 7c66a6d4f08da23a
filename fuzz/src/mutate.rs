//! Mutations that keep the shape of an input, since most of libFuzzer's own get it refused at once.

use crate::session::steps;
use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;
use std::ops::Range;
use std::sync::LazyLock;
use yinzi::internal::{Array, Container, Kind};

/// Mutates `data[..size]`, which may grow to all of `data`, and returns its new size.
pub fn mutate(target: &str, data: &mut [u8], size: usize, seed: u32) -> usize {
    static STEPS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        include_str!("../steps.txt").lines().flat_map(|it| it.split('|')).collect()
    });
    static REQUESTS: LazyLock<Vec<&str>> =
        LazyLock::new(|| include_str!("../seeds/serve/requests").split_inclusive('\n').collect());
    let rng = &mut Rng::with_seed(seed.into());
    let text = || String::from_utf8_lossy(&data[..size]).into_owned();
    let is_binary = target == "store" || Container::recognises(&data[..size]);
    match target {
        "session" | "session-default" if rng.u8(..4) > 0 => {
            splice(steps(&text()).collect(), &STEPS, data, rng)
        }
        "serve" if rng.bool() => {
            splice(text().split_inclusive('\n').collect(), &REQUESTS, data, rng)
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
    let part = some_section(file, rng).filter(|_| rng.u8(..8) > 0).unwrap_or(0..file.len());
    // Most of a database is padding.
    let tries = std::iter::repeat_with(|| rng.usize(part.clone())).take(16);
    let start = tries.reduce(|at, next| if file[at] == 0 { next } else { at }).unwrap_or(0);
    let window = start.saturating_sub(WINDOW / 2).max(part.start)..part.end.min(start + WINDOW / 2);
    let length = window.len();
    fuzzer_mutate(&mut file[window], length, length);
}

/// Each section of a container is as likely as another, or the small tables would seldom be hit.
fn some_section(bytes: &[u8], rng: &mut Rng) -> Option<Range<usize>> {
    let file = Container::unverified(Array::aligned_copy(bytes), Kind::of(bytes)?).ok()?;
    let (name, _) = rng.choice(Vec::from_iter(file.sections()))?;
    let section = file.array::<u8>(name).ok()?;
    let start = file.bytes().element_offset(section.first()?)?;
    Some(start..start + section.len())
}
