//! Arrays of bit fields, the material of a packed model.

use crate::file::{Array, Container, ContainerWriter, prefetch};
use crate::{Result, memory};
use bytemuck::{Pod, Zeroable};

/// The most bits that one unaligned 64-bit read is sure to hold.
const MAX_FIELD_BITS: u32 = 32;
/// A float of more bits than this is exact.
pub(super) const MAX_QUANTISED_BITS: u32 = 16;
/// Quantised values below this are stored as this.
const LOWEST_QUANTISED: f32 = -12.0;

/// Far beyond any log10 probability, and low enough that sums stay finite.
const MAX_MAGNITUDE: f32 = 1e3;

/// How a row's integer and its float are laid out.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Shape {
    rows: u32,
    integer_bits: u32,
    /// A quantised float is `lowest + step * code`. An exact one's bits are `lowest`'s plus `code`.
    float_bits: u32,
    lowest: f32,
    step: f32,
}

/// Rows of one integer and one float, with no padding.
#[derive(Clone)]
pub(super) struct Rows {
    bytes: Array<u8>,
    shape: Shape,
    row_bits: usize,
    integer_mask: u64,
    float_mask: u32,
}

impl Rows {
    pub fn pack(integers: &[u32], floats: &[f32], float_bits: u32) -> Result<Self> {
        let integer_bits = integers.iter().max().map_or(0, |max| 32 - max.leading_zeros());
        let (float_bits, lowest, step) = if float_bits > MAX_QUANTISED_BITS {
            let lowest = floats.iter().map(exact_bits).min().unwrap_or(0);
            let span = floats.iter().map(exact_bits).fold(lowest, u32::max) - lowest;
            ((32 - span.leading_zeros()).max(MAX_QUANTISED_BITS + 1), f32::from_bits(lowest), 0.0)
        } else {
            let clamped = || floats.iter().map(|float| float.max(LOWEST_QUANTISED));
            let lowest = clamped().reduce(f32::min).unwrap_or(0.0);
            let span = clamped().fold(lowest, f32::max) - lowest;
            (float_bits, lowest, (span / ((1 << float_bits) - 1) as f32).max(f32::MIN_POSITIVE))
        };
        let shape = Shape { rows: floats.len() as u32, integer_bits, float_bits, lowest, step };

        let row_bits = (integer_bits + float_bits) as usize;
        let mut bytes = memory::filled(0u8, floats.len() * row_bits / 8 + 16)?;
        for (row, &float) in floats.iter().enumerate() {
            let code = match float_bits {
                ..=MAX_QUANTISED_BITS => ((float.max(lowest) - lowest) / step).round() as u32,
                _ => exact_bits(&float) - lowest.to_bits(),
            };
            let integer = integers.get(row).copied().unwrap_or(0);
            let bit = row * row_bits;
            let field = (u128::from(code) << integer_bits | u128::from(integer)) << (bit % 8);
            for (byte, part) in bytes[bit / 8..].iter_mut().zip(&field.to_le_bytes()[..9]) {
                *byte |= part;
            }
        }
        Ok(Self::new(bytes.into(), shape))
    }

    fn new(bytes: Array<u8>, shape: Shape) -> Self {
        let row_bits = (shape.integer_bits + shape.float_bits) as usize;
        let (integer_mask, float_mask) =
            ((1 << shape.integer_bits) - 1, u32::MAX >> (32 - shape.float_bits));
        Self { bytes, shape, row_bits, integer_mask, float_mask }
    }

    pub fn write(&self, writer: &mut ContainerWriter, name: &str) {
        writer.add(&format!("{name}.shape"), &[self.shape]);
        writer.add(name, &self.bytes);
    }

    pub fn read(file: &Container, name: &str) -> Result<Self> {
        let shape: Shape = file.value(&format!("{name}.shape"))?;
        let bytes: Array<u8> = file.array(name)?;
        let row_bits = u64::from(shape.integer_bits) + u64::from(shape.float_bits);
        let is_sound = shape.integer_bits <= MAX_FIELD_BITS
            && (1..=MAX_FIELD_BITS).contains(&shape.float_bits)
            && (shape.float_bits > MAX_QUANTISED_BITS
                || [shape.lowest, shape.step].iter().all(|it| it.abs() <= MAX_MAGNITUDE))
            && u64::from(shape.rows) * row_bits / 8 + 16 == bytes.len() as u64;
        if is_sound { Ok(Self::new(bytes, shape)) } else { Err(crate::Error::corrupt(name)) }
    }

