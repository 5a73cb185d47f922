//! Finds every occurrence of many byte strings in one, overlapping ones too, in about linear time.

mod prefixes;
mod samples;
mod short;

use memchr::memmem;

use prefixes::Prefixes;

/// From this many needles on, one pass for all of them beats a vectorized pass for each.
const SEVERAL: usize = 3;
/// From this many on, that pass must cost the same however many needles begin alike.
const MANY: usize = 128;
/// Below this length, a needle may occur all over a text, and many begin alike.
const SHORT: usize = 32;
/// A needle below this length is cheap enough to compare at every offset.
const LONG: usize = 256;
/// The bytes of a short needle that are searched for; the rest is compared at each hit.
const PROBE: usize = 12;
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// How a needle is searched for, together with all others of its way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way {
    Alone,
    Sampled,
    Short,
    Prefix { width: usize },
}

impl Way {
    fn of(needle: &[u8], among: usize) -> Self {
        let width = 1 << needle.len().ilog2();
        match (among, needle.len()) {
            (SEVERAL..MANY, samples::SHORTEST..LONG) => Self::Sampled,
            (..MANY, _) => Self::Alone,
            (_, ..SHORT) => Self::Short,
            _ if is_long_and_repetitive(&needle[..width]) => Self::Alone,
            _ => Self::Prefix { width },
        }
    }
}

/// Calls `found` with a needle's index and each of its offsets, those of one needle in rising order.
pub fn find_all(haystack: &[u8], needles: &[&[u8]], mut found: impl FnMut(usize, usize)) {
    let way = |&index: &usize| Way::of(needles[index], needles.len());
    let mut indexes: Vec<usize> = (0..needles.len()).filter(|&index| !needles[index].is_empty()).collect();
    indexes.sort_by_cached_key(way);
    for members in indexes.chunk_by(|a, b| way(a) == way(b)) {
        match way(&members[0]) {
            Way::Sampled => samples::scan(haystack, members, needles, &mut found),
            Way::Prefix { width } => Prefixes::new(width, members, needles).scan(haystack, &mut found),
            Way::Short => short::scan(haystack, members, needles, &mut found),
            Way::Alone => {
                for &index in members {
                    occurrences(haystack, needles[index]).for_each(|at| found(index, at));
                }
            }
        }
    }
}

/// The offsets of one needle that is not empty.
pub fn occurrences<'a>(haystack: &'a [u8], needle: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    // Preparing a finder takes longer than most searches, and the longer the more bytes it looks for.
    let probe = if needle.len() < LONG { &needle[..needle.len().min(PROBE)] } else { needle };
    let finder = (haystack.len() >= LONG).then(|| memmem::Finder::new(probe));
    let find = move |mut from: usize| loop {
        let rest = haystack.get(from..)?;
        let at =
            from + finder.as_ref().map_or_else(|| memchr::memchr(*probe.first()?, rest), |f| f.find(rest))?;
        if haystack[at..].starts_with(needle) {
            return Some(at);
        }
        from = at + 1;
    };
    let (mut last, mut period) = (None, None);
    std::iter::from_fn(move || {
        let Some(at) = last else {
            last = find(0);
            return last;
        };
        // In repetitive text the next hit is one period on, and only that many bytes are new.
        let repeats =
            |&step: &usize| haystack[at + needle.len()..].starts_with(&needle[needle.len() - step..]);
        let next = period.filter(repeats).map(|step| at + step).or_else(|| find(at + 1))?;
        period = Some(next - at).filter(|&step| step <= needle.len() / 2);
        last = Some(next);
        last
    })
}

/// The hash of some bytes and one more, from theirs.
#[inline]
fn roll(hash: u64, byte: &u8) -> u64 {
    hash.wrapping_add(u64::from(*byte)).wrapping_mul(BASE)
}

/// Such a prefix could turn up at every offset, and each time cost its whole length to check.
fn is_long_and_repetitive(prefix: &[u8]) -> bool {
    prefix.len() >= LONG && memmem::find(&prefix[1..], &prefix[..prefix.len() / 2]).is_some()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, failure_persistence: None, ..Default::default() })]

        #[test]
        fn few_or_many_needles_find_what_a_plain_scan_finds(
            haystack in "(a|ab|b{1,9}|(ab){20}){0,200}",
            invented in prop::collection::vec("(a|ab|b{1,9}){1,6}", 1..MANY),
            copied in prop::collection::vec((any::<prop::sample::Index>(), 1..80_usize), 0..MANY),
        ) {
            let copied = copied.iter().filter_map(|(at, length)| {
                haystack.as_bytes()[at.index(haystack.len() + 1)..].get(..*length)
            });
            let needles: Vec<&[u8]> = invented.iter().map(|needle| needle.as_bytes()).chain(copied).collect();
            let mut found = vec![Vec::new(); needles.len()];
            find_all(haystack.as_bytes(), &needles, |index, at| found[index].push(at));
            for (needle, found) in needles.iter().zip(found) {
                let scanned = (0..haystack.len()).filter(|&at| haystack.as_bytes()[at..].starts_with(needle));
                prop_assert_eq!(found, scanned.collect::<Vec<_>>());
            }
        }
    }
}
