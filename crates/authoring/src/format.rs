//! Lays out rule files.

use std::path::Path;

use datalog::check::RuleText;
use datalog::syntax::{self, RuleFiles, parse_file};
use deciding::Error;
use deciding::files::{Draft, read_text};
use deciding::policy::rules_error;
use words::describe;

/// `text` in the standard layout, which changes only white space. Syntax errors call it `name`.
///
/// ```
/// let tidy = groundrules::authoring::format("policy.dl", "big(X):-n( X ),X>10 .  // why")?;
/// assert_eq!(tidy, "big(X) :- n(X), X > 10. // why\n");
/// # Ok::<(), groundrules::Error>(())
/// ```
pub fn format(name: &str, text: &str) -> Result<String, Error> {
    let file = RuleText::new(name, text).file;
    let (_, errors) = parse_file(0, &file.text);
    if !errors.is_empty() {
        return Err(rules_error(&errors, &RuleFiles(vec![file])));
    }
    let formatted = syntax::format(&file.text);
    Ok(if text.contains("\r\n") { formatted.replace('\n', "\r\n") } else { formatted })
}

/// The first line of a file that is not in the standard layout, if any. With `rewrite`, the file is then mended.
///
/// ```
/// # std::env::set_current_dir("../..").unwrap();
/// let line = groundrules::authoring::format_file("rules/grounded.dl".as_ref(), false)?;
/// assert_eq!(line, None);
/// # Ok::<(), groundrules::Error>(())
/// ```
pub fn format_file(path: &Path, rewrite: bool) -> Result<Option<usize>, Error> {
    let name = path.display().to_string();
    let text = read_text(path)
        .map_err(|cause| Error::input(format!("cannot read `{name}`: {}", describe(&cause))))?;
    let formatted = format(&name, &text)?;
    if formatted == text {
        return Ok(None);
    }
    if rewrite {
        Draft::of(path)?.fill(|out| out.write_all(formatted.as_bytes()))?;
    }
    let same = text.bytes().zip(formatted.bytes()).take_while(|(old, new)| old == new);
    Ok(Some(1 + same.filter(|&(byte, _)| byte == b'\n').count()))
}
