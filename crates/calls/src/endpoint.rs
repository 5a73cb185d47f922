//! Calls a tool that is an OpenAI-compatible chat endpoint, and tries again where that may help.

use std::time::Duration;

use deciding::files::Json;
use deciding::import::{Response, read_response};
use deciding::limits::{MIB, REPLY_BYTES};
use deciding::log::ReceiptStatus;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::Agent;
use ureq::http::header::AUTHORIZATION;
use ureq::http::{HeaderMap, HeaderName, HeaderValue, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use words::describe;

use crate::proxy::proxy_for;
use crate::receipt::Returned;

const FIRST_WAIT: Duration = Duration::from_millis(500);
/// A server that asks for a longer wait is left alone for this run.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

pub struct Endpoint {
    url: String,
    key_variable: Option<String>,
    key_header: HeaderName,
    retries: u32,
    /// Or why the environment allows no call.
    agent: Result<Agent, String>,
}

/// What one try came to.
enum Try {
    Final(Returned),
    /// With the wait that the server asked for.
    Again(Returned, Option<Duration>),
}

/// Takes a base such as `https://host/v1`, or the whole address.
pub fn chat_url(url: &str) -> Result<String, &'static str> {
    let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let uri = uri.ok_or("`url` must be an address that starts with `http://` or `https://`")?;
    let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let has_password = uri.authority().is_some_and(|authority| authority.as_str().contains('@'));
    if has_password || ["key=", "token="].iter().any(|name| query.to_lowercase().contains(name)) {
        return Err("`url` goes into the ledger, so it must hold no password or key; use `api_key_env`");
    }
    Ok(format!(
        "{}/chat/completions{query}",
        base.trim_end_matches('/').trim_end_matches("/chat/completions")
    ))
}

impl Endpoint {
    pub fn new(url: String, key_variable: Option<String>, key_header: HeaderName, retries: u32) -> Self {
        let config = Agent::config_builder()
            .tls_config(TlsConfig::builder().root_certs(trusted_roots()).build())
            .http_status_as_error(false)
            // A redirect would take the key and the documents where the settings do not say.
            .max_redirects(0)
            .user_agent(concat!("groundrules/", env!("CARGO_PKG_VERSION")));
        let agent =
            proxy_for(&url.parse().unwrap_or_default()).map(|proxy| config.proxy(proxy).build().into());
        Self { url, key_variable, key_header, retries, agent }
    }

    pub fn key(&self) -> Result<Option<String>, String> {
        let read = |name: &String| match std::env::var(name).unwrap_or_default().trim() {
            "" => Err(format!("its key is not there: set the environment variable `{name}`")),
            key if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(key.to_owned()),
            _ => Err(format!("the environment variable `{name}` holds something other than a key")),
        };
        self.key_variable.as_ref().map(read).transpose()
    }

    pub fn call(&self, body: &str, timeout: Duration) -> Returned {
        let mut tries = 1;
        loop {
            let returned = match self.try_once(body, timeout) {
                Try::Again(returned, Some(wait)) if wait > LONGEST_WAIT => Returned::unusable(format!(
                    "{}; try again in {} s",
                    returned.response.error,
                    wait.as_secs()
                )),
                Try::Again(_, wait) if tries <= self.retries => {
                    std::thread::sleep(wait.filter(|wait| !wait.is_zero()).unwrap_or_else(|| backoff(tries)));
                    tries += 1;
                    continue;
                }
                Try::Again(returned, _) | Try::Final(returned) => returned,
            };
            return Returned { tries, ..returned };
        }
    }

