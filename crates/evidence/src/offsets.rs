//! A rising list of places that stays small in repetitive text, where they come at even steps.

use std::ops::Range;

use smallvec::SmallVec;

/// A place, and `more` of its length that follow it at intervals of `step`.
#[derive(Clone)]
struct Run {
    first: Range<usize>,
    step: usize,
    more: usize,
}

impl Run {
    fn place(&self, index: usize) -> Range<usize> {
        self.first.start + index * self.step..self.first.end + index * self.step
    }
}

#[derive(Clone, Default)]
pub struct Offsets(SmallVec<[Run; 1]>);

impl Offsets {
    /// Adds a place that starts and ends no earlier than any other.
    pub fn push(&mut self, place: Range<usize>) {
        if let Some(run) = self.0.last_mut() {
            if run.more == 0 {
                run.step = place.start.saturating_sub(run.first.start).max(1);
            }
            if run.place(run.more + 1) == place {
                run.more += 1;
                return;
            }
        }
        self.0.push(Run { first: place, step: 1, more: 0 });
    }

    /// The first place that starts at `start` or later.
    pub fn first_from(&self, start: usize) -> Option<Range<usize>> {
        let run = self.0.get(self.0.partition_point(|run| run.place(run.more).start < start))?;
        Some(run.place(start.saturating_sub(run.first.start).div_ceil(run.step)))
    }

    /// The last place that ends at `end` or earlier.
    pub fn last_by(&self, end: usize) -> Option<Range<usize>> {
        let run = self.0[..self.0.partition_point(|run| run.first.end <= end)].last()?;
        Some(run.place(run.more.min((end - run.first.end) / run.step)))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_answers_as_a_plain_list_does(steps in prop::collection::vec((1..3usize, 4..6usize), 0..30)) {
            let (mut places, mut plain, mut start) = (Offsets::default(), Vec::new(), 0);
            for (step, length) in steps {
                start += step;
                places.push(start..start + length);
                plain.push(start..start + length);
            }
            for at in 0..start + 7 {
                prop_assert_eq!(places.first_from(at), plain.iter().find(|place| place.start >= at).cloned());
                prop_assert_eq!(places.last_by(at), plain.iter().rfind(|place| place.end <= at).cloned());
            }
        }
    }
}
