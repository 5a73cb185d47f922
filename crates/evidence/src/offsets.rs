//! A rising list of places that stays small in repetitive text, where they come at even steps.

use std::ops::Range;

use smallvec::SmallVec;

use crate::span::narrow;

/// A place, and `more` of its length that follow it at intervals of `step`.
#[derive(Clone)]
struct Run {
    first: Range<u32>,
    step: u32,
    more: u32,
}

impl Run {
    fn place(&self, index: u32) -> Range<usize> {
        let shift = index as usize * self.step as usize;
        self.first.start as usize + shift..self.first.end as usize + shift
    }
}

#[derive(Clone, Default)]
pub struct Offsets(SmallVec<[Run; 1]>);

impl Offsets {
    /// Adds a place that starts and ends no earlier than any other.
    pub fn push(&mut self, place: Range<usize>) {
        let first = narrow(place.start)..narrow(place.end);
        if let Some(run) = self.0.last_mut() {
            if run.more == 0 {
                run.step = first.start.saturating_sub(run.first.start).max(1);
            }
            if run.place(run.more + 1) == place {
                run.more += 1;
                return;
            }
        }
        self.0.push(Run { first, step: 1, more: 0 });
    }

    /// The first place that starts at `start` or later.
    pub fn first_from(&self, start: usize) -> Option<Range<usize>> {
        let run = self.0.get(self.count_while(|run| run.place(run.more).start < start))?;
        Some(run.place(narrow(start).saturating_sub(run.first.start).div_ceil(run.step)))
    }

    /// The last place that ends at `end` or earlier.
    pub fn last_by(&self, end: usize) -> Option<Range<usize>> {
        let run = self.0[..self.count_while(|run| run.first.end <= narrow(end))].last()?;
        Some(run.place(run.more.min((narrow(end) - run.first.end) / run.step)))
    }

    /// Most searches end among the first places, so they start there, and cost the same in a longer text.
    fn count_while(&self, is_before: impl Fn(&Run) -> bool) -> usize {
        let mut bounds = std::iter::successors(Some(16), |bound| Some(4 * bound));
        let bound = bounds.find(|&bound| !self.0.get(bound).is_some_and(&is_before)).unwrap_or_default();
        self.0[..bound.min(self.0.len())].partition_point(is_before)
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
