//! The arguments of `sample` and `certify`.

use std::path::PathBuf;

use groundrules::certify::{Draw, Sample};
use groundrules::{Evaluation, GroupBy, Input};
use pyo3::prelude::*;
use strum::VariantArray;
use words::listed;

use crate::failure::Failure;
use crate::policy::with_encoding;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    size: Option<usize>,
    at_most: Option<f64>,
    confidence: f64,
    allow_wrong: usize,
    by: Option<String>,
    seed: u64,
}

/// A file, or else rows as JSON Lines.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Sheet {
    path: Option<PathBuf>,
    rows: String,
    encoding: Option<String>,
}

impl Wanted {
    pub fn draw(self) -> Result<Draw, Failure> {
        let draw = match (self.size, self.at_most) {
            (Some(size), None) => Draw::of_size(size),
            (None, Some(at_most)) => Draw::for_bound(at_most, self.confidence, self.allow_wrong),
            _ => return Err(Failure::input("a sample needs either `size` or `at_most`")),
        };
        Ok(group_named(self.by)?.into_iter().fold(draw.seed(self.seed), Draw::by))
    }
}

impl Sheet {
    pub fn read(self, judged: &Evaluation) -> Result<Sample<'_>, Failure> {
        let sheet = self.path.map_or_else(|| Input::text("<sample>", self.rows), Input::path);
        Ok(Sample::read(&sheet, &with_encoding(self.encoding.as_deref())?, judged)?)
    }
}

pub fn group_named(name: Option<String>) -> Result<Option<GroupBy>, Failure> {
    let known = || listed(GroupBy::VARIANTS.iter().map(<&str>::from));
    let parsed = |name: String| {
        name.parse().map_err(|_| Failure::input(format!("`by` is one of {}, not `{name}`", known())))
    };
    name.map(parsed).transpose()
}
