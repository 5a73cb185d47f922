//! What is wrong with a file, and on which line.

use std::io;

use words::describe;

use super::encoding::Undecodable;

/// Why a file cannot be read. It displays as `FILE:LINE: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {}", fault.line.map(|line| format!(":{line}")).unwrap_or_default(), fault.cause)]
pub struct TableError {
    file: String,
    fault: Fault,
}

/// What is wrong with a file whose name is not known here.
#[derive(Debug)]
pub struct Fault {
    line: Option<u32>,
    cause: String,
}

impl Fault {
    pub fn at(line: u32, cause: impl Into<String>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub fn whole(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub fn with_advice(self, advice: &str) -> Self {
        Self { cause: format!("{}; {advice}", self.cause), ..self }
    }

    pub fn in_file(self, file: impl std::fmt::Display) -> TableError {
        TableError { file: file.to_string(), fault: self }
    }
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        let undecodable = error.get_ref().and_then(|cause| cause.downcast_ref::<Undecodable>());
        Self { line: undecodable.map(|it| it.line), cause: describe(&error) }
    }
}
