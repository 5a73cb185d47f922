//! A chat endpoint on loopback that follows a script.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use rustls::pki_types::PrivateKeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

pub struct Server {
    pub url: String,
    seen: Receiver<Seen>,
}

pub struct Seen {
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

/// As a response: it is never answered.
pub const HANG: &str = "hang";

pub fn response(status: u16, headers: &str, body: &str) -> String {
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n{body}",
        body.len()
    )
}

pub fn completion(content: &str, finish_reason: &str) -> String {
    let choice =
        json!({"finish_reason": finish_reason, "message": {"role": "assistant", "content": content}});
    let usage = json!({"prompt_tokens": 12, "completion_tokens": 5});
    response(200, "", &json!({"model": "m-2026", "choices": [choice], "usage": usage}).to_string())
}

impl Server {
    /// Gives each connection the next of `responses`, and then stops listening.
    pub fn start(responses: &[&str]) -> Self {
        Self::serve("http", responses, |stream| stream)
    }

    /// The same over TLS. Gives its certificate too, which nobody has signed.
    pub fn start_with_tls(responses: &[&str]) -> (Self, String) {
        let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
        let key = PrivateKeyDer::Pkcs8(made.signing_key.serialize_der().into());
        let config =
            ServerConfig::builder_with_provider(Arc::new(rustls::crypto::aws_lc_rs::default_provider()))
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_no_client_auth()
                .with_single_cert(vec![made.cert.der().clone()], key);
        let config = Arc::new(config.unwrap());
        let secure =
            move |stream| StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), stream);
        (Self::serve("https", responses, secure), made.cert.pem())
    }

    fn serve<S: Read + Write>(
        scheme: &str,
        responses: &[&str],
        wrap: impl Fn(TcpStream) -> S + Send + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (url, (sender, seen)) = (format!("{scheme}://{}/v1", listener.local_addr().unwrap()), channel());
        let responses: Vec<String> = responses.iter().map(ToString::to_string).collect();
        std::thread::spawn(move || {
            for (response, stream) in responses.iter().zip(listener.incoming()) {
                let (mut reader, mut head) = (BufReader::new(wrap(stream.unwrap())), String::new());
                while reader.read_line(&mut head).is_ok_and(|length| length > 2) {}
                if head.is_empty() {
                    continue;
                }
                let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
                let body = serde_json::from_reader(reader.by_ref().take(length.parse().unwrap())).unwrap();
                _ = sender.send(Seen { head, body, at: Instant::now() });
                match response.as_str() {
                    HANG => _ = reader.read(&mut [0]),
                    _ => _ = reader.get_mut().write_all(response.as_bytes()),
                }
            }
        });
        Self { url, seen }
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.try_iter().collect()
    }
}
