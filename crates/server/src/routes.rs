//! What each path does. Those under `/v1` are in `openapi.json`; the others serve the page of the same version.

use hyper::body::Bytes;
use hyper::{Method, StatusCode};
use serde::{Deserialize, Serialize};

use crate::check::check;
use crate::desk::Desk;
use crate::fault::Fault;

pub const JSON: &str = "application/json";

pub struct Reply {
    pub media_type: &'static str,
    pub body: Bytes,
}

pub struct Routes(pub Desk);

impl Routes {
    pub fn answer(&self, method: &Method, path: &str, body: &[u8]) -> Result<Reply, Fault> {
        let desk = &self.0;
        match (method.as_str(), path) {
            ("GET", "/") => Ok(Reply { media_type: "text/html; charset=utf-8", body: desk.page()? }),
            ("GET", "/v1/openapi.json") => {
                Ok(Reply { media_type: JSON, body: include_str!("../openapi.json").into() })
            }
            ("POST", "/v1/check") => check(read(body)?, desk),
            ("POST", "/review/document") => Reply::json(&desk.document(&read(body)?)?),
            ("POST", "/review/picture") => Reply::json(&desk.picture(&read(body)?)?),
            ("POST", "/review/answers") => Reply::json(&desk.record(read(body)?)?),
            _ => Err(Fault::new(
                StatusCode::NOT_FOUND,
                "there is no such method and path; see `GET /v1/openapi.json`",
            )),
        }
    }
}

impl Reply {
    pub fn json(value: &impl Serialize) -> Result<Self, Fault> {
        Ok(Self { media_type: JSON, body: serde_json::to_vec(value).map_err(Fault::ours)?.into() })
    }
}

fn read<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Fault> {
    serde_json::from_slice(body)
        .map_err(|error| Fault::bad_request(format!("the body does not fit: {error}")))
}
