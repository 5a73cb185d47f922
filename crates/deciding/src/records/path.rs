//! Where a value stands in its record. A list's index and a member that is named `2022` are never confused.

use fields::Step;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path {
    steps: Vec<Step>,
    /// How many of the steps lead to the nearest object in a list, which is a subject of its own.
    to_element: usize,
}

impl Path {
    pub fn member(&self, name: &str) -> Self {
        Self { steps: [&self.steps[..], &[Step::Member(name.into())]].concat(), ..*self }
    }

    pub fn index(&self, index: usize, is_subject: bool) -> Self {
        let steps = [&self.steps[..], &[Step::Index(index)]].concat();
        Self { to_element: if is_subject { steps.len() } else { self.to_element }, steps }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn is_in_list(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(_)))
    }

    /// Its JSON Pointer, such as `/lines/1/amount`.
    pub fn pointer(&self) -> String {
        pointer(&self.steps)
    }

    /// `lines.amount`. A leaf that no object names is `value`.
    pub fn property(&self) -> String {
        let names = Vec::from_iter(names(&self.steps).skip_while(|name| name.is_empty())).join(".");
        if names.trim().is_empty() { "value".into() } else { names }
    }

    /// What its subject has after that of its record, such as `/lines/1`.
    pub fn element(&self) -> String {
        pointer(&self.steps[..self.to_element])
    }

    /// The same for each element around it, from the outside in.
    pub fn elements(&self) -> impl Iterator<Item = String> {
        let ends = (1..=self.to_element).filter(|&end| matches!(self.steps[end - 1], Step::Index(_)));
        ends.map(|end| pointer(&self.steps[..end]))
    }

    /// The pointer of the innermost list around it.
    pub fn list(&self) -> String {
        let element = fields::element_of(&self.steps).map_or(&[][..], |(element, _)| element);
        pointer(&element[..element.len().saturating_sub(1)])
    }

    /// The names of the members on the way to it, and how many of them lead to its element if it is in one.
    pub fn names(&self) -> (Vec<&str>, Option<usize>) {
        let to_list = fields::element_of(&self.steps).map(|(element, _)| names(element).count());
        (names(&self.steps).collect(), to_list)
    }

    /// What the properties of its subject start with, such as `lines.`.
    pub fn prefix(&self) -> String {
        names(&self.steps[..self.to_element]).flat_map(|name| [name, "."]).collect()
    }
}

fn names(steps: &[Step]) -> impl Iterator<Item = &str> {
    steps.iter().filter_map(|step| if let Step::Member(name) = step { Some(&**name) } else { None })
}

fn pointer(steps: &[Step]) -> String {
    let written = |step: &Step| match step {
        Step::Member(name) => pointer_to("", name),
        Step::Index(index) => format!("/{index}"),
    };
    steps.iter().map(written).collect()
}

/// The JSON Pointer of a member or an element of what `pointer` names.
pub fn pointer_to(pointer: &str, step: &str) -> String {
    format!("{pointer}/{}", step.replace('~', "~0").replace('/', "~1"))
}
