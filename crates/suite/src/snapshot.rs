//! The file beside a suite that holds a section for each scenario. Its layout is that of insta's snapshots.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use deciding::Error;
use deciding::files::{Draft, read_text};

const HEADING: &str = "## ";
const VERSION_LINE: &str = concat!("version: ", env!("CARGO_PKG_VERSION"));

#[derive(Default, PartialEq, Eq)]
pub struct Snapshot {
    /// Each scenario's name and text.
    pub sections: Vec<(String, String)>,
    /// Whether another version wrote it, whose packs may prove the same in other ways.
    pub is_from_other_version: bool,
}

impl Snapshot {
    pub fn path(suite: &Path) -> PathBuf {
        suite.with_extension("snap")
    }

    /// Without a file it is empty.
    pub fn read(suite: &Path) -> io::Result<Self> {
        let text = match read_text(&Self::path(suite)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            text => text?,
        };
        let is_from_other_version = !text.lines().any(|line| line.trim_end() == VERSION_LINE);
        let mut snapshot = Self { sections: Vec::new(), is_from_other_version };
        for line in text.lines() {
            match (line.strip_prefix(HEADING), snapshot.sections.last_mut()) {
                (Some(name), _) => snapshot.sections.push((name.trim().to_owned(), String::new())),
                (None, Some((_, section))) => section.extend([line, "\n"]),
                (None, None) => {}
            }
        }
        snapshot.sections.iter_mut().for_each(|(_, section)| *section = tidied(section));
        Ok(snapshot)
    }

    pub fn section(&self, scenario: &str) -> Option<&str> {
        self.sections.iter().find(|(name, _)| name == scenario).map(|(_, text)| text.as_str())
    }

    pub fn write(&self, suite: &Path) -> Result<(), Error> {
        let sections: Vec<String> =
            self.sections.iter().map(|(name, text)| format!("{HEADING}{name}\n\n{text}")).collect();
        Draft::of(&Self::path(suite))?.fill(|out| {
            let source = "verdicts and proofs, written by `groundrules test --update`";
            let version =
                if self.is_from_other_version { String::new() } else { format!("{VERSION_LINE}\n") };
            writeln!(out, "---\ndescription: \"{source}\"\n{version}---\n{}", sections.join("\n").trim_end())
        })
    }
}

/// A section as it reads back: without the white space that editors change, or a line that passes for a heading.
pub fn tidied(section: &str) -> String {
    let lines = section.trim().lines().map(str::trim_end);
    lines.flat_map(|line| [if line.starts_with(HEADING) { "\\" } else { "" }, line, "\n"]).collect()
}
