//! How often something happened, and how far that can be trusted.

use std::fmt;

use serde::Serialize;

/// The normal quantile of a two-sided 95% interval.
const Z: f64 = 1.959_963_984_540_054;

/// A proportion with its 95% Wilson score interval, which stays honest at 0 of 10 and at 10 of 10.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    pub count: usize,
    pub of: usize,
    /// `None` without any trial. The interval is then from 0 to 1.
    pub rate: Option<f64>,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    pub fn new(count: usize, of: usize) -> Self {
        if of == 0 {
            return Self { count, of, rate: None, low: 0.0, high: 1.0 };
        }
        let (hits, trials) = (count as f64, of as f64);
        let centre = (hits + Z * Z / 2.0) / (trials + Z * Z);
        let reach = Z * (hits * (trials - hits) / trials + Z * Z / 4.0).sqrt() / (trials + Z * Z);
        let rounded = |share: f64| (share * 1e8).round().abs() / 1e8;
        Self {
            count,
            of,
            rate: Some(rounded(hits / trials)),
            low: rounded(centre - reach),
            high: rounded(centre + reach),
        }
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} of {}", self.count, self.of)?;
        if self.of > 0 {
            write!(formatter, " ({}–{}%)", percent(self.low), percent(self.high))?;
        }
        Ok(())
    }
}

/// In whole percent, but with as many places as it takes not to round to none or to all.
pub fn percent(share: f64) -> String {
    let margin = share.min(1.0 - share) * 100.0;
    let places =
        if margin > 0.0 { (0..6).find(|&places| margin * 10f64.powi(places as i32) >= 1.0) } else { Some(0) };
    format!("{:.*}", places.unwrap_or(6), share * 100.0)
}

/// The chance that `hits` among `trials`, in a random order, all come before the last `quiet` ones.
pub fn chance_of_quiet_end(hits: usize, trials: usize, quiet: usize) -> f64 {
    (0..hits).map(|nth| (trials - quiet - nth) as f64 / (trials - nth) as f64).product()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bounds are the two rates from which the count lies exactly `Z` standard errors away.
    #[test]
    fn the_bounds_solve_the_score_equation() {
        for (count, of) in [(1, 2), (8, 10), (1, 29), (81, 263), (999, 1000)] {
            let rate = Rate::new(count, of);
            for (bound, expected) in [(rate.low, Z), (rate.high, -Z)] {
                let score = (count as f64 / of as f64 - bound) / (bound * (1.0 - bound) / of as f64).sqrt();
                assert!((score - expected).abs() < 1e-3, "{rate:?}");
            }
        }
    }

    #[test]
    fn only_none_and_all_are_shown_as_such() {
        assert_eq!(Rate::new(0, 10).to_string(), "0 of 10 (0–28%)");
        assert_eq!(Rate::new(10, 10).to_string(), "10 of 10 (72–100%)");
        assert_eq!(Rate::new(0, 10_000).to_string(), "0 of 10000 (0–0.04%)");
        assert_eq!(Rate::new(999, 1000).to_string(), "999 of 1000 (99.4–99.98%)");
        assert_eq!(Rate::new(0, 0).to_string(), "0 of 0");
    }

    #[test]
    fn a_quiet_end_is_one_of_the_orders() {
        assert!((chance_of_quiet_end(2, 5, 3) - 0.1).abs() < 1e-12);
    }
}
