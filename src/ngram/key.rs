//! N-grams packed into integers, first token highest, so that numeric order is the trie's order.

use super::{Token, chunks};
use crate::{Result, memory};
use std::ops::{BitAnd, BitOr, Shl, Shr, Sub};

/// An integer wide enough for a whole n-gram.
pub(super) trait Key:
    Copy
    + Ord
    + Send
    + Sync
    + From<Token>
    + Into<u128>
    + Shl<usize, Output = Self>
    + Shr<usize, Output = Self>
    + BitOr<Output = Self>
    + BitAnd<Output = Self>
    + Sub<Output = Self>
{
    fn low_bits(self) -> Token;

    /// The key that `wide` holds, which must fit.
    fn narrowed(wide: u128) -> Self;
}

impl Key for u64 {
    fn narrowed(wide: u128) -> Self {
        wide as Self
    }

    fn low_bits(self) -> Token {
        self as Token
    }
}

impl Key for u128 {
    fn narrowed(wide: u128) -> Self {
        wide
    }

    fn low_bits(self) -> Token {
        self as Token
    }
}

/// The layout of keys of one length.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Packing {
    pub length: usize,
    token_bits: usize,
    highest_token: Token,
}

impl Packing {
    pub fn new(length: usize, highest_token: Token) -> Self {
        Self { length, token_bits: highest_token.ilog2() as usize + 1, highest_token }
    }

    /// The layout of these keys' prefixes and suffixes.
    pub fn shorter(self) -> Self {
        Self { length: self.length - 1, ..self }
    }

    pub fn fits_u64(self) -> bool {
        self.length * self.token_bits <= 64
    }

    pub fn pack<K: Key>(self, tokens: impl IntoIterator<Item = Token>) -> K {
        tokens.into_iter().fold(K::from(0), |key, token| key << self.token_bits | K::from(token))
    }

    pub fn token<K: Key>(self, key: K, position: usize) -> Token {
        let shifted = key >> ((self.length - 1 - position) * self.token_bits);
        shifted.low_bits() & ((1 << self.token_bits) - 1)
    }

    pub fn prefix<K: Key>(self, key: K) -> K {
        key >> self.token_bits
    }

    pub fn suffix<K: Key>(self, key: K) -> K {
        key & ((K::from(1) << ((self.length - 1) * self.token_bits)) - K::from(1))
    }

    /// Drops the first token and appends `token`.
    pub fn slide<K: Key>(self, key: K, token: Token) -> K {
        self.suffix(key) << self.token_bits | K::from(token)
    }

    /// Groups the keys by first token, then sorts each group while it is in the cache.
    pub fn sorted<K: Key>(self, keys: impl Iterator<Item = K> + Clone) -> Result<Vec<K>> {
        memory::ensure(self.highest_token as usize * size_of::<u32>())?;
        let mut starts = vec![0u32; self.highest_token as usize + 2];
        keys.clone().for_each(|key| starts[self.token(key, 0) as usize + 1] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        memory::ensure(total as usize * size_of::<K>())?;
        let mut sorted = vec![K::from(0); total as usize];
        keys.for_each(|key| {
            let next = &mut starts[self.token(key, 0) as usize + 1];
            sorted[*next as usize] = key;
            *next += 1;
        });
        chunks::each_group(&starts, &mut sorted, |_, group| group.sort_unstable());
        Ok(sorted)
    }
}

/// Distinct n-grams in order, and how often each occurs.
pub(super) struct Counts<K> {
    pub keys: Vec<K>,
    pub counts: Vec<u32>,
}

impl<K: Key> Counts<K> {
    pub fn of_sorted(mut keys: Vec<K>) -> Result<Self> {
        let counts = memory::collect(keys.chunk_by(K::eq).map(|run| run.len() as u32))?;
        keys.dedup();
        keys.shrink_to_fit();
        Ok(Self { keys, counts })
    }
}
