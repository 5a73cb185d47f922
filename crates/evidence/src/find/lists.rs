//! The lists of a record, their elements, and what each element's leaves have been found to be.

use std::ops::Range;

use hashbrown::HashMap;

use super::places::Place;

/// A leaf of a list's element, whose value the source has.
#[derive(Clone)]
pub struct Leaf<'a> {
    /// Its number among all that is sought.
    pub sought: usize,
    /// Its path inside the element.
    pub field: &'a str,
    /// Equal values have equal numbers.
    pub value: usize,
    pub places: &'a [Place],
    /// Whether it is words, which tell a row better than a figure does.
    pub is_wordy: bool,
}

#[derive(Clone)]
pub struct Element<'a> {
    pub path: &'a str,
    pub leaves: Vec<Leaf<'a>>,
}

/// The elements of all lists at one path but for its indexes, such as the results of every race.
pub type List<'a> = Vec<Element<'a>>;

impl<'a> Leaf<'a> {
    pub fn in_lines(&self, lines: Range<usize>) -> &'a [Place] {
        let before = |line: usize| self.places.partition_point(|place| place.line < line);
        &self.places[before(lines.start)..before(lines.end.max(lines.start))]
    }

    pub fn in_line(&self, line: usize) -> &'a [Place] {
        self.in_lines(line..line + 1)
    }
}

/// The nearest object or list that is an element of a list, and the field that `path` names in it.
pub fn element_of(path: &str) -> Option<(&str, &str)> {
    let mut ends = path.rmatch_indices('/').map(|(at, _)| at);
    let end = ends.find(|&end| is_index(last_step(&path[..end])))?;
    let field = &path[end + 1..];
    // The elements of a list of scalars are all one field.
    let scalars = field.rsplit_once('/').filter(|&(_, step)| is_index(step));
    Some((&path[..end], scalars.map_or(field, |(list, _)| list)))
}

/// `/races/*/results/*` for `/races/0/results/3`.
pub fn list_of(element: &str) -> String {
    element.split('/').map(|step| if is_index(step) { "*" } else { step }).collect::<Vec<_>>().join("/")
}

/// Sorts the leaves of one record, each with the path of its element, into lists.
pub fn lists<'a>(leaves: impl Iterator<Item = (&'a str, Leaf<'a>)>) -> HashMap<String, List<'a>> {
    let (mut elements, mut numbers) = (List::new(), HashMap::new());
    for (path, leaf) in leaves {
        let number = *numbers.entry(path).or_insert_with(|| {
            elements.push(Element { path, leaves: Vec::new() });
            elements.len() - 1
        });
        elements[number].leaves.push(leaf);
    }
    let mut lists: HashMap<String, List> = HashMap::new();
    elements.into_iter().for_each(|element| lists.entry(list_of(element.path)).or_default().push(element));
    lists
}

fn last_step(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn is_index(step: &str) -> bool {
    !step.is_empty() && step.bytes().all(|byte| byte.is_ascii_digit())
}