    fn try_once(&self, body: &str, timeout: Duration) -> Try {
        let mut request = match &self.agent {
            Ok(agent) => agent.post(&self.url).content_type("application/json"),
            Err(cause) => return Try::Final(Returned::unusable(cause.clone())),
        };
        if let Ok(Some(key)) = self.key() {
            let scheme = if self.key_header == AUTHORIZATION { "Bearer " } else { "" };
            request = request.header(&self.key_header, format!("{scheme}{key}"));
        }
        let received =
            request.config().timeout_global(Some(timeout)).build().send(body).and_then(|response| {
                let (head, mut body) = response.into_parts();
                Ok((head, body.with_config().limit(REPLY_BYTES as u64).read_to_vec()?))
            });
        let (head, bytes) = match received {
            Ok(received) => received,
            Err(error) => return without_response(&error, timeout),
        };
        let (status, text) = (head.status.as_u16(), String::from_utf8_lossy(&bytes));
        let response = match read_response(status, &text).as_mut_slice() {
            [only] => std::mem::take(only),
            many => {
                return Try::Final(failed(format!("the response has {} choices; ask for one", many.len())));
            }
        };
        if response.status != ReceiptStatus::Failed {
            return Try::Final(Returned::of(response));
        }
        let is_garbled = head.status.is_success() && Json::parse(&text).is_err();
        after_failure(response, is_garbled, &head.headers)
    }
}

/// An error counts by its own status, even where a gateway has sent it inside a 200.
fn after_failure(mut response: Response, is_garbled: bool, headers: &HeaderMap) -> Try {
    let status = response.http_status.or(match response.error_code.as_str() {
        "rate_limit_exceeded" | "rate_limit_error" | "insufficient_quota" => Some(429),
        "server_error" | "api_error" | "overloaded_error" => Some(500),
        _ => None,
    });
    if let Some(status) = response.http_status.filter(|_| !response.error.starts_with("HTTP status")) {
        let said = response.error.strip_prefix(&format!("{status}: ")).unwrap_or(&response.error);
        response.error = format!("HTTP status {status}: {said}");
    }
    let is_passing = match headers.get("x-should-retry").map(HeaderValue::as_bytes) {
        Some(b"true") => true,
        Some(b"false") => false,
        _ => is_garbled || matches!(status, Some(408 | 409 | 429 | 500..)),
    };
    let is_unusable = matches!(status, Some(300..=399 | 401..=405 | 407 | 429));
    let returned = Returned { is_unusable, ..Returned::of(response) };
    if is_passing { Try::Again(returned, retry_after(headers)) } else { Try::Final(returned) }
}

/// The system's, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name; and Mozilla's, since a container may have none.
fn trusted_roots() -> RootCerts {
    let own = rustls_native_certs::load_native_certs().certs;
    own.iter()
        .chain(webpki_root_certs::TLS_SERVER_ROOT_CERTS)
        .map(|root| Certificate::from_der(root).to_owned())
        .into()
}

fn failed(cause: String) -> Returned {
    Returned::of(Response::default().failed(cause))
}

fn without_response(error: &ureq::Error, timeout: Duration) -> Try {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let returned = match error {
        ureq::Error::BodyExceedsLimit(_) => {
            return Try::Final(failed(format!(
                "the response is past the limit of {} MiB",
                REPLY_BYTES / MIB
            )));
        }
        ureq::Error::Timeout(_) => failed(format!("timed out after {} s", timeout.as_secs_f64())),
        ureq::Error::Io(error)
            if [BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof].contains(&error.kind()) =>
        {
            failed("the connection was cut off".to_owned())
        }
        ureq::Error::Io(error) => Returned::unusable(format!("cannot connect: {}", describe(error))),
        other => Returned::unusable(format!("cannot connect: {other}")),
    };
    Try::Again(returned, None)
}

/// Up to a quarter is taken off by chance, so that calls which failed together do not return together.
fn backoff(tries: u32) -> Duration {
    LONGEST_WAIT.min(FIRST_WAIT * (1 << (tries - 1))).mul_f64(1.0 - fastrand::f64() / 4.0)
}

/// `Retry-After` is in seconds or a date. OpenAI adds `retry-after-ms`.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name: &str| Some(headers.get(name)?.to_str().ok()?.trim());
    let number = |name: &str| Duration::try_from_secs_f64(header(name)?.parse().ok()?).ok();
    number("retry-after-ms").map(|wait| wait / 1000).or_else(|| number("retry-after")).or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(header("retry-after")?).ok()?;
        Duration::try_from(Timestamp::now().duration_until(date)).ok()
    })
}
