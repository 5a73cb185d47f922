//! Finds a few long needles in one pass that skips most of the haystack.
//!
//! Wherever a needle stands, one of its first [`STRIDE`] bytes is at a multiple of `STRIDE`. So it is enough to
//! read a few bytes at those offsets, and to look them up among the starts of the needles.

const STRIDE: usize = 16;
const SAMPLE: usize = size_of::<u64>();
pub const SHORTEST: usize = STRIDE + SAMPLE - 1;

const NONE: u16 = u16::MAX;
/// Most samples then meet an empty bucket.
const BUCKETS_PER_ENTRY: usize = 8;

/// `members` are the indexes of the needles to find: fewer than 4,096, and none below [`SHORTEST`].
pub fn scan(haystack: &[u8], members: &[usize], needles: &[&[u8]], found: &mut impl FnMut(usize, usize)) {
    let mut buckets = vec![NONE; (members.len() * STRIDE * BUCKETS_PER_ENTRY).next_power_of_two()];
    let mask = buckets.len() - 1;
    let bucket = |sample: u64| (sample.wrapping_mul(super::BASE) >> 40) as usize & mask;
    // Each has a sample and the entry before it in its bucket, so a needle's later offsets are met first.
    let mut entries: Vec<(u64, u16)> = Vec::with_capacity(members.len() * STRIDE);
    for &index in members {
        for sample in (0..STRIDE).filter_map(|offset| sample_at(needles[index], offset)) {
            entries.push((sample, std::mem::replace(&mut buckets[bucket(sample)], entries.len() as u16)));
        }
    }
    for (at, sample) in (0..).step_by(STRIDE).map_while(|at| Some((at, sample_at(haystack, at)?))) {
        let mut entry = usize::from(buckets[bucket(sample)]);
        while let Some(&(own, earlier)) = entries.get(entry) {
            let (index, start) = (members[entry / STRIDE], at.wrapping_sub(entry % STRIDE));
            if own == sample && haystack.get(start..).is_some_and(|rest| rest.starts_with(needles[index])) {
                found(index, start);
            }
            entry = earlier.into();
        }
    }
}

#[inline]
fn sample_at(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
