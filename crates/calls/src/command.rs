//! Calls a tool that is a command: the row on standard input, the reply on standard output.

use std::path::Path;
use std::time::Duration;

use deciding::files::Json;
use deciding::import::Response;
use deciding::limits::{MIB, REPLY_BYTES};
use words::describe;

use crate::process::{Ending, Finished, Process};
use crate::receipt::Returned;

pub fn call(arguments: &[String], folder: &Path, timeout: Duration, row: &Json) -> Returned {
    let input = format!("{row}\n").into_bytes();
    let process =
        Process { arguments, folder, input, env: &[], timeout, most_bytes: REPLY_BYTES, keeps_tail: false };
    let Finished { ending, stdout, stderr } = match process.run() {
        Ok(finished) => finished,
        Err(error) => {
            return Returned::unusable(format!("cannot start `{}`: {}", arguments[0], describe(&error)));
        }
    };
    let text = String::from_utf8(stdout).ok().filter(|_| ending != Ending::TooMuchOutput);
    let cause = match (ending, text.is_some()) {
        (Ending::Exited(0), true) => None,
        (Ending::Exited(0), false) => Some("the reply is not UTF-8".to_owned()),
        (Ending::Exited(status), _) => Some(format!("exit status {status}")),
        (Ending::Killed, _) => Some("killed by a signal".to_owned()),
        (Ending::TimedOut, _) => Some(format!("timed out after {} s", timeout.as_secs_f64())),
        (Ending::TooMuchOutput, _) => {
            Some(format!("the reply is past the limit of {} MiB", REPLY_BYTES / MIB))
        }
    };
    let response = Response { text: text.unwrap_or_default(), ..Response::default() };
    let response = match (cause, String::from_utf8_lossy(&stderr).trim()) {
        (None, _) => response.succeeded(),
        (Some(cause), "") => response.failed(cause),
        (Some(cause), said) => response.failed(format!("{cause}: {said}")),
    };
    // With these, a shell or `env` says that the program behind it is missing or cannot be run.
    Returned { is_unusable: matches!(ending, Ending::Exited(126 | 127)), ..Returned::of(response) }
}
