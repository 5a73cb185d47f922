//! Runs git where no variable of a calling hook can point it at another repository or index.

use std::ffi::{OsStr, OsString};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use deciding::Error;
use words::describe;

/// Those of git's variables that the user's settings and installation may rest on.
const INHERITED: [&str; 4] = ["GIT_CONFIG", "GIT_EXEC_PATH", "GIT_SSH", "GIT_CEILING_DIRECTORIES"];

#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    variables: Vec<(&'static str, OsString)>,
    settings: &'static [&'static str],
    inherited: &'static [&'static str],
}

impl Git {
    pub fn in_folder(folder: &Path) -> Self {
        let git = Self { folder: folder.into(), variables: Vec::new(), settings: &[], inherited: &INHERITED };
        git.with("GIT_OPTIONAL_LOCKS", "0").with("GIT_NO_REPLACE_OBJECTS", "1")
    }

    pub fn with(mut self, variable: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((variable, value.as_ref().into()));
        self
    }

    /// Each is `NAME=VALUE`, and outranks the user's.
    pub fn with_settings(self, settings: &'static [&'static str]) -> Self {
        Self { settings, ..self }
    }

    /// It reads no settings and no attributes of the user's or the system's.
    pub fn without_settings(self) -> Self {
        let git =
            Self { inherited: &["GIT_EXEC_PATH"], settings: &["core.attributesFile=/dev/null"], ..self };
        git.with("GIT_CONFIG_GLOBAL", "/dev/null")
            .with("GIT_CONFIG_NOSYSTEM", "1")
            .with("GIT_ATTR_NOSYSTEM", "1")
    }

    /// The one line that it prints.
    pub fn line(&self, arguments: &[&str]) -> Result<String, Error> {
        Ok(String::from_utf8_lossy(&self.run(arguments)?).trim_end().to_owned())
    }

    /// The one path that it prints.
    pub fn path(&self, arguments: &[&str]) -> Result<PathBuf, Error> {
        let printed = self.run(arguments)?;
        Ok(self.folder.join(as_path(printed.strip_suffix(b"\n").unwrap_or(&printed))))
    }

    /// The records that it prints, given `-z`.
    pub fn records(&self, arguments: &[&str]) -> Result<Vec<Vec<u8>>, Error> {
        let printed = self.run(arguments)?;
        Ok(printed.split(|&byte| byte == 0).filter(|record| !record.is_empty()).map(Vec::from).collect())
    }

    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>, Error> {
        self.finish(self.command().args(arguments))
    }

    /// Gives it records on standard input, so that no name is read as a flag or a pattern.
    pub fn feed(&self, arguments: &[&str], records: &[impl AsRef<[u8]>]) -> Result<(), Error> {
        if records.is_empty() {
            return Ok(());
        }
        let bytes: Vec<u8> =
            records.iter().flat_map(|record| record.as_ref().iter().chain(&[0])).copied().collect();
        let mut input = tempfile::tempfile().map_err(scratch_error)?;
        input.write_all(&bytes).and_then(|()| input.rewind()).map_err(scratch_error)?;
        self.finish(self.command().args(arguments).stdin(input)).map(drop)
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        let is_dropped = |name: &String| {
            name.starts_with("GIT_") && !self.inherited.iter().any(|kept| name.starts_with(kept))
        };
        for name in std::env::vars_os().filter_map(|(name, _)| name.into_string().ok()).filter(is_dropped) {
            command.env_remove(name);
        }
        command.current_dir(&self.folder).envs(self.variables.iter().cloned());
        command.args(["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"]);
        command.args(self.settings.iter().flat_map(|setting| ["-c", setting]));
        command
    }

    /// A warning fails it too where git would go on without a folder that it cannot read.
    fn finish(&self, command: &mut Command) -> Result<Vec<u8>, Error> {
        let output = command.env("LC_ALL", "C").output();
        let output =
            output.map_err(|error| Error::input(format!("cannot run `git`: {}", describe(&error))))?;
        let said = String::from_utf8_lossy(&output.stderr);
        if output.status.success() && !said.contains("could not open directory") {
            return Ok(output.stdout);
        }
        let said = said.lines().take(5).collect::<Vec<_>>().join("; ");
        Err(Error::input(format!("git failed in `{}`: {said}", self.folder.display())))
    }
}

pub fn scratch_error(error: io::Error) -> Error {
    Error::input(format!("cannot use a temporary file: {}", describe(&error)))
}

/// A name as git prints it.
pub fn as_path(name: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(name).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(name).into_owned().into();
}

/// Bytes that are not UTF-8 become `\xNN`, so that a change among them still shows.
pub fn as_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}
