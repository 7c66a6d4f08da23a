//! Allocations that grow with the input, and fail with an error where Rust's own would abort.
//!
//! Grow a large vector with [`reserve`] or [`push`]. Before anything else that grows (a string for
//! each row, a map, a sort, another crate's work), call [`ensure`] with a generous estimate.
//! Every success leaves [`HEADROOM`] free, so allocations of a small, fixed size need no check.
//! Under a [`Ceiling`], the same checks keep the process's resident memory below it.

use crate::{Error, ErrorKind, Result};
use std::cell::Cell;

/// What stays free after each check, for the allocations that are not checked.
const HEADROOM: usize = 8 << 20;
/// Small requests add up to this before the allocator is asked again.
const CHECK_INTERVAL: usize = HEADROOM / 16;
/// The same under a limit on memory. Near it, glibc may spend a whole page on each small allocation.
const LIMITED_CHECK_INTERVAL: usize = HEADROOM / 256;
/// A vector of this size should go back to the system when it is freed.
const LARGE_BYTES: usize = 1 << 20;
/// glibc may put any smaller block in its heap, where freed blocks stay resident. That added two
/// thirds to the peak of adapting.
const ALWAYS_MAPPED_BYTES: usize = 33 << 20;

thread_local! {
    /// What this thread may still grant before it asks the allocator again.
    static CREDIT: Cell<usize> = const { Cell::new(0) };
    static CEILING: Cell<Option<Ceiling>> = const { Cell::new(None) };
}

/// The most that a job may add to the process's resident memory. Only Linux can watch that.
#[derive(Clone, Copy)]
pub(crate) struct Ceiling {
    mebibytes: usize,
    /// What the process held when the job began.
    resident_before: usize,
}

impl Ceiling {
    /// For a job that begins now.
    #[cfg(feature = "train")]
    pub fn new(mebibytes: usize) -> Self {
        Self { mebibytes, resident_before: resident_bytes().unwrap_or(0) }
    }

    /// This thread's ceiling.
    pub fn current() -> Option<Self> {
        CEILING.get()
    }

    /// Gives this thread another ceiling, and returns the old one.
    pub fn replace(ceiling: Option<Self>) -> Option<Self> {
        CREDIT.set(0);
        CEILING.replace(ceiling)
    }

    fn check(self, more_bytes: usize) -> Result<()> {
        let taken = resident_bytes().unwrap_or(0).saturating_sub(self.resident_before);
        // The program itself was resident before the job, and counts in what the user sees.
        check_need(taken.saturating_add(more_bytes).saturating_add(2 * HEADROOM), self.mebibytes)
    }
}

/// Fails if a job needs more `bytes` than the user has allowed it.
pub(crate) fn check_need(bytes: usize, allowed_mebibytes: usize) -> Result<()> {
    let needed = bytes.div_ceil(1 << 20);
    if needed <= allowed_mebibytes {
        return Ok(());
    }
    let message = format!(
        "memory_mib is {allowed_mebibytes}, but this run needs at least {needed} MiB; raise it"
    );
    Err(Error::new(ErrorKind::OutOfMemory, message))
}

fn resident_bytes() -> Option<usize> {
    if !cfg!(any(target_os = "linux", target_os = "android")) {
        return None;
    }
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.split_once("VmRSS:")?.1.split_whitespace().next()?;
    kibibytes.parse::<usize>().ok()?.checked_mul(1 << 10)
}

/// Fails unless about `bytes` more can be allocated now. It is cheap enough to call for each row.
pub(crate) fn ensure(bytes: usize) -> Result<()> {
    match CREDIT.get().checked_sub(bytes) {
        Some(left) => {
            CREDIT.set(left);
            Ok(())
        }
        None => ensure_now(bytes),
    }
}

/// Like [`ensure`], but always asks the allocator: for the start of a job, as the host may have
/// taken memory since the last.
pub(crate) fn ensure_now(bytes: usize) -> Result<()> {
    CREDIT.set(0);
    let mut trial = Vec::<u8>::new();
    trial.try_reserve_exact(bytes.saturating_add(HEADROOM)).map_err(|_| shortage(bytes))?;
    // `black_box` keeps the unused allocation. Shrinking it first keeps glibc from concluding that
    // blocks of this size are worth holding on to.
    std::hint::black_box(&mut trial).shrink_to(1);
    CEILING.get().map_or(Ok(()), |ceiling| ceiling.check(bytes))?;
    CREDIT.set(if is_limited() { LIMITED_CHECK_INTERVAL } else { CHECK_INTERVAL });
    Ok(())
}

/// Makes room for `additional` more items.
#[inline]
pub(crate) fn reserve<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    if items.capacity() - items.len() >= additional { Ok(()) } else { grow(items, additional) }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, additional: usize) -> Result<()> {
    let capacity = items.len().saturating_add(additional).max(items.capacity() / 2 * 3).max(4);
    let bytes = (capacity - items.capacity()).saturating_mul(size_of::<T>());
    ensure(bytes)?;
    let is_large = |capacity: usize| capacity.saturating_mul(size_of::<T>()) >= LARGE_BYTES;
    if cfg!(all(target_os = "linux", target_env = "gnu"))
        && is_large(capacity)
        && !is_large(items.capacity())
    {
        // A block that starts this big has pages of its own, and keeps them when it is resized.
        let _ = items.try_reserve_exact(ALWAYS_MAPPED_BYTES / size_of::<T>());
        items.shrink_to(capacity);
    }
    items.try_reserve_exact(capacity - items.len()).map_err(|_| shortage(bytes))?;
    // The allocator may have moved the items, and so taken more than `bytes`.
    if bytes >= CHECK_INTERVAL { ensure_now(0) } else { Ok(()) }
}

/// Appends `item`. What the item itself owns is the caller's to [`ensure`].
#[inline]
pub(crate) fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    reserve(items, 1)?;
    items.push(item);
    Ok(())
}

/// An empty vector with room for `capacity` items.
pub(crate) fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, capacity)?;
    Ok(items)
}

/// The items in a vector.
pub(crate) fn collect<T>(items: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut items = items.into_iter();
    let mut all = with_capacity(items.size_hint().0)?;
    items.try_for_each(|item| push(&mut all, item))?;
    Ok(all)
}

/// `count` copies of `value`.
pub(crate) fn filled<T: Copy>(value: T, count: usize) -> Result<Vec<T>> {
    let mut items = with_capacity(count)?;
    items.resize(count, value);
    Ok(items)
}

/// Whether the process has a limit on its memory, as `ulimit -v` and `ulimit -d` set.
pub(crate) fn is_limited() -> bool {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    {
        use rustix::process::{Resource, getrlimit};
        [Resource::As, Resource::Data].into_iter().any(|limit| getrlimit(limit).current.is_some())
    }
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    false
}

#[cold]
fn shortage(bytes: usize) -> Error {
    let mebibytes = bytes.saturating_add(HEADROOM).div_ceil(1 << 20);
    Error::new(ErrorKind::OutOfMemory, format!("out of memory: {mebibytes} MiB more was needed"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_cannot_be_had_is_an_error_and_changes_nothing() {
        let mut items = collect(1..=3u64).unwrap();
        for count in [isize::MAX as usize / 16, usize::MAX] {
            assert_eq!(ensure(count).unwrap_err().kind(), ErrorKind::OutOfMemory);
            assert_eq!(reserve(&mut items, count).unwrap_err().kind(), ErrorKind::OutOfMemory);
        }
        push(&mut items, 4).unwrap();
        assert_eq!(items, [1, 2, 3, 4]);
    }
}
