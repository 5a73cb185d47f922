//! Skips the bytes of a text that need no look, sixteen at a time.

use wide::u8x16;

const BLOCK: usize = 16;

/// Some bytes side by side. A test gives all ones for each byte that passes it.
#[derive(Clone, Copy)]
pub struct Bytes(u8x16);

impl Bytes {
    #[inline]
    pub fn are(self, byte: u8) -> u8x16 {
        self.0.simd_eq(u8x16::splat(byte))
    }

    #[inline]
    pub fn equal(self, other: Self) -> u8x16 {
        self.0.simd_eq(other.0)
    }

    /// Both ends count.
    #[inline]
    pub fn between(self, low: u8, high: u8) -> u8x16 {
        (self.0 - u8x16::splat(low)).simd_le(u8x16::splat(high - low))
    }

    #[inline]
    pub fn are_letters(self) -> u8x16 {
        Self(self.0 | u8x16::splat(0x20)).between(b'a', b'z')
    }
}

/// The first position at or after `from` whose byte is `wanted`, given the bytes on both its sides.
#[inline]
pub fn skip_to(text: &str, mut from: usize, wanted: impl Fn(Bytes, Bytes, Bytes) -> u8x16) -> Option<usize> {
    let bytes = text.as_bytes();
    while from < bytes.len() {
        let mut padded = [0; BLOCK + 2];
        let block = bytes.get(from.wrapping_sub(1)..).and_then(<[u8]>::first_chunk).unwrap_or_else(|| {
            let part = &bytes[from.saturating_sub(1)..bytes.len().min(from + BLOCK + 1)];
            padded[usize::from(from == 0)..][..part.len()].copy_from_slice(part);
            &padded
        });
        let shifted =
            |by: usize| Bytes(u8x16::from_array(block[by..].first_chunk().copied().unwrap_or_default()));
        if let hits @ 1.. = wanted(shifted(0), shifted(1), shifted(2)).to_bitmask() {
            return Some(from + hits.trailing_zeros() as usize).filter(|&at| at < bytes.len());
        }
        from += BLOCK;
    }
    None
}

/// A bit for each of at most 64 bytes that passes a test. Those past the end count as zeros.
#[inline]
pub fn marks(bytes: &[u8], test: impl Fn(Bytes) -> u8x16) -> u64 {
    let mut padded = [0; 64];
    let whole = bytes.first_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    });
    let of_block = |&block: &[u8; BLOCK]| u64::from(test(Bytes(u8x16::from_array(block))).to_bitmask());
    whole.as_chunks().0.iter().rev().fold(0, |bits, block| bits << BLOCK | of_block(block))
}

/// The places of the bits that are set, counted from `offset`.
pub struct Places {
    pub bits: u64,
    pub offset: usize,
}

impl Iterator for Places {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let place = (self.bits != 0).then(|| self.offset + self.bits.trailing_zeros() as usize);
        self.bits &= self.bits.wrapping_sub(1);
        place
    }
}

impl DoubleEndedIterator for Places {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        let highest = self.bits.checked_ilog2()?;
        self.bits ^= 1 << highest;
        Some(self.offset + highest as usize)
    }
}
