//! Tells a rule's own error from one that only follows from a broken declaration or `use`.

use hashbrown::HashSet;

use super::load::Loaded;
use crate::syntax::{Diagnostic, RuleFiles, Span};

pub struct Broken {
    /// What the broken declarations may have been meant to declare.
    names: HashSet<String>,
    /// A file that was not loaded might have declared anything.
    lacks_a_file: bool,
}

impl Broken {
    /// `so_far` are the errors of loading and declaring.
    pub fn find(loaded: &Loaded, so_far: &[Diagnostic]) -> Self {
        let errors = || so_far.iter().filter(|found| found.is_error);
        let files = || loaded.units.iter().map(|unit| &unit.file);
        let refused = files()
            .flat_map(|file| &file.declarations)
            .filter(|declaration| errors().any(|error| declaration.span.contains(error.span)))
            .map(|declaration| declaration.name.text.clone());
        let names: HashSet<String> = files().flat_map(|file| file.unparsed.clone()).chain(refused).collect();
        let lacks_a_file = names.contains("use")
            || errors().any(|error| matches!(error.code, "unknown_pack" | "unreadable_file" | "too_large"));
        Self { names, lacks_a_file }
    }

    pub fn may_explain(&self, error: &Diagnostic, rule: Span, files: &RuleFiles) -> bool {
        let mut words = files.of(rule).text[rule.range()].split(|c: char| !c.is_alphanumeric() && c != '_');
        (self.lacks_a_file && error.code == "unknown_relation") || words.any(|word| self.names.contains(word))
    }
}
