//! Why a request gets no result.

use deciding::{Error, ErrorKind};
use hyper::StatusCode;

pub struct Fault {
    pub status: StatusCode,
    pub message: String,
}

impl Fault {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub fn bad_request(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn ours(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::Input => Self::bad_request(error),
            ErrorKind::NotFound => Self::new(StatusCode::NOT_FOUND, error),
            _ => Self::ours(error),
        }
    }
}
