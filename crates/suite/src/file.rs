//! Reads a suite's file: which rules it tests, and its scenarios.

use std::path::{Path, PathBuf};

use deciding::Error;
use deciding::files::{Fault, read_text};

use crate::document::{self, Node};
use crate::expect::Expectations;
use crate::setup::{Setup, beside};

pub struct Suite {
    pub path: PathBuf,
    /// A pack's name, or a path from the working folder.
    pub rules: PathBuf,
    /// The packs whose rules are under test, besides the suite's own.
    pub covers: Vec<String>,
    pub scenarios: Vec<Scenario>,
}

pub struct Scenario {
    pub name: String,
    pub line: u32,
    /// The suite's, and then its own.
    pub setup: Setup,
    pub expectations: Expectations,
}

impl Suite {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let read = || Self::of(path, &document::parse(&read_text(path)?)?);
        read().map_err(|fault| Error::input(fault.in_file(path.display())))
    }

    /// A fault on a line of this suite.
    pub fn error(&self, fault: Fault) -> Error {
        Error::input(fault.in_file(self.path.display()))
    }

    fn of(path: &Path, top: &Node) -> Result<Self, Fault> {
        top.allow("a suite", &[&["rules", "covers", "scenario"], Setup::KEYS].concat())?;
        let folder = path.parent().unwrap_or(Path::new(""));
        let unnamed = || Fault::whole("the suite must name what it tests, as in `rules = \"../policy.dl\"`");
        let rules = top.get("rules").ok_or_else(unnamed)?.text("`rules`")?;
        let is_pack = rules.starts_with("std.") && !rules.ends_with(".dl");
        let shared = Setup::default().and(top, folder)?;
        let mut scenarios: Vec<Scenario> = Vec::new();
        for written in top.items("scenario") {
            let scenario = Scenario::of(written, &shared, folder)?;
            if let Some(first) = scenarios.iter().find(|other| other.name == scenario.name) {
                let Scenario { name, line, .. } = first;
                return Err(written.fault(format!("the scenario on line {line} is also named `{name}`")));
            }
            scenarios.push(scenario);
        }
        if scenarios.is_empty() {
            return Err(Fault::whole("the suite has no `[[scenario]]`"));
        }
        Ok(Self {
            path: path.to_owned(),
            rules: if is_pack { rules.into() } else { beside(folder, rules) },
            covers: top.texts("covers")?.into_iter().map(str::to_owned).collect(),
            scenarios,
        })
    }
}

impl Scenario {
    fn of(written: &Node, shared: &Setup, folder: &Path) -> Result<Self, Fault> {
        written.allow("a scenario", &[&["name"], Expectations::KEYS, Setup::KEYS].concat())?;
        let name = written.get("name").map_or(Ok(""), |name| name.text("`name`"))?.trim();
        if name.is_empty() || name.contains(char::is_control) {
            return Err(written.fault("a scenario needs a `name`, on one line"));
        }
        Ok(Self {
            name: name.to_owned(),
            line: written.line,
            setup: shared.clone().and(written, folder)?,
            expectations: Expectations::of(written)?,
        })
    }
}
