//! The exact one-sided bound, and the size of sample that a wanted bound takes.

use statrs::distribution::{Binomial, DiscreteCDF, Hypergeometric};

use crate::Error;

/// The chance that a bound at this confidence is too low.
pub fn risk(confidence: f64) -> Result<f64, Error> {
    match (0.5..1.0).contains(&confidence) {
        true => Ok(1.0 - confidence),
        false => Err(Error::input(format!(
            "a confidence is from 0.5 to below 1, such as 0.95, and not {confidence}"
        ))),
    }
}

/// The most wrong claims among `accepted` under which a sample this clean has a chance of more than `risk`.
pub fn most_wrong(accepted: usize, sampled: usize, wrong: usize, risk: f64) -> usize {
    let is_ruled_out = |all_wrong: usize| {
        let draws = Hypergeometric::new(accepted as u64, all_wrong as u64, sampled as u64);
        draws.is_ok_and(|draws| draws.cdf(wrong as u64) <= risk)
    };
    let right = sampled - wrong;
    first_where(wrong + 1, accepted - right + 1, is_ruled_out) - 1
}

/// The least sample that shows `at_most` though `wrong` of it are wrong, however many claims there are to draw
/// from; or `most`, if that is less.
pub fn size_for(at_most: f64, wrong: usize, risk: f64, most: usize) -> usize {
    let suffices =
        |size: usize| Binomial::new(at_most, size as u64).is_ok_and(|draws| draws.cdf(wrong as u64) <= risk);
    first_where(1, most, suffices)
}

/// The first number in `from..end` from which on `holds` is true, or else `end`.
fn first_where(mut from: usize, mut end: usize, holds: impl Fn(usize) -> bool) -> usize {
    while from < end {
        let middle = from.midpoint(end);
        (from, end) = if holds(middle) { (from, middle) } else { (middle + 1, end) };
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn choose(all: usize, some: usize) -> u128 {
        if some > all {
            0
        } else {
            (0..some).fold(1, |ways, nth| ways * (all - nth) as u128 / (nth + 1) as u128)
        }
    }

    /// Counts every possible sample in whole numbers, so it shares nothing with the library.
    #[test]
    fn the_bound_is_the_lowest_that_keeps_its_promise() {
        for (accepted, sampled) in [(1, 1), (7, 0), (7, 7), (31, 5), (59, 20), (97, 61)] {
            for wrong in 0..=sampled {
                let is_likely = |all_wrong: usize| {
                    let ways = |seen| choose(all_wrong, seen) * choose(accepted - all_wrong, sampled - seen);
                    20 * (0..=wrong).map(ways).sum::<u128>() > choose(accepted, sampled)
                };
                let most = (0..=accepted - (sampled - wrong)).rfind(|&all_wrong| is_likely(all_wrong));
                assert_eq!(Some(most_wrong(accepted, sampled, wrong, 0.05)), most, "{wrong} of {sampled}");
            }
        }
    }

    #[test]
    fn a_sample_of_the_size_for_a_bound_shows_it() {
        assert_eq!([0, 1, 2].map(|wrong| size_for(0.01, wrong, 0.05, usize::MAX)), [299, 473, 628]);
        assert_eq!([size_for(0.01, 0, 0.05, 120), size_for(0.0, 0, 0.05, 9000)], [120, 9000]);
        for accepted in [700, 48_210, 2_000_000_000] {
            for wrong in 0..3 {
                let sampled = size_for(0.01, wrong, 0.05, accepted);
                assert!(100 * most_wrong(accepted, sampled, wrong, 0.05) <= accepted);
            }
        }
    }
}
