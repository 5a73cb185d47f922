//! Reads `groundrules.toml`, in which a project names its rules, tables, sources and mapping once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use words::describe;

use crate::Error;
use crate::files::read_text;

/// What a project's file names. Each field stands for the flag of its name.
///
/// ```
/// let folder = tempfile::tempdir().unwrap();
/// std::fs::write(folder.path().join("groundrules.toml"), "rules = 'policy.dl'").unwrap();
///
/// let settings = groundrules::Settings::read(&folder.path().join("groundrules.toml"))?;
/// assert_eq!(settings.rules, Some(folder.path().join("policy.dl")));
/// # Ok::<(), groundrules::Error>(())
/// ```
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
#[non_exhaustive]
pub struct Settings {
    /// The file that they were read from.
    #[serde(skip_deserializing)]
    pub file: PathBuf,
    /// A rule file, or the name of a pack.
    pub rules: Option<PathBuf>,
    /// Tables, or folders of them.
    pub facts: Vec<PathBuf>,
    /// The folder of sources.
    pub sources: Option<PathBuf>,
    /// The mapping.
    pub map: Option<PathBuf>,
    /// The folder of the models for OCR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ocr: Option<PathBuf>,
    /// Only `run` reads these.
    #[serde(skip_serializing)]
    tools: BTreeMap<String, BTreeMap<String, IgnoredAny>>,
}

impl Settings {
    /// The name of the file.
    pub const FILE: &str = "groundrules.toml";

    /// Those of the working folder, or else of the nearest folder above it that has any. A file with only tools has none.
    pub fn find() -> Result<Self, Error> {
        let depth = std::env::current_dir().map_or(1, |folder| folder.ancestors().count());
        let files =
            (0..depth).map(|up| PathBuf::from_iter(std::iter::repeat_n("..", up).chain([Self::FILE])));
        let mut all = files.filter(|file| file.exists()).map(|file| Self::read(&file));
        all.find(|read| !read.as_ref().is_ok_and(Self::is_empty)).unwrap_or_else(|| Ok(Self::default()))
    }

    fn is_empty(&self) -> bool {
        self.facts.is_empty()
            && [&self.rules, &self.sources, &self.map, &self.ocr].iter().all(|it| it.is_none())
    }

    /// Those of this file, whose folder its paths start from.
    pub fn read(file: &Path) -> Result<Self, Error> {
        let (written, folder): (Self, _) = (read_toml(file)?, file.parent().unwrap_or(file));
        for (tool, keys) in &written.tools {
            if let Some(key) =
                ["rules", "facts", "sources", "map", "ocr"].iter().find(|&&key| keys.contains_key(key))
            {
                let file = file.display();
                return Err(Error::input(format!(
                    "{file}: `{key}` stands under `[tools.{tool}]`; move it to the top"
                )));
            }
        }
        let inside = |path: PathBuf| folder.join(path);
        let is_pack = |rules: &Path| rules.to_string_lossy().starts_with("std.");
        Ok(Self {
            file: file.to_owned(),
            rules: written.rules.map(|rules| if is_pack(&rules) { rules } else { inside(rules) }),
            facts: written.facts.into_iter().map(inside).collect(),
            sources: written.sources.map(inside),
            map: written.map.map(inside),
            ocr: written.ocr.map(inside),
            ..written
        })
    }
}

pub fn read_toml<T: DeserializeOwned>(file: &Path) -> Result<T, Error> {
    let name = file.display();
    let text = read_text(file)
        .map_err(|error| Error::input(format!("cannot read `{name}`: {}", describe(&error))))?;
    // The parser's own message would show the line, where somebody may have put a key.
    toml::from_str(&text).map_err(|error| {
        let line = 1 + text[..error.span().unwrap_or_default().start].matches('\n').count();
        Error::input(format!("{name}:{line}: {}", error.message().trim_end()))
    })
}
