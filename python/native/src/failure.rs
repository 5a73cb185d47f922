//! Turns errors into the package's exceptions.

use groundrules::{Error, ErrorKind};
use pyo3::prelude::*;

pyo3::import_exception!(groundrules._errors, EvaluationError);
pyo3::import_exception!(groundrules._errors, InputError);
pyo3::import_exception!(groundrules._errors, NotFoundError);
pyo3::import_exception!(groundrules._errors, RulesError);

/// An exception that is yet to be raised.
pub struct Failure(PyErr);

impl Failure {
    pub fn input(message: impl ToString) -> Self {
        Self(InputError::new_err(message.to_string()))
    }

    pub fn unwritten(cause: impl ToString) -> Self {
        Self(EvaluationError::new_err(cause.to_string()))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        Self(match error.kind() {
            ErrorKind::Rules => {
                RulesError::new_err((message, serde_json::json!(error.diagnostics()).to_string()))
            }
            ErrorKind::Input | ErrorKind::Output => InputError::new_err(message),
            ErrorKind::NotFound => NotFoundError::new_err(message),
            _ => EvaluationError::new_err(message),
        })
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}
