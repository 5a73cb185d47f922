//! Runs the real binary in a folder of its own.

#![allow(clippy::disallowed_types, reason = "tests start the binary")]

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

/// A temporary working folder.
pub struct Project(tempfile::TempDir);

/// What a command printed, and how it ended.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A path in the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Events as JSON Lines.
pub fn lines(events: &[Value]) -> String {
    events.iter().map(|event| format!("{event}\n")).collect()
}

/// Runs the binary at the root of the repository.
pub fn run_in_repository(args: &[&str]) -> Run {
    Run::of(command_in(&repository("")).args(args), b"")
}

fn command_in(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_groundrules"));
    command.current_dir(folder).env_remove("CLICOLOR_FORCE");
    command
}

impl Project {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A project with these events in `log.jsonl`.
    pub fn with_log(events: &[Value]) -> Self {
        Self::new().file("log.jsonl", lines(events))
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(name, content);
        self
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The binary, ready to run here.
    pub fn command(&self) -> Command {
        command_in(self.0.path())
    }

    /// A script of `sh`, in which `$0` is the binary.
    #[cfg(unix)]
    pub fn in_shell(&self, script: &str) -> Command {
        let mut command = Command::new("sh");
        command.current_dir(self.0.path()).args(["-c", script, env!("CARGO_BIN_EXE_groundrules")]);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        Run::of(self.command().args(args), input.as_ref())
    }

    /// The rows of `eval ARGS --format jsonl`, by claim.
    #[track_caller]
    pub fn verdicts(&self, args: &[&str]) -> BTreeMap<String, Value> {
        let rows = self.run(&[&["eval", "--format", "jsonl"], args].concat()).exits(0).json_lines();
        rows.into_iter().map(|row| (row["claim"].as_str().unwrap().to_owned(), row)).collect()
    }

    /// The output of `eval ARGS --format json`.
    #[track_caller]
    pub fn summary(&self, args: &[&str]) -> Value {
        self.run(&[&["eval", "--format", "json"], args].concat()).exits(0).json()
    }
}

impl Run {
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A command that stops early does not read all of its input.
            scope.spawn(move || _ = stdin.write_all(input));
            child.wait_with_output().unwrap()
        });
        Self {
            code: output.status.code().expect("it was killed by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "standard output:\n{}\nstandard error:\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output has each of `parts`.
    #[track_caller]
    pub fn prints(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.stdout.contains(part), "`{part}` is not in:\n{}", self.stdout);
        }
        self
    }

    /// Standard error has each of `parts`.
    #[track_caller]
    pub fn says(self, parts: &[&str]) -> Self {
        for part in parts {
            assert!(self.stderr.contains(part), "`{part}` is not in:\n{}", self.stderr);
        }
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}
