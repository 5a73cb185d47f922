//! The fields of Word's forms, and the data that a control may be bound to.

use hashbrown::HashMap;

use crate::Error;
use crate::office::Package;
use crate::office::xml::{Element, Step, walk};

/// A check box or a drop-down list of the older forms, whose state is no text.
#[derive(Default)]
pub struct FormField {
    is_box: bool,
    /// The state, or the number of the entry: by default, and as it was set.
    state: [Option<usize>; 2],
    entries: Vec<String>,
}

impl FormField {
    pub fn set(&mut self, property: &Element) {
        let state = || property.number().or(Some(property.is_on().into()));
        match property.name() {
            "checkBox" => self.is_box = true,
            "default" => self.state[0] = state(),
            "checked" | "result" => self.state[1] = state(),
            "listEntry" => self.entries.push(property.value()),
            _ => {}
        }
    }

    pub fn shown(&self) -> &str {
        match (self.is_box, self.state[1].or(self.state[0]).unwrap_or(0)) {
            (true, 0) => "☐",
            (true, _) => "☒",
            (false, entry) => self.entries.get(entry).map_or("", String::as_str),
        }
    }
}

/// The texts of the file's own data, by the names of their elements.
pub fn stored_values(package: &mut Package) -> Result<HashMap<String, Vec<String>>, Error> {
    let mut values = HashMap::<String, Vec<String>>::new();
    for name in ["customXml/item", "docProps/core", "docProps/app"].map(|stem| package.named(stem)).concat() {
        let part = String::from_utf8(package.bytes(&name)?).unwrap_or_default();
        _ = walk(&part, |step, outer| {
            match step {
                Step::Start(element) => values.entry_ref(element.name()).or_default().push(String::new()),
                Step::Text(text) => values
                    .get_mut(outer)
                    .and_then(|all| all.last_mut())
                    .into_iter()
                    .for_each(|last| *last += text),
                Step::End(_) => {}
            }
            Ok(true)
        });
    }
    Ok(values)
}

/// The name of the element that a control shows, given its XPath.
pub fn bound_name(path: &str) -> &str {
    path.rsplit(['/', ':']).next().and_then(|step| step.split('[').next()).unwrap_or_default()
}

pub fn is_switched_on(settings: &str, name: &str) -> bool {
    let mut is_on = false;
    _ = walk(settings, |step, _| {
        is_on |= matches!(step, Step::Start(element) if element.name() == name && element.is_on());
        Ok(true)
    });
    is_on
}