    pub fn is_quantised(&self) -> bool {
        self.shape.float_bits <= MAX_QUANTISED_BITS
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.shape.rows
    }

    #[inline(always)]
    fn bits_from(&self, bit: usize) -> u64 {
        let bytes = self.bytes.get(bit / 8..bit / 8 + 8).and_then(|bytes| bytes.first_chunk());
        bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes) >> (bit % 8))
    }

    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        prefetch(&self.bytes, row as usize * self.row_bits / 8);
    }

    #[inline(always)]
    pub fn integer(&self, row: u32) -> u32 {
        (self.bits_from(row as usize * self.row_bits) & self.integer_mask) as u32
    }

    #[inline(always)]
    pub fn float(&self, row: u32) -> f32 {
        self.both(row).1
    }

    /// The integer and the float, in one read unless the float is exact.
    #[inline(always)]
    pub fn both(&self, row: u32) -> (u32, f32) {
        let Shape { integer_bits, float_bits, lowest, step, .. } = self.shape;
        let start = row as usize * self.row_bits;
        let bits = self.bits_from(start);
        let float = if float_bits <= MAX_QUANTISED_BITS {
            lowest + step * ((bits >> integer_bits) as u32 & self.float_mask) as f32
        } else {
            let code = self.bits_from(start + integer_bits as usize) as u32 & self.float_mask;
            // A file may hold any bits here. `min` also takes the place of NaN.
            (f32::from_bits(lowest.to_bits().wrapping_add(code)) + 0.0).min(MAX_MAGNITUDE)
        };
        ((bits & self.integer_mask) as u32, float)
    }

    /// The first row of `start..end`, whose integers ascend, that holds at least `target`.
    #[inline(always)]
    pub fn lower_bound(&self, mut start: u32, end: u32, target: u32) -> u32 {
        // No integer comes twice, so at most `target` of them are smaller.
        let mut length = end.saturating_sub(start).min(target);
        let is_below = |row| u32::from(self.integer(row) < target);
        // Three probes at once wait for memory half as often as a binary search.
        while length > 3 {
            let quarter = length / 4;
            let probes = [1, 2, 3].map(|count| is_below(start + count * quarter));
            start += quarter * probes.iter().sum::<u32>();
            length -= 3 * quarter;
        }
        let last = [0, 1, 2].map(|at| is_below(start.wrapping_add(at)) & u32::from(at < length));
        start + last.iter().sum::<u32>()
    }
}

/// Zero is stored as negative, like its neighbours, so that the sign takes no room.
fn exact_bits(&float: &f32) -> u32 {
    if float == 0.0 { -0.0 } else { float }.to_bits()
}

/// A set of row numbers that gives each member's rank in one read: 32 membership bits to a
/// block, above them the count of earlier members.
#[derive(Clone, Default)]
pub(super) struct RankedSet(pub Array<u64>);

impl RankedSet {
    pub fn new(members: &[bool]) -> Result<Self> {
        let mut earlier = 0;
        let block = |members: &[bool]| {
            let bits = members.iter().rev().fold(0, |bits, &member| bits << 1 | u64::from(member));
            let block = earlier << 32 | bits;
            earlier += u64::from(bits.count_ones());
            block
        };
        Ok(Self(memory::collect(members.chunks(32).map(block))?.into()))
    }

    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        prefetch(&self.0, row as usize / 32);
    }

    #[inline(always)]
    pub fn rank(&self, row: u32) -> Option<u32> {
        let block = *self.0.get(row as usize / 32)?;
        let bit = 1 << (row % 32);
        let before = (block as u32 & (bit - 1)).count_ones();
        (block as u32 & bit != 0).then(|| ((block >> 32) as u32).wrapping_add(before))
    }
}
