//! Keeps out other people on the machine, and other sites in the reviewer's browser.

use std::net::IpAddr;

use data_encoding::HEXLOWER;
use deciding::Error;
use hyper::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{Method, StatusCode};
use sha2::{Digest, Sha256};

use crate::fault::Fault;

const SHORTEST_TOKEN: usize = 16;

pub struct Guard {
    /// Comparing hashes takes a time that tells nothing of the token.
    token: [u8; 32],
    names: Vec<String>,
}

pub fn new_token() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| Error::input(format!("cannot draw a token: {error}")))?;
    Ok(HEXLOWER.encode(&bytes))
}

/// It must stand in an address as it is.
pub fn checked_token(token: String) -> Result<String, Error> {
    let is_plain = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte));
    let wanted = || {
        Error::input(format!("a token has {SHORTEST_TOKEN} or more letters, digits, `-`, `_`, `.` or `~`"))
    };
    (is_plain && token.len() >= SHORTEST_TOKEN).then_some(token).ok_or_else(wanted)
}

impl Guard {
    pub fn new(token: &str, names: Vec<String>) -> Self {
        Self { token: Sha256::digest(token).into(), names }
    }

    pub fn admit(&self, request: &Parts) -> Result<(), Fault> {
        let header =
            |name: HeaderName| request.headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = header(HOST).unwrap_or_default();
        if !host.parse().is_ok_and(|host| self.is_own(&host)) {
            return Err(Fault::new(
                StatusCode::FORBIDDEN,
                "this is not the server's name; `--name` gives it one",
            ));
        }
        if header(ORIGIN).is_some_and(|origin| origin.split_once("://").is_none_or(|(_, own)| own != host)) {
            return Err(Fault::new(StatusCode::FORBIDDEN, "the request comes from another site"));
        }
        let bearer = header(AUTHORIZATION).and_then(|value| value.split_once(' '));
        let bearer =
            bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token.trim());
        let query = request.uri.query().filter(|_| request.method == Method::GET).unwrap_or_default();
        match bearer.or_else(|| query.split('&').find_map(|pair| pair.strip_prefix("token="))) {
            Some(token) if Sha256::digest(token) == self.token => Ok(()),
            _ => Err(Fault::new(
                StatusCode::UNAUTHORIZED,
                "give the token that the server printed, as `Authorization: Bearer TOKEN`",
            )),
        }
    }

    /// Another site can point a name of its own at this machine, but not a number.
    fn is_own(&self, host: &Authority) -> bool {
        let mut names = self.names.iter().map(String::as_str).chain(["localhost"]);
        host.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok()
            || names.any(|name| name.eq_ignore_ascii_case(host.host()))
    }
}
