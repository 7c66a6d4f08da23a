//! Typed arrays that keep their memory alive, be it a mapped file, the library's own image or a `Vec`.
#![allow(unsafe_code)]

use bytemuck::Pod;
use std::ops::{Deref, Range};
use std::ptr::NonNull;
use std::sync::Arc;

#[cfg(target_endian = "big")]
compile_error!("Yinzi's files are little-endian and used in place");

/// Aligns embedded bytes as a mapped file's would be.
#[repr(C, align(64))]
pub struct Aligned<T: ?Sized>(pub T);

/// Starts loading `items[index]` into the cache. Look-ups in a model wait for memory far longer
/// than they compute, so the search asks early for what it will need.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: usize) {
    let address = items.as_ptr().wrapping_add(index);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has the instruction, and it never faults, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// An immutable, cheaply cloned slice.
#[derive(Clone)]
pub struct Array<T> {
    items: NonNull<[T]>,
    owner: Arc<dyn Send + Sync>,
}

// SAFETY: an `Array` is a shared slice plus an owner that is `Send + Sync`.
unsafe impl<T: Sync> Send for Array<T> {}
// SAFETY: as above; nothing is ever written through it.
unsafe impl<T: Sync> Sync for Array<T> {}

impl<T> Deref for Array<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `items` is static or points into heap or mapped memory that `owner` keeps.
        unsafe { self.items.as_ref() }
    }
}

impl<T: Send + Sync + 'static> From<Vec<T>> for Array<T> {
    fn from(items: Vec<T>) -> Self {
        let owner = Arc::new(items);
        Self { items: NonNull::from(owner.as_slice()), owner }
    }
}

impl<T: Send + Sync + 'static> Default for Array<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> From<&'static [T]> for Array<T> {
    fn from(items: &'static [T]) -> Self {
        Self { items: NonNull::from(items), owner: Arc::new(()) }
    }
}

impl<T: Pod> Array<T> {
    /// Part of the array as items of another type, if it is in bounds, aligned and whole.
    pub fn view<U: Pod>(&self, range: Range<usize>) -> Option<Array<U>> {
        let items: &[U] = bytemuck::try_cast_slice(self.get(range)?).ok()?;
        Some(Array { items: NonNull::from(items), owner: Arc::clone(&self.owner) })
    }
}

impl Array<u8> {
    /// Maps a whole file, which must then not be rewritten in place.
    #[cfg(feature = "mmap")]
    pub(super) fn map(file: &std::fs::File) -> std::io::Result<Self> {
        // SAFETY: sound while nobody rewrites the file. `load` maps only a file that this user
        // cannot write to, or one that the caller vouches for.
        let owner = Arc::new(unsafe { memmap2::Mmap::map(file)? });
        Ok(Self { items: NonNull::from(&owner[..]), owner })
    }

    /// The bytes of `buffer` from `start` on.
    pub(super) fn tail(buffer: Vec<u8>, start: usize) -> Self {
        let owner = Arc::new(buffer);
        Self { items: NonNull::from(&owner[start..]), owner }
    }

    /// A copy of `bytes`, aligned for any item that files hold.
    pub fn aligned_copy(bytes: &[u8]) -> Self {
        let words: Arc<Vec<u64>> = Arc::new(bytemuck::pod_collect_to_vec(bytes));
        Self { items: NonNull::from(&bytemuck::cast_slice(&words)[..bytes.len()]), owner: words }
    }
}
