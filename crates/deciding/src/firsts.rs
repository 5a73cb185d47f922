//! The first few of many things, and their number, in a form that adds up over the parts of a log.

use words::natural_order;

const KEPT: usize = 10;

/// In the natural order of an id.
pub struct Firsts<T> {
    pub count: usize,
    kept: Vec<(String, T)>,
}

impl<T> Firsts<T> {
    /// `all` must be in order. Only the first few are described.
    pub fn of<'a, I>(mut all: impl Iterator<Item = I>, describe: impl Fn(I) -> (&'a str, T)) -> Self {
        let kept = Vec::from_iter(all.by_ref().take(KEPT).map(describe).map(|(id, it)| (id.to_owned(), it)));
        Self { count: kept.len() + all.count(), kept }
    }

    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.kept.extend(other.kept);
        self.kept.sort_by(|a, b| natural_order(&a.0, &b.0));
        self.kept.truncate(KEPT);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.kept.iter().map(|(id, it)| (id.as_str(), it))
    }

    pub fn first(&self) -> Option<(&str, &T)> {
        self.iter().next()
    }
}
