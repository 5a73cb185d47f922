//! Text with `{name}` in it. Any other brace is text, so a template may show JSON.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::pattern::pattern;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{([a-z][0-9A-Z_a-z]*)\}"));

/// The first name in `template` that is not among `names`.
pub fn stray_name<'t>(template: &'t str, names: &[&str]) -> Option<&'t str> {
    PLACEHOLDER
        .captures_iter(template)
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .find(|name| !names.contains(name))
}

/// Puts in the values in one pass, so that braces in a value stay text.
pub fn fill(template: &str, cells: &[(&str, Cow<str>)]) -> String {
    let value = |found: &Captures| {
        let cell = cells.iter().find(|(name, _)| *name == &found[1]);
        cell.map_or(&found[0], |(_, value)| value).to_owned()
    };
    PLACEHOLDER.replace_all(template, value).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_json_nor_a_value_is_a_placeholder() {
        let cells = [("a", "{b}".into()), ("b", "$1".into())];
        assert_eq!(fill(r#"{"x": {a}} {b} {}"#, &cells), r#"{"x": {b}} $1 {}"#);
        assert_eq!(stray_name(r#"{"x": {a}} {c}"#, &["a"]), Some("c"));
    }
}
