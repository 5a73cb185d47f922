//! Takes requests within limits, and runs each on a thread that may block.

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use deciding::limits::MIB;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;
use tokio::io::AsyncReadExt;
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::fault::Fault;
use crate::guard::Guard;
use crate::routes::{JSON, Reply, Routes};

const BODY_BYTES: usize = 32 * MIB;
const REQUESTS_AT_ONCE: usize = 64;
/// For a request's head, and again for its body.
const PATIENCE: Duration = Duration::from_secs(30);
/// How long the rest of a refused body is thrown away.
const LINGER: Duration = Duration::from_secs(2);
/// The others wait, which bounds the memory.
const WORKERS: usize = 8;
/// That of a main thread, which the limits on nesting are made for.
const STACK_BYTES: usize = 8 * MIB;

struct Service {
    guard: Guard,
    routes: Routes,
    places: Arc<Semaphore>,
}

pub fn serve(listener: TcpListener, guard: Guard, routes: Routes) -> io::Result<()> {
    let service = Arc::new(Service { guard, routes, places: Arc::new(Semaphore::new(REQUESTS_AT_ONCE)) });
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    listener.set_nonblocking(true)?;
    runtime.enable_all().max_blocking_threads(WORKERS).thread_stack_size(STACK_BYTES).build()?.block_on(
        async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => _ = tokio::spawn(converse(stream, Arc::clone(&service))),
                    // Out of descriptors, until a connection ends.
                    Err(_) => sleep(Duration::from_millis(50)).await,
                }
            }
        },
    )
}

async fn converse(mut stream: tokio::net::TcpStream, service: Arc<Service>) {
    _ = stream.set_nodelay(true);
    let respond =
        |request| async { Ok::<_, Infallible>(response(Arc::clone(&service).answer(request).await)) };
    let mut http = http1::Builder::new();
    _ = http
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .serve_connection(TokioIo::new(&mut stream), service_fn(respond))
        .await;
    // To close with bytes unread would reset the connection, and a client that is still sending would miss the refusal.
    let mut rest = vec![0; 1 << 16];
    _ = timeout(LINGER, async { while let Ok(1..) = stream.read(&mut rest).await {} }).await;
}

impl Service {
    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Reply, Fault> {
        let (head, body) = request.into_parts();
        self.guard.admit(&head)?;
        let too_large = || {
            Fault::new(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("the body is past the limit of {} MiB", BODY_BYTES / MIB),
            )
        };
        if body.size_hint().lower() > BODY_BYTES as u64 {
            return Err(too_large());
        }
        let busy = |_| {
            Fault::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format!("{REQUESTS_AT_ONCE} requests are under way, which is the limit"),
            )
        };
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(busy)?;
        let body = timeout(PATIENCE, Limited::new(body, BODY_BYTES).collect()).await;
        let body = body.map_err(|_| Fault::new(StatusCode::REQUEST_TIMEOUT, "the body took too long"))?;
        let body = body.map_err(|error| {
            if error.is::<LengthLimitError>() { too_large() } else { Fault::bad_request(error) }
        })?;
        // The place is held until the work ends, even if the client has left.
        let work = move || (self.routes.answer(&head.method, head.uri.path(), &body.to_bytes()), place).0;
        tokio::task::spawn_blocking(work).await.map_err(Fault::ours)?
    }
}

fn response(answer: Result<Reply, Fault>) -> Response<Full<Bytes>> {
    let refusal = |Fault { status, message }| {
        (status, Reply { media_type: JSON, body: json!({"error": message}).to_string().into() })
    };
    let (status, reply) = answer.map_or_else(refusal, |reply| (StatusCode::OK, reply));
    let mut response = Response::new(Full::new(reply.body));
    *response.status_mut() = status;
    let own = match status {
        StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, "Bearer")),
        StatusCode::SERVICE_UNAVAILABLE => Some((header::RETRY_AFTER, "1")),
        _ => None,
    };
    let always = [
        (header::CONTENT_TYPE, reply.media_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    response
        .headers_mut()
        .extend(always.into_iter().chain(own).map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
